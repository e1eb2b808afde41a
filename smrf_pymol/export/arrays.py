"""The field's parameters as NumPy arrays, which load without pickle."""

import io
from typing import Any

import numpy as np

from ..alignment.alphabet import LETTERS, STATES
from ..result import Analysis
from ..version import __version__

ARRAYS_MARK = "smrf_pymol_version.npy"


def model_arrays(analysis: Analysis) -> bytes:
    """Return an ``.npz`` file. ``docs/exports.md`` describes each array."""
    field, residues = analysis.field, analysis.structure.residues
    found = [residues[n] if n >= 0 else None for n in analysis.match.residue_of_node()]
    arrays: dict[str, Any] = {
        "smrf_pymol_version": __version__,
        "alphabet": list(LETTERS[:STATES]),
        "v": field.v,
        "w": field.w,
        "edges": field.graph.edges,
        "counts": field.counts,
        "sequence": analysis.mutations.wild_type,
        "alignment_columns": analysis.match.columns,
        "chain": [residue.chain if residue else "" for residue in found],
        "resi": [residue.resi if residue else "" for residue in found],
        "pair_score": analysis.pair_scores,
        "pair_z": analysis.pair_z,
        "lambda_v": field.lambda_v,
        "lambda_w": field.lambda_w,
    }
    stream = io.BytesIO()
    np.savez(stream, **arrays)
    return stream.getvalue()

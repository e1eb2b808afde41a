"""Make the content of each kind of file that `smrf_save` writes."""

from pathlib import Path

import numpy as np

from ..errors import InputError
from ..export import peer_lists, stored, viewers
from ..export.arrays import ARRAYS_MARK, model_arrays
from ..export.hmmer import HMM_MARK, hmm_text
from ..export.marks import MARK
from ..export.script import redrawing_script
from ..result import Analysis
from ..scales import SCALES
from .redrawing import read_picture
from .scored_copy import scored_structure
from .state import Record

#: With the punctuation around it, since a user's script may hold the bare words.
_HMM_MARK = f"; {HMM_MARK}\n"


def file_content(
    record: Record, format: str, score: str, path: Path
) -> tuple[str | bytes, str | None]:
    """Return a file's content, and the mark of an earlier one that it may replace."""
    analysis = record.analysis()
    match format:
        case "pdb" | "cif":
            (score,) = _scores(analysis, score or record.data["colouring"]["score"])
            return scored_structure(record, score, format, path), MARK
        case "smrf":
            return stored.to_bytes(analysis), stored.MARK
        case "pml":
            return redrawing_script(read_picture(record)), MARK
        case "chimerax":
            return viewers.chimerax_attributes(analysis, _scores(analysis, score)), MARK
        case "jalview":
            return viewers.jalview_annotations(analysis, _scores(analysis, score)), MARK
        case "newick":
            return viewers.newick_tree(analysis.family().subgroups), MARK
        case "hmm":
            return hmm_text(analysis.family().subgroups), _HMM_MARK
        case "evcouplings":
            return peer_lists.coupling_table(analysis), peer_lists.COUPLINGS_MARK
        case "pmrf_positions":
            return peer_lists.position_list(analysis), peer_lists.SCORES_MARK
        case "pmrf_pairs":
            return peer_lists.pair_list(analysis), peer_lists.SCORES_MARK
        case "pmrf_edges":
            return peer_lists.edge_list(analysis), None
        case "npz":
            return model_arrays(analysis), ARRAYS_MARK
    raise ValueError(format)


def _scores(analysis: Analysis, score: str) -> list[str]:
    """Return the chosen score, or else all but the paper's site models."""
    names = [score] if score else [name for name in SCALES if "_" not in name]
    if found := [n for n in names if not np.isnan(analysis.node_scores(n)).all()]:
        return found
    raise InputError(f"No residue is scored by {names[0]}; choose another score.")

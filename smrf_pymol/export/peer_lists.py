"""Lists of positions and pairs in the layouts of EVcouplings, SMRF and PMRF.

Positions are the modelled columns, from 1. These layouts have no comments, so the
tables of scores get a mark that their readers pass over: a further column, or a space
after the titles. An edge list gets none, as people edit it and give it back.
"""

import numpy as np

from ..alignment.alphabet import GAP, decode
from ..mrf.scores import node_scores
from ..result import Analysis
from .tsv import to_tsv

COUPLINGS_MARK = ",smrf_z,"
SCORES_MARK = "Z-score \n---- "


def coupling_table(analysis: Analysis) -> str:
    """Return the edges, best first, as in EVcouplings' ``_CouplingScores.csv``."""
    edges, residues = analysis.contacts.edges, analysis.structure.residues
    letters = decode(analysis.mutations.wild_type)
    norms = np.linalg.norm(analysis.field.w[:, :GAP, :GAP], axis=(1, 2))
    first = analysis.contacts.first()
    rows = []
    for edge in np.argsort(-analysis.pair_scores, kind="stable"):
        i, j = edges[edge].tolist()
        a, b = (residues[n] for n in analysis.contacts.residues[first[edge]])
        rows.append(
            {
                "i": i + 1,
                "A_i": letters[i],
                "j": j + 1,
                "A_j": letters[j],
                "fn": float(norms[edge]),
                "cn": float(analysis.pair_scores[edge]),
                "smrf_z": float(analysis.pair_z[edge]),
                "chain_i": a.chain,
                "resi_i": a.resi,
                "chain_j": b.chain,
                "resi_j": b.resi,
            }
        )
    return to_tsv(rows, delimiter=",")


def position_list(analysis: Analysis) -> str:
    """Return ``nw`` as ``pmrf stat --mode pos`` does, without unscored positions."""
    raw = node_scores(analysis.field, analysis.pair_scores)["nw"]
    z = analysis.node_scores("nw")
    scored = np.flatnonzero(~np.isnan(z))
    return _scores(["Pos"], scored[:, None], raw[scored], z[scored])


def pair_list(analysis: Analysis) -> str:
    """Return the pair scores as ``pmrf stat --mode pair`` does."""
    edges = analysis.contacts.edges
    return _scores(["Pos1", "Pos2"], edges, analysis.pair_scores, analysis.pair_z)


def _scores(titles: list[str], nodes: np.ndarray, *scores: np.ndarray) -> str:
    heading = "%4s " * len(titles) + "%10s %10s"
    line = "%4d " * len(titles) + "%10f %10f\n"
    rows = np.column_stack([nodes + 1, *scores]).tolist()
    return (
        heading % (*titles, "Score", "Z-score")
        + f" \n{'---- ' * len(titles)}---------- ----------\n"
        + "".join(line % tuple(row) for row in rows)
    )


def edge_list(analysis: Analysis) -> str:
    """Return the graph as ``pmrf build --edge`` reads it."""
    pairs = (analysis.contacts.edges + 1).tolist()
    return "".join(f"{i}\t{j}\n" for i, j in pairs)

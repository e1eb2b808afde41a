"""The residues that a subgroup keeps where its sisters have changed them.

A pattern is scored against all the sisters at once, so it passes over a residue that
many of them share, even if its loss is what defines the others.
"""

import numpy as np

from ..alignment.alphabet import AMINO_ACIDS
from ..alignment.columns import frequencies
from .model import Hierarchy, Pattern
from .residue_sets import SETS

_LEAST_SHARE = 0.8
_MOST_COLUMNS = 5


def kept_columns(hierarchy: Hierarchy, node: int) -> Pattern:
    """Return a node's conserved columns at which sisters' patterns have other residues.

    A column's score is the sum of its scores in those patterns. Columns that are in a
    pattern of the node's own lineage are left out, and support is not measured.
    """
    parent = hierarchy.parents[node]
    own = hierarchy.counts[node].astype(float)
    shares = np.nan_to_num(frequencies(own))
    commonest, scores = shares.argmax(axis=1), np.zeros(len(own))
    for sister in set(hierarchy.children(parent).tolist()) - {node}:
        theirs = hierarchy.patterns[sister]
        for column, letters, score in zip(
            theirs.columns, theirs.residues, theirs.scores, strict=True
        ):
            scores[column] += score * (AMINO_ACIDS[commonest[column]] not in letters)
    scores[shares.max(axis=1) < _LEAST_SHARE] = 0
    for level in hierarchy.lineage(node):
        scores[hierarchy.patterns[level].columns] = 0
    best = np.argsort(-scores, kind="stable")[:_MOST_COLUMNS]
    best = best[scores[best] > 0]
    rest = frequencies(np.maximum(hierarchy.counts[parent, best] - own[best], 0))
    return Pattern(
        columns=best,
        sets=np.array([SETS.index(AMINO_ACIDS[code]) for code in commonest[best]], int),
        scores=scores[best],
        support=np.full(len(best), np.nan),
        foreground=shares[best, commonest[best]],
        background=rest[np.arange(len(best)), commonest[best]],
    )

"""The pattern of a node among the columns that the root lacks."""

import numpy as np

from ...alignment.alphabet import GAP
from ...alignment.columns import frequencies
from ...arrays import Indices, Mask, Table
from ..contrast import contrasts
from ..model import Pattern
from ..residue_sets import HOLDS
from ..rows import Rows
from .gains import tally

#: The sisters may match a new column at most this often, relative to the subgroup.
_MOST_SHARED = 0.5
#: The nats that an inherited column must score, as two small samples differ by chance.
_LEAST_INHERITED = 5.0


def no_pattern() -> Pattern:
    """Return a pattern without columns."""
    none, empty = np.empty(0, np.int64), np.empty(0)
    return Pattern(none, none, empty, empty, empty, empty)


def inserted_pattern(
    rows: Rows, sisters: Rows, columns: Indices, new: Mask, scale: float, rivals: Table
) -> Pattern:
    """Set new columns against standard frequencies, and inherited ones against sisters.

    Parameters
    ----------
    rows, sisters
        Samples of the foreground and the background, at only the `columns`.
    columns, new
        The node's columns that the root lacks, and which of them its parent lacks too.
    scale
        The weight of the subtree over that of its sample.
    rivals
        The scores of its pattern in the root's columns. An inherited column must rank
        among them, as it has met the same background.
    """
    # A sister that lacks an insertion may still lend it a neighbouring residue.
    starts = np.flatnonzero(np.diff(columns, prepend=-2) > 1)
    sizes = np.diff(starts, append=len(columns))
    lacking = 2 * np.add.reduceat(sisters.codes != GAP, starts, axis=1) < sizes
    theirs = np.where(lacking.repeat(sizes, axis=1), GAP, sisters.codes)
    inside, outside = tally(rows.codes, rows.weights), tally(theirs, sisters.weights)
    counts = np.array([inside * new[:, None], inside * ~new[:, None], inside + outside])
    found = contrasts(rows, counts, np.arange(2), np.array([-1, 2]))
    at = np.where(new, 0, 1), np.arange(len(new))
    chosen, sets, scores = found.chosen[at], found.sets[at], scale * found.scores[at]
    holds = HOLDS[sets]
    ours = (inside * holds).sum(axis=1) / rows.weights.sum()
    shared = (outside * holds).sum(axis=1) / max(sisters.weights.sum(), 1e-9)
    chosen &= ~new | (shared <= _MOST_SHARED * ours)

    most = rows.settings.most_columns
    chosen &= new | (scores > (rivals.min() if len(rivals) >= most else 0))
    chosen &= new | (found.scores[at] >= _LEAST_INHERITED)
    best = np.argsort(-scores * chosen, kind="stable")[:most]
    best = best[chosen[best]]
    behind = np.where(new[:, None], rows.composition, outside)
    shares = (
        (frequencies(side[best]) * holds[best]).sum(axis=1).clip(0, 1)
        for side in (inside, behind)
    )
    unmeasured = np.full(len(best), np.nan)
    return Pattern(columns[best], sets[best], scores[best], unmeasured, *shares)

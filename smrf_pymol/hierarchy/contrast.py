"""The residue pattern that sets each node's subtree apart from its background.

The foreground is the node's subtree, and the background the rest of its parent's. A
background residue falls in a column's set with some probability; a foreground residue
is forced into the set with probability alpha, and is otherwise drawn like the
background. One alpha serves all the columns of a node.
"""

from typing import NamedTuple

import numpy as np

from ..arrays import Indices, Mask, Table
from ..compute import inner, kernel
from ..lanes import Lanes, lane, largest, load, load_twenty, log, minimum, total
from .residue_sets import COLUMN_COST, LANE_COSTS, LANE_SETS, inside
from .rows import Rows

#: The least lead of the foreground's share of matches over the background's.
_LEAST_LEAD = 0.1
#: The least weight of the unrelated rows that stand as the root's background.
_LEAST_UNRELATED = 100.0


class Contrasts(NamedTuple):
    """Tables with a row for each node asked about, and the alignment's columns.

    Attributes
    ----------
    chosen
        Whether the column is in the node's pattern.
    sets, scores
        The column's best residue set, and its log probability ratio in nats.
    """

    chosen: Mask
    sets: Indices
    scores: Table


def unrelated_counts(rows: Rows) -> Table:
    """Return the root's background: the counts of a third as many unrelated rows."""
    return rows.composition * max(rows.weights.sum() / 3, _LEAST_UNRELATED)


def contrasts(rows: Rows, subtrees: Table, nodes: Indices, above: Indices) -> Contrasts:
    """Choose the patterns of some nodes.

    Parameters
    ----------
    rows
        What was counted.
    subtrees
        Nodes by columns by residues: the counts of each subtree.
    nodes, above
        The nodes, and the ancestor that each is set against; -1 for the root.
    """
    shape = len(nodes), rows.columns
    sets = np.zeros(shape, np.int64)
    scores, forced, totals = np.zeros((3, *shape))
    # The Beta prior of alpha, as its first parameter and the sum of both.
    successes, trials = np.where(above < 0, [[6.0], [10.0]], [[5.0], [6.0]])
    alphas = successes / trials
    for _ in range(2):
        rows.pace.run(
            _best_sets,
            len(nodes),
            100 * rows.columns,
            *(nodes, above, subtrees, unrelated_counts(rows), alphas),
            *(sets, scores, forced, totals),
        )
        best = np.argsort(-scores, kind="stable")[:, : rows.settings.most_columns]
        chosen = np.zeros(shape, bool)
        np.put_along_axis(chosen, best, True, axis=1)
        chosen &= scores > 0
        alphas = (successes + forced.sum(axis=1, where=chosen)) / (
            trials + totals.sum(axis=1, where=chosen)
        )
    return Contrasts(chosen, sets, scores)


@inner
def column_contrast(
    n1: Lanes, n: float, m1: Lanes, m: float, alpha: float
) -> tuple[Lanes, Lanes]:
    """Return each set's log probability ratio, and the expected forced matches.

    Of the foreground's weight `n`, `n1` lies in the set; of the background's `m`, `m1`.
    """
    pseudo = max(1.0, np.sqrt(n + m) / 10)
    forced = n1 * alpha / (alpha + (1 - alpha) * (m1 + pseudo) / (m + 2 * pseudo))
    theta = (m1 + n1 - forced + pseudo) / (m + n - forced + 2 * pseudo)
    null = (m1 + n1 + pseudo) / (m + n + 2 * pseudo)
    ratio = (
        n1 * log((alpha + (1 - alpha) * theta) / null)
        + (n - n1) * log((1 - alpha) * (1 - theta) / (1 - null))
        + m1 * log(theta / null)
        + (m - m1) * log((1 - theta) / (1 - null))
    )
    return ratio, forced


@kernel
def _best_sets(
    start: int,
    stop: int,
    nodes: Indices,
    above: Indices,
    subtrees: Table,
    unrelated: Table,
    alphas: Table,
    sets: Indices,
    scores: Table,
    forced: Table,
    totals: Table,
) -> None:
    for item in range(start, stop):
        own, whole = subtrees[nodes[item]], subtrees[max(above[item], 0)]
        for column in range(len(own)):
            front, behind = load_twenty(own[column], 0), load_twenty(unrelated, 0)
            if above[item] >= 0:
                behind = load_twenty(whole[column], 0) - front
            commonest, n, m = largest(front), total(front), total(behind)
            scores[item, column], totals[item, column] = 0.0, n
            if min(n, m) < 1e-6:
                continue
            n1, m1 = inside(front, commonest), inside(behind, commonest)
            ratios, expected = column_contrast(n1, n, m1, m, alphas[item])
            short = minimum(n1 / n - m1 / m - _LEAST_LEAD, 0)
            ratios += short * 1e15 - load(LANE_COSTS[commonest], 0) - COLUMN_COST
            best = largest(ratios)
            if lane(ratios, best) > 0:
                scores[item, column] = lane(ratios, best)
                sets[item, column] = LANE_SETS[commonest, best]
                forced[item, column] = lane(expected, best)

"""Proposing subgroups by splitting a group in two on the columns that differ.

This finds subgroups that a few columns define, which distances over all columns miss.
"""

import numpy as np

from ..alignment.alphabet import UNKNOWN, Codes
from ..alignment.dirichlet import RESIDUE_LANES
from ..alignment.weights import Weights
from ..arrays import Floats, Indices, Mask, Table
from ..compute import inner, kernel
from ..lanes import WIDTH, load, load_twenty, log, store, total
from .evidence import BROAD, PRIORS, marginal
from .partition import node_cost
from .pruning import LEAST_GAIN
from .residue_sets import COLUMN_COST
from .rows import Rows

_STARTS = 4
_STEPS = 7
#: In the first steps every column counts, because the sides hardly differ yet.
_OPEN_STEPS = 2


def halves(
    rows: Rows, members: Indices, random: np.random.Generator
) -> tuple[list[int], Indices]:
    """Split some rows again and again; return a tree and nodes as `clades` does."""
    parents, nodes = [-1], np.zeros(len(members), np.int64)
    pending = [(0, np.arange(len(members)))]
    while pending:
        node, places = pending.pop()
        if len(places) < 2 * rows.least:
            continue
        side = _best_split(rows, members[places], random)
        if side is not None:
            for half in places[side], places[~side]:
                nodes[half] = len(parents)
                pending.append((len(parents), half))
                parents.append(node)
    return parents, nodes


def _best_split(
    rows: Rows, members: Indices, random: np.random.Generator
) -> Mask | None:
    """Refine the neighbourhoods of a few random rows, and return the best."""
    codes, weights = rows.codes[members], rows.weights[members]
    count = len(members)
    seeds = random.choice(count, _STARTS, p=weights / weights.sum())
    sizes = np.exp(random.uniform(np.log(rows.least), np.log(count / 2), _STARTS))
    likeness = np.array([(codes == codes[seed]).sum(axis=1) for seed in seeds])
    sides = (-likeness).argsort(kind="stable").argsort() < sizes[:, None]
    gains = np.empty(_STARTS)
    rows.pace.run(_refine, _STARTS, 10 * codes.size, codes, weights, sides, gains)
    taken = sides.sum(axis=1)
    gains[np.minimum(taken, count - taken) < rows.least] = 0
    enough = gains.max() > node_cost(rows.columns) + LEAST_GAIN
    return sides[gains.argmax()] if enough else None


@inner
def _compare_sides(
    counts: Table, every_column: bool, telling: np.ndarray, odds: Floats
) -> tuple[int, float]:
    """List the telling columns and side 1's log odds; return their number and gain."""
    found, gain, strength = 0, 0.0, 5.0
    for column in range(len(counts)):
        first = load_twenty(counts[column, 0], 0)
        second = load_twenty(counts[column, 1], 0)
        both = first + second
        apart = marginal(first, BROAD) + marginal(second, BROAD)
        difference = apart - marginal(both, BROAD) - COLUMN_COST
        gain += max(difference, 0.0)
        if difference <= 0 and not every_column:
            continue
        # Both sides are drawn towards the group's own frequencies.
        prior = both + load(PRIORS, BROAD * WIDTH)
        prior *= strength / (total(both) + strength)
        sizes = (total(first) + strength) / (total(second) + strength)
        ratios = (second + prior) / (first + prior) * sizes
        store(odds, found * WIDTH, load(RESIDUE_LANES, 0) * log(ratios))
        telling[found] = column
        found += 1
    return found, gain


@kernel
def _refine(
    start: int, stop: int, codes: Codes, weights: Weights, sides: Mask, gains: Table
) -> None:
    """Improve each split by hard expectation-maximisation, and find its gain."""
    rows, columns = codes.shape
    telling, odds = np.empty(columns, np.uint32), np.empty((columns, WIDTH), np.float32)
    for trial in range(start, stop):
        counts, totals = np.zeros((columns, 2, UNKNOWN + 1)), np.zeros(2)
        side = sides[trial]
        for row in range(rows):
            to = int(side[row])
            totals[to] += weights[row]
            for column in range(columns):
                counts[column, to, codes[row, column]] += weights[row]
        settled = False
        for step in range(_STEPS + 1):
            found, gain = _compare_sides(counts, step < _OPEN_STEPS, telling, odds)
            shares = (totals[0] + 1) / (totals[0] + totals[1] + 2)
            gains[trial] = (
                gain + totals[0] * np.log(shares) + totals[1] * np.log(1 - shares)
            )
            if settled or step == _STEPS:
                break
            settled = step >= _OPEN_STEPS
            for row in range(rows):
                lead = np.float32(np.log((1 - shares) / shares))
                for place in range(found):
                    lead += odds[place, codes[row, telling[place]]]
                if (lead > 0) != side[row]:
                    side[row], settled = lead > 0, False
                    to = int(side[row])
                    totals[to] += weights[row]
                    totals[1 - to] -= weights[row]
                    for column in range(columns):
                        counts[column, to, codes[row, column]] += weights[row]
                        counts[column, 1 - to, codes[row, column]] -= weights[row]

"""Row weights, which keep a crowd of close relatives from counting as many.

Every function takes `states`: columns by rows, with unknown residues read as gaps.
"""

import numpy as np
from numpy.typing import NDArray

from ..compute import Workers, kernel
from ..errors import InputError
from .alphabet import GAP, STATES, Codes

type Weights = NDArray[np.float64]

#: Identity weights compare all pairs of rows, which takes minutes at this size.
MOST_ROWS_FOR_IDENTITY = 200_000

_DRAWS = 32
_COLUMNS_PER_DRAW = 12


def row_weights(states: Codes, scheme: str, seed: int, workers: Workers) -> Weights:
    """Return the weights of the scheme that the ``weights`` option names."""
    if scheme == "henikoff":
        return henikoff_weights(states)
    if scheme == "identity":
        return identity_weights(states, workers)
    if scheme == "none":
        return np.ones(states.shape[1])
    return sampled_weights(states, seed)


def sampled_weights(states: Codes, seed: int = 0) -> Weights:
    """Estimate ``1 / sum_k identity(i, k) ** 12`` without comparing pairs of rows.

    Two rows agree at 12 random columns with probability ``identity ** 12``, so the sum
    is the mean size of a row's group when rows are grouped by such columns. Draws in
    which a row is mostly gaps are left out, unless it has no others. The weights add
    up to an effective number of rows, which repeating the rows does not change.
    """
    columns, rows = states.shape
    draws = np.random.default_rng(seed).integers(
        columns, size=(_DRAWS, _COLUMNS_PER_DRAW)
    )
    sizes, informative_sizes, informative_draws = np.zeros((3, rows))
    for drawn in draws:
        words = states[drawn]
        keys = STATES ** np.arange(_COLUMNS_PER_DRAW, dtype=np.int64) @ words
        _, group, counts = np.unique(keys, return_inverse=True, return_counts=True)
        informative = (words == GAP).sum(axis=0) <= _COLUMNS_PER_DRAW // 2
        sizes += counts[group]
        informative_sizes += counts[group] * informative
        informative_draws += informative
    return np.divide(
        informative_draws,
        informative_sizes,
        out=_DRAWS / sizes,
        where=informative_draws > 0,
    )


def henikoff_weights(states: Codes) -> Weights:
    """Return position-based weights that add up to the number of rows.

    Gaps earn nothing, and a row's sum is divided by its number of residues.
    """
    rows = states.shape[1]
    shares, residues = np.zeros((2, rows))
    for column in states:
        counts = np.bincount(column, minlength=STATES)
        counts[GAP] = 0
        share = np.zeros(STATES)
        np.divide(1, counts * np.count_nonzero(counts), out=share, where=counts > 0)
        shares += share[column]
        residues += column != GAP
    weights = shares / np.maximum(residues, 1)
    return weights * (rows / weights.sum())


def identity_weights(states: Codes, workers: Workers) -> Weights:
    """Return one over the number of rows that agree at 80% of the columns or more."""
    columns, rows = states.shape
    if rows > MOST_ROWS_FOR_IDENTITY:
        raise InputError(
            f"weights=identity takes at most {MOST_ROWS_FOR_IDENTITY:,} rows, and this "
            f"alignment has {rows:,}; use the default weights."
        )
    neighbours = np.empty(rows)
    by_row = np.ascontiguousarray(states.T)
    workers.run(_count_neighbours, rows, by_row, -(-4 * columns // 5), neighbours)
    return 1 / neighbours


@kernel
def _count_neighbours(
    start: int, stop: int, rows: Codes, needed: int, neighbours: Weights
) -> None:
    for i in range(start, stop):
        count = 0
        for k in range(len(rows)):
            same = np.int16(0)
            for column in range(rows.shape[1]):
                same = np.int16(same + (rows[i, column] == rows[k, column]))
            count += int(same >= needed)
        neighbours[i] = count

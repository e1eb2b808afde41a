"""Weighted sums over the residues near each residue."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from ..arrays import Indices, Table
from ..compute import kernel
from ..structure.model import Points


@dataclass(frozen=True, eq=False)
class Neighbours:
    """Symmetric `weights` between items, each of the `pairs` given once."""

    pairs: Indices
    weights: Table

    def total(self, values: Table) -> Table:
        """Return, for each item, the weighted sum of the others' values or rows."""
        series = np.ascontiguousarray(np.atleast_2d(values.T), np.float64)
        sums = np.zeros_like(series)
        _exchange(self.pairs, self.weights, series, sums)
        return sums.T.reshape(values.shape)

    def mean(self, values: Table, weights: Table) -> Table:
        """Return weighted means of the others' rows, shrunk to 0 if they are few."""
        sums = self.total(np.vstack([values.T * weights, weights]).T)
        return sums[:, :-1] / (sums[:, -1:] + 0.3)


def in_space(points: Points, *radii: int) -> dict[int, Neighbours]:
    """Return, by radius, weights that fall smoothly from 1 to 0 at that distance."""
    pairs = KDTree(points).query_pairs(max(radii), output_type="ndarray")
    steps = points.take(pairs[:, 0], axis=0) - points.take(pairs[:, 1], axis=0)
    squares = np.einsum("px,px->p", steps, steps)
    found = {}
    for radius in radii:
        within = np.flatnonzero(squares < radius**2)
        closeness = 1 - squares[within] / radius**2
        weights = closeness * closeness * closeness
        found[radius] = Neighbours(pairs.take(within, axis=0), weights)
    return found


def in_sequence(size: int, span: int) -> Neighbours:
    """Return weights that fall evenly over `span` places on either side."""
    first, step = np.divmod(np.arange(size * span), span)
    pairs = np.column_stack([first, first + step + 1])
    inside = pairs[:, 1] < size
    return Neighbours(pairs[inside], 1 - step[inside] / span)


@kernel
def _exchange(pairs: Indices, weights: Table, series: Table, sums: Table) -> None:
    for pair in range(len(weights)):
        # Unsigned indices spare the test for negative ones.
        first, second = np.uint64(pairs[pair, 0]), np.uint64(pairs[pair, 1])
        for row in range(len(series)):
            sums[row, first] += weights[pair] * series[row, second]
            sums[row, second] += weights[pair] * series[row, first]

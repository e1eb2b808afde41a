"""Weighted sums over the residues near each residue."""

import numpy as np
from scipy.sparse import coo_array
from scipy.spatial import KDTree

from ..alignment.columns import Table
from ..structure.contacts import Integers
from ..structure.model import Points


class Neighbours:
    """Symmetric weights between items, each pair given once."""

    def __init__(self, size: int, pairs: Integers, weights: Table) -> None:
        self._half = coo_array((weights, tuple(pairs.T)), shape=(size, size))
        self._other_half = self._half.T

    def total(self, values: Table) -> Table:
        """Return, for each item, the weighted sum of the others' values or rows."""
        return self._half @ values + self._other_half @ values

    def mean(self, values: Table, weights: Table) -> Table:
        """Return weighted means of the others' rows, shrunk to 0 if they are few."""
        sums = self.total(np.column_stack([values * weights[:, None], weights]))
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
        found[radius] = Neighbours(len(points), pairs.take(within, axis=0), weights)
    return found


def in_sequence(size: int, span: int) -> Neighbours:
    """Return weights that fall evenly over `span` places on either side."""
    first, step = np.divmod(np.arange(size * span), span)
    pairs = np.column_stack([first, first + step + 1])
    inside = pairs[:, 1] < size
    return Neighbours(size, pairs[inside], 1 - step[inside] / span)

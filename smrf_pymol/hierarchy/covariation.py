"""How much of a pair of columns' covariation the subgroups explain.

Shuffling each column within each node keeps what the subgroups explain and destroys
the rest; shuffling it among all the rows leaves only sampling noise. The mutual
information before and after these shuffles splits into two parts, both free of the
bias of small samples.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from ..alignment.alphabet import GAP, UNKNOWN, Codes
from ..arrays import Indices, Mask, Table
from ..compute import Workers, kernel
from ..progress import Progress, silent
from .model import Hierarchy
from .pace import Pace

_DRAWS = 4
_MOST_ROWS = 5000
#: A part counts if it is this many standard deviations of the noise above zero.
_LEAST_Z = 3


class Covariation(NamedTuple):
    """Each edge's mutual information, in nats and in two parts.

    Attributes
    ----------
    between
        The part that follows from the subgroups' different residue frequencies.
    within
        The part that remains inside the subgroups.
    noise
        The standard deviation of either part where it is truly zero.
    """

    between: Table
    within: Table
    noise: Table

    @property
    def share(self) -> Table:
        """The share that the subgroups explain; NaN if there is nothing to explain."""
        total = self.between + self.within
        return self.between / np.where(total > _LEAST_Z * self.noise, total, np.nan)

    @property
    def holds_within(self) -> Mask:
        """Whether the columns clearly covary inside the subgroups."""
        return self.within > _LEAST_Z * self.noise

    @property
    def reflects_subgroups(self) -> Mask:
        """Whether the columns clearly covary, but only through the subgroups."""
        return (self.between > _LEAST_Z * self.noise) & ~self.holds_within


def split_covariation(
    hierarchy: Hierarchy,
    codes: Codes,
    edges: Indices,
    workers: Workers,
    progress: Progress = silent,
    seed: int = 0,
) -> Covariation:
    """Split the covariation of each pair of columns in `edges`, an array of pairs.

    Rejected rows are left out, and so is a row that lacks either residue.
    """
    pace = Pace(workers, progress, "Comparing pairs with subgroups")
    random = np.random.default_rng(seed)
    edges = np.array(edges, np.int64, order="C").reshape(-1, 2)
    # Weights cannot follow shuffled residues, so rows are drawn by weight instead.
    chances = hierarchy.weights * (hierarchy.nodes >= 0)
    chances = chances * _MOST_ROWS / max(chances.sum(), _MOST_ROWS)
    information = np.zeros((_DRAWS, 3, len(edges)))
    for draw, results in enumerate(information):
        rows = np.flatnonzero(random.random(len(chances)) < chances)
        rows = rows[np.argsort(hierarchy.nodes[rows], kind="stable")]
        nodes, states = hierarchy.nodes[rows], np.ascontiguousarray(codes[rows].T)
        orders = (
            np.arange(len(rows)),
            np.lexsort((random.random(len(rows)), nodes)),
            random.permutation(len(rows)),
        )
        counts = np.arange(len(rows) + 1.0)
        for order, result in zip(orders, results, strict=True):
            tables = states, states.take(order, axis=1), xlogy(counts, counts)
            pace.run(_information, len(edges), len(rows) + 500, edges, *tables, result)
        pace.report((draw + 1) / _DRAWS)
    observed, among_relatives, among_all = information.mean(axis=0)
    between = (among_relatives - among_all).clip(min=0)
    # Twice the number of rows times the information is roughly chi-squared.
    variance = (among_all + between / 2) * (1 + 1 / _DRAWS) / max(chances.sum(), 1)
    return Covariation(
        between, (observed - among_relatives).clip(min=0), np.sqrt(variance) + 1e-9
    )


@kernel
def _information(
    start: int,
    stop: int,
    edges: Indices,
    left: Codes,
    right: Codes,
    n_log_n: Table,
    result: Table,
) -> None:
    table = np.empty((UNKNOWN + 1, UNKNOWN + 1), np.int64)
    for edge in range(start, stop):
        table[:] = 0
        first, second = left[edges[edge, 0]], right[edges[edge, 1]]
        for row in range(len(first)):
            table[first[row], second[row]] += 1
        total, value = 0, 0.0
        for a in range(GAP):
            across = down = 0
            for b in range(GAP):
                across += table[a, b]
                down += table[b, a]
                value += n_log_n[table[a, b]]
            value -= n_log_n[across] + n_log_n[down]
            total += across
        result[edge] = max(value + n_log_n[total], 0.0) / max(total, 1)

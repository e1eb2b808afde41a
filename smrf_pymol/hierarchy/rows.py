"""The weighted rows that a search works on, and their counts by node."""

from dataclasses import dataclass, replace

import numpy as np

from ..alignment.alphabet import GAP, UNKNOWN, Codes
from ..alignment.columns import BACKGROUND
from ..alignment.weights import Weights, sampled_weights
from ..arrays import Indices, Table
from ..compute import kernel
from .pace import Pace
from .settings import Settings

_COMPOSITION_PSEUDOCOUNTS = 200
#: The number of columns that are counted together.
_BLOCK = 64


@dataclass(frozen=True, eq=False)
class Rows:
    """An alignment, or a sample of one, with all that a search of it needs.

    Attributes
    ----------
    codes, weights
        The rows, and the weight of each.
    composition
        The frequencies of the residues overall, which unrelated rows are taken to have.
    least
        The least number of these rows in a subgroup.
    settings, pace
        The options, and the means to run kernels.
    """

    codes: Codes
    weights: Weights
    composition: Table
    least: int
    settings: Settings
    pace: Pace

    @classmethod
    def weighted(
        cls, codes: Codes, least: int, settings: Settings, pace: Pace
    ) -> "Rows":
        """Weight the rows and measure their composition."""
        codes = np.require(codes, np.uint8, ["C", "W"])
        weights = pace.wait_for(lambda: sampled_weights(np.minimum(codes, GAP).T))
        rows = cls(codes, weights, BACKGROUND, least, settings, pace)
        totals = rows.counts(np.zeros(len(codes), np.int64), 1).sum(axis=(0, 1))
        totals += _COMPOSITION_PSEUDOCOUNTS * BACKGROUND
        return replace(rows, composition=totals / totals.sum())

    def sample(self, members: Indices) -> "Rows":
        """Return some of the rows, weighted as an alignment of their own."""
        if len(members) == len(self):
            return self
        least = max(1, round(self.least * len(members) / len(self)))
        return self.weighted(self.codes[members], least, self.settings, self.pace)

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def columns(self) -> int:
        """The width."""
        return int(self.codes.shape[1])

    def counts(self, nodes: Indices, count: int) -> Table:
        """Return the weighted counts, nodes by columns by residues."""
        counts = np.empty((count, self.columns, GAP))
        order = np.argsort(nodes.astype(np.min_scalar_type(-count)), kind="stable")
        firsts = np.searchsorted(nodes[order], np.arange(count + 1))
        blocks = -(-self.columns // _BLOCK)
        self.pace.run(
            _count,
            count * blocks,
            len(self) * _BLOCK / count,
            *(self.codes, self.weights, order, firsts, counts),
        )
        return counts


@kernel
def _count(
    start: int,
    stop: int,
    codes: Codes,
    weights: Weights,
    order: Indices,
    firsts: Indices,
    counts: Table,
) -> None:
    # With room for gaps, the loop needs no test.
    table = np.empty((_BLOCK, UNKNOWN + 1))
    for item in range(start, stop):
        node, first = item % len(counts), item // len(counts) * _BLOCK
        found = counts[node, first : first + _BLOCK]
        table.fill(0.0)
        for place in range(firsts[node], firsts[node + 1]):
            row, weight = codes[order[place]][first:], weights[order[place]]
            for column in range(len(found)):
                table[column, row[column]] += weight
        for column in range(len(found)):
            for residue in range(GAP):
                found[column, residue] = table[column, residue]

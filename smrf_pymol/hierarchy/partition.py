"""A tree with rows at its nodes, and the score that compares such trees."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln

from ..alignment.alphabet import GAP
from ..arrays import Floats, Indices, Mask, Table
from ..lanes import WIDTH
from .ownership import OWNING_COST, deletion_losses, fit_columns
from .residue_sets import PATTERN_SHARE
from .rows import Rows
from .tree import held, rearranged, subtree_ends, subtree_sums


def node_cost(columns: int) -> float:
    """Return what a node costs: its place, and saying which columns it inherits."""
    return float(np.log(4) - columns * np.log1p(-PATTERN_SHARE))


class Ownership(NamedTuple):
    """By column and node: whether it owns the column, its pool, the pool's evidence."""

    owned: Mask
    pools: Floats
    values: Table


@dataclass(frozen=True, eq=False)
class Partition:
    """One state of the search. What follows from it is computed when first needed.

    Attributes
    ----------
    rows
        What is partitioned.
    parents, nodes
        The tree in preorder, and each row's node.
    guess
        Columns by nodes: the ownership that fitting starts from. By default, all own.
    """

    rows: Rows
    parents: Indices
    nodes: Indices
    guess: Mask | None = None

    @classmethod
    def root_alone(cls, rows: Rows) -> "Partition":
        """Return the partition with every row at the root."""
        return cls(rows, np.array([-1]), np.zeros(len(rows), np.int64))

    def __len__(self) -> int:
        return len(self.parents)

    def changed(
        self, parents: Indices, nodes: Indices, dropped: Mask | None = None
    ) -> "Partition":
        """Return the state after a change, in which any new nodes are numbered last."""
        guess = np.ones((self.rows.columns, len(parents)), bool)
        if "ownership" in vars(self):
            guess[:, : len(self)] = self.ownership.owned
        elif self.guess is not None:
            guess[:, : len(self)] = self.guess
        parents, sources, targets = rearranged(parents, dropped)
        after = Partition(self.rows, parents, targets[nodes], guess[:, sources])
        if nodes is self.nodes and "counts" in vars(self):
            # No row has left its fellows, so none needs to be counted again.
            places = targets[: len(self)], np.arange(len(self))
            merging = csr_array((np.ones(len(self)), places), (len(after), len(self)))
            merged = merging @ self.counts.reshape(len(self), -1)
            vars(after)["counts"] = merged.reshape(len(after), -1, GAP)
        return after

    def without(self, dropped: Mask) -> "Partition":
        """Delete nodes; their rows and children pass to their parents."""
        return (
            self.changed(self.parents, self.nodes, dropped) if dropped.any() else self
        )

    @cached_property
    def ends(self) -> Indices:
        """The first node that follows each subtree."""
        return subtree_ends(self.parents)

    @cached_property
    def counts(self) -> Table:
        """Nodes by columns by residues: the counts of the rows at the node itself."""
        return self.rows.counts(self.nodes, len(self))

    @cached_property
    def subtrees(self) -> Table:
        """The counts of each node's whole subtree."""
        return subtree_sums(self.parents, self.counts)

    @cached_property
    def ownership(self) -> Ownership:
        """The ownership of each column, fitted to the counts."""
        count, columns = len(self), self.rows.columns
        found = Ownership(
            np.ones((columns, count), bool),
            np.empty((columns, count, WIDTH), np.float32),
            np.empty((columns, count)),
        )
        if self.guess is not None:
            found.owned[:] = self.guess
        tree = self.parents, self.ends, self.counts
        self.rows.pace.run(fit_columns, columns, 500 * count, *tree, *found)
        return found

    @cached_property
    def weights(self) -> Table:
        """The weight of the rows at each node itself."""
        return held(self.nodes, len(self), self.rows.weights)

    @cached_property
    def score(self) -> float:
        """The nats that this partition saves over calling every row unrelated."""
        total, count = self.rows.weights.sum(), len(self)
        labels = (
            gammaln(self.weights + 1).sum()
            + gammaln(total - self.weights.sum() + 1)
            + gammaln(count + 1)
            - gammaln(total + count + 1)
        )
        unrelated = (self.counts.sum(axis=(0, 1)) * np.log(self.rows.composition)).sum()
        cost = count * node_cost(self.rows.columns)
        owned, _, values = self.ownership
        evidence = values.sum(where=owned) - OWNING_COST * owned[:, 1:].sum()
        return float(evidence - unrelated + labels - cost)

    @cached_property
    def losses(self) -> Table:
        """An estimate of how far the score would fall without each node."""
        by_column = np.zeros(self.ownership.owned.shape)
        self.rows.pace.run(
            deletion_losses,
            self.rows.columns,
            300 * len(self),
            *(self.parents, self.ends, self.counts, *self.ownership, by_column),
        )
        own, above = self.weights, self.weights[self.parents]
        labels = gammaln(own + 1) + gammaln(above + 1) - gammaln(own + above + 1)
        labels -= np.log1p(self.rows.weights.sum() / len(self))
        losses = by_column.sum(axis=0) + labels - node_cost(self.rows.columns)
        losses[0] = np.inf
        return losses

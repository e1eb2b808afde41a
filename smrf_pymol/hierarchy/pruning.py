"""The rules that admit a node, and the deletion of the nodes that break them."""

import numpy as np

from ..alignment.alphabet import GAP
from ..alignment.columns import Table
from ..compute import kernel
from .contrast import contrasts
from .evidence import evidence
from .ownership import OWNING_COST
from .partition import Partition, node_cost
from .tree import Indices, depths, lineage, subtree_sizes, subtree_sums

#: The nats that a node must add to the score.
LEAST_GAIN = 20.0
#: What it costs to say that a row is in a leaf.
_NATS_A_ROW = 1.0


def pruned(partition: Partition) -> Partition:
    """Delete nodes, those with the weakest pattern first, until all are admitted."""
    partition = large_enough(partition)
    tree = _Shrinking(partition)
    while True:
        while tree.drop(tree.weak()) or tree.drop(tree.too_deep()):
            pass
        partition = partition.without(~tree.alive[tree.shown])
        tree.shown = np.flatnonzero(tree.alive)
        if not tree.drop(tree.shown[_needless(partition)]):
            return partition


def _needless(partition: Partition) -> Indices:
    """Return the nodes that add too little to the score.

    The score hardly falls when a parent takes over one of its leaves, however distinct.
    So a leaf also stays if it has enough columns that are unlike all its neighbours'.
    """
    nodes = np.flatnonzero(partition.losses < LEAST_GAIN)
    leaves = nodes[partition.ends[nodes] == nodes + 1]
    rows, gains = partition.rows, np.zeros(len(leaves))
    tree = partition.parents, partition.ends, partition.subtrees
    rows.pace.run(_novelty, len(leaves), 300 * rows.columns, leaves, *tree, gains)
    gains -= node_cost(rows.columns) + _NATS_A_ROW * partition.weights[leaves]
    return np.setdiff1d(nodes, leaves[gains >= LEAST_GAIN])


def large_enough(partition: Partition) -> Partition:
    """Delete the nodes with too few rows, or too few of their parent's outside them."""
    parents, least = partition.parents, partition.rows.least
    sizes = subtree_sizes(parents, partition.nodes)
    dropped = np.zeros(len(parents), bool)
    for node in range(1, len(parents)):
        above = sizes[parents[node]]
        if min(sizes[node], above - sizes[node]) < least:
            dropped[node], sizes[node] = True, above
    return partition.without(dropped)


class _Shrinking:
    """A tree that loses nodes, and the strength of the patterns that remain.

    A deletion changes no subtree's counts, so only the children's patterns change.
    """

    def __init__(self, partition: Partition) -> None:
        self.rows = partition.rows
        self.parents = partition.parents.copy()
        self.alive = np.ones(len(partition), bool)
        self.shown = np.arange(len(partition))
        self.subtrees = partition.subtrees
        self.weights = subtree_sums(self.parents, partition.weights)
        self.bits = np.full(len(partition), np.inf)
        self._measure(self.shown[1:])

    def _measure(self, nodes: Indices) -> None:
        found = contrasts(self.rows, self.subtrees, nodes, self.parents[nodes])
        enough = found.chosen.sum(axis=1) >= self.rows.settings.least_columns
        bits = found.scores.sum(axis=1, where=found.chosen) / np.log(2)
        self.bits[nodes] = np.where(enough, bits / self.weights[nodes], -1)

    def weak(self) -> Indices:
        """Return the nodes whose pattern is too short or too faint."""
        parents, weights = self.parents, self.weights
        leaves = np.bincount(parents[self.alive][1:], minlength=len(parents)) == 0
        # A leaf that makes up most of its parent is judged by the smaller side.
        judged = np.where(leaves, (weights[parents] / weights - 1).clip(max=1), 1)
        return np.flatnonzero(
            self.alive & (self.bits < self.rows.settings.bits * judged)
        )

    def too_deep(self) -> Indices:
        """Return the weakest internal node on each path that is too long."""
        deep = self.alive & (depths(self.parents) > self.rows.settings.height)
        paths = (lineage(self.parents, parent) for parent in self.parents[deep])
        return np.unique([path[self.bits[path].argmin()] for path in paths]).astype(int)

    def drop(self, failing: Indices) -> bool:
        """Delete nodes, weakest first, but none whose case an earlier one changes."""
        dropped, bereft = np.zeros((2, len(self.parents)), bool)
        for node in failing[np.argsort(self.bits[failing], kind="stable")]:
            parent = self.parents[node]
            if not (dropped[parent] or bereft[parent] or bereft[node]):
                dropped[node] = bereft[parent] = True
        self.alive &= ~dropped
        orphans = np.flatnonzero(dropped[self.parents[1:]]) + 1
        self.parents[orphans] = self.parents[self.parents[orphans]]
        if len(failing):
            self._measure(orphans[self.alive[orphans]])
        return len(failing) > 0


@kernel
def _novelty(
    start: int,
    stop: int,
    leaves: Indices,
    parents: Indices,
    ends: Indices,
    subtrees: Table,
    gains: Table,
) -> None:
    """Add up the evidence that a leaf differs from each sibling and from its uncles."""
    pair = np.empty((2, GAP))
    for item in range(start, stop):
        leaf = leaves[item]
        parent, counts = parents[leaf], subtrees[leaf]
        for column in range(len(counts)):
            alone, least, other = evidence(counts, column), np.inf, parent
            while other < ends[parent] and least > 0:
                if other != leaf and other != 0:
                    for residue in range(GAP):
                        count = subtrees[other, column, residue]
                        if other == parent:
                            count = subtrees[parents[parent], column, residue] - count
                        pair[0, residue] = count
                        pair[1, residue] = count + counts[column, residue]
                    apart = alone + evidence(pair, 0) - evidence(pair, 1)
                    least = min(least, apart - OWNING_COST)
                other = other + 1 if other == parent else ends[other]
            if 0 < least < np.inf:
                gains[item] += least

"""The rules that admit a node, and the deletion of the nodes that break them."""

import numpy as np

from ..arrays import Indices, Table
from ..compute import inner, kernel
from ..lanes import load_twenty
from .contrast import contrasts
from .evidence import evidence
from .ownership import OWNING_COST
from .partition import Partition, node_cost
from .tree import depths, lineage, subtree_sizes, subtree_sums

#: The least evidence for a node, in nats.
LEAST_GAIN = 20.0
#: What it costs to say that a row is in a node.
_NATS_A_ROW = 1.0
#: A node that adds this many times its cost to the score needs no other case.
_CLEAR_GAIN = 6


def pruned(partition: Partition) -> Partition:
    """Delete nodes, those with the weakest pattern first, until all are admitted."""
    partition = large_enough(partition)
    tree, shown = _Shrinking(partition), np.arange(len(partition))
    while True:
        while tree.drop(tree.weak()) or tree.drop(tree.too_deep()):
            pass
        partition = partition.without(~tree.alive[shown])
        shown = np.flatnonzero(tree.alive)
        if not tree.drop(shown[_needless(partition)]):
            return partition


def _needless(partition: Partition) -> Indices:
    """Return the nodes that neither add much to the score nor are clearly distinct.

    The score hardly falls when a parent takes over one of its children, however
    distinct, so a small loss alone is no reason to delete a node.
    """
    rows = partition.rows
    nodes = np.flatnonzero(partition.losses < _CLEAR_GAIN * node_cost(rows.columns))
    weights = subtree_sums(partition.parents, partition.weights)[nodes]
    owed = LEAST_GAIN + node_cost(rows.columns) + _NATS_A_ROW * weights
    tree = partition.parents, partition.ends, partition.subtrees
    rows.pace.run(_pay_by_novelty, len(nodes), 300 * rows.columns, nodes, *tree, owed)
    return nodes[owed > 0]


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
        self.subtrees = partition.subtrees
        self.weights = subtree_sums(self.parents, partition.weights)
        self.bits = np.full(len(partition), np.inf)
        self._measure(np.arange(1, len(partition)))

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
        leaves[0] = False
        judged = np.ones(len(parents))
        judged[leaves] = (weights[parents[leaves]] / weights[leaves] - 1).clip(max=1)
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


@inner
def _least_difference(
    parents: Indices, ends: Indices, subtrees: Table, column: int, node: int, part: int
) -> float:
    """Return the least evidence that a part of a node differs from its neighbours."""
    parent = other = parents[node]
    ours = load_twenty(subtrees[part, column], 0)
    alone, least = evidence(ours), np.inf
    while other < ends[parent] and least > 0:
        if other != node and other != 0:
            theirs = load_twenty(subtrees[other, column], 0)
            if other == parent:
                theirs = load_twenty(subtrees[parents[parent], column], 0) - theirs
            least = min(least, alone + evidence(theirs) - evidence(theirs + ours))
        other = other + 1 if other == parent else ends[other]
    return least


@kernel
def _pay_by_novelty(
    start: int,
    stop: int,
    nodes: Indices,
    parents: Indices,
    ends: Indices,
    subtrees: Table,
    owed: Table,
) -> None:
    """Subtract the evidence that a node differs from all its neighbours.

    The neighbours are each sibling, and the parent's background. A column counts only
    if each of the node's children differs from them too.
    """
    for item in range(start, stop):
        node = nodes[item]
        for column in range(subtrees.shape[1]):
            tree, child = (parents, ends, subtrees), node + 1
            gain = _least_difference(*tree, column, node, node) - OWNING_COST
            while child < ends[node] and gain > 0:
                if _least_difference(*tree, column, node, child) <= 0:
                    gain = 0.0
                child = ends[child]
            if 0 < gain < np.inf:
                owed[item] -= gain
                if owed[item] <= 0:
                    break

"""Rooted trees as arrays of parents.

Trees are kept in preorder: node 0 is the root, with parent -1, and each subtree is a
range of nodes. A row's node is -1 if the row is rejected.
"""

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices, Mask
from ..compute import kernel

REJECTED = -1


def depths(parents: Indices) -> Indices:
    """Return each node's number of ancestors."""
    found = [0] * len(parents)
    for node, parent in enumerate(parents[1:].tolist(), 1):
        found[node] = found[parent] + 1
    return np.array(found, np.int64)


def lineage(parents: Indices, node: int) -> list[int]:
    """Return the nodes from the root down to `node`; none for a rejected row's."""
    path = []
    while node >= 0:
        path.append(int(node))
        node = parents[node]
    return path[::-1]


def subtree_sums(parents: Indices, values: np.ndarray) -> np.ndarray:
    """Add up `values`, whose first axis is the nodes, over each subtree."""
    # The parents are copied because a read-only array would be compiled for anew.
    sums = np.array(values, np.float64, order="C")
    if sums.size:
        _add_upwards(parents.copy(), sums.reshape(len(parents), -1))
    return sums


def subtree_ends(parents: Indices) -> Indices:
    """Return, for each node, the first node that follows its subtree."""
    sizes = subtree_sums(parents, np.ones(len(parents)))
    return np.arange(len(parents)) + sizes.astype(np.int64)


def held(nodes: Indices, count: int, weights: np.ndarray | None = None) -> np.ndarray:
    """Return the number, or the weight, of the rows that sit at each node."""
    return np.bincount(nodes + 1, weights, count + 1)[1:]


def subtree_sizes(parents: Indices, nodes: Indices) -> Indices:
    """Return the number of rows in each subtree."""
    return subtree_sums(parents, held(nodes, len(parents))).astype(np.int64)


def rearranged(
    parents: Indices, dropped: Mask | None = None, ranks: np.ndarray | None = None
) -> tuple[Indices, Indices, Indices]:
    """Put any tree whose root is node 0 into preorder.

    Parameters
    ----------
    parents
        The tree, in any order.
    dropped
        Nodes to delete. Their rows and children pass to their parents.
    ranks
        The order of siblings, lowest first.

    Returns
    -------
    parents
        The new tree.
    sources
        The old number of each new node.
    targets
        The new node for the rows of each old node. Index -1 gives -1.
    """
    children: list[list[int]] = [[] for _ in parents]
    order = np.arange(len(parents)) if ranks is None else ranks.argsort(kind="stable")
    for node in order[order > 0][::-1].tolist():
        children[parents[node]].append(node)
    above: list[int] = []
    sources: list[int] = []
    targets = np.full(len(parents) + 1, REJECTED)
    pending = [(0, -1)]
    while pending:
        node, target = pending.pop()
        if dropped is None or not dropped[node]:
            above.append(target)
            target = len(sources)
            sources.append(node)
        targets[node] = target
        pending += [(child, target) for child in children[node]]
    return np.array(above), np.array(sources), targets


@kernel
def _add_upwards(parents: Indices, table: NDArray[np.float64]) -> None:
    """Turn each row of a table into the sum over its node's subtree."""
    for node in range(len(parents) - 1, 0, -1):
        above, below = table[parents[node]], table[node]
        for place in range(len(below)):
            above[place] += below[place]

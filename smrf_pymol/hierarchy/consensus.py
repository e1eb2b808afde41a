"""What several searches agree on, and how often each node recurs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Indices, Mask, Table
from .pace import Pace
from .tree import held, rearranged, subtree_ends, subtree_sums

#: Two nodes match if the Jaccard index of their subtrees' rows is above this.
MATCH = 0.5
#: Above this they are the same subgroup.
_SAME = 0.8
#: The least share of the runs in which a node must have a match.
LEAST_SUPPORT = 0.6
#: The share of a subgroup that may stray over the border of another.
_STRAY = 0.25


class Grouping(NamedTuple):
    """A tree in preorder, and the node of each row."""

    parents: Indices
    nodes: Indices


def overlaps(first: Grouping, second: Grouping) -> Table:
    """Return the Jaccard index of each subtree of one tree with each of another."""
    shape = len(first.parents) + 1, len(second.parents) + 1
    cells = (first.nodes + 1) * shape[1] + second.nodes + 1
    table = np.bincount(cells, minlength=shape[0] * shape[1]).reshape(shape)
    shared = subtree_sums(first.parents, table[1:, 1:])
    shared = subtree_sums(second.parents, shared.T).T
    either = np.add.outer(
        subtree_sums(first.parents, table[1:].sum(axis=1)),
        subtree_sums(second.parents, table[:, 1:].sum(axis=0)),
    )
    return shared / np.maximum(either - shared, 1)


def best_matches(grouping: Grouping, runs: Sequence[Grouping]) -> tuple[Indices, Table]:
    """Return, for each node and run, the most similar node and its Jaccard index."""
    tables = [overlaps(grouping, run) for run in runs]
    return (
        np.column_stack([table.argmax(axis=1) for table in tables]),
        np.column_stack([table.max(axis=1) for table in tables]),
    )


def consensus_tree(runs: Sequence[Grouping], pace: Pace) -> Grouping:
    """Build a tree of the subgroups that recur, taking the most constant first.

    A subgroup's rows are those that most of its matches hold. It is left out if it
    repeats or cuts across one that was already taken.
    """
    matches, indices = map(
        np.vstack, zip(*(best_matches(run, runs) for run in runs), strict=True)
    )
    recurring = (indices > MATCH).mean(axis=1) >= LEAST_SUPPORT
    order = np.argsort(-indices.mean(axis=1), kind="stable")
    ends = [subtree_ends(run.parents) for run in runs]
    in_root = np.mean([run.nodes >= 0 for run in runs], axis=0) >= 0.5
    tree = Grouping(np.array([-1]), in_root - 1)
    tried = set()
    for candidate in order[recurring[order]]:
        voters = np.flatnonzero(indices[candidate] > MATCH)
        ballot = tuple(zip(voters.tolist(), matches[candidate, voters], strict=True))
        if ballot not in tried:
            tried.add(ballot)
            pace.report()
            votes = sum(
                (runs[run].nodes >= node) & (runs[run].nodes < ends[run][node])
                for run, node in ballot
            )
            tree = _inserted(tree, in_root & (2 * votes > len(ballot)))
    return tree


def _inserted(tree: Grouping, members: Mask) -> Grouping:
    """Add a node for some rows, if it fits into the tree."""
    parents, nodes = tree
    count, size = len(parents), members.sum()
    sizes = subtree_sums(parents, held(nodes, count))
    shared = subtree_sums(parents, held(nodes[members], count))
    nested = shared / np.minimum(sizes, size).clip(min=1)
    crossing = (nested > _STRAY) & (nested < 1 - _STRAY)
    repeated = shared > _SAME * (sizes + size - shared)
    if size == 0 or (crossing | repeated).any():
        return tree
    parent = np.flatnonzero((nested > _STRAY) & (sizes >= size))[-1]
    children = (parents == parent) & (nested > _STRAY)
    parents = np.append(np.where(children, count, parents), parent)
    inside_child = (nested > _STRAY) & (sizes < size)
    nodes = np.where(members & ~inside_child[nodes], count, nodes)
    parents, _, targets = rearranged(parents)
    return Grouping(parents, targets[nodes])

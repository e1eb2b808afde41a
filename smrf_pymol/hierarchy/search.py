"""One search for the hierarchy: growing, pruning, reassigning and moving subtrees."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from ..alignment.mixture import bundled_mixture
from ..arrays import Indices
from .bisection import halves
from .clades import clades
from .moves import regrafted
from .partition import Partition
from .placement import reassigned
from .pruning import LEAST_GAIN, large_enough, pruned
from .rows import Rows
from .tree import REJECTED

type Proposer = Callable[
    [Rows, Indices, np.random.Generator], tuple[list[int], Indices]
]

#: Runs take turns. The first linkage follows the large groups, the second the small.
_LINKAGES = ("average", "weighted")
#: Bisection is tried on groups that clustering left this many times the least size.
_BISECTED = 5


def search(rows: Rows, run: int, random: np.random.Generator) -> Partition:
    """Grow a tree by clustering and then by bisection, while the rows anneal."""
    by_clustering = partial(clades, method=_LINKAGES[run % len(_LINKAGES)])
    partition = reassigned(Partition.root_alone(rows))
    partition = _grown(partition, by_clustering, 2, random)
    partition = pruned(reassigned(partition, 1.0, random))
    partition = reassigned(partition, 0.5, random)
    partition = _grown(partition, halves, _BISECTED, random)
    return pruned(regrafted(reassigned(partition)))


def related(rows: Rows, members: Indices) -> bool:
    """Tell whether some distinct rows resemble each other more than chance allows."""
    distinct = {rows.codes[member].tobytes(): member for member in members.tolist()}
    if len(distinct) == 1:
        # Copies of one row are a family only if there is nothing else.
        return len(members) == len(rows) > 1
    nodes = np.full(len(rows), REJECTED)
    nodes[list(distinct.values())] = 0
    counts = replace(rows, weights=np.ones(len(rows))).counts(nodes, 1)[0]
    odds = bundled_mixture().log_probability(counts) - counts @ np.log(rows.composition)
    return bool(odds.sum() > LEAST_GAIN)


def _grown(
    partition: Partition, proposer: Proposer, times: int, random: np.random.Generator
) -> Partition:
    """Add the subgroups proposed for each node's own rows and for the rejected.

    Only groups of `times` the least size are tried.
    """
    rows = partition.rows
    parents, nodes = partition.parents.tolist(), partition.nodes.copy()
    for node in range(REJECTED, len(partition)):
        members = np.flatnonzero(partition.nodes == node)
        above, below = [-1], np.zeros(len(members), np.int64)
        if len(members) >= times * max(rows.least, 2):
            rows.pace.report()
            above, below = proposer(rows, members, random)
        if node == REJECTED and len(members) >= rows.least:
            # The rejected have no node of their own to fall back on, so they get one.
            above, below = [-1, *(parent + 1 for parent in above)], below + 1
        numbers = np.arange(len(above)) + len(parents) - 1
        numbers[0] = max(node, 0)
        parents += numbers[above[1:]].tolist()
        if node == REJECTED:
            for new in np.unique(below):
                if new == 0 or not related(rows, members[below == new]):
                    numbers[new] = REJECTED
        nodes[members] = numbers[below]
    if len(parents) == len(partition):
        return partition
    return large_enough(partition.changed(np.array(parents), nodes))

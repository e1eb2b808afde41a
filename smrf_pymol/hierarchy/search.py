"""One search for the hierarchy: rounds of growing, pruning, moving and reassigning."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from .bisection import halves
from .clades import clades
from .moves import regrafted
from .partition import Partition
from .placement import reassigned
from .pruning import LEAST_GAIN, large_enough, pruned
from .rows import Rows
from .tree import REJECTED, Indices

Proposer = Callable[[Indices], tuple[list[int], Indices]]

_FIRST_SAMPLE = 1200
_LATER_SAMPLE = 400
_TEMPERATURES = (1.0, 0.5, 0.0)


def search(rows: Rows, run: int, random: np.random.Generator) -> Partition:
    """Return the best partition of three rounds."""
    proposers: list[Proposer] = [
        lambda members: clades(rows, members, _FIRST_SAMPLE, random),
        lambda members: halves(rows, members, random),
        lambda members: clades(rows, members, _LATER_SAMPLE, random),
    ]
    best = partition = reassigned(Partition.root_alone(rows))
    proposers = proposers[:1]
    for proposer in proposers:
        partition = pruned(reassigned(grown(partition, proposer), 1.0, random))
        partition = regrafted(regrafted(partition))
        for temperature in _TEMPERATURES:
            partition = reassigned(partition, temperature, random)
        partition = pruned(partition)
        best = max(best, partition, key=lambda found: found.score)
    return best


def related(rows: Rows, members: Indices) -> bool:
    """Tell whether some rows resemble each other more than chance allows."""
    alone = replace(rows, codes=rows.codes[members], weights=np.ones(len(members)))
    return Partition.root_alone(alone).score > LEAST_GAIN


def grown(partition: Partition, proposer: Proposer) -> Partition:
    """Add the subgroups proposed for each node's own rows and for the rejected."""
    rows = partition.rows
    parents, nodes = partition.parents.tolist(), partition.nodes.copy()
    for node in range(REJECTED, len(partition)):
        members = np.flatnonzero(partition.nodes == node)
        if len(members) < 2 * rows.least:
            continue
        rows.pace.report()
        above, below = proposer(members)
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

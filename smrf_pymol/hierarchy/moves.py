"""Moving subtrees: under another node, or beside it under a new internal node."""

import numpy as np

from ..alignment.alphabet import GAP
from ..arrays import Indices, Mask, Table
from ..compute import kernel
from .evidence import evidence
from .ownership import OWNING_COST, owner_above
from .partition import Partition, node_cost
from .pruning import LEAST_GAIN
from .tree import depths, lineage, subtree_sums

#: A move must gain this many nats, and so many more for each weighted row it moves.
_LEAST_MOVE_GAIN = 5.0
_NATS_A_ROW = 1.0


def regrafted(partition: Partition) -> Partition:
    """Make the best moves that do not disturb each other, if the score then rises."""
    count, rows = len(partition), partition.rows
    gains = np.zeros((count, 2, count))
    rows.pace.run(
        _move_gains,
        count,
        20 * count * rows.columns,
        *(partition.parents, *partition.ownership, gains),
    )
    gains[:, 1] -= node_cost(rows.columns) + LEAST_GAIN
    gains[:, 1, 0] = 0
    gains[:, :, depths(partition.parents) >= rows.settings.height] = 0
    for node in range(count):
        gains[node, :, node : partition.ends[node]] = 0
        gains[node, :, partition.parents[node]] = 0
    weights = subtree_sums(partition.parents, partition.weights)
    best = gains.max(axis=(1, 2)) - _NATS_A_ROW * weights
    parents = partition.parents.tolist()
    touched: set[int] = set()
    for node in np.argsort(-best, kind="stable")[: (best > _LEAST_MOVE_GAIN).sum()]:
        beside, target = divmod(int(gains[node].argmax()), count)
        if touched & {node, target} or node in lineage(np.array(parents), target):
            continue
        touched |= {node, target}
        if beside:
            parents.append(parents[target])
            parents[target] = target = len(parents) - 1
        parents[node] = target
    if not touched:
        return partition
    moved = partition.changed(np.array(parents), partition.nodes)
    return moved if moved.score > partition.score else partition


@kernel
def _move_gains(
    start: int,
    stop: int,
    parents: Indices,
    owned: Mask,
    pools: Table,
    values: Table,
    gains: Table,
) -> None:
    """Add up what each node's pools gain under (0) and beside (1) every other node.

    At each column the pool is either owned or joins the owner in force at the target.
    """
    joined, trial = np.empty(len(parents)), np.empty((1, GAP))
    for column in range(len(owned)):
        owns, pool, value = owned[column], pools[column], values[column]
        for node in range(max(start, 1), stop):
            alone = evidence(pool, node)
            if alone == 0:
                continue
            present = alone = alone - OWNING_COST
            home = -1 if owns[node] else owner_above(parents, owns, node)
            for target in range(len(parents)):
                if not owns[target]:
                    joined[target] = joined[parents[target]]
                    continue
                sign = -1.0 if target == home else 1.0
                for residue in range(GAP):
                    trial[0, residue] = (
                        pool[target, residue] + sign * pool[node, residue]
                    )
                change = sign * (evidence(trial, 0) - value[target])
                joined[target] = max(change, alone)
                if target == home:
                    present = change
            for target in range(len(parents)):
                above = joined[max(parents[target], 0)]
                gains[node, 0, target] += joined[target] - present
                gains[node, 1, target] += max(joined[target], above) - present

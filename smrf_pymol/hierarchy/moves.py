"""Moving subtrees: under another node, or beside it under a new internal node."""

import numpy as np

from ..arrays import Floats, Indices, Mask, Table
from ..compute import kernel
from ..lanes import WIDTH, load, total
from .evidence import best_prior, evidence, marginal
from .ownership import OWNING_COST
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
    pools: Floats,
    values: Table,
    gains: Table,
) -> None:
    """Add up what each node's pools gain under (0) and beside (1) every other node.

    At each column the pool is either owned or joins the owner in force at the target.
    """
    count = len(parents)
    owners, in_force = np.empty(count, np.int64), np.empty(count, np.int64)
    priors, joined = np.empty(count, np.int64), np.empty(count)
    for column in range(len(owned)):
        pool, value, found = pools[column], values[column], 0
        for node in range(count):
            in_force[node] = node if owned[column, node] else in_force[parents[node]]
            owners[found] = node
            found += owned[column, node]
        for node in range(max(start, 1), stop):
            part, home = load(pool, node * WIDTH), in_force[node]
            if total(part) < 1e-3:
                continue
            present = alone = evidence(part) - OWNING_COST
            if home != node:
                present = value[home] - evidence(load(pool, home * WIDTH) - part)
            # In two short loops, the processor works on several owners at once.
            for place in range(found):
                owner = owners[place]
                priors[place], cost = best_prior(load(pool, owner * WIDTH) + part)
                joined[owner] = -cost - value[owner]
            for place in range(found):
                owner = owners[place]
                both = marginal(load(pool, owner * WIDTH) + part, priors[place])
                joined[owner] = max(joined[owner] + both, alone) - present
            joined[home] = max(alone - present, 0.0)
            for target in range(count):
                under = joined[in_force[target]]
                above = joined[in_force[max(parents[target], 0)]]
                gains[node, 0, target] += under
                gains[node, 1, target] += max(under, above)

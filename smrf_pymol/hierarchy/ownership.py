"""Which nodes have a residue distribution of their own, column by column.

A node either owns a column or inherits it from its nearest owning ancestor; the root
owns all. A node's *pool* holds its own rows' counts and the pools of its children that
inherit. Each residue is thus coded once, in the pool of its nearest owner, which makes
the total evidence comparable between trees. Tables are columns by nodes by lanes.
"""

import numpy as np

from ..arrays import Floats, Indices, Mask, Table
from ..compute import inner, kernel
from ..lanes import WIDTH, Lanes, largest, load, load_twenty, store, total
from .evidence import evidence
from .residue_sets import COLUMN_COST

#: What it costs a node to own a column: saying so, and naming the consensus.
OWNING_COST = COLUMN_COST + 3.0
_PASSES = 2
#: Counts that are less surprising than this are not worth scoring on their own.
_LEAST_SURPRISE = 8.0
_LEAST_GAIN = 1e-3


@inner
def owner_above(parents: Indices, owned: Mask, node: int) -> int:
    """Return the nearest ancestor that owns the column."""
    node = parents[node]
    while not owned[node]:
        node = parents[node]
    return node


@inner
def _pass_up(
    parents: Indices, pools: Floats, node: int, owner: int, counts: Lanes
) -> None:
    """Add counts to the pools above a node, up to its owner's."""
    while node != owner:
        node = parents[node]
        store(pools, node * WIDTH, load(pools, node * WIDTH) + counts)


@inner
def _surprising(part: Lanes, whole: Lanes) -> bool:
    """Judge a part of a pool against the rest, by half of Pearson's chi-squared."""
    share = total(part) / (total(whole) + np.float32(1e-6))
    excess = part - share * whole
    squares = total(excess * excess / (whole + 0.5))
    return squares > _LEAST_SURPRISE * 2 * share * (1 - share)


@inner
def _toggle(
    parents: Indices, owned: Mask, pools: Floats, values: Table, node: int
) -> bool:
    """Let a node start or stop owning the column, if that raises the evidence."""
    owner = owner_above(parents, owned, node)
    part, whole = load(pools, node * WIDTH), load(pools, owner * WIDTH)
    if not owned[node] and not _surprising(part, whole):
        return False
    factor = 1.0 if owned[node] else -1.0
    alone = values[node] if owned[node] else evidence(part)
    rest = evidence(whole + factor * part)
    if rest - values[owner] - factor * (alone - OWNING_COST) < _LEAST_GAIN:
        return False
    _pass_up(parents, pools, node, owner, factor * part)
    owned[node] = not owned[node]
    values[node], values[owner] = alone, rest
    return True


@inner
def _take_over(
    parents: Indices,
    ends: Indices,
    owned: Mask,
    pools: Floats,
    values: Table,
    node: int,
) -> bool:
    """Let a node own the column in place of children that have one consensus."""
    seen, shared = 0, -1
    child = node + 1
    while child < ends[node]:
        if owned[child]:
            residue = largest(load(pools, child * WIDTH))
            if seen >> residue & 1 or not seen:
                shared = residue
            seen |= 1 << residue
        child = ends[child]
    if shared < 0:
        return False
    owner = owner_above(parents, owned, node)
    part = joined = load(pools, node * WIDTH)
    before = values[owner]
    child = node + 1
    while child < ends[node]:
        pool = load(pools, child * WIDTH)
        if owned[child] and largest(pool) == shared:
            joined += pool
            before += values[child] - OWNING_COST
        child = ends[child]
    rest, merged = evidence(load(pools, owner * WIDTH) - part), evidence(joined)
    if rest + merged - OWNING_COST - before < _LEAST_GAIN:
        return False
    _pass_up(parents, pools, node, owner, 0 - part)
    store(pools, node * WIDTH, joined)
    child = node + 1
    while child < ends[node]:
        if owned[child] and largest(load(pools, child * WIDTH)) == shared:
            owned[child] = False
        child = ends[child]
    owned[node] = True
    values[node], values[owner] = merged, rest
    return True


@inner
def settle(
    parents: Indices, ends: Indices, owned: Mask, pools: Floats, values: Table
) -> float:
    """Improve one column's ownership from a start, and return its evidence.

    `pools` comes in with each node's own counts. `values` receives the evidence of
    each owner's pool.
    """
    count = len(parents)
    for node in range(count - 1, -1, -1):
        if owned[node]:
            values[node] = evidence(load(pools, node * WIDTH))
        else:
            _pass_up(parents, pools, node, parents[node], load(pools, node * WIDTH))
    for _ in range(_PASSES):
        changed = False
        for node in range(count - 1, 0, -1):
            changed |= _toggle(parents, owned, pools, values, node)
            if not owned[node] and ends[node] > node + 1:
                changed |= _take_over(parents, ends, owned, pools, values, node)
        if not changed:
            break
    value = OWNING_COST
    for node in range(count):
        if owned[node]:
            value += values[node] - OWNING_COST
    return value


@kernel
def fit_columns(
    start: int,
    stop: int,
    parents: Indices,
    ends: Indices,
    counts: Table,
    owned: Mask,
    pools: Floats,
    values: Table,
) -> None:
    """Settle each column, starting from the ownership that is given."""
    for column in range(start, stop):
        pool = pools[column]
        for node in range(len(parents)):
            store(pool, node * WIDTH, load_twenty(counts[node, column], 0))
        settle(parents, ends, owned[column], pool, values[column])


@kernel
def deletion_losses(
    start: int,
    stop: int,
    parents: Indices,
    ends: Indices,
    counts: Table,
    owned: Mask,
    pools: Floats,
    values: Table,
    losses: Table,
) -> None:
    """Find the evidence that each column would lose with each node that owns it.

    The column is settled again on a small tree: the owner above, the parent if that is
    another node, and the children.
    """
    count = len(parents)
    few_parents, few_ends = np.empty(count, np.int64), np.empty(count, np.int64)
    few_owned, few_values = np.empty(count, np.bool_), np.empty(count)
    few = np.empty((count, WIDTH), np.float32)
    for column in range(start, stop):
        owns, pool, value = owned[column], pools[column], values[column]
        for node in range(1, count):
            if not owns[node]:
                continue
            owner, parent = owner_above(parents, owns, node), parents[node]
            heir = int(owner != parent)
            above = load(pool, parent * WIDTH)
            store(few, 0, load(pool, owner * WIDTH) - above)
            store(few, heir * WIDTH, above + load_twenty(counts[node, column], 0))
            few_parents[heir], few_parents[0] = 0, -1
            few_owned[0] = few_owned[heir] = True
            before = value[owner] + value[node] - OWNING_COST
            size, child = heir + 1, node + 1
            while child < ends[node]:
                store(few, size * WIDTH, load(pool, child * WIDTH))
                few_parents[size], few_ends[size] = heir, size + 1
                few_owned[size] = owns[child]
                if owns[child]:
                    before += value[child] - OWNING_COST
                size, child = size + 1, ends[child]
            few_ends[0] = few_ends[heir] = size
            losses[column, node] = before - settle(
                few_parents[:size], few_ends, few_owned, few, few_values
            )

"""Which nodes have a residue distribution of their own, column by column.

A node either owns a column or inherits it from its nearest owning ancestor; the root
owns all. A node's *pool* holds its own rows' counts and the pools of its children that
inherit. Each residue is thus coded once, in the pool of its nearest owner, which makes
the total evidence comparable between trees. Tables are columns by nodes by residues.
"""

import numpy as np

from ..alignment.alphabet import GAP
from ..arrays import Indices, Mask, Table
from ..compute import inner, kernel
from .evidence import consensus, evidence
from .residue_sets import COLUMN_COST

#: What it costs a node to own a column: saying so, and naming the consensus.
OWNING_COST = COLUMN_COST + 3.0
#: The rows after the nodes' in a table of pools, for trying changes out.
SPARE = 2
_PASSES = 2
#: Counts that are less surprising than this are not worth scoring on their own.
_LEAST_SURPRISE = 8.0
_LEAST_GAIN = 1e-3


@inner
def combine(pools: Table, target: int, first: int, second: int, factor: float) -> None:
    """Set one pool to the first plus a multiple of the second."""
    for residue in range(GAP):
        pools[target, residue] = pools[first, residue] + factor * pools[second, residue]


@inner
def owner_above(parents: Indices, owned: Mask, node: int) -> int:
    """Return the nearest ancestor that owns the column."""
    node = parents[node]
    while not owned[node]:
        node = parents[node]
    return node


@inner
def _pass_up(
    parents: Indices, pools: Table, node: int, owner: int, factor: float
) -> None:
    above = node
    while above != owner:
        above = parents[above]
        combine(pools, above, above, node, factor)


@inner
def _surprise(pools: Table, part: int, whole: int) -> float:
    """Return half of Pearson's chi-squared for a part of a pool against the rest."""
    size = total = 0.0
    for residue in range(GAP):
        size += pools[part, residue]
        total += pools[whole, residue]
    if min(size, total - size) < 1e-6:
        return 0.0
    share, surprise = size / total, 0.0
    for residue in range(GAP):
        excess = pools[part, residue] - share * pools[whole, residue]
        surprise += excess * excess / (pools[whole, residue] + 0.5)
    return surprise / (2 * share * (1 - share))


@inner
def _toggle(
    parents: Indices, owned: Mask, pools: Table, values: Table, node: int
) -> bool:
    """Let a node start or stop owning the column, if that raises the evidence."""
    spare = len(parents)
    owner = owner_above(parents, owned, node)
    if not owned[node] and _surprise(pools, node, owner) < _LEAST_SURPRISE:
        return False
    factor = 1.0 if owned[node] else -1.0
    alone = values[node] if owned[node] else evidence(pools, node)
    combine(pools, spare, owner, node, factor)
    rest = evidence(pools, spare)
    if rest - values[owner] - factor * (alone - OWNING_COST) < _LEAST_GAIN:
        return False
    _pass_up(parents, pools, node, owner, factor)
    owned[node] = not owned[node]
    values[node], values[owner] = alone, rest
    return True


@inner
def _take_over(
    parents: Indices, ends: Indices, owned: Mask, pools: Table, values: Table, node: int
) -> bool:
    """Let a node own the column in place of children that have one consensus."""
    spare = len(parents)
    seen, shared = 0, -1
    child = node + 1
    while child < ends[node]:
        if owned[child]:
            residue = consensus(pools, child)[0]
            if seen >> residue & 1 or not seen:
                shared = residue
            seen |= 1 << residue
        child = ends[child]
    if shared < 0:
        return False
    owner = owner_above(parents, owned, node)
    combine(pools, spare, owner, node, -1.0)
    combine(pools, spare + 1, node, node, 0.0)
    before = values[owner]
    child = node + 1
    while child < ends[node]:
        if owned[child] and consensus(pools, child)[0] == shared:
            combine(pools, spare + 1, spare + 1, child, 1.0)
            before += values[child] - OWNING_COST
        child = ends[child]
    rest, merged = evidence(pools, spare), evidence(pools, spare + 1)
    if rest + merged - OWNING_COST - before < _LEAST_GAIN:
        return False
    _pass_up(parents, pools, node, owner, -1.0)
    combine(pools, node, spare + 1, node, 0.0)
    child = node + 1
    while child < ends[node]:
        if owned[child] and consensus(pools, child)[0] == shared:
            owned[child] = False
        child = ends[child]
    owned[node] = True
    values[node], values[owner] = merged, rest
    return True


@inner
def settle(
    parents: Indices, ends: Indices, owned: Mask, pools: Table, values: Table
) -> float:
    """Improve one column's ownership from a start, and return its evidence.

    `pools` comes in with each node's own counts. `values` receives the evidence of
    each owner's pool.
    """
    count = len(parents)
    for node in range(count - 1, -1, -1):
        if owned[node]:
            values[node] = evidence(pools, node)
        else:
            combine(pools, parents[node], parents[node], node, 1.0)
    for _ in range(_PASSES):
        changed = False
        for node in range(count - 1, 0, -1):
            changed |= _toggle(parents, owned, pools, values, node)
            if not owned[node] and ends[node] > node + 1:
                changed |= _take_over(parents, ends, owned, pools, values, node)
        if not changed:
            break
    total = OWNING_COST
    for node in range(count):
        if owned[node]:
            total += values[node] - OWNING_COST
    return total


@kernel
def fit_columns(
    start: int,
    stop: int,
    parents: Indices,
    ends: Indices,
    counts: Table,
    owned: Mask,
    pools: Table,
    values: Table,
) -> None:
    """Settle each column, starting from the ownership that is given."""
    for column in range(start, stop):
        for node in range(len(parents)):
            for residue in range(GAP):
                pools[column, node, residue] = counts[node, column, residue]
        settle(parents, ends, owned[column], pools[column], values[column])


@kernel
def deletion_losses(
    start: int,
    stop: int,
    parents: Indices,
    ends: Indices,
    counts: Table,
    owned: Mask,
    pools: Table,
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
    few = np.empty((count + SPARE, GAP))
    for column in range(start, stop):
        owns, pool, value = owned[column], pools[column], values[column]
        for node in range(1, count):
            if not owns[node]:
                continue
            owner, parent = owner_above(parents, owns, node), parents[node]
            heir = int(owner != parent)
            for residue in range(GAP):
                few[0, residue] = pool[owner, residue] - pool[parent, residue]
                few[heir, residue] = (
                    pool[parent, residue] + counts[node, column, residue]
                )
            few_parents[heir], few_parents[0] = 0, -1
            few_owned[0] = few_owned[heir] = True
            before = value[owner] + value[node] - OWNING_COST
            size, child = heir + 1, node + 1
            while child < ends[node]:
                for residue in range(GAP):
                    few[size, residue] = pool[child, residue]
                few_parents[size], few_ends[size] = heir, size + 1
                few_owned[size] = owns[child]
                if owns[child]:
                    before += value[child] - OWNING_COST
                size, child = size + 1, ends[child]
            few_ends[0] = few_ends[heir] = size
            losses[column, node] = before - settle(
                few_parents[:size], few_ends, few_owned, few, few_values
            )

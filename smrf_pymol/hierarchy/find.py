"""The whole job: several searches, their consensus, and its description."""

from dataclasses import replace

import numpy as np

from ..alignment.alphabet import Codes
from ..arrays import Indices, Mask
from ..compute import Workers
from ..progress import Progress, silent
from .consensus import LEAST_SUPPORT, Grouping, consensus_tree
from .describe import Support, all_contrasts, described, unrelated
from .model import Hierarchy
from .pace import Pace
from .partition import Partition
from .placement import Profiles, reassigned
from .pruning import pruned
from .rows import Rows
from .search import related, search
from .settings import Settings
from .tree import rearranged, subtree_sizes

#: A run searches a sample in which the smallest subgroup has about this many rows.
_SAMPLED_A_SUBGROUP = 40
_LEAST_SAMPLE = 3000
#: The runs are compared on a sample that is this many times as large.
_COMPARED = 4
#: Runs may go this much deeper than the result, which chooses among their levels.
_EXTRA_HEIGHT = 3
_LAST_SWEEPS = 4


def find_hierarchy(
    codes: Codes, settings: Settings, workers: Workers, progress: Progress = silent
) -> Hierarchy:
    """Divide an alignment into nested subgroups, each with a pattern of its own.

    Parameters
    ----------
    codes
        Rows by columns. Gaps and unknown residues are both missing.
    settings
        The options. The result depends on the seed, but not on the threads.
    workers, progress
        The threads, and a callback that is called from this thread and may raise.

    Returns
    -------
    Hierarchy
        Only the nodes that recur in at least 60% of the runs.
    """
    pace = Pace(workers, progress)
    pace.report()
    rows = Rows.weighted(codes, settings.least_rows(len(codes)), settings, pace)
    random = np.random.default_rng(settings.seed)
    size = max(_LEAST_SAMPLE, _SAMPLED_A_SUBGROUP * len(rows) // rows.least)
    compared = _drawn(rows, _COMPARED * size, random)
    reference = rows.sample(compared)
    deeper = replace(settings, height=settings.height + _EXTRA_HEIGHT)

    def one_run(run: int, own_pace: Pace) -> tuple[Grouping, Mask]:
        random = np.random.default_rng([settings.seed, run + 1])
        sample = replace(rows, settings=deeper, pace=own_pace)
        found = search(sample.sample(_drawn(rows, size, random)), run, random)
        grouping = Grouping(found.parents, _carried(found, reference))
        return grouping, all_contrasts(found).chosen

    runs, patterns = map(list, zip(*pace.each(one_run, settings.runs), strict=True))
    agreed = pruned(reassigned(Partition(reference, *consensus_tree(runs, pace))))
    for _ in range(_LAST_SWEEPS):
        agreed = reassigned(agreed)
    partition = Partition(rows, agreed.parents, _carried(agreed, rows))
    hierarchy = _supported(partition, compared, runs, patterns)
    pace.report(1.0)
    return hierarchy


def hierarchy_of_groups(
    codes: Codes,
    parents: Indices,
    nodes: Indices,
    settings: Settings,
    workers: Workers,
    progress: Progress = silent,
) -> Hierarchy:
    """Find the patterns of groups that are given, as `groups.read_groups` gives them.

    The tree must be in preorder. No row is moved and no node deleted, so a pattern may
    be short or empty.
    """
    pace = Pace(workers, progress)
    pace.report()
    rows = Rows.weighted(codes, 1, settings, pace)
    partition = Partition(rows, np.array(parents, np.int64), np.array(nodes, np.int64))
    hierarchy = described(partition, Support.unmeasured(partition))
    pace.report(1.0)
    return hierarchy


def _drawn(rows: Rows, size: int, random: np.random.Generator) -> Indices:
    return np.sort(random.choice(len(rows), min(size, len(rows)), replace=False))


def _carried(partition: Partition, target: Rows) -> Indices:
    """Return the nodes of the target's rows, given a partition of a sample."""
    if partition.rows.codes is target.codes:
        return partition.nodes
    return Profiles.of(partition).draw(target.codes, partition.rows.pace)


def _supported(
    partition: Partition, compared: Indices, runs: list[Grouping], patterns: list[Mask]
) -> Hierarchy:
    """Delete the nodes that are not admitted or do not recur, and describe the rest."""
    rows = partition.rows
    while True:
        partition = pruned(partition)
        sizes = subtree_sizes(partition.parents, partition.nodes)
        parents, _, targets = rearranged(partition.parents, ranks=-sizes)
        partition = Partition(rows, parents, targets[partition.nodes])
        grouping = Grouping(parents, partition.nodes[compared])
        support = Support.among(grouping, runs, patterns)
        unstable = (support.nodes < LEAST_SUPPORT) & (parents >= 0)
        if not unstable.any():
            break
        partition = partition.without(unstable)
    if len(partition) == 1 and not related(rows, np.flatnonzero(partition.nodes == 0)):
        return unrelated(rows)
    if len(runs) == 1:
        support = Support.unmeasured(partition)
    return described(partition, support)

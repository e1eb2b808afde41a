"""Turning a partition into a `Hierarchy`: patterns, support and specificity."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..alignment.alphabet import GAP, UNKNOWN
from ..alignment.columns import frequencies
from ..alignment.mixture import bundled_mixture
from ..arrays import Indices, Mask, Table
from .consensus import MATCH, Grouping, best_matches
from .contrast import Contrasts, contrasts
from .model import Hierarchy, Pattern
from .partition import Partition
from .placement import Profiles
from .residue_sets import HOLDS
from .rows import Rows
from .tree import REJECTED, subtree_sizes


class Support(NamedTuple):
    """How often each node recurs, and with which pattern columns."""

    nodes: Table
    columns: Table

    @classmethod
    def unmeasured(cls, partition: Partition) -> "Support":
        """Return NaN throughout."""
        columns = np.full((len(partition), partition.rows.columns), np.nan)
        return cls(columns[:, 0].copy(), columns)

    @classmethod
    def among(
        cls, grouping: Grouping, runs: Sequence[Grouping], patterns: Sequence[Mask]
    ) -> "Support":
        """Compare a tree with the runs, whose pattern columns are given by node."""
        matches, indices = best_matches(grouping, runs)
        matches[0] = 0
        columns = [
            chosen[matches[:, run]] & (indices[:, [run]] > MATCH)
            for run, chosen in enumerate(patterns)
        ]
        return cls((indices > MATCH).mean(axis=1), np.mean(columns, axis=0))


def all_contrasts(partition: Partition) -> Contrasts:
    """Set every node against its parent."""
    nodes = np.arange(len(partition))
    return contrasts(partition.rows, partition.subtrees, nodes, partition.parents)


def described(partition: Partition, support: Support) -> Hierarchy:
    """Return the hierarchy of a partition."""
    rows, parents, subtrees = partition.rows, partition.parents, partition.subtrees
    found = all_contrasts(partition)
    patterns = []
    for node, parent in enumerate(parents):
        columns = np.flatnonzero(found.chosen[node])
        columns = columns[np.argsort(-found.scores[node, columns], kind="stable")]
        sets, inside = found.sets[node, columns], subtrees[node, columns]
        outside = subtrees[parent, columns] - inside if node else rows.composition
        shares = (
            (frequencies(counts) * HOLDS[sets]).sum(axis=1).clip(0, 1)
            for counts in (inside, outside)
        )
        scores, recurring = found.scores[node, columns], support.columns[node, columns]
        patterns.append(Pattern(columns, sets, scores, recurring, *shares))
    return Hierarchy(
        parents=parents,
        nodes=partition.nodes,
        sizes=subtree_sizes(parents, partition.nodes),
        patterns=tuple(patterns),
        support=support.nodes,
        specificity=rows.pace.wait_for(lambda: _specificity(parents, subtrees)),
        weights=rows.weights,
        counts=subtrees.astype(np.float32),
        composition=rows.composition,
        profiles=Profiles.of(partition),
        min_size=rows.least,
    )


def unrelated(rows: Rows) -> Hierarchy:
    """Return the hierarchy in which every row is rejected."""
    return Hierarchy(
        parents=np.empty(0, np.int64),
        nodes=np.full(len(rows), REJECTED),
        sizes=np.empty(0, np.int64),
        patterns=(),
        support=np.empty(0),
        specificity=np.full(rows.columns, np.nan),
        weights=rows.weights,
        counts=np.empty((0, rows.columns, GAP), np.float32),
        composition=rows.composition,
        profiles=Profiles(
            np.empty((rows.columns, UNKNOWN + 1, 0), np.float32),
            np.empty(0, np.float32),
        ),
        min_size=rows.least,
    )


def _specificity(parents: Indices, subtrees: Table) -> Table:
    """Add up each top-level subgroup's delta-BILD against the rest, and rescale it."""
    mixture, whole = bundled_mixture(), subtrees[0]
    parts = subtrees[parents == 0]
    total = np.zeros(len(whole))
    for part in parts:
        total += mixture.delta_bild(part, whole - part)
    # Where no column differs, rescaling would rank the invariant ones first.
    if not total.max() > 0:
        return np.full(len(whole), np.nan)
    return 100 * ((total - total.min()) / (np.ptp(total) or 1))

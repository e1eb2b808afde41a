"""Realign whole groups of relatives to each other, from the closest outwards.

Sampling moves one sequence at a time, so it cannot free a remote clade from an error
that all its members share. Here a clade is aligned first, and then placed as a profile.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from ...arrays import Indices, Table
from ...progress import Progress
from ..alphabet import GAP
from ..mixture import bundled_mixture
from .decoding import ALIGNING, likely_columns
from .kinship import HINT, RELATED, SURE, WEAK, discount
from .paths import Columns, Paths, Sequences, offsets_of
from .profile import ENTRY, EXIT, RESIDUES, Profile, count
from .similarity import flat_weights

#: A column takes part if it holds this share of the rows that span it, and of all.
_OF_SPANNING, _OF_ALL = 0.25, 0.1
#: The share of the prior in the frequencies of the group that is placed.
_SMOOTHING = 0.2
_MOST_LOOKALIKES = 4


@dataclass(frozen=True, eq=False)
class _Group:
    """Aligned rows, with every residue in a column."""

    rows: Indices
    paths: Paths
    similarity: Table

    @cached_property
    def weights(self) -> Table:
        return flat_weights(self.similarity[np.ix_(self.rows, self.rows)])

    @cached_property
    def core(self) -> Indices:
        counts = count(self.paths, self.weights)
        spanning = (counts[:, ENTRY] - counts[:, EXIT]).cumsum() + counts[:, EXIT]
        least = np.maximum(_OF_SPANNING * spanning, _OF_ALL * self.weights.sum())
        held = np.bincount(
            self.paths.columns, self.weights[self.paths.sequences.owners]
        )
        return np.flatnonzero(held >= np.minimum(least, held.max()))

    @cached_property
    def counts(self) -> Table:
        return count(self.paths.keeping(self.core), self.weights)

    @cached_property
    def profile(self) -> Profile:
        return Profile.from_counts(self.counts)

    @property
    def frequencies(self) -> Table:
        counts = self.counts[:, RESIDUES : RESIDUES + GAP]
        smooth = bundled_mixture().posterior(counts)
        totals = counts.sum(axis=1, keepdims=True)
        seen = np.divide(counts, totals, out=smooth.copy(), where=totals > 0)
        return (1 - _SMOOTHING) * seen + _SMOOTHING * smooth


def merge_groups(
    sequences: Sequences,
    similarity: Table,
    kinship: Table,
    progress: Progress,
) -> list[tuple[Indices, Paths]]:
    """Return the rows and alignment of the family, and then those of its lookalikes.

    Groups are joined along a tree of the `similarity`. Of two that seem unrelated, the
    one with the higher `kinship` goes on, and the other gets another chance at the end.
    A lookalike is a diverse group of the family's length that scores above chance, but
    too little to be joined to it.
    """
    groups = {
        row: _Group(np.array([row]), _single(sequences, row), similarity)
        for row in range(len(sequences))
    }
    waiting = []
    distances = squareform(1 - similarity, checks=False)
    forks = linkage(distances, "average")[:, :2] if len(distances) else []
    for step, fork in enumerate(forks):
        progress(ALIGNING, step / len(sequences))
        pair = [groups.pop(int(side)) for side in fork]
        other, main = sorted(pair, key=lambda group: kinship[group.rows].max())
        sure = kinship[other.rows].max() >= SURE
        joined = _joined(main, other, -np.inf if sure else RELATED)
        waiting += [] if joined else [other]
        groups[len(sequences) + step] = joined or main

    found = list(groups.values())
    for group in sorted(waiting, key=lambda group: -group.weights.sum()):
        _offer(group, found, RELATED, progress)
    kept = found[:1]
    for group in found[1 : 1 + _MOST_LOOKALIKES]:
        if _looks_alike(found[0], group):
            _offer(group, kept, WEAK, progress)
    return [(group.rows, group.paths) for group in kept]


def _offer(
    group: _Group, hosts: list[_Group], least: float, progress: Progress
) -> None:
    """Join a group to the first host that it is related to, or make it a host."""
    for place, host in enumerate(hosts[: 1 + _MOST_LOOKALIKES]):
        progress(ALIGNING, 1)
        if joined := _joined(host, group, least):
            hosts[place] = joined
            return
    hosts.append(group)


def _single(sequences: Sequences, row: int) -> Paths:
    columns = np.arange(sequences.lengths[row], dtype=np.int32)
    return Paths(sequences.take(np.array([row])), columns, len(columns))


def _looks_alike(family: _Group, group: _Group) -> bool:
    lengths = [np.median(each.paths.sequences.lengths) for each in (family, group)]
    diverse = len(group.rows) > 2 and group.weights.sum() > 1.5
    if not diverse or min(lengths) <= 0.6 * max(lengths):
        return False
    return max(_fit(family, group, HINT)[1], _fit(group, family, HINT)[1]) >= HINT


def _fit(host: _Group, guest: _Group, least: float) -> tuple[Columns, float]:
    """Place the guest's core in the host's. A score that may matter is discounted."""
    frequencies = guest.frequencies
    columns, score = likely_columns(host.profile, frequencies)
    if least <= score < SURE:
        backwards = likely_columns(host.profile, frequencies[::-1])[1]
        score -= float(discount(backwards))
    return columns, score


def _joined(main: _Group, other: _Group, least: float) -> _Group | None:
    """Align the lighter group to the heavier one, unless that scores under `least`."""
    light, heavy = sorted([other, main], key=lambda group: group.weights.sum())
    columns, score = _fit(heavy, light, least)
    if score < least:
        return None
    partners = np.full(light.paths.width, -1, np.int32)
    partners[light.core] = np.append(heavy.core, -1)[columns]
    paths = _stacked(heavy.paths, light.paths, partners)
    return _Group(np.concatenate([heavy.rows, light.rows]), paths, main.similarity)


def _stacked(upper: Paths, lower: Paths, partners: Columns) -> Paths:
    """Put one alignment below another; columns without a partner stay their own."""
    alone, old = np.flatnonzero(partners < 0), np.arange(upper.width)
    slots = np.maximum.accumulate(partners)[alone] + 1
    moved = old + np.searchsorted(slots, old, "right")
    placed = moved[partners]
    placed[alone] = slots + np.arange(len(alone))
    both = upper.sequences, lower.sequences
    sequences = Sequences(
        np.concatenate([part.codes for part in both]),
        offsets_of(np.concatenate([part.lengths for part in both])),
    )
    columns = np.concatenate([moved[upper.columns], placed[lower.columns]])
    return Paths(sequences, columns.astype(np.int32), upper.width + len(alone))

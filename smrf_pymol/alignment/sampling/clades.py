"""Groups of aligned relatives, and how two of them are aligned to each other."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...arrays import Indices, Table
from ..alphabet import GAP
from .decoding import likely_columns
from .kinship import HINT, SURE, discount
from .paths import Columns, Paths, Sequences, offsets_of
from .profile import ENTRY, EXIT, RESIDUES, Profile, count

#: A column takes part if it holds this share of the rows that span it, and of all.
_OF_SPANNING, _OF_ALL = 0.25, 0.1
#: The share of the prior in the frequencies of the clade that is placed.
_SMOOTHING = 0.2


@dataclass(frozen=True, eq=False)
class Clade:
    """Aligned rows, with every residue in a column.

    Attributes
    ----------
    rows
        The number of each path's sequence among all that are being merged.
    paths
        The alignment. None of its columns is empty.
    copies
        For each two of all those sequences, how far one counts as a copy of the other.
    """

    rows: Indices
    paths: Paths
    copies: Table

    @classmethod
    def single(cls, sequences: Sequences, row: int, copies: Table) -> "Clade":
        """Return the clade of one of the `sequences`."""
        rows, columns = np.array([row]), np.arange(len(sequences[row]), dtype=np.int32)
        return cls(rows, Paths(sequences.take(rows), columns, len(columns)), copies)

    def part(self, chosen: NDArray[np.bool_]) -> "Clade":
        """Return some of the rows, aligned as they are."""
        paths = self.paths.take(np.flatnonzero(chosen))
        return Clade(self.rows[chosen], paths.keeping(paths.used()), self.copies)

    @cached_property
    def weights(self) -> Table:
        """The weight of each row within this clade."""
        return 1 / self.copies[self.rows][:, self.rows].sum(axis=1)

    @cached_property
    def core(self) -> Indices:
        """The columns that are filled enough to be aligned to another clade's."""
        counts = count(self.paths, self.weights)
        spanning = (counts[:, ENTRY] - counts[:, EXIT]).cumsum() + counts[:, EXIT]
        least = np.maximum(_OF_SPANNING * spanning, _OF_ALL * self.weights.sum())
        held = self.paths.held(self.weights)
        return np.flatnonzero(held >= np.minimum(least, held.max()))

    @cached_property
    def counts(self) -> Table:
        """The counts of the core."""
        return count(self.paths.keeping(self.core), self.weights)

    @cached_property
    def profile(self) -> Profile:
        """The profile of the core."""
        return Profile.from_counts(self.counts)

    @cached_property
    def frequencies(self) -> Table:
        """The core's columns by the amino acids."""
        counts = self.counts[:, RESIDUES : RESIDUES + GAP]
        smooth = self.profile.emissions
        totals = counts.sum(axis=1, keepdims=True)
        seen = np.divide(counts, totals, out=smooth.copy(), where=totals > 0)
        return (1 - _SMOOTHING) * seen + _SMOOTHING * smooth


def log_odds(host: Clade, guest: Clade) -> float:
    """Return the score of the guest's columns in the host's profile.

    It is discounted where that may matter.
    """
    score = likely_columns(host.profile, guest.frequencies)[1]
    if not HINT <= score < SURE:
        return score
    backwards = likely_columns(host.profile, guest.frequencies[::-1])[1]
    return score - float(discount(backwards))


def joined(first: Clade, second: Clade) -> Clade:
    """Align the lighter clade to the heavier one."""
    light, heavy = sorted([first, second], key=lambda clade: clade.weights.sum())
    columns, _ = likely_columns(heavy.profile, light.frequencies)
    partners = np.full(light.paths.width, -1, np.int32)
    partners[light.core] = np.append(heavy.core, -1)[columns]
    return _stacked(heavy, light, partners)


def _stacked(host: Clade, guest: Clade, partners: Columns) -> Clade:
    """Put the guest below the host; columns without a partner stay their own."""
    upper, lower = host.paths, guest.paths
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
    paths = Paths(sequences, columns.astype(np.int32), upper.width + len(alone))
    return Clade(np.concatenate([host.rows, guest.rows]), paths, host.copies)

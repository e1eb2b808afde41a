"""Unaligned sequences, and the paths that they take through an alignment's columns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...arrays import Indices, Table
from ..alphabet import GAP, Codes
from ..model import Alignment, Insertions
from ..weights import Weights, sampled_weights

type Columns = NDArray[np.int32]


def offsets_of(lengths: "Indices | Sequence[int]") -> Indices:
    """Return where each of consecutive runs starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    offsets[1:] = lengths
    return offsets.cumsum()


@dataclass(frozen=True, eq=False)
class Sequences:
    """Gapless sequences: number ``m`` is ``codes[offsets[m] : offsets[m + 1]]``."""

    codes: Codes
    offsets: Indices

    @classmethod
    def of(cls, rows: Sequence[Codes]) -> "Sequences":
        """Join rows of codes, leaving out their gaps."""
        kept = [row[row != GAP] for row in rows]
        codes = np.concatenate([np.empty(0, np.uint8), *kept])
        return cls(codes, offsets_of([len(row) for row in kept]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> Codes:
        return self.codes[self.offsets[row] : self.offsets[row + 1]]

    @cached_property
    def lengths(self) -> Indices:
        """The number of residues of each sequence."""
        return self.offsets[1:] - self.offsets[:-1]

    @property
    def owners(self) -> Columns:
        """The sequence of each residue."""
        return np.arange(len(self), dtype=np.int32).repeat(self.lengths)

    def places(self, rows: Indices) -> Indices:
        """Return where the residues of `rows` lie in `codes`."""
        lengths = self.lengths[rows]
        offsets = offsets_of(lengths)
        shifts = self.offsets[:-1][rows] - offsets[:-1]
        places = shifts.repeat(lengths)
        places += np.arange(len(places))
        return places

    def take(self, rows: Indices) -> "Sequences":
        """Return some of the sequences, in the order given."""
        return Sequences(self.codes[self.places(rows)], offsets_of(self.lengths[rows]))

    def reversed(self) -> "Sequences":
        """Return each sequence backwards."""
        mirrors = (self.offsets[:-1] + self.offsets[1:] - 1).repeat(self.lengths)
        return Sequences(self.codes[mirrors - np.arange(len(mirrors))], self.offsets)


@dataclass(frozen=True, eq=False)
class Paths:
    """Sequences with the column of each residue, or -1 if it is inserted or flanking.

    The columns rise along each sequence, and are below `width`.
    """

    sequences: Sequences
    columns: Columns
    width: int

    @classmethod
    def of(cls, alignment: Alignment) -> "Paths":
        """Return the residues of an alignment's rows, insertions included."""
        present, inserted = alignment.codes != GAP, alignment.insertions
        width, counts = alignment.columns, np.diff(inserted.offsets)
        cells = np.flatnonzero(present)
        starts = (np.arange(alignment.rows) * width).repeat(counts)
        places = np.searchsorted(cells, starts + inserted.columns)
        codes = np.insert(alignment.codes[present], places, inserted.codes)
        columns = np.insert((cells % width).astype(np.int32), places, -1)
        offsets = offsets_of(present.sum(axis=1) + counts)
        return cls(Sequences(codes, offsets), columns, width)

    def __len__(self) -> int:
        return len(self.sequences)

    def __getitem__(self, row: int) -> Columns:
        return self.columns[slice(*self.sequences.offsets[row : row + 2])]

    def take(self, rows: Indices) -> "Paths":
        """Return some of the paths, in the order given."""
        whole, places = self.sequences, self.sequences.places(rows)
        sequences = Sequences(whole.codes[places], offsets_of(whole.lengths[rows]))
        return Paths(sequences, self.columns[places], self.width)

    def renumbered(self, numbers: NDArray[np.integer], width: int) -> "Paths":
        """Call column ``j`` ``numbers[j]``; at -1 its residues become insertions."""
        table = np.full(len(numbers) + 1, -1, np.int32)
        table[:-1] = numbers
        return Paths(self.sequences, table.take(self.columns), width)

    def keeping(self, columns: Indices) -> "Paths":
        """Return the paths through only these columns, which must be in order."""
        numbers = np.full(self.width, -1)
        numbers[columns] = np.arange(len(columns))
        return self.renumbered(numbers, len(columns))

    def placed(self) -> NDArray[np.bool_]:
        """Say for each sequence whether it has a residue in a column."""
        owners = self.sequences.owners[self.columns >= 0]
        return np.bincount(owners, minlength=len(self)) > 0

    def held(self, weights: Weights) -> Table:
        """Return the weight of the rows that have a residue in each column."""
        by_residue = weights.repeat(self.sequences.lengths)
        sums = np.bincount(self.columns + 1, by_residue, self.width + 1)
        return np.asarray(sums[1:], np.float64)

    def used(self) -> Indices:
        """Return the columns that are not empty."""
        return np.flatnonzero(np.bincount(self.columns + 1, minlength=1)[1:])

    def matrix(self) -> Codes:
        """Return rows by columns: the residues that lie in columns, and gaps."""
        # Residues outside columns all land in a spare one before the first.
        stride = self.width + 1
        codes = np.full(len(self) * stride, GAP, np.uint8)
        cells = np.arange(1, len(codes) + 1, stride).repeat(self.sequences.lengths)
        cells += self.columns
        codes[cells] = self.sequences.codes
        return codes.reshape(-1, stride)[:, 1:].copy()

    def weights(self, seed: int = 0) -> Weights:
        """Return weights that add up to the number of independent sequences."""
        return sampled_weights(np.minimum(self.matrix(), GAP).T, seed)

    def neighbours(self) -> tuple[Indices, Indices, Indices]:
        """Return where the residues outside columns lie, and the nearest inside.

        The second and third arrays give the place of the nearest residue in a column
        before and after each, or -1 where its sequence has none.
        """
        outside = np.flatnonzero(self.columns < 0)
        inside = np.concatenate([[-1], np.flatnonzero(self.columns >= 0), [-1]])
        passed = outside - np.arange(len(outside))
        before, after = inside[passed], inside[passed + 1]
        offsets = self.sequences.offsets
        owners = np.searchsorted(offsets, outside, "right") - 1
        before[before < offsets[owners]] = -1
        after[after >= offsets[owners + 1]] = -1
        return outside, before, after

    def alignment(self, headers: Sequence[str], format: str = "a3m") -> Alignment:
        """Return the alignment, with the flanks before and after all its columns."""
        outside, before, after = self.neighbours()
        columns = np.where(after < 0, self.width, self.columns[before] + 1)
        columns[before < 0] = 0
        insertions = Insertions(
            np.searchsorted(outside, self.sequences.offsets),
            columns.astype(np.int32),
            self.sequences.codes[outside],
        )
        return Alignment(self.matrix(), headers, insertions, (self.width,), format)

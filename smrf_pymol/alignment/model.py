"""An alignment as arrays, whatever file it came from."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .alphabet import GAP, Codes


@dataclass(frozen=True, eq=False)
class Insertions:
    """The residues that lie between columns, as an a3m file has them in lower case.

    Attributes
    ----------
    offsets
        Row ``m`` owns the entries from ``offsets[m]`` up to ``offsets[m + 1]``.
    columns
        For each residue, the number of columns that precede it.
    codes
        The residues.
    """

    offsets: NDArray[np.int64]
    columns: NDArray[np.int32]
    codes: Codes

    @classmethod
    def none(cls, rows: int) -> "Insertions":
        """Return the insertions of an alignment that has none."""
        return cls(
            np.zeros(rows + 1, np.int64), np.empty(0, np.int32), np.empty(0, np.uint8)
        )


@dataclass(frozen=True, eq=False)
class Alignment:
    """Aligned protein sequences. Rows are identified by position; names may repeat.

    Attributes
    ----------
    codes
        Rows by columns, C-contiguous, in the codes of `alphabet`.
    headers
        Each row's name, then its description where the file has one.
    insertions
        The residues that belong to no column.
    segments
        The number of columns of each protein, where the file declares a complex.
        Otherwise one number, the width.
    format
        The name of the file's format.
    notes
        What the reader decided or skipped, as sentences for the user.
    """

    codes: Codes
    headers: Sequence[str]
    insertions: Insertions
    segments: tuple[int, ...]
    format: str
    notes: tuple[str, ...] = ()

    @property
    def rows(self) -> int:
        """The number of sequences."""
        return int(self.codes.shape[0])

    @property
    def columns(self) -> int:
        """The width, without insertions."""
        return int(self.codes.shape[1])

    def name(self, row: int) -> str:
        """Return the first word of a row's header, or its number if it has none."""
        words = self.headers[row].split(maxsplit=1)
        return words[0] if words else str(row + 1)

    def sequence(self, row: int) -> tuple[Codes, NDArray[np.int64]]:
        """Return a row's residues in order, and their columns (-1 if inserted)."""
        inserted = slice(*self.insertions.offsets[row : row + 2])
        columns = np.flatnonzero(self.codes[row] != GAP)
        places = np.searchsorted(columns, self.insertions.columns[inserted])
        return (
            np.insert(
                self.codes[row, columns], places, self.insertions.codes[inserted]
            ),
            np.insert(columns, places, -1),
        )

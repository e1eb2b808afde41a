"""Rows that are written in pieces: in interleaved blocks, or wrapped over lines."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from io import BytesIO
from itertools import pairwise

from ...errors import InputError
from .faults import REFETCH
from .rows import Rows, as_headers, squeeze

#: Parts a line into a name and its letters.
type Splitter = Callable[[bytes], tuple[bytes, bytes]]
type Line = tuple[int, bytes]


def numbered_lines(text: bytes, start: int = 0) -> Iterator[Line]:
    """Yield the lines from the offset `start` on, each after its number."""
    stream = BytesIO(text)
    stream.seek(start)
    return enumerate(stream, text.count(b"\n", 0, start) + 1)


def split_name(line: bytes) -> tuple[bytes, bytes]:
    """Return the first word of a line that is not blank, and the letters after it."""
    name, *letters = line.split()
    return name, b"".join(letters)


def join_wrapped(
    format: str, lines: Iterable[Line], split: Splitter, width: int
) -> Rows:
    """Read rows that each open with a name and run on until they are `width` long."""
    names, sequences, numbers = [], [], []
    remaining = iter(lines)
    for number, line in remaining:
        name, letters = split(line)
        sequence = bytearray(letters)
        while len(sequence) < width and (following := next(remaining, None)):
            sequence += squeeze(following[1])
        names.append(name)
        sequences.append(bytes(sequence))
        numbers.append(number)
    return Rows(format, as_headers(names), sequences, numbers.__getitem__)


@dataclass
class Pieces:
    """The lines of an interleaved alignment in which every line names its row.

    Attributes
    ----------
    names, letters, numbers
        Each line's name, letters and number in the file.
    breaks
        The pieces that follow a blank line.
    """

    names: list[bytes] = field(default_factory=list)
    letters: list[bytes] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    breaks: set[int] = field(default_factory=set)

    def add(self, number: int, name: bytes, letters: bytes) -> None:
        """Append one line."""
        self.names.append(name)
        self.letters.append(letters)
        self.numbers.append(number)

    def add_break(self) -> None:
        """Mark that a new block may start with the next line."""
        self.breaks.add(len(self.names))

    def join(self, format: str, size: int = 0) -> Rows:
        """Join blocks of `size` rows, or of the size that the names suggest.

        Rows are told apart by their place in the block, so names may repeat. Blocks
        that differ in order are joined by name.
        """
        guessed = not size
        size = size or self._block_size()
        names, numbers = self.names[:size], self.numbers[:size]
        if self.names == names * (len(self.names) // max(size, 1)):
            sequences = [b"".join(self.letters[row::size]) for row in range(size)]
        else:
            sequences = self._join_by_name(size)
        rows = Rows(format, as_headers(names), sequences, numbers.__getitem__)
        if guessed and size < len(self.names) and size not in self.breaks:
            rows.notes.append(
                f"The names start over at line {self.numbers[size]} with no blank "
                "line before it; read that as the same rows continued."
            )
        return rows

    def _block_size(self) -> int:
        """Return the index at which the names start over."""
        names, letters = self.names, self.letters
        end = self._first_restart_after_break()
        # Blank lines may be missing. A block then differs from a copy of the rows.
        for start in range(2, end // 2 + 1):
            if (
                end % start == 0
                and names[start:end] == names[: end - start]
                and len(set(names[:start])) > 1
            ):
                return end if letters[start : 2 * start] == letters[:start] else start
        return end

    def _first_restart_after_break(self) -> int:
        names = self.names
        breaks = sorted(self.breaks - {0, len(names)})
        if len(breaks) == len(names) - 1:
            # Blank lines that are everywhere say nothing, unless there is one row.
            return 1 if len(set(names)) == 1 else len(names)
        seen: set[bytes] = set()
        for previous, start in pairwise([0, *breaks]):
            seen.update(names[previous:start])
            known = [name in seen for name in names[start : start + 3]]
            if known[0] and sum(known) > len(known) / 2:
                return start
        return len(names)

    def _join_by_name(self, size: int) -> list[bytes]:
        rows: dict[bytes, list[bytes]] = {name: [] for name in self.names[:size]}
        for index, name in enumerate(self.names):
            if name not in rows or (
                len(rows) < size
                and (name != self.names[index % size] or index == len(self.names) - 1)
            ):
                raise InputError(
                    f"the block at line {self.numbers[index]} does not have the rows "
                    f"of the first block; {REFETCH}"
                )
            rows[name].append(self.letters[index])
        return [b"".join(pieces) for pieces in rows.values()]

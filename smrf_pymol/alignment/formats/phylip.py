"""PHYLIP: the numbers of rows and columns, then interleaved or sequential rows.

Names are one word (relaxed) or ten characters (strict). The file says neither which
nor how it is laid out, so the reading that gives the declared size is taken.

Of Biopython's two parsers, one needs to be told both and the other refuses relaxed
names. Both refuse dots.
"""

import re
from collections.abc import Iterator

from .blocks import Line, Splitter, join_wrapped, numbered_lines, split_name
from .faults import check_dimensions
from .limits import check_size
from .rows import Rows, as_headers, squeeze

DIMENSIONS = rb"[ \t]*([1-9]\d{0,9})[ \t]+([1-9]\d{0,9})(?:[ \t]+[IiSs])?[ \t]*$"


def read_phylip(text: bytes, start: int) -> list[Rows]:
    """Return the rows of each data set from the offset `start` on."""
    sets: list[tuple[int, int, list[Line]]] = []
    dimensions = re.compile(DIMENSIONS)
    for number, line in numbered_lines(text, start):
        if heading := dimensions.match(line):
            count, width = int(heading[1]), int(heading[2])
            check_size(rows=count, columns=width)
            sets.append((count, width, []))
        elif not line.isspace():
            sets[-1][2].append((number, line))
    return [_read_set(*data_set) for data_set in sets]


def _read_set(count: int, width: int, lines: list[Line]) -> Rows:
    scored = []
    for rows in _readings(count, width, lines):
        right = sum(len(sequence) == width for sequence in rows.sequences)
        scored.append((right, rows))
        if right == count == len(rows.sequences):
            scored = scored[-1:]
            break
    rows = max(scored, key=lambda reading: reading[0])[1]
    check_dimensions(rows, count, width)
    return rows


def _readings(count: int, width: int, lines: list[Line]) -> Iterator[Rows]:
    """Yield the ways to read the lines, the likeliest first."""
    for split in (split_name, _split_strict):
        wrapped = join_wrapped("phylip", lines, split, width)
        even = len({len(split(line)[1]) for _, line in lines[:count]}) == 1
        even &= len({len(squeeze(line)) for _, line in lines[count : 2 * count]}) == 1
        interleaved = _interleave(lines, count, split)
        yield from (interleaved, wrapped) if even else (wrapped, interleaved)


def _split_strict(line: bytes) -> tuple[bytes, bytes]:
    return line[:10], squeeze(line[10:])


def _interleave(lines: list[Line], count: int, split: Splitter) -> Rows:
    names, sequences = [], []
    for row, (_, line) in enumerate(lines[:count]):
        name, letters = split(line)
        rest = b"".join(line for _, line in lines[row + count :: count])
        names.append(name)
        sequences.append(letters + squeeze(rest))
    return Rows("phylip", as_headers(names), sequences, lambda row: lines[row][0])

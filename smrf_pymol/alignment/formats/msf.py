"""GCG's MSF: a list of names and lengths, ``//``, then interleaved blocks.

Rows may end before the others do, and are then filled with gaps.

Biopython's parser refuses repeated names and first lines that it does not know.
"""

import re
from itertools import cycle

from ...errors import InputError
from .blocks import numbered_lines, split_name
from .faults import REFETCH, wrong_length
from .limits import check_size
from .rows import Rows, as_headers

_ENTRY = re.compile(rb"\s*Name:\s*(\S+).*?\sLen:\s*(\d{1,9})", re.I)


def read_msf(text: bytes, start: int) -> list[Rows]:
    """Return the rows of the alignment whose ``MSF:`` line is at the offset `start`."""
    lines = numbered_lines(text, start)
    names: list[bytes] = []
    lengths, numbers = [], []
    places: dict[bytes, list[int]] = {}
    for number, line in lines:
        if line.strip() == b"//":
            break
        if entry := _ENTRY.match(line):
            places.setdefault(entry[1], []).append(len(names))
            names.append(entry[1])
            lengths.append(int(entry[2]))
            numbers.append(number)

    turns = {name: cycle(rows) for name, rows in places.items()}
    pieces: list[list[bytes]] = [[] for _ in names]
    for number, line in lines:
        if not line.strip(b"0123456789 \t\n\v\f"):
            continue
        name, letters = split_name(line)
        if name not in turns:
            raise InputError(f"line {number} names a row that is not listed; {REFETCH}")
        pieces[next(turns[name])].append(letters)

    sequences = [b"".join(row) for row in pieces]
    rows = Rows("msf", as_headers(names), sequences, numbers.__getitem__)
    longest = max(lengths, default=0)
    for row, (sequence, length) in enumerate(zip(sequences, lengths, strict=True)):
        if len(sequence) < length or len(sequence) > longest:
            raise wrong_length(rows, row, len(sequence), length)
    check_size(size=longest * len(names))
    rows.sequences = [sequence.ljust(longest, b"-") for sequence in sequences]
    return [rows]

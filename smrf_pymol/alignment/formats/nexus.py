"""NEXUS: the matrix of each DATA or CHARACTERS block.

The matrix may be interleaved or wrapped, with its own symbols for a gap, a missing
residue and a match with the first row. A set of states, ``{DE}``, is read as X.

Biopython's parser refuses U, J and O, and its time grows faster than the rows do.
"""

import re
from collections.abc import Iterator

from ...errors import InputError
from .blocks import Line, Pieces, join_wrapped, split_name
from .faults import REFETCH, check_dimensions
from .limits import check_size
from .rows import Rows, squeeze

_QUOTED = rb"'(?:[^'\n]|'')*'"
_SETTING = rb"""(\w+)(?:\s*=\s*("[^"]*"|'[^']*'|\S+))?"""
_STATES = rb"\{[^{}\n]*\}|\([^()\n]*\)"


def read_nexus(text: bytes, start: int) -> list[Rows]:
    """Return the rows of each matrix below the ``#NEXUS`` at the offset `start`."""
    found = []
    block = b""
    settings: dict[bytes, bytes] = {}
    first = text.count(b"\n", 0, start) + 1
    body = text[start:].lstrip()[len("#NEXUS") :]
    for number, name, rest in _commands(_without_comments(body), first):
        if name == b"begin":
            block = rest.strip().lower()
            settings = {b"ntax": settings.get(b"ntax", b"")}
        elif name in (b"dimensions", b"format"):
            pairs = re.findall(_SETTING, rest)
            settings.update((key.lower(), value.strip(b"'\"")) for key, value in pairs)
        elif name == b"matrix" and block in (b"data", b"characters"):
            found.append(_read_matrix(rest, number, settings))
    return found


def _without_comments(text: bytes) -> bytes:
    """Remove what stands in square brackets, which nest, but keep its line ends."""
    outside = re.compile(_QUOTED + rb"|\[")
    inside = re.compile(rb"[\[\]\n]")
    kept = []
    position = depth = 0
    while mark := (inside if depth else outside).search(text, position):
        if not depth:
            kept.append(text[position : mark.start()])
        if mark[0] in (b"[", b"]"):
            depth += 1 if mark[0] == b"[" else -1
        else:
            kept.append(mark[0])
        position = mark.end()
    return b"".join(kept) + (b"" if depth else text[position:])


def _commands(text: bytes, number: int) -> Iterator[tuple[int, bytes, bytes]]:
    """Yield each command's line, its name in lower case, and the text after it."""
    ends = [
        mark.start() for mark in re.finditer(_QUOTED + b"|;", text) if mark[0] == b";"
    ]
    for start, end in zip([-1, *ends], [*ends, len(text)], strict=True):
        command = text[start + 1 : end]
        if name := re.match(rb"\s*(\w+)", command):
            yield number + name[0].count(b"\n"), name[1].lower(), command[name.end() :]
        number += command.count(b"\n")


def _read_matrix(text: bytes, first: int, settings: dict[bytes, bytes]) -> Rows:
    sizes = [settings.get(key, b"") for key in (b"ntax", b"nchar")]
    if not all(re.fullmatch(rb"0*[1-9]\d{0,9}", size[:99]) for size in sizes):
        raise InputError(f"the matrix at line {first} lacks NTAX or NCHAR; {REFETCH}")
    if b"transpose" in settings:
        raise InputError(f"the matrix at line {first} is transposed; save it as FASTA")
    count, width = (int(size[:99]) for size in sizes)
    check_size(rows=count, columns=width)

    lines = [
        _tidy(line) for line in enumerate(text.split(b"\n"), first) if line[1].strip()
    ]
    if settings.get(b"interleave", b"no").lower() == b"no":
        rows = join_wrapped("nexus", lines, _split_label, width)
    else:
        pieces = Pieces()
        for number, line in lines:
            pieces.add(number, *_split_label(line))
        rows = pieces.join("nexus", min(count, len(lines)))
    check_dimensions(rows, count, width)

    if match := settings.get(b"matchchar"):
        rows.expand_matches(match[:1])
    # MISSING=N and MISSING=X name letters, which keep their own meaning.
    for key, symbol in ((b"gap", b"-"), (b"missing", b"?")):
        if (own := settings.get(key, b"")[:1]) and not own.isalpha() and own != b"-":
            rows.sequences = [row.replace(own, symbol) for row in rows.sequences]
    return rows


def _tidy(line: Line) -> Line:
    """Replace each set of states, after the line's label, by X."""
    number, text = line
    label = re.match(rb"\s*(?:%s|[^\s({]\S*\s)?" % _QUOTED, text)
    end = label.end() if label else 0
    return number, text[:end] + re.sub(_STATES, b"X", text[end:])


def _split_label(line: bytes) -> tuple[bytes, bytes]:
    if label := re.match(rb"\s*" + _QUOTED, line):
        name = label[0].strip()[1:-1].replace(b"''", b"'")
        return name, squeeze(line[label.end() :])
    return split_name(line)

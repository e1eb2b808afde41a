"""Aligned FASTA, a2m and a3m.

Records open with ``>`` and may be wrapped. Lines that open with ``#`` or ``;`` are
comments, except ColabFold's ``#139,126<TAB>2,3``, which gives each chain's length and
copies. That line starts a search, and MMseqs2 ends each with a NUL byte; searches with
one query are one alignment.

Biopython knows neither ColabFold's line nor that a NUL byte parts two searches, and it
makes an object of every row.
"""

import re
from functools import partial
from itertools import islice, pairwise

from ...errors import InputError
from .limits import check_size
from .rows import INSERTED, Rows, as_headers, skipped_title, squeeze

_HASH, _SEMICOLON = b"#;"
_COMMENT = re.compile(rb"\n[#;][^\n]*")
_CHAINS = re.compile(rb"^#(\d{1,9}(?:,\d{1,9})*)[ \t]+\d+(?:,\d+)*\s*$", re.M)
_NEXT_CHAINS = re.compile(rb"\n#\d[\d,]*\t\d[\d,]*[ \t]*\n")


def read_fasta(text: bytes) -> list[Rows]:
    """Return the rows of each separate query's alignment."""
    searches: dict[bytes, list[Rows]] = {}
    start = 0
    for block in _blocks(text):
        if b">" in block or (block.strip() and searches):
            rows = _read_block(block, text, start)
            searches.setdefault(b"".join(rows.sequences[:1]), []).append(rows)
        start += len(block) + 1
    return [_concatenate(blocks) for blocks in searches.values()]


def _blocks(text: bytes) -> list[bytes]:
    """Split at NUL bytes, and at the line end before each further ColabFold header."""
    blocks = []
    for part in text.split(b"\0") if b"\0" in text else [text]:
        first = part.find(b">")
        later = _NEXT_CHAINS.finditer(part, first) if first >= 0 else ()
        cuts = [-1, *(header.start() for header in later), len(part)]
        blocks += [part[start + 1 : stop] for start, stop in pairwise(cuts)]
    return blocks


def split_records(text: bytes) -> tuple[bytes, list[str], list[bytes]]:
    """Return the text above the first record, the headers, and the text below each."""
    records = text.split(b"\n>")
    if text.startswith(b">"):
        records[:1] = [b"", records[0][1:]]
    check_size(rows=len(records) - 1)
    above = records.pop(0)
    headers = []
    for row, record in enumerate(records):
        header, _, records[row] = record.partition(b"\n")
        headers.append(header)
    return above, as_headers(headers), records


def record_line(text: bytes, start: int, row: int) -> int:
    """Return the line of a record, counting records from the offset `start`."""
    opening = re.compile(rb"(?<![^\n\0])>").finditer(text, start)
    return text.count(b"\n", 0, next(islice(opening, row, None)).start()) + 1


def count_titles(text: bytes) -> int:
    """Return the number of lines that are neither blank nor comments."""
    return sum(line.strip()[:1] not in b"#;" for line in text.splitlines())


def _read_block(block: bytes, text: bytes, start: int) -> Rows:
    above, headers, sequences = split_records(block)
    for row, body in enumerate(sequences):
        if _HASH in body or _SEMICOLON in body:
            body = _COMMENT.sub(b"", b"\n" + body)
        sequences[row] = squeeze(body)
    records = Rows("fasta", headers, sequences, partial(record_line, text, start))
    rows = records.without_annotations()

    titles = count_titles(above)
    if titles and start:
        line = text.count(b"\n", 0, start) + 1
        raise InputError(f"line {line} has a NUL byte inside a record; remove it")
    if titles and (stray := re.search(rb"(?m)^[A-Za-z.-]{25,}[ \t]*$", above)):
        line = above.count(b"\n", 0, stray.start()) + 1
        raise InputError(f"line {line} is a sequence without a header; add a > line")
    rows.notes += skipped_title(titles)
    _drop_stops(rows.sequences)
    if chains := _CHAINS.search(above):
        rows.segments = tuple(map(int, chains[1].split(b",")))
    if chains or b"#A3M" in above or rows is not records or len(block) < len(text):
        rows.format = "a3m"
    if _is_a2m(rows.sequences[:100]):
        rows.format = "a2m"
    return rows


def _drop_stops(sequences: list[bytes]) -> None:
    """Remove the ``*`` of a stop codon from rows that it makes longer than the rest."""
    if b"*" in {sequence[-1:] for sequence in sequences}:
        width = min(map(len, sequences))
        sequences[:] = [
            row[:width] if row[width:] == b"*" else row for row in sequences
        ]


def _is_a2m(sequences: list[bytes]) -> bool:
    """Say whether lower case and dots fill whole columns, beside upper-case ones."""
    shapes = {(len(row), len(row.translate(None, INSERTED))) for row in sequences}
    sample = b"".join(sequences)
    return len(shapes) == 1 and not (sample.isupper() or sample.islower())


def _concatenate(blocks: list[Rows]) -> Rows:
    if len(blocks) == 1:
        return blocks[0]

    def line(row: int) -> int:
        for block in blocks:
            if row < len(block.headers):
                break
            row -= len(block.headers)
        return block.line(row)

    return Rows(
        "a3m",
        [header for block in blocks for header in block.headers],
        [sequence for block in blocks for sequence in block.sequences],
        line,
        blocks[0].segments,
        [*blocks[0].notes, f"Joined {len(blocks)} searches with the same query."],
    )

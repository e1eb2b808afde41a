"""Read the bare sequences of a file in pieces, however large it is.

Only records that open with ``>`` can be cut into pieces. The other formats are
alignments, and are read whole.
"""

import codecs
import re
from collections.abc import Iterator
from contextlib import ExitStack
from io import BufferedReader
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ..alphabet import CODE_TABLE, INVALID, decode
from ..sampling.paths import Sequences, offsets_of
from . import naming
from .detect import read_rows
from .encoding import to_alignment
from .faults import NO_SEQUENCES
from .nucleotides import are_nucleotides
from .rows import Rows, as_text
from .source import UNREADABLE, open_unpacked, read_text

#: The longest known proteins have under 50,000 residues.
MOST_RESIDUES = 100_000
#: The bytes of text that are read at once.
_BYTES = 1 << 21
#: A piece holds at most this many sequences, however short.
_SEQUENCES = 8192
_RECORDS = re.compile(rb"(?:[^\r\n>\[]{0,999}[\r\n]){0,40}>")


class Piece(NamedTuple):
    """Some sequences, their headers, and the share of the file that has been read."""

    headers: list[str]
    sequences: Sequences
    done: float


def stream_sequences(path: Path) -> Iterator[Piece]:
    """Yield every protein of a file in any known format, aligned or not, in order."""
    with naming(path):
        lines = count = 0
        for text, done in _texts(path):
            for rows in read_rows(text):
                rows = rows.without_annotations()
                letters = _letters(rows, lines)
                for start, stop in pairwise(
                    [*range(0, len(letters), _SEQUENCES), len(letters)]
                ):
                    sequences = encoded(letters[start:stop])
                    if not count:
                        check_protein(sequences)
                    headers = [
                        header or str(count + row)
                        for row, header in enumerate(rows.headers[start:stop], 1)
                    ]
                    count += len(headers)
                    yield Piece(headers, sequences, done)
            lines += text.count(b"\n")
        if not count:
            raise InputError(NO_SEQUENCES)


def bare(letters: bytes) -> bytes:
    """Return a row's residues, without gaps or the ``*`` of a final stop codon."""
    return letters.translate(None, b"-.~").rstrip(b"*")


def encoded(rows: list[bytes]) -> Sequences:
    """Return the codes of some `bare` rows."""
    codes = np.frombuffer(bytearray(b"".join(rows).translate(CODE_TABLE)), np.uint8)
    return Sequences(codes, offsets_of(list(map(len, rows))))


def check_protein(sequences: Sequences) -> None:
    """Refuse DNA and RNA."""
    if are_nucleotides(sequences.codes[:MOST_RESIDUES]):
        raise InputError("holds nucleotides; translate them first")


def _letters(rows: Rows, lines: int) -> list[bytes]:
    """Return the checked residues of rows that start below so many lines."""
    letters = rows.sequences
    if len(set(map(len, letters))) == 1 and any(b"." in row for row in letters):
        # In an alignment, a dot may stand for the first row's residue.
        letters = [decode(row).encode() for row in to_alignment(rows).codes]
    letters = list(map(bare, letters))
    for row, residues in enumerate(letters):
        if (place := residues.translate(CODE_TABLE).find(INVALID)) >= 0:
            symbol = as_text(residues[place : place + 4])[0]
            fault = f"has {symbol!r}, which is not a residue; correct or remove it"
        elif len(residues) > MOST_RESIDUES:
            check_protein(encoded([residues]))
            fault = f"has over {MOST_RESIDUES:,} residues; give single proteins"
        else:
            continue
        raise InputError(f"the sequence at line {lines + rows.line(row)} {fault}")
    return letters


def _texts(path: Path) -> Iterator[tuple[bytes, float]]:
    """Yield texts of whole records, each with the share of the file read so far."""
    with ExitStack() as stack:
        try:
            stream = open_unpacked(path, stack)
            text = stream.read(_BYTES).removeprefix(codecs.BOM_UTF8)
        except UNREADABLE:
            text = b""  # `read_text` says what is wrong.
        if len(text) < _BYTES // 2 or not _RECORDS.match(text):
            yield read_text(path), 0.0
            return
        size, passed = path.stat().st_size, 0
        while text:
            try:
                more = stream.read(_BYTES)
            except UNREADABLE:
                raise InputError("is cut short or damaged; fetch it again") from None
            cut = max(text.rfind(b"\n>"), text.rfind(b"\r>")) + 1 if more else len(text)
            if not cut and len(text) > 2 * _BYTES:
                raise InputError(
                    f"has a sequence of over {MOST_RESIDUES:,} residues; "
                    "give single proteins"
                )
            if b">" in text[:cut]:
                passed += cut
                whole = text[:cut].replace(b"\r\n", b"\n").replace(b"\r", b"\n")
                # How far a packed file has been read is not known.
                yield whole, passed / size * isinstance(stream, BufferedReader)
            text = text[cut:] + more

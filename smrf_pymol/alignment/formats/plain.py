"""Formats known by their layout alone: Clustal, SELEX and PSICOV's bare rows.

A line holds letters (PSICOV), or a name and letters (SELEX), perhaps with a running
count and with conservation marks below each block (Clustal).

Biopython reads only Clustal, and not below a title.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from ...errors import InputError
from ..alphabet import CODE_TABLE, INVALID
from .blocks import Pieces, numbered_lines
from .limits import check_size
from .rows import Rows, skipped_title

_ALIGNERS = rb"(?i)\b(clustal|muscle|kalign|mafft|probcons|msaprobs|t-coffee|promals)"
_SAMPLE = 40
#: No title ends in such a word, so its line is a row, however short or damaged.
_RESIDUES = re.compile(rb"(?=.*[A-Z]{5})[A-Z.-]{25,}")
#: Comments, ClustalX's masks, and PROMALS3D's lines around each block.
_NOT_ROWS = (b"#", b"%", b";", b"//", b"!SS_", b"!GM_", b"Conservation:", b"Consensus_")

type _Words = tuple[int, list[bytes]]


def read_plain(text: bytes) -> list[Rows]:
    """Return the rows of a text that has no other format's signature."""
    sample = list(islice((line for line in _words(text) if _is_row(line[1])), _SAMPLE))
    named = sum(len(words) > 1 for _, words in sample) > len(sample) / 2
    titles = _count_titles([words for _, words in sample], named)
    first = sample[titles][0]
    lines = (line for line in _words(text) if line[0] >= first)
    rows = _read_named(lines) if named else _read_bare(lines)
    title = b" ".join(word for _, words in sample[:titles] for word in words)
    if named and re.search(_ALIGNERS, title):
        rows.format = "clustal"
    if rows.format == "clustal":
        titles = max(0, titles - 1)
    rows.notes += skipped_title(titles)
    return [rows]


def _words(text: bytes) -> Iterator[_Words]:
    """Yield the number and words of each line that is not a comment."""
    for number, line in numbered_lines(text):
        if not line.startswith(_NOT_ROWS):
            yield number, line.split()


def _is_row(words: list[bytes]) -> bool:
    """Say whether a line is more than blanks and conservation marks."""
    return any(word.strip(b"*:.") for word in words)


def _letters(words: list[bytes], named: bool) -> bytes | None:
    """Return a line's letters, or None if it has the wrong number of words."""
    if not named:
        return words[0].replace(b"_", b"-") if len(words) == 1 else None
    groups = words[1:-1] if len(words) > 2 and words[-1].isdigit() else words[1:]
    if groups and all(len(group) == 10 for group in groups[:-1]):
        return b"".join(groups).replace(b"_", b"-")
    return None


def _count_titles(sample: list[list[bytes]], named: bool) -> int:
    """Return the number of lines above the first that looks like those after it."""
    pieces = [_letters(words, named) or b"" for words in sample]
    valid = [
        piece
        for piece in pieces
        if piece and INVALID not in piece.translate(CODE_TABLE)
    ]
    if not valid or len(valid) < len(sample) / 2:
        raise InputError(
            "is in no known alignment format; give a3m, a2m, aligned FASTA, Stockholm, "
            "Clustal, MSF, PHYLIP, NEXUS or PIR"
        )
    counts = Counter(map(len, valid))
    usual = max(counts, key=lambda length: (counts[length], length))
    return next(
        index
        for index, (words, piece) in enumerate(zip(sample, pieces, strict=True))
        if len(piece) == usual
        or (piece in valid and 2 * len(piece) > usual)
        or _RESIDUES.fullmatch(words[-1])
    )


def _read_bare(lines: Iterator[_Words]) -> Rows:
    sequences, numbers = [], []
    for number, words in lines:
        if words:
            sequences.append(b"".join(words))
            numbers.append(number)
            if number % 65536 == 0:
                check_size(rows=len(numbers))
    return Rows("psicov", [""] * len(numbers), sequences, numbers.__getitem__)


def _read_named(lines: Iterator[_Words]) -> Rows:
    pieces = Pieces()
    format = "selex"
    for number, words in lines:
        if not _is_row(words):
            pieces.add_break()
            format = "clustal" if words else format
        elif letters := _letters(words, named=True):
            pieces.add(number, words[0], letters)
        else:
            raise InputError(
                f"line {number} is not one name and one run of letters; repair it, "
                "with no spaces in names and - for gaps"
            )
    return pieces.join(format)

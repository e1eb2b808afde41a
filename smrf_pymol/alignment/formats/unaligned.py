"""Tell unaligned sequences from an alignment, whole or damaged."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from ...errors import InputError
from ...words import counted
from ..alphabet import CODE_TABLE, INVALID
from .faults import NO_SEQUENCES, explain_symbol
from .limits import check_unaligned_size
from .rows import INSERTED, Rows

_GAPS = b"-.~"
#: The rows that are looked at, spread over the file.
_SAMPLE = 2000
#: Gaps in up to this share of the rows are strays.
_STRAYS = 0.1
_WORD = 5


@dataclass(frozen=True, eq=False)
class Unaligned:
    """Each sequence's header and upper-case letters, and what the reader decided."""

    headers: list[str]
    letters: list[bytes]
    format: str
    notes: tuple[str, ...]


def is_unaligned(rows: Rows) -> bool:
    """Say whether the rows are raw sequences.

    Damage leaves an alignment with gaps in many rows, or with one length in all rows
    but a few. Such rows are never taken for raw sequences.
    """
    if rows.format not in ("fasta", "pir"):
        return False
    sample = rows.sequences[:: len(rows.sequences) // _SAMPLE + 1]
    gapped = sum(map(_has_gaps, sample))
    if gapped > max(_STRAYS * len(sample), len(sample) > 3):
        return False
    sequences = [row.rstrip(b"*") for row in rows.sequences if row]
    odd = _odd([len(row) for row in sequences])
    if not odd and not gapped:
        return _are_shifted(sequences[:100]) and not any(map(_has_gaps, sequences))
    if any(not row.isupper() for row in sample) and not all(map(bytes.islower, sample)):
        matches = [len(row.translate(None, INSERTED)) for row in sequences]
        odd = min(odd, _odd([count or -row for row, count in enumerate(matches)]))
    if len(sequences) == 2:
        return odd == 1 and not gapped
    return odd > (max(1, len(sequences) / 4) if gapped else 1)


def is_gapless(rows: Rows) -> bool:
    """Say whether no row has a gap."""
    return not any(map(_has_gaps, rows.sequences))


def to_unaligned(rows: Rows) -> Unaligned:
    """Check the rows, and take away their gaps and stop codons."""
    check_unaligned_size(
        [len(row) - sum(map(row.count, _GAPS)) for row in rows.sequences]
    )
    letters = [
        row.translate(None, _GAPS).rstrip(b"*").upper() for row in rows.sequences
    ]
    if any(INVALID in row.translate(CODE_TABLE) for row in letters):
        raise explain_symbol(rows)
    if not any(letters):
        raise InputError(NO_SEQUENCES)
    notes = list(rows.notes)
    if gapped := sum(map(_has_gaps, rows.sequences)):
        notes.append(f"Ignored the gaps in {counted(gapped, 'row')}.")
    return Unaligned(rows.headers, letters, rows.format, tuple(notes))


def _has_gaps(row: bytes) -> bool:
    return any(gap in row for gap in _GAPS)


def _odd(lengths: list[int]) -> int:
    """Return how many lengths are not the commonest."""
    return len(lengths) - max(Counter(lengths).values(), default=0)


def _are_shifted(sequences: list[bytes]) -> bool:
    """Say whether rows of one length share many words at different places."""
    level = shifted = by_chance = 0
    rows = (_unique_words(row[:2000].upper()) for row in sequences)
    for first, second in pairwise(rows):
        for word, place in first.items():
            level += second.get(word) == place
            shifted += second.get(word, place) != place
            by_chance += word[::-1] in second
    return shifted > level / 4 + 3 * by_chance + 10


def _unique_words(row: bytes) -> dict[bytes, int]:
    words = [row[place : place + _WORD] for place in range(len(row) - _WORD + 1)]
    counts = Counter(words)
    return {word: place for place, word in enumerate(words) if counts[word] == 1}

"""Turn rows of letters into an `Alignment`, deciding what lower case means.

Rows of one length keep every column, and their lower case is read as residues. Rows
that agree in length only without lower case and dots are a3m: those are insertions.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...words import counted
from ..alphabet import CODE_TABLE, GAP, INVALID, UNKNOWN, Codes
from ..model import Alignment, Insertions
from .faults import NO_SEQUENCES, explain_lengths, explain_symbol
from .limits import check_size
from .rows import A3M_LIKE, INSERTED, Rows

#: Letters are encoded about a megabyte at a time, which keeps temporaries in cache.
_BATCH = 1 << 20


def to_alignment(rows: Rows) -> Alignment:
    """Check and encode the rows of one alignment."""
    rows = rows.without_annotations()
    if not any(rows.sequences):
        raise InputError(NO_SEQUENCES)
    lengths = np.fromiter(map(len, rows.sequences), np.int64)
    inserts = rows.format == "cma" or lengths.min() < lengths.max()
    # In MSF and Stockholm a dot is a gap by definition.
    free = not inserts and rows.format not in ("msf", "stockholm")
    if free and _dots_are_matches(rows.sequences[:100]):
        rows.expand_matches(b".")
    first = rows.sequences[0]
    width = len(first.translate(None, INSERTED) if inserts else first)
    if inserts and (rows.format not in A3M_LIKE or _is_cut_a2m(rows, lengths)):
        raise explain_lengths(rows)
    if not 0 < width <= lengths.min():
        raise explain_lengths(rows)
    check_size(rows=len(lengths), columns=width)

    codes = np.empty((len(lengths), width), np.uint8)
    parts = []
    unknown = 0
    lower = upper = False
    for batch in _batches(lengths):
        letters = b"".join(rows.sequences[batch])
        encoded = np.frombuffer(letters.translate(CODE_TABLE), np.uint8)
        if encoded.max() == INVALID:
            raise explain_symbol(rows)
        symbols = np.frombuffer(letters, np.uint8)
        is_lower = symbols - np.uint8(ord("a")) < 26
        lower = lower or bool(is_lower.any())
        upper = upper or bool((symbols - np.uint8(ord("A")) < 26).any())
        if inserts:
            inserted = is_lower | (symbols == ord("."))
            part = _insertions(encoded, inserted, lengths[batch], width)
            if part is None:
                raise explain_lengths(rows)
            parts.append(part)
            encoded = encoded[~inserted]
        codes[batch] = encoded.reshape(-1, width)
        unknown += int(np.count_nonzero(encoded == UNKNOWN))
    if inserts and not upper:
        raise explain_lengths(rows)

    notes = list(rows.notes)
    if lower:
        notes.append(
            "Small letters were read as "
            + ("insertions, as a3m has them." if inserts else "ordinary residues.")
        )
    if unknown:
        notes.append(f"{counted(unknown, 'letter')} of unknown type, such as X.")
    segments = rows.segments or (width,)
    if sum(segments) != width or not all(segments):
        notes.append(
            "Ignored the chain lengths on the # line: they do not fit the rows."
        )
        segments = (width,)
    return Alignment(
        codes,
        rows.headers,
        _join(parts) if parts else Insertions.none(len(codes)),
        segments,
        "a3m" if inserts and rows.format in ("fasta", "a2m") else rows.format,
        tuple(notes),
    )


def _dots_are_matches(sequences: list[bytes]) -> bool:
    """Say whether dots, which may also be gaps, replace all the first row's letters."""
    letters = b"".join(sequences)
    if b"." in sequences[0] or b"." not in letters:
        return False
    matrix = np.frombuffer(letters, np.uint8).reshape(len(sequences), -1)
    repeated = (matrix[1:] == matrix[0]) & (matrix[0] >= ord("A"))
    # A copy of the first row may be spelled out.
    return not repeated[(matrix[1:] != matrix[0]).any(axis=1)].any()


def _is_cut_a2m(rows: Rows, lengths: NDArray[np.int64]) -> bool:
    """Say whether padded rows end early, which would let them pass for a3m."""
    return bool(
        len(lengths) > 2
        and lengths[-1] < lengths[0]
        and (lengths[:-1] == lengths[0]).all()
        and any(b"." in sequence for sequence in rows.sequences)
    )


def _batches(lengths: NDArray[np.int64]) -> Iterator[slice]:
    step = max(1, _BATCH * len(lengths) // int(lengths.sum()))
    return (slice(start, start + step) for start in range(0, len(lengths), step))


def _insertions(
    encoded: Codes, inserted: NDArray[np.bool_], lengths: NDArray[np.int64], width: int
) -> Insertions | None:
    """Return the insertions of joined rows, or None unless each has `width` columns."""
    places = np.flatnonzero(inserted)
    bounds = np.concatenate(([0], lengths.cumsum()))
    counts = np.diff(np.searchsorted(places, bounds))
    if (lengths - counts != width).any():
        return None
    columns = places - np.arange(len(places))
    columns -= np.repeat(np.arange(len(lengths)) * width, counts)
    residues = encoded[places] != GAP
    places = places[residues]
    return Insertions(
        np.searchsorted(places, bounds),
        columns[residues].astype(np.int32),
        encoded[places],
    )


def _join(parts: list[Insertions]) -> Insertions:
    counts = [np.zeros(1, np.int64), *(np.diff(part.offsets) for part in parts)]
    return Insertions(
        np.concatenate(counts).cumsum(dtype=np.int64),
        np.concatenate([part.columns for part in parts]),
        np.concatenate([part.codes for part in parts]),
    )

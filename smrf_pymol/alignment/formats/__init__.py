"""Read alignment files. The content decides the format, never the file's name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...errors import InputError
from ..model import Alignment
from .detect import read_rows
from .encoding import to_alignment
from .faults import NO_SEQUENCES
from .nucleotides import is_nucleotide
from .rows import Rows
from .source import read_text
from .unaligned import Unaligned, is_gapless, is_unaligned, to_unaligned

__all__ = [
    "Unaligned",
    "is_nucleotide",
    "read_alignments",
    "read_family",
    "read_sequences",
    "read_unaligned",
]


def read_alignments(path: Path) -> tuple[Alignment, ...]:
    """Read every alignment in a file.

    Parameters
    ----------
    path
        A file in any known format: plain, or packed with gzip, bzip2, xz or zip.

    Returns
    -------
    tuple of Alignment
        At least one, in the file's order. Single rows and nucleotides are read too.

    Raises
    ------
    InputError
        With the file's name, the place of the fault and the remedy.
    """
    with naming(path):
        return _to_alignments(_read_rows(path), path)


def read_family(path: Path) -> tuple[Alignment, ...] | Unaligned:
    """Read as `read_alignments` does, unless the file holds unaligned sequences."""
    with naming(path):
        found = _read_rows(path)
        if len(found) == 1 and is_unaligned(found[0]):
            return to_unaligned(found[0])
        return _to_alignments(found, path)


def read_unaligned(path: Path) -> Unaligned:
    """Read sequences to align. Those of a sound alignment lose their gaps."""
    with naming(path):
        first, *others = _read_rows(path)
        if others:
            raise InputError(f"holds {len(others) + 1} alignments; give one family")
        rows = first.without_annotations()
        if not (is_unaligned(rows) or is_gapless(rows)):
            to_alignment(rows)  # Refuses a damaged one, and spells out match dots.
        return to_unaligned(rows)


def read_sequences(path: Path) -> tuple[Alignment, ...] | Unaligned:
    """Read as `read_family` does, but take no difference in length for damage."""
    with naming(path):
        first, *others = found = _read_rows(path)
        uneven = len(set(map(len, first.sequences))) > 1
        if not others and uneven and (is_gapless(first) or is_unaligned(first)):
            return to_unaligned(first)
        return _to_alignments(found, path)


def _to_alignments(found: list[Rows], path: Path) -> tuple[Alignment, ...]:
    for rows in found:
        # Without lower case the three are one format, so the name is the only hint.
        if rows.format == "fasta":
            hints = {".a2m", ".a3m"}.intersection(path.suffixes)
            rows.format = max(hints, default=".fasta")[1:]
    return tuple(map(to_alignment, found))


def _read_rows(path: Path) -> list[Rows]:
    if not (found := read_rows(read_text(path))):
        raise InputError(NO_SEQUENCES)
    return found


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name before any complaint."""
    try:
        yield
        return
    except InputError as error:
        complaint = str(error)
    except MemoryError:
        complaint = "does not fit in memory; thin the alignment out or free some memory"
    raise InputError(
        " ".join(f"{path.name or path}: {complaint}".splitlines())
    ) from None

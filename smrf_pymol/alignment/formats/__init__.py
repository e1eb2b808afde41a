"""Read alignment files. The content decides the format, never the file's name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...errors import InputError
from ..alphabet import Codes
from ..model import Alignment
from .detect import read_rows
from .encoding import to_alignment, to_sequences
from .faults import NO_SEQUENCES
from .nucleotides import is_nucleotide
from .rows import Rows
from .source import read_text

__all__ = ["is_nucleotide", "read_alignments", "read_sequences"]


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
    with _naming(path):
        found = _read_rows(path)
        for rows in found:
            # Without lower case the three are one format, so the name is the only hint.
            if rows.format == "fasta":
                hints = {".a2m", ".a3m"}.intersection(path.suffixes)
                rows.format = max(hints, default=".fasta")[1:]
        return tuple(map(to_alignment, found))


def read_sequences(path: Path) -> list[tuple[str, Codes]] | None:
    """Return the names and residues of unaligned sequences; None for an alignment."""
    with _naming(path):
        return to_sequences(_read_rows(path)[0])


def _read_rows(path: Path) -> list[Rows]:
    if not (found := read_rows(read_text(path))):
        raise InputError(NO_SEQUENCES)
    return found


@contextmanager
def _naming(path: Path) -> Iterator[None]:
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

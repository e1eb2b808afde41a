"""Read alignment files. The content decides the format, never the file's name."""

from pathlib import Path

from ...errors import InputError
from ..model import Alignment
from .detect import read_rows
from .encoding import to_alignment
from .faults import NO_SEQUENCES
from .nucleotides import is_nucleotide
from .source import read_text

__all__ = ["is_nucleotide", "read_alignments"]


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
    try:
        found = read_rows(read_text(path))
        if not found:
            raise InputError(NO_SEQUENCES)
        for rows in found:
            # Without lower case the three are one format, so the name is the only hint.
            if rows.format == "fasta":
                hints = {".a2m", ".a3m"}.intersection(path.suffixes)
                rows.format = max(hints, default=".fasta")[1:]
        return tuple(map(to_alignment, found))
    except InputError as error:
        complaint = str(error)
    except MemoryError:
        complaint = "does not fit in memory; thin the alignment out or free some memory"
    raise InputError(" ".join(f"{path.name or path}: {complaint}".splitlines()))

"""An alignment file that has been read and found fit to analyse."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..options import Options
from ..progress import Progress, silent
from .alphabet import Codes
from .formats import Unaligned, is_nucleotide, read_family
from .formats.faults import NUCLEOTIDES, SINGLE
from .formats.source import checksum
from .model import Alignment


@dataclass(frozen=True, eq=False)
class AlignmentFile:
    """The protein alignments of one file, with its name and SHA-256."""

    name: str
    checksum: str
    alignments: tuple[Alignment, ...]

    @classmethod
    def read(
        cls,
        path: Path,
        options: Options = Options(),  # noqa: B008 (frozen)
        progress: Progress = silent,
        query: Sequence[Codes] | None = None,
    ) -> "AlignmentFile":
        """Read a file, and refuse one that holds no family of proteins.

        Unaligned sequences are aligned. Their family is the one that a chain of the
        `query` belongs to, or without it the commonest.
        """
        alignments = read_family(path)
        if isinstance(alignments, Unaligned):
            # pyhmmer is slow to import, and seldom needed.
            from .aligning import align_sequences

            given = path.name, alignments, options, progress, tuple(query or ())
            alignments = (align_sequences(*given),)
        return cls.of(path, alignments)

    @classmethod
    def of(cls, path: Path, alignments: tuple[Alignment, ...]) -> "AlignmentFile":
        """Check alignments that were already read from a file."""
        if all(map(is_nucleotide, alignments)):
            raise InputError(f"{path.name}: {NUCLEOTIDES}")
        if all(alignment.rows < 2 for alignment in alignments):
            raise InputError(f"{path.name}: {SINGLE}")
        return cls(path.name, checksum(path), alignments)

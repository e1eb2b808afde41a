"""An alignment file that has been read and found fit to analyse."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..options import Options
from ..progress import Progress, silent
from .alphabet import Codes
from .formats import is_nucleotide, read_alignments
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
        """Read a file, and refuse one that holds no family of proteins."""
        alignments = read_alignments(path)
        if all(map(is_nucleotide, alignments)):
            raise InputError(
                f"{path.name}: holds nucleotides; give an alignment of proteins."
            )
        if all(alignment.rows < 2 for alignment in alignments):
            raise InputError(
                f"{path.name}: holds a single sequence; give an alignment of its "
                "homologues, such as the a3m from a ColabFold or HHblits search."
            )
        digest = hashlib.sha256()
        with path.open("rb") as stream:
            while block := stream.read(1 << 20):
                digest.update(block)
        return cls(path.name, digest.hexdigest(), alignments)

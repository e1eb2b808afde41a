"""Recognise a format by its content."""

from .fasta import read_fasta
from .rows import Rows


def read_rows(text: bytes) -> list[Rows]:
    """Return the rows of each alignment in a text of any known format."""
    return read_fasta(text) or [Rows("fasta", [], [])]

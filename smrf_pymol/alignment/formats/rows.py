"""Rows of letters: what every reader returns."""

import string
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from ...words import counted

#: What belongs to no column in an a3m file.
INSERTED = string.ascii_lowercase.encode() + b"."
#: The formats whose rows may differ in length by their insertions.
A3M_LIKE = ("a3m", "a2m", "fasta", "psicov", "af3-json", "boltz-csv", "cma")
#: The secondary structure and accessibility rows that HH-suite writes as sequences.
_ANNOTATIONS = (
    "ss_pred",
    "ss_conf",
    "ss_dssp",
    "sa_dssp",
    "aa_dssp",
    "aa_pred",
    "aa_conf",
)


@dataclass
class Rows:
    """One alignment as the file spells it, not yet checked.

    Attributes
    ----------
    format
        The name of the format.
    headers
        Each row's name and description.
    sequences
        Each row's letters and gaps, without white space.
    line
        Gives the line on which a row starts. Only errors call it.
    segments
        The width of each protein, where the file declares them.
    notes
        What the reader decided or skipped.
    part
        Where the rows lie, in a file that holds them as a string.
    """

    format: str
    headers: list[str]
    sequences: list[bytes]
    line: Callable[[int], int]
    segments: tuple[int, ...] = ()
    notes: list[str] = field(default_factory=list)
    part: str = ""

    def place(self, row: int) -> str:
        """Return a row's number, name and line, for a message."""
        words = self.headers[row].split(maxsplit=1)
        details = [words[0][:40]] if words else []
        details.append(self.part or f"line {self.line(row)}")
        return f"row {row + 1} ({', '.join(details)})"

    def expand_matches(self, symbol: bytes) -> None:
        """Replace `symbol` in rows of one length by the first row's letter."""
        first = np.frombuffer(self.sequences[0], np.uint8)
        rows = (np.frombuffer(sequence, np.uint8) for sequence in self.sequences)
        self.sequences = [np.where(r == symbol[0], first, r).tobytes() for r in rows]
        self.notes.append(f"Read {as_text(symbol)!r} as the first row's residue.")

    def without_annotations(self) -> "Rows":
        """Return the rows that are sequences, or `self` if all of them are."""
        kept = [
            row
            for row, header in enumerate(self.headers)
            if header[2:3] != "_" or header.split()[0].lower() not in _ANNOTATIONS
        ]
        if len(kept) == len(self.headers):
            return self
        return replace(
            self,
            headers=[self.headers[row] for row in kept],
            sequences=[self.sequences[row] for row in kept],
            line=lambda row: self.line(kept[row]),
            notes=[
                *self.notes,
                f"Skipped {counted(len(self.headers) - len(kept), 'annotation row')}.",
            ],
        )


def as_text(text: bytes) -> str:
    """Decode names and descriptions. Letters of sequences are never decoded."""
    return text.decode(errors="replace")


def as_headers(lines: Iterable[bytes]) -> list[str]:
    """Decode header lines and trim them."""
    return [line.decode(errors="replace").strip() for line in lines]


def squeeze(text: bytes) -> bytes:
    """Remove all white space."""
    text = text.replace(b"\n", b"")
    # Looking for a byte by its number is several times faster than for a string.
    return (
        text.translate(None, b" \t") if ord(" ") in text or ord("\t") in text else text
    )


def skipped_title(lines: int) -> list[str]:
    """Return the note, if one is due, for lines above the alignment."""
    return [f"Skipped {counted(lines, 'line')} above the alignment."] if lines else []

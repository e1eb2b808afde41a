"""Rows of letters: what every reader returns."""

import string
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

#: What belongs to no column in an a3m file.
INSERTED = string.ascii_lowercase.encode() + b"."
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
        Gives the line on which a row starts, or 0 if unknown. Only errors call it.
    segments
        The width of each protein, where the file declares them.
    notes
        What the reader decided or skipped.
    """

    format: str
    headers: list[str]
    sequences: list[bytes]
    line: Callable[[int], int] = lambda row: 0
    segments: tuple[int, ...] = ()
    notes: list[str] = field(default_factory=list)

    def place(self, row: int) -> str:
        """Return a row's number, name and line, for a message."""
        words = self.headers[row].split(maxsplit=1)
        details = [words[0][:40]] if words else []
        if line := self.line(row):
            details.append(f"line {line}")
        return f"row {row + 1}" + (f" ({', '.join(details)})" if details else "")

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
    return [as_text(line).strip() for line in lines]


def squeeze(text: bytes) -> bytes:
    """Remove all white space."""
    return b"".join(text.split())


def counted(count: int, noun: str) -> str:
    """Return a number with its noun: '1 row', '2 rows'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

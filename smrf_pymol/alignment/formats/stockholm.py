"""Stockholm, as HMMER and Pfam write it.

Each ``//`` closes one alignment. A row's ``#=GS`` description, organism and lineage
join its header; all other markup is ignored.

Biopython's parsers merge or refuse rows with one name and fail on incomplete markup.
They also build every per-residue annotation, which is half of a jackhmmer file.
"""

import re

from ...errors import InputError
from .blocks import Pieces, numbered_lines
from .faults import REFETCH
from .rows import Rows, as_text, squeeze

#: What precedes each kept ``#=GS`` text in a header, after UniProt's manner.
_LABELS = {b"DE": b" ", b"OS": b" OS=", b"OC": b" OC="}
_OPENING = re.compile(rb"# ?STOCKHOLM", re.I)


def read_stockholm(text: bytes, start: int) -> list[Rows]:
    """Return the rows of each alignment from the offset `start` on."""
    found = []
    pieces = Pieces()
    remarks: dict[bytes, dict[bytes, list[bytes]]] = {}
    for number, line in numbered_lines(text, start):
        if line.startswith(b"#=GR"):
            continue
        words = line.split(None, 1)
        if not words:
            pieces.add_break()
        elif words[0].startswith(b"#"):
            if pieces.names and _OPENING.match(line):
                break
            if words[0].upper() == b"#=GS":
                _remember(line, remarks)
        elif words[0] == b"//":
            if pieces.names:
                found.append(_describe(pieces.join("stockholm"), remarks))
            pieces, remarks = Pieces(), {}
        else:
            pieces.add(number, words[0], squeeze(words[-1]) if words[1:] else b"")
    if pieces.names or remarks:
        raise InputError(
            f"the alignment stops at line {number} without its closing //, as if it "
            f"were cut short; {REFETCH}, or add the // if it is whole"
        )
    return found


def _remember(line: bytes, remarks: dict[bytes, dict[bytes, list[bytes]]]) -> None:
    words = line.split(None, 3)
    if len(words) == 4 and (label := _LABELS.get(words[2].upper())):
        texts = remarks.setdefault(words[1], {}).setdefault(label, [])
        texts.append(words[3].strip())


def _describe(rows: Rows, remarks: dict[bytes, dict[bytes, list[bytes]]]) -> Rows:
    descriptions = {
        as_text(name): as_text(
            b"".join(
                label + b" ".join(dict.fromkeys(texts[label]))
                for label in _LABELS.values()
                if label in texts
            )
        )
        for name, texts in remarks.items()
    }
    rows.headers = [name + descriptions.get(name, "") for name in rows.headers]
    return rows

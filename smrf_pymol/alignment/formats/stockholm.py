"""Stockholm, as HMMER and Pfam write it.

Each ``//`` closes one alignment. A row's ``#=GS`` description, organism and lineage
join its header; all other markup is ignored.

Of Biopython's two parsers, one merges rows with one name and the other cannot join
blocks. Both fail on incomplete markup.
"""

import re
from collections import defaultdict

from ...errors import InputError
from .blocks import Pieces, numbered_lines
from .faults import REFETCH
from .rows import Rows, as_text, squeeze

#: What precedes each kept ``#=GS`` text in a header, after UniProt's manner.
_LABELS = {b"DE": " ", b"OS": " OS=", b"OC": " OC="}
_OPENING = re.compile(rb"# ?STOCKHOLM", re.I)

#: The ``#=GS`` texts, by tag and then by the row's name.
type _Remarks = defaultdict[bytes, dict[str, str]]


def read_stockholm(text: bytes, start: int) -> list[Rows]:
    """Return the rows of each alignment from the offset `start` on."""
    found = []
    pieces = Pieces()
    remarks: _Remarks = defaultdict(dict)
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
            pieces, remarks = Pieces(), defaultdict(dict)
        else:
            pieces.add(number, words[0], squeeze(words[-1]) if words[1:] else b"")
    if pieces.names or remarks:
        raise InputError(
            f"the alignment stops at line {number} without its closing //, as if it "
            f"were cut short; {REFETCH}, or add the // if it is whole"
        )
    return found


def _remember(line: bytes, remarks: _Remarks) -> None:
    words = line.split(None, 3)
    if len(words) == 4 and (tag := words[2].upper()) in _LABELS:
        texts, name, remark = remarks[tag], as_text(words[1]), as_text(words[3].strip())
        earlier = texts.get(name, remark)
        texts[name] = remark if earlier == remark else f"{earlier} {remark}"


def _describe(rows: Rows, remarks: _Remarks) -> Rows:
    names = rows.headers
    for tag, label in _LABELS.items():
        if texts := remarks[tag]:
            rows.headers = [
                header + label + texts[name] if name in texts else header
                for name, header in zip(names, rows.headers, strict=True)
            ]
    return rows

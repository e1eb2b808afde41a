"""Recognise a format by its content."""

import re
from collections.abc import Callable

from ...errors import InputError
from . import cma, phylip
from .fasta import count_titles, read_fasta
from .msf import read_msf
from .nexus import read_nexus
from .pir import read_pir
from .plain import read_plain
from .predictors import read_alphafold, read_boltz
from .rows import Rows, skipped_title
from .stockholm import read_stockholm

type _Reader = Callable[[bytes, int], list[Rows]]

#: A signature lies within this many bytes, and not below the first ``>`` record.
_HEAD = 1 << 16

#: What starts a line of each format, and the reader that takes over at that line.
_SIGNATURES: tuple[tuple[bytes, _Reader], ...] = (
    (rb"[ \t]*# ?STOCKHOLM \d", read_stockholm),
    (rb"[ \t]*#NEXUS", read_nexus),
    (rb"[ \t]*" + cma.OPENING, cma.read_cma),
)
#: The same for formats whose signature could also be a title above FASTA records.
_WEAK_SIGNATURES: tuple[tuple[bytes, _Reader], ...] = (
    (rb"[ \t]*(\[\s*)?\{\s*\"", read_alphafold),
    (
        rb"(?=.{0,99}\bkey\b)(?=.{0,99}\bsequence\b)[\w\" ]*[,;\t][\w\" ,;\t]*$",
        read_boltz,
    ),
    (rb".{0,300}\bMSF:[ \t]*\d+\s.{0,99}\bType:", read_msf),
    (phylip.DIMENSIONS, phylip.read_phylip),
)
_OTHER_FILES = (
    (rb"#MEGA\s*$", "is in MEGA's own format; export it from MEGA as FASTA"),
    (
        rb"(ATOM  |HETATM)[ \d]{5} .{18}[ \d-]{4}\.|HEADER {4}\S|CRYST1 +\d+\.|"
        rb"REMARK [ \d]{2}\d |_(entry\.id|atom_site\.)",
        "is a structure, not an alignment; give the structure first and the "
        "alignment second",
    ),
    (
        rb"[ \t]*<(!doctype|html|head|body|\?xml)",
        "is a web page or XML, not an alignment; download the raw alignment file",
    ),
)


def read_rows(text: bytes) -> list[Rows]:
    """Return the rows of each alignment in a text of any known format."""
    indented = re.compile(rb"^[ \t]+(?=[>#;])", re.M)
    if indented.search(text, 0, text.find(b">", 0, _HEAD) + 1):
        text = indented.sub(b"", text)
    first = 0 if text.startswith(b">") else text.find(b"\n>", 0, _HEAD) + 1 or None
    # MMseqs2's NUL bytes mean something only between FASTA records.
    clean = text.replace(b"\0", b"")
    head = clean[: _HEAD if first is None else first]
    if head:
        for pattern, reader in _SIGNATURES + (
            _WEAK_SIGNATURES if first is None else ()
        ):
            if signature := _find(pattern, head):
                return _read_from(signature.start(), clean, reader)
        for pattern, complaint in _OTHER_FILES:
            if _find(pattern, head):
                raise InputError(complaint)
    if first is None:
        return read_fasta(text) if b"\n>" in text else read_plain(clean)
    if re.match(rb"(?i)>(P1|F1|D[LC]|R[LC]|N[13]|XX);", clean[first : first + 4]):
        return _read_from(first, clean, read_pir)
    return read_fasta(text)


def _find(pattern: bytes, head: bytes) -> re.Match[bytes] | None:
    return re.search(b"^(?:%s)" % pattern, head, re.I | re.M)


def _read_from(start: int, text: bytes, reader: _Reader) -> list[Rows]:
    found = reader(text, start)
    # The lines above MSF's signature belong to the format.
    for rows in found if reader is not read_msf else ():
        rows.notes += skipped_title(count_titles(text[:start]))
    return found

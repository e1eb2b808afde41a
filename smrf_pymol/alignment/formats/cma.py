"""Neuwald's cma, which Biopython does not read.

``[0_(1)=name(rows){...}:`` opens an alignment and ``_0].`` closes it. Below each ``>``
header stands ``{(flank)ALIGNedROW(flank)}*``. The flanks, inside the round brackets or
outside them, are insertions, and so is lower case.
"""

import re
from functools import partial
from itertools import pairwise

from ...errors import InputError
from .fasta import record_line, split_records
from .faults import REFETCH
from .rows import Rows, squeeze

OPENING = rb"\[\d+_\(\d+\)="
_ROW = re.compile(rb"\{([^(){}]*)\(([^{}]*)\)([^(){}]*)\}")


def read_cma(text: bytes, start: int) -> list[Rows]:
    """Return the rows of each alignment from the offset `start` on."""
    openings = re.compile(b"^[ \t]*" + OPENING, re.M).finditer(text, start)
    bounds = [*(opening.start() for opening in openings), len(text)]
    return [_read_one(text, *span) for span in pairwise(bounds)]


def _read_one(text: bytes, start: int, end: int) -> Rows:
    _, headers, bodies = split_records(text[start:end])
    rows = Rows("cma", headers, [], partial(record_line, text, start))
    parts = []
    for row, body in enumerate(bodies):
        if not (record := _ROW.match(squeeze(body))) or body.count(b"}*") > 1:
            raise InputError(f"{rows.place(row)} is not one {{(...)}} row; {REFETCH}")
        # Flanks and aligned blocks take turns.
        parts.append(re.split(rb"[()]", b"".join(record.groups())))
    if bodies and not re.search(rb"_\d+\]", bodies[-1]):
        raise InputError(
            f"stops after {rows.place(len(bodies) - 1)} without its closing _0]., as "
            f"if it were cut short; {REFETCH}"
        )
    # Blocks that agree in length have no insertions, even if all is in lower case.
    if text[start:end].islower() and len({len(b"".join(p[1::2])) for p in parts}) == 1:
        parts = [[part.upper() for part in row_parts] for row_parts in parts]
    for row_parts in parts:
        row_parts[::2] = [flank.lower() for flank in row_parts[::2]]
        rows.sequences.append(b"".join(row_parts))
    return rows

"""PIR, as Clustal and MODELLER write it.

A record is ``>P1;name``, a line of description, and letters that end in ``*``.
MODELLER's ``/`` parts the chains of a complex.

Biopython's parser drops a last record that is only a header, and reads the description
as residues when a blank line precedes it.
"""

import re
from functools import partial

from ...errors import InputError
from .fasta import record_line, split_records
from .faults import REFETCH
from .rows import Rows, as_text, squeeze

#: A description after blank lines is known by its punctuation, or by more blank lines.
_DESCRIPTION = re.compile(rb"\s*\n(?:[^\n*]+\n(?=[ \t]*\n)|[^\n]*[:,(\d][^\n]*)|[^\n]*")
_LETTERS = re.compile(rb"[A-Z-]{30,}|(?:[A-Z-]{10} ){3,}[A-Z-]*")
_END = re.compile(rb"\*[ \t]*$", re.M)


def read_pir(text: bytes, start: int) -> list[Rows]:
    """Return the rows of the records from the offset `start` on."""
    _, headers, bodies = split_records(text[start:])
    rows = Rows("pir", headers, [], partial(record_line, text, start))
    for row, body in enumerate(bodies):
        description = (_DESCRIPTION.match(body) or [b""])[0]
        if _LETTERS.fullmatch(description.strip()):
            raise InputError(
                f"{rows.place(row)} has residues where its description belongs; add "
                "a line, even an empty one, below each header"
            )
        headers[row] = f"{headers[row][3:]} {as_text(description).strip()}".strip()
        if not (end := _END.search(body, len(description))):
            raise InputError(f"{rows.place(row)} lacks its closing *; {REFETCH}")
        if _END.search(body, end.end()):
            raise InputError(f"{rows.place(row)} is closed by * twice; {REFETCH}")
        rows.sequences.append(squeeze(body[len(description) : end.start()]))

    layouts = {tuple(map(len, row.split(b"/"))) for row in rows.sequences}
    if len(layouts) == 1:
        rows.segments = tuple(filter(None, layouts.pop()))
    # A break that only some rows have takes up a column.
    filler = b"" if rows.segments else b"-"
    rows.sequences = [row.replace(b"/", filler) for row in rows.sequences]
    return [rows]

"""Tab-separated text that is safe to open in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

type Row = dict[str, Any]

#: Text that a spreadsheet would run. A residue number such as -3 or -1A is harmless.
_FORMULA = re.compile(r"(?!-\d+[A-Za-z]?$)\s*[-=+@]")


def to_tsv(
    rows: Sequence[Row], columns: Iterable[str] = (), *, delimiter: str = "\t"
) -> str:
    """Return rows as text, with empty cells for None and NaN.

    `columns` is the header of a table that has no rows.
    """
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerow(rows[0] if rows else columns)
    writer.writerows(map(_cell, row.values()) for row in rows)
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{value:.6g}"
    if isinstance(value, str) and _FORMULA.match(value):
        return f"'{value}"
    return value

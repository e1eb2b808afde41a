"""Tables that give a value for each sequence name, as spreadsheets save them."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from ..errors import InputError
from ..text_files import read_text
from ..words import listed

#: Room for the most rows that an alignment may have, each with a long name.
MOST_MEGABYTES = 500
_DELIMITERS = "\t;, "
_NAMES_SHOWN = 3
#: How R, pandas and Excel write an empty cell.
_MISSING = ("NA", "N/A", "#N/A", "NaN", "nan")


class RowFinder:
    """Finds rows by their whole header or its first word, which may be shared."""

    def __init__(self, headers: Sequence[str]) -> None:
        self._rows: dict[str, list[int]] = defaultdict(list)
        for row, header in enumerate(headers):
            words = header.split() or [str(row + 1)]
            for key in {words[0], "_".join(words)}:
                self._rows[key].append(row)

    def __call__(self, name: str) -> list[int]:
        """Return the rows of a name. Spaces and underscores are alike, as in Newick."""
        return self._rows.get("_".join(name.removeprefix(">").split()), [])


def examples(names: Sequence[str]) -> str:
    """Return the number of some names, and the first few."""
    return f"{len(names):,} ({listed(list(map(repr, names)), _NAMES_SHOWN)})"


def read_values(
    path: Path, headers: Sequence[str], titles: Sequence[str]
) -> tuple[list[str], list[str]]:
    """Read a table whose first column holds sequence names.

    Parameters
    ----------
    path
        The table, divided by tabs, semicolons, commas or spaces.
    headers
        The alignment's headers.
    titles
        The values are in the first of these columns that a title line names, or else
        in the only other column.

    Returns
    -------
    values
        One for each row of the alignment; empty where the table has none.
    notes
        What was left out, as sentences for the user.

    Raises
    ------
    InputError
        If no row gets a value, or a name gets two.
    """
    find = RowFinder(headers)
    records = _named_records(path, find)
    leading = next((n for n, record in enumerate(records) if find(record[0])), 0)
    column, notes = 1, []
    for n, record in enumerate(records[:leading]):
        cells = [cell.lower() for cell in record]
        if known := [title for title in titles if title in cells[1:]]:
            column, records = cells.index(known[0], 1), records[n + 1 :]
            notes.append(f"read the column titled {record[column]!r}")
            break
    else:
        if any(any(record[2:]) for record in records[leading:] if find(record[0])):
            raise InputError(
                f"{path.name}: has several columns after the names; put the title "
                f"{titles[0]!r} above the one to use, and quote values with spaces"
            )
        if leading:
            notes.append(f"took the first line ({records.pop(0)[0]!r}, ...) as titles")
    values, strangers = [""] * len(headers), []
    for name, *cells in records:
        value = cells[column - 1] if len(cells) >= column else ""
        value = "" if value in _MISSING else value
        if not (rows := find(name)):
            strangers.append(name)
        for row in rows:
            if value and values[row] not in ("", value):
                raise InputError(
                    f"{path.name}: gives {name!r} both {values[row]!r} and {value!r}; "
                    "keep one"
                )
            values[row] = value or values[row]
    if not any(values):
        example = "".join(headers[0].split()[:1])
        raise InputError(
            f"{path.name}: no line has the name of a sequence and then its "
            f"{titles[0]}; start each line with a name such as {example!r}"
        )
    if strangers:
        notes.append(f"names that are not in the alignment: {examples(strangers)}")
    return values, [f"{path.name}: {note}." for note in notes]


def _named_records(path: Path, find: RowFinder) -> list[list[str]]:
    """Return each line's cells from the names on, which may follow row numbers."""
    text = read_text(path, MOST_MEGABYTES)

    def matches(layout: tuple[int, str]) -> int:
        first, delimiter = layout
        records = _records(text, delimiter)
        return sum(len(r) > first + 1 and bool(find(r[first])) for r in records)

    try:
        first, delimiter = max(product(range(2), _DELIMITERS), key=matches)
        records = _records(text, delimiter, strict=True)
    except csv.Error:
        raise InputError(
            f"{path.name}: has a stray quote or an endless line; save it again as CSV"
        ) from None
    return [record[first:] or record for record in records]


def _records(text: str, delimiter: str, strict: bool = False) -> list[list[str]]:
    """Return the cells of each line that is not empty or Excel's ``sep=`` line."""
    lines = io.StringIO(text, newline=None)
    reader = csv.reader(
        lines, delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    records = ([" ".join(cell.split()) for cell in record] for record in reader)
    return [r for r in records if any(r) and not r[0].startswith("sep=")]

"""Read a table of entries, as people type it or spreadsheets save it."""

import csv
import difflib
import io
import re
from pathlib import Path

from ..errors import InputError
from ..options import FILE_OPTIONS, expand_path
from ..text_files import read_text
from ..words import counted, listed
from .entries import Entry
from .pairing import stem
from .settings import NAMES

_FILES = ("structure", "alignment")
_COLUMNS = ("name", *_FILES, *NAMES)
_SYNONYMS = {"chains": "chain", "view": "views", "msa": "alignment"}
#: The options whose values are text, so that a comma in them is no decimal mark.
_TEXTS = ("chain", "query", "node", *FILE_OPTIONS)
#: A decimal comma, unless it could as well set off thousands.
_DECIMAL_COMMA = re.compile(r"-?(?![1-9]\d{0,2},\d{3}$)\d+,\d+(e[-+]?\d+|[a-z]*)", re.I)
#: How R, pandas and Excel write an empty cell.
_MISSING = ("", "na", "n/a", "#n/a", "nan")
_MOST_MEGABYTES = 100

type Line = tuple[int, list[str]]


def read_manifest(path: Path) -> tuple[list[Entry], list[str]]:
    """Return a manifest's entries, and notes on what in it was passed over."""
    above, titles, below = _table(path)
    unknown = _check_titles(path, titles)
    entries, skipped = [], [n for n, cells in above if not cells[0].startswith("sep=")]
    for number, cells in below:
        if _titles(cells) == titles:
            continue
        if cells[0].startswith("#"):
            skipped.append(number)
        else:
            entries.append(_entry(path, number, titles, cells))
    if not entries:
        raise InputError(f"{path.name}: has no entries; add a line for each protein.")
    notes = []
    if skipped:
        lines = f"{counted(len(skipped), 'line')} ({listed(list(map(str, skipped)))})"
        notes.append(f"{path.name}: took {lines} as titles or comments.")
    if unknown:
        notes.append(f"{path.name}: columns that are no option: {listed(unknown)}.")
    return entries, notes


def _table(path: Path) -> tuple[list[Line], list[str], list[Line]]:
    """Return the lines above the header, its titles, and the lines below."""
    text = read_text(path, _MOST_MEGABYTES)
    for delimiter in "\t,;":
        lines = io.StringIO(text, newline=None)
        for start, line in enumerate(lines):
            if all(word in line.lower() for word in ("structure", delimiter)):
                titles = _titles(_lines(path, line, delimiter, strict=False)[0][1])
                if set(_FILES) <= set(titles):
                    above = "".join(text.splitlines(True)[:start])
                    below = "\n" * (start + 1) + lines.read()
                    return (
                        _lines(path, above, delimiter, strict=False),
                        titles,
                        _lines(path, below, delimiter, strict=True),
                    )
    raise InputError(
        f"{path.name}: has no header; start it with the titles name, structure and "
        "alignment, divided by tabs, commas or semicolons."
    )


def _lines(path: Path, text: str, delimiter: str, strict: bool) -> list[Line]:
    """Return the number and the cells of each line that is not empty."""
    reader = csv.reader(
        io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=strict
    )
    lines, number = [], 1
    try:
        for cells in reader:
            if any(stripped := [cell.strip() for cell in cells]):
                lines.append((number, stripped))
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{path.name}: line {number} has a stray quote or no end; correct it, or "
            "save the table again as CSV."
        ) from None
    return lines


def _titles(cells: list[str]) -> list[str]:
    titles = (re.sub(r"[\s-]+", "_", cell.strip("#- ").lower()) for cell in cells)
    return [_SYNONYMS.get(title, title) for title in titles]


def _check_titles(path: Path, titles: list[str]) -> list[str]:
    """Refuse repeated and misspelt titles, and return those of the user's own notes."""
    unknown = []
    for title in filter(None, titles):
        if title in _COLUMNS:
            if titles.count(title) > 1:
                raise InputError(f"{path.name}: has two columns {title!r}; keep one.")
            continue
        unused = [column for column in _COLUMNS if column not in titles]
        if close := difflib.get_close_matches(title, unused, n=1, cutoff=0.82):
            raise InputError(
                f"{path.name}: the column {title!r} is no option; rename it to "
                f"{close[0]}, or to something unlike it."
            )
        unknown.append(repr(title))
    return unknown


def _entry(path: Path, number: int, titles: list[str], cells: list[str]) -> Entry:
    row = dict(zip(titles, cells, strict=False))
    options = {k: v for k, v in row.items() if k in NAMES and v.lower() not in _MISSING}
    for name, value in options.items():
        if name in FILE_OPTIONS:
            options[name] = str(_located(path, value))
        elif re.fullmatch(r"\d+\.0", value) and name != "chain":
            options[name] = value[:-2]  # pandas writes whole numbers so.
        elif name not in _TEXTS and _DECIMAL_COMMA.fullmatch(value):
            options[name] = value.replace(",", ".")
    files = {k: _located(path, row[k]) for k in _FILES if row.get(k)}
    problem = ""
    last = max(n for n, title in enumerate(titles) if title)
    if any(cells[last + 1 :]):
        problem = "has more cells than titles; put quotes around one that holds a comma"
    elif missing := [kind for kind in _FILES if kind not in files]:
        problem = f"has no {missing[0]}; fill in that cell"
    structure, alignment = map(files.get, _FILES)
    name = row.get("name") or (stem(structure) if structure else f"line {number}")
    problem = problem and f"Line {number} of {path.name} {problem}."
    return Entry(name, structure, alignment, options, problem)


def _located(manifest: Path, cell: str) -> Path:
    """Return a cell's file. A manifest from Windows works anywhere."""
    return manifest.absolute().parent / expand_path(cell.replace("\\", "/"))

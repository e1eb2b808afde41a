"""A batch's entries, and the folders that their names stand for."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

INDEX, TABLE = "index.html", "summary.tsv"

#: Windows allows none of these in a name. They are replaced on every system, so that
#: results can be copied anywhere.
_UNPORTABLE = re.compile(r'[<>:"|?*\x00-\x1f\ud800-\udfff]|[. ]$')
_DEVICE = re.compile(r"(?i)(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\..*)?")
_MOST_BYTES = 200


class Entry(NamedTuple):
    """One protein. If it has a `problem`, it is reported and not run."""

    name: str
    structure: Path | None
    alignment: Path | None
    options: dict[str, str]
    problem: str = ""

    @property
    def folder(self) -> str:
        """The name of the entry's folder."""
        return _UNPORTABLE.sub("_", self.name)


def checked_names(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Give a problem to each entry that cannot have a folder of its own."""
    taken: dict[str, str] = {}
    for entry in entries:
        # Windows and macOS take names that differ only in these ways for the same.
        key = unicodedata.normalize("NFC", entry.folder).casefold()
        if fault := _fault(entry.folder):
            entry = entry._replace(problem=f"The name {fault}; give another name.")
        elif key in taken:
            entry = entry._replace(
                problem=f"An earlier entry, {taken[key]!r}, has the same folder; give "
                "names that differ in more than letter case."
            )
        else:
            taken[key] = entry.name
        yield entry


def _fault(folder: str) -> str:
    if not folder:
        return "is empty"
    if "/" in folder or "\\" in folder:
        return "holds a slash, and so is a path"
    if folder.startswith(".") or folder == "_":
        return "starts with a dot"
    if _DEVICE.fullmatch(folder):
        return "is reserved by Windows"
    if folder.lower() in (INDEX, TABLE):
        return "is that of one of the batch's own files"
    if len(folder.encode()) > _MOST_BYTES:
        return f"is longer than {_MOST_BYTES} bytes"
    return ""

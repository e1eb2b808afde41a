"""Ask for files. The dialogs of one window start where the last one ended."""

from pathlib import Path
from typing import Any

from pymol.Qt import QtWidgets

_Dialog = QtWidgets.QFileDialog


def to_open(parent: Any, title: str, kinds: str = "All files (*)") -> str:
    """Return the path of a file to read; empty if the user gave up."""
    return _noted(
        parent, _Dialog.getOpenFileName(parent, title, _start(parent), kinds)[0]
    )


def to_write(parent: Any, title: str, name: str, suffixes: tuple[str, ...]) -> str:
    """Return a path with one of the `suffixes`; empty if the user gave up."""
    dialog = _Dialog(parent, title, _start(parent))
    dialog.setAcceptMode(_Dialog.AcceptMode.AcceptSave)
    dialog.setNameFilter(f"{title} ({' '.join('*' + suffix for suffix in suffixes)})")
    dialog.setDefaultSuffix(suffixes[0][1:])
    dialog.selectFile(name + suffixes[0])
    # PySide2 has only the older name.
    ask = dialog.exec if hasattr(dialog, "exec") else dialog.exec_
    while path := dialog.selectedFiles()[0] if ask() else "":
        if path.lower().endswith(suffixes):
            break
        # Qt takes whatever follows a dot for a suffix, as in "figure v1.2".
        path += suffixes[0]
        if not Path(path).exists():
            break
        dialog.selectFile(path)  # So that it asks before replacing.
    dialog.deleteLater()
    return _noted(parent, path)


def folder(parent: Any, title: str) -> str:
    """Return the path of a folder; empty if the user gave up."""
    return _noted(parent, _Dialog.getExistingDirectory(parent, title, _start(parent)))


def _start(parent: Any) -> str:
    return str(parent.window().property("folder") or "")


def _noted(parent: Any, path: str) -> str:
    if path:
        parent.window().setProperty("folder", str(Path(path).parent))
    return path

"""The command that writes an analysis out. It imports its libraries late."""

from pathlib import Path
from typing import Any

from ..errors import InputError
from ..words import listed
from . import Cmd
from .calling import command, object_and_path
from .console import Console
from .state import Record


@command
def smrf_save(
    obj: str | Path = "", path: str | Path = "", *, quiet: Any = 1, _self: Cmd = None
) -> list[Path]:
    """
    DESCRIPTION

        Write an analysis as a folder of tables. Returns the files' paths.

    USAGE

        smrf_save [ obj, ] path

    ARGUMENTS

        obj = the object; not needed if only one has been analysed
        path = the folder, which is made if it does not exist

    EXAMPLE

        smrf_save 3tgi, results/
    """
    from ..export.tables import save_tables

    obj, folder = object_and_path(_self, obj, path)
    if folder is None:
        raise InputError("smrf_save needs a folder, as in: smrf_save 3tgi, results/")
    analysis = Record.find(_self, obj).analysis()
    files = save_tables(analysis, folder)
    Console(quiet).say(f"Wrote {listed([file.name for file in files], 9)} to {folder}")
    return files

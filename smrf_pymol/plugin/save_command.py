"""The command that writes an analysis out. It imports its libraries late."""

import textwrap
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..export.formats import FORMATS, choose_format, describe_formats
from ..options import one_of, unquote
from ..scales import SCALES
from ..words import listed
from . import Cmd
from .calling import command, object_and_path
from .console import Console
from .state import Record


@command
def smrf_save(
    obj: str | Path = "",
    path: str | Path = "",
    format: str = "",
    score: str = "",
    *,
    quiet: Any = 1,
    _self: Cmd = None,
) -> list[Path]:
    """
    DESCRIPTION

        Write an analysis as a folder of tables, or as one file for another program.
        Only files that smrf wrote are ever replaced. Returns the files' paths.

    USAGE

        smrf_save [ obj, ] path [, format [, score ]]

    ARGUMENTS

        obj = the object; not needed if only one has been analysed
        path = the folder, which is made if it does not exist, or the file
        format = one of these; by default the path's suffix decides
    {formats}
        score = what pdb and cif hold; by default the one that is shown. chimerax
            and jalview hold all the main scores, unless one is named

    EXAMPLES

        smrf_save 3tgi, results/
        smrf_save 3tgi, conservation.pdb, score=conservation
        smrf_save 3tgi, edges.txt, format=pmrf_edges
    """
    from ..export.folder import check_not_input, save_file
    from ..export.tables import save_tables
    from .exporting import file_content

    slashed = unquote(path or obj).endswith(("/", "\\"))
    obj, target = object_and_path(_self, obj, path)
    if target is None:
        raise InputError(
            "smrf_save needs a folder or a file, as in: smrf_save 3tgi, results/"
        )
    chosen = choose_format(target, unquote(format), is_folder=slashed)
    if score:
        score = one_of(SCALES)("score", score)
        if not chosen.scored:
            names = ", ".join(name for name in FORMATS if FORMATS[name].scored)
            raise InputError(
                f"score applies only to {names}; "
                + ("use smrf_color first." if chosen.name == "pml" else "leave it out.")
            )
    record = Record.find(_self, obj)
    if chosen.suffixes:
        check_not_input([target], vars(record.analysis().options))
        save_file(target, *file_content(record, chosen.name, score, target))
        Console(quiet).say(
            f"Wrote {target} ({chosen.description})", *_HINTS.get(chosen.name, ())
        )
        return [target]
    files = save_tables(record.analysis(), target)
    Console(quiet).say(f"Wrote {listed([file.name for file in files], 9)} to {target}")
    return files


smrf_save.__doc__ = textwrap.dedent(smrf_save.__doc__ or "").format(
    formats=textwrap.indent("\n".join(describe_formats()), " " * 8)
)

_UNSCORED = "Atoms without a score have the occupancy 0, and the mean score."
_HINTS = {
    "pdb": [_UNSCORED],
    "cif": [_UNSCORED],
    "evcouplings": ["Its pairs are the structure's contacts, not predicted ones."],
}

"""The command that reads a saved analysis. It imports its libraries late."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..options import Options
from . import Cmd
from .calling import command, object_and_path
from .console import Console

if TYPE_CHECKING:
    from ..result import Analysis


@command
def smrf_load(
    obj: str | Path = "", path: str | Path = "", *, quiet: Any = 1, _self: Cmd = None
) -> "Analysis":
    """
    DESCRIPTION

        Draw an analysis that smrf_save wrote as a .smrf file, without a refit or
        the alignment. Another structure of the same protein is matched by sequence;
        a different protein is refused. Returns the Analysis.

    USAGE

        smrf_load [ obj, ] path

    ARGUMENTS

        obj = an object, or a selection within one; not needed if one protein is loaded
        path = the .smrf file

    EXAMPLE

        smrf_load 3tgi, trypsin.smrf
    """
    from ..export.stored import read_analysis
    from ..transfer import transferred
    from .atoms import read_structure
    from .running import announce
    from .scene import show_analysis
    from .selections import checked

    obj, file = object_and_path(_self, obj, path)
    proteins = _self.get_object_list("polymer.protein") or []
    if not proteins:
        raise InputError("No protein is loaded; load the structure first.")
    if file is None or (not obj and len(proteins) > 1):
        raise InputError(
            "smrf_load needs an object and a file, as in: "
            f"smrf_load {proteins[0]}, saved.smrf"
        )
    obj = obj or proteins[0]
    saved = read_analysis(file)
    state = saved.options.state
    if state > _self.count_states(checked(_self, obj)):
        state = Options.state
    analysis = transferred(saved, read_structure(_self, obj, state))
    show_analysis(_self, analysis)
    announce(_self, analysis, Console(quiet))
    return analysis

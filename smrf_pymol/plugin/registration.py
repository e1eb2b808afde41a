"""Add the commands to PyMOL."""

from ..export.formats import FORMATS
from ..scales import SCALES
from . import Cmd
from .calling import COMMANDS
from .state import save_with_sessions


def register(cmd: Cmd = None) -> None:
    """Add the commands and their tab completion to a PyMOL instance.

    Importing `smrf_pymol` does this for the usual instance. Without PyMOL it does
    nothing, so that the rest of the package stays usable.
    """
    if cmd is None:
        try:
            from pymol import cmd as usual
        except ImportError:
            return
        cmd = usual
    save_with_sessions(cmd)
    for name, function in COMMANDS.items():
        cmd.extend(name, function)
        if name not in ("smrf_demo", "smrf_gui", "smrf_batch"):
            cmd.auto_arg[0][name] = cmd.auto_arg[0]["zoom"]
    cmd.auto_arg[1]["smrf_color"] = [cmd.Shortcut(list(SCALES)), "score", ""]
    cmd.auto_arg[2]["smrf_save"] = [cmd.Shortcut(list(FORMATS)), "format", ""]
    cmd.auto_arg[3]["smrf_save"] = cmd.auto_arg[1]["smrf_color"]

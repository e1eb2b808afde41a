"""Load a structure file into PyMOL."""

from pathlib import Path

from .. import disk
from ..errors import InputError
from . import Cmd

_SUFFIXES = {".pdb", ".ent", ".cif", ".mmcif", ".bcif", ".mmtf", ".pqr", ".gro"}


def load_structure(cmd: Cmd, path: Path) -> str:
    """Load a file as a new object, and return its name.

    Only formats of coordinates are loaded: PyMOL would run a script, and unpickle a
    session, if it were handed one.
    """
    from pymol import CmdException
    from pymol.importing import filename_to_format

    if not disk.is_file(path):
        raise InputError(f"{path}: no such file; check the structure's path.")
    stem, suffix, file_format, _ = filename_to_format(path.name.lower())
    if f".{suffix}".rstrip("0123456789") not in _SUFFIXES:
        raise InputError(
            f"{path.name}: not a structure file; give a .pdb or .cif file first, and "
            "the alignment second."
        )
    # A leading underscore would hide the object.
    name = cmd.get_legal_name(path.name[: len(stem)]).strip("_") or "structure"
    name = cmd.get_unused_name(name, 0)
    try:
        cmd.load(str(path), name, format=file_format, zoom=0)
    except (CmdException, OSError, EOFError, UnicodeError):
        cmd.delete(name)
    if name not in cmd.get_names() or not cmd.count_atoms(f"%{name}"):
        raise InputError(
            f"{path.name}: PyMOL finds no atoms in it; download or save it again."
        )
    return str(name)

"""Load a structure file into PyMOL."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..errors import InputError
from . import Cmd

_SUFFIXES = {".pdb", ".ent", ".cif", ".mmcif", ".bcif", ".mmtf", ".pqr", ".gro"}


@contextmanager
def loaded(cmd: Cmd, path: Path) -> Iterator[str]:
    """Load a file as a new object, give its name, and delete it if the block fails.

    Only formats of coordinates are loaded: PyMOL would run a script, and unpickle a
    session, if it were handed one.
    """
    from pymol import CmdException
    from pymol.importing import filename_to_format

    if not path.is_file():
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
        try:
            cmd.load(str(path), name, format=file_format, zoom=0)
        except (CmdException, OSError, EOFError, UnicodeError):
            cmd.delete(name)
        if name not in cmd.get_names() or not cmd.count_atoms(f"%{name}"):
            raise InputError(
                f"{path.name}: PyMOL finds no atoms in it; download or save it again."
            )
        yield name
    except BaseException:
        if name in cmd.get_names():
            cmd.delete(name)
        raise

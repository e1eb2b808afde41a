"""Evaluate the selections that users type, and make selections of residues."""

from collections.abc import Collection

from ..errors import InputError
from . import Cmd

#: Segment, chain and number.
ResidueKey = tuple[str, str, str]


def is_selection(cmd: Cmd, text: str) -> bool:
    """Return whether PyMOL can evaluate `text`, without its complaints if not."""
    from pymol import CmdException

    cmd.feedback("push")
    try:
        cmd.feedback("disable", "selector executive", "errors")
        cmd.count_atoms(text)
    except CmdException:
        return False
    finally:
        cmd.feedback("pop")
    return True


def checked(cmd: Cmd, text: str) -> str:
    """Return a user's selection in parentheses, or say why it is none."""
    if is_selection(cmd, text):
        return f"({text})"
    names = cmd.get_object_list("polymer.protein") or []
    if not names:
        raise InputError(f"{text!r} is not loaded; load a structure first.")
    raise InputError(
        f"{text!r} is not an object or a selection; "
        f"choose from {', '.join(names[:10])}."
    )


def residues_in(cmd: Cmd, selection: str) -> set[tuple[str, str, str, str]]:
    """Return the segment, chain, number and type of the residues in a selection."""
    found: set[tuple[str, str, str, str]] = set()
    cmd.iterate(selection, "add((segi, chain, resi, resn))", space={"add": found.add})
    return found


def select_residues(
    cmd: Cmd, name: str, obj: str, residues: Collection[ResidueKey]
) -> None:
    """Select residues of an object by atom index, so no identifier needs quoting."""
    indices: list[int] = []
    cmd.iterate(
        f"%{obj}",
        "add(index) if (segi, chain, resi) in wanted else None",
        space={"wanted": set(residues), "add": indices.append},
    )
    cmd.select(name, "none", enable=0)
    if indices:
        cmd.select_list(name, obj, indices, mode="index")
    cmd.disable(name)

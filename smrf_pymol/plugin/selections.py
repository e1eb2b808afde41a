"""Evaluate the selections that users type, and make selections of residues."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from typing import Any

from ..errors import InputError
from . import Cmd

#: Segment, chain and number.
type ResidueKey = tuple[str, str, str]

#: Up to this many residue numbers, PyMOL finds their atoms faster than Python does.
_FEW = 50
_NUMBER = re.compile(r"-?\d+[A-Za-z]?")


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


def read(cmd: Cmd, selection: str, expression: str) -> list[Any]:
    """Return the value of an ``iterate`` expression for each atom."""
    values: list[Any] = []
    # A bare call is three times slower, as PyMOL offers each result for printing.
    cmd.iterate(selection, f"_ = add(({expression}))", space={"add": values.append})
    return values


def residues_in(cmd: Cmd, selection: str) -> set[tuple[str, str, str, str]]:
    """Return the segment, chain, number and type of the residues in a selection."""
    return set(read(cmd, selection, "segi, chain, resi, resn"))


def narrowed(selection: str, residues: Iterable[ResidueKey]) -> str:
    """Return a selection that has all of these residues' atoms, and few others."""
    numbers = {resi for _, _, resi in residues}
    if len(numbers) > _FEW or not all(map(_NUMBER.fullmatch, numbers)):
        return selection
    return f"{selection} and resi {_words(numbers)}" if numbers else "none"


def select_residues(
    cmd: Cmd, name: str, obj: str, residues: Collection[ResidueKey]
) -> None:
    """Select residues of an object by atom index, so no identifier needs quoting."""
    wanted = set(residues)
    atoms = read(cmd, narrowed(f"%{obj}", wanted), "index, (segi, chain, resi)")
    indices = [index for index, residue in atoms if residue in wanted]
    cmd.select(name, "none", enable=0)
    if indices:
        cmd.select_list(name, obj, indices, mode="index")
    cmd.disable(name)


def selection_text(chosen: Iterable[ResidueKey], among: Iterable[ResidueKey]) -> str:
    """Return a selection as a user would type it, such as ``chain E and resi 57+195``.

    A segment is named only if the chain occurs in several of those `among`.
    """
    segments = Counter(chain for _, chain in {key[:2] for key in among})
    numbers: dict[tuple[str, str], list[str]] = defaultdict(list)
    for segi, chain, resi in dict.fromkeys(chosen):
        numbers[segi, chain].append(resi)
    return " or ".join(
        f"segi {_words([segi])} and " * (segments[chain] > 1)
        + f"{chain_text(chain)} and resi {_words(own)}"
        for (segi, chain), own in numbers.items()
    )


def chain_text(chain: str) -> str:
    """Return the selection of one chain."""
    return f"chain {_words([chain])}"


def _words(identifiers: Iterable[str]) -> str:
    """Return a list that matches exactly these; unescaped, -1 means "up to 1"."""
    text = "+".join(re.sub(r"\W", r"\\\g<0>", word) for word in identifiers)
    return text if re.fullmatch(r"[\w\\+-]+", text) else f'"{text}"'

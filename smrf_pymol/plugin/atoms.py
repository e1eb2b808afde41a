"""Read atoms and coordinates out of PyMOL."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from ..errors import InputError
from ..structure.build import Atom, build_structure
from ..structure.model import Points, Residue, Structure
from . import Cmd
from .selections import checked, residues_in

#: The flag that PyMOL's ``polymer.protein`` tests.
_PROTEIN_FLAG = 1 << 6
MOST_ATOMS = 5_000_000


def read_structure(cmd: Cmd, obj: str, state: int) -> Structure:
    """Return the protein in an object or selection, where it now lies in the scene."""
    selection = checked(cmd, obj)
    objects = cmd.get_object_list(f"{selection} and polymer.protein") or []
    if not objects:
        raise InputError(f"{obj} holds no protein; choose a protein.")
    if len(objects) > 1:
        raise InputError(
            f"{obj} spans {len(objects)} objects; name one, as in '{objects[0]} and "
            f"({obj})', or join them with PyMOL's create command."
        )
    name = objects[0]
    states = _states(cmd, name, state)
    heavy = f"%{name} and not (hydro or solvent or resn CA)"
    if cmd.count_atoms(heavy) * len(states) > MOST_ATOMS:
        raise InputError(
            f"{name} has over {MOST_ATOMS:,} atoms; remove some chains or states."
        )
    # Whole residues are read. PyMOL's own `byres` is slow on a large assembly.
    chosen = {key[:3] for key in residues_in(cmd, f"%{name} and {selection}")}
    atoms = (atom for state in states for atom in _atoms(cmd, heavy, state))
    return build_structure(name, (atom for atom in atoms if atom.residue.key in chosen))


def positions(
    cmd: Cmd, selection: str, residues: Sequence[Residue], *names: str
) -> Points:
    """Return where each residue's atom now lies: the first of `names` that it has.

    It is NaN for a residue that has none.
    """
    atoms = f"({selection}) and name {'+'.join(names)}"
    keys: list[tuple[Any, ...]] = [()]
    points = [np.full((1, 3), np.nan)]
    for state in {residue.state for residue in residues}:
        expression = f"_ = add(({state}, segi, chain, resi, resn, name))"
        if cmd.iterate_state(state, atoms, expression, space={"add": keys.append}):
            points.append(cmd.get_coords(atoms, state))
    # Of alternative locations, the first counts.
    rows = dict(zip(reversed(keys), reversed(range(len(keys))), strict=True))
    chosen = [0] * len(residues)
    for name in reversed(names):
        chosen = [
            rows.get((*r, name), n) for r, n in zip(residues, chosen, strict=True)
        ]
    return np.concatenate(points)[chosen]


def _states(cmd: Cmd, name: str, state: int) -> range:
    count = cmd.count_states(f"%{name}")
    if state > count:
        raise InputError(f"{name} has no state {state}; give state from 1 to {count}.")
    # PyMOL loads the copies of an assembly as states, and shows them all.
    if state == 0 or (state == -1 and cmd.get_setting_boolean("all_states", name)):
        return range(1, count + 1)
    if state == -1:
        state = max(1, min(cmd.get_setting_int("state", name), count))
    return range(state, state + 1)


def _atoms(cmd: Cmd, selection: str, state: int) -> Iterator[Atom]:
    records: list[tuple[Any, ...]] = []
    cmd.iterate_state(
        state,
        selection,
        "_ = add(((segi, chain, resi, resn), name, alt, q, b, rank, flags))",
        space={"add": records.append},
    )
    if not records:
        return
    # Unlike iterate_state's x, y and z, these include the object's own matrix.
    points = cmd.get_coords(selection, state).tolist()
    for (residue, name, alt, q, b, rank, flags), point in zip(
        records, points, strict=True
    ):
        in_polymer = bool(flags & _PROTEIN_FLAG)
        yield Atom(Residue(state, *residue), name, alt, q, b, rank, in_polymer, point)

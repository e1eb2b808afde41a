"""Draw the residues in focus as bright sticks, over the user's untouched object."""

from collections.abc import Sequence

from chempy.models import Indexed

from ..structure.model import Structure
from . import palette
from .markers import Marker, load_markers
from .state import Record

#: Wider than any sticks of the object itself, which would show through.
_RADIUS = 0.38
#: How much of their surroundings a zoom to residues shows, in angstroms.
_SURROUNDINGS = 11


def set_focus(
    record: Record, structure: Structure, residues: list[int], zoom: bool
) -> None:
    """Select residues, and zoom to them; with none, to the whole protein."""
    record.data["focus"] = residues
    record.erase("focused")
    target, margin = record.anchor, 4
    if residues:
        keys = [structure.residues[residue].key for residue in residues]
        target, margin = record.select("focused", "focus", keys), _SURROUNDINGS
    if zoom:
        record.cmd.zoom(target, margin, state=-1, animate=0)


def draw_focus(record: Record, structure: Structure, residues: Sequence[int]) -> None:
    """Replace the sticks. The record's selection ``focused`` holds the residues."""
    cmd = record.cmd
    record.erase("focus")
    chosen = record.data["drawn"].get("focused")
    if not residues or not chosen:
        return
    atoms = f"?{chosen[0]} and not hydro"
    markers: list[Marker] = []
    bonds = []
    for state in {structure.residues[residue].state for residue in residues}:
        model: Indexed = cmd.get_model(atoms, state)
        bonds += [[len(markers) + end for end in bond.index] for bond in model.bond]
        for atom in model.atom:
            colour = palette.ELEMENTS.get(atom.symbol, palette.FOCUS)
            markers.append(Marker(atom.coord, colour=colour, radius=_RADIUS))
    if not markers:
        return
    name = record.new_name("focus", "highlight")
    load_markers(record, name, markers, bonds)
    settings = {"stick_radius": _RADIUS, "stick_color": -1, "sphere_scale": 1}
    # A click passes through, to the residue itself.
    for setting, value in (settings | {"pickable": 0}).items():
        cmd.set(setting, value, name)
    cmd.show("sticks", f"%{name}")
    cmd.show("spheres", f"%{name}")

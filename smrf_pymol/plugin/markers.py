"""Objects of pseudo-atoms, which PyMOL can pick and can save without the plugin."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from .state import Record

#: Like PyMOL's own pseudo-atoms, markers are "inorganic" and left out of surfaces.
#: Without a class, they would get the default look when a session is opened.
_FLAGS = 1 << 30 | 1 << 25


@dataclass
class Marker:
    """A pseudo-atom. Clicking it prints its `segi`, `resn` and `name`."""

    point: Sequence[float]
    name: str = "PS"
    segi: str = ""
    resn: str = "SMRF"
    colour: int = 0
    radius: float = 0.0
    label: str = ""
    settings: dict[str, Any] = field(default_factory=dict)


def load_markers(
    record: Record,
    name: str,
    markers: Sequence[Marker],
    bonds: Sequence[tuple[int, int]] = (),
) -> None:
    """Make an object in the record's group, with nothing shown yet.

    Markers get their place in `markers` as ``ID``. They have no chain and the residue
    number 0, so that a user's ``chain A`` or ``resi 57`` does not catch them.
    """
    from chempy import Atom, Bond, models

    model = models.Indexed()
    for number, marker in enumerate(markers):
        atom = Atom()
        atom.id, atom.coord, atom.symbol = number, list(marker.point), "PS"
        atom.name, atom.segi, atom.resn = marker.name, marker.segi, marker.resn
        atom.resi, atom.resi_number, atom.hetatm = "0", 0, 1
        model.add_atom(atom)
    for pair in bonds:
        bond = Bond()
        bond.index = list(pair)
        model.add_bond(bond)

    def dress(number: int, settings: Any) -> tuple[int, float, str]:
        marker = markers[number]
        for setting, value in marker.settings.items():
            settings[setting] = value
        return marker.colour, marker.radius, marker.label

    cmd = record.cmd
    cmd.load_model(model, name, state=1, zoom=0)
    cmd.alter(
        f"%{name}",
        f"reps, flags = 0, {_FLAGS}; color, vdw, label = dress(ID, s)",
        space={"dress": dress},
    )
    cmd.set("static_singletons", 1, name)
    record.add_to_group(name)

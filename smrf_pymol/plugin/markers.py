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
    """A pseudo-atom. Clicking it prints its `segi`, `resn` and `name`.

    Its `note` is kept, unseen, as the atom's ``custom``.
    """

    point: Sequence[float]
    name: str = "PS"
    segi: str = ""
    resn: str = "SMRF"
    colour: int = 0
    radius: float = 0.0
    label: str = ""
    note: str = ""
    settings: dict[str, Any] = field(default_factory=dict)


def load_markers(
    record: Record,
    name: str,
    markers: Sequence[Marker],
    bonds: Sequence[Sequence[int]] = (),
) -> None:
    """Make an object in the record's group, with nothing shown yet.

    Markers get their place in `markers` as ``ID``. They have no chain and the residue
    number 0, so that a user's ``chain A`` or ``resi 57`` does not catch them.
    """
    # PyMOL reads this text ten times faster than a model made of Python objects.
    lines = ["@<TRIPOS>MOLECULE", "smrf", f"{len(markers)} {len(bonds)}", "SMALL"]
    lines += ["NO_CHARGES", "@<TRIPOS>ATOM"]
    lines += [
        "{} PS {:.9g} {:.9g} {:.9g} Du".format(number, *marker.point)
        for number, marker in enumerate(markers, 1)
    ]
    lines.append("@<TRIPOS>BOND")
    lines += [f"{n} {a + 1} {b + 1} 1" for n, (a, b) in enumerate(bonds, 1)]

    def dress(number: int, settings: Any) -> tuple[Any, ...]:
        m = markers[number]
        for setting, value in m.settings.items():
            settings[setting] = value
        return number, m.name, m.segi, m.resn, m.colour, m.radius, m.label, m.note

    cmd = record.cmd
    cmd.load_raw("\n".join([*lines, ""]), "mol2", name, 1, zoom=0)
    cmd.alter(
        f"%{name}",
        f"reps, flags, elem, text_type = 0, {_FLAGS}, 'PS', ''; "
        "ID, name, segi, resn, color, vdw, label, custom = dress(rank, s)",
        space={"dress": dress},
    )
    cmd.set("static_singletons", 1, name)
    record.add_to_group(name)

"""Read back what is drawn of an analysis, for a script that draws it again."""

from typing import Any

import numpy as np

from ..export.script import Picture
from . import Cmd
from .selections import residues_in
from .state import Record

_DIRECT = 0x40000000


def read_picture(record: Record) -> Picture:
    """Return the object's colours, sticks and drawings as they now are."""
    cmd, name = record.cmd, str(record.object())
    present = {residue[:3] for residue in residues_in(cmd, f"%{name}")}
    # Segments differ between a structure's PDB and mmCIF files, so are best unused.
    start = int(len({residue[1:] for residue in present}) == len(present))
    key = f"({', '.join(('segi', 'chain', 'resi')[start:])})"
    looks = _values(cmd, f"{record.anchor} and name CA", f"{key}, color, reps & 1")
    shown = set(_values(cmd, f"%{name}", "resn, bool(reps)"))
    drawn = [
        drawing
        for layer in record.data["drawn"].values()
        for drawing in layer
        if drawing in cmd.get_names("all")
    ]
    objects = [d for d in drawn if cmd.get_type(d) == "object:molecule"]
    atoms = _atoms_by_point(record, key)
    enabled = cmd.get_names(enabled_only=1)
    return Picture(
        name=name,
        group=record.data["group"],
        key=key,
        residues=[(r, _hex(cmd, colour), on) for r, colour, on in dict.fromkeys(looks)],
        hidden=sorted(resn for resn, _ in shown if (resn, True) not in shown),
        selections=[
            (d, sorted({residue[start:3] for residue in residues_in(cmd, f"%{d}")}))
            for d in drawn
            if cmd.get_type(d) == "selection"
        ],
        markers=[marker for d in objects for marker in _markers(cmd, d, atoms)],
        bonds=[bond for d in objects for bond in _bonds(cmd, d)],
        settings=[(d, _settings(cmd, d), d in enabled) for d in (name, *objects)],
        view=_rounded(cmd.get_view(), 6),
        background=_hex(cmd, cmd.get_setting_tuple("bg_rgb")[1][0]),
    )


def _values(cmd: Cmd, selection: str, expression: str) -> list[Any]:
    found: list[Any] = []
    cmd.iterate(selection, f"add(({expression}))", space={"add": found.append})
    return found


def _hex(cmd: Cmd, colour: int) -> str:
    if colour < _DIRECT:
        red, green, blue = (round(255 * part) for part in cmd.get_color_tuple(colour))
        colour = red << 16 | green << 8 | blue
    return f"0x{colour & 0xFFFFFF:06X}"


def _rounded(value: Any, digits: int = 3) -> Any:
    if isinstance(value, list | tuple):
        return tuple(_rounded(part, digits) for part in value)
    return round(value, digits) if isinstance(value, float) else value


def _atoms_by_point(record: Record, key: str) -> dict[Any, Any]:
    """Return the atoms that drawings hang from, so that these follow a fresh copy."""
    cmd, selection = record.cmd, f"{record.anchor} and name CA+CB"
    atoms: list[Any] = []
    cmd.iterate_state(-1, selection, f"add(({key}, name))", space={"add": atoms.append})
    points = cmd.get_coords(selection, -1).tolist() if atoms else []
    return dict(zip(_rounded(points), atoms, strict=True))


def _markers(cmd: Cmd, drawing: str, atoms: dict[Any, Any]) -> list[Any]:
    from pymol.setting import name_dict

    found = _values(
        cmd,
        f"%{drawing}",
        "(name, segi, resn, color, vdw, label, reps), "
        "list(zip(s, map(s.__getitem__, s)))",
    )
    points = _rounded(np.asarray(cmd.get_coords(f"%{drawing}", 1)).tolist())
    return [
        (
            drawing,
            (*atoms.get(point, (None, None)), *point),
            _rounded(properties),
            {name_dict[index]: _rounded(value) for index, value in settings},
        )
        for point, (properties, settings) in zip(points, found, strict=True)
    ]


def _bonds(cmd: Cmd, drawing: str) -> list[Any]:
    return [
        (drawing, first - 1, second - 1, _rounded(radius))
        for _, bonds in cmd.get_bond("stick_radius", f"%{drawing}", quiet=1)
        for first, second, radius in bonds
    ]


def _settings(cmd: Cmd, name: str) -> dict[str, Any]:
    from pymol.setting import name_dict

    own = cmd.get_object_settings(name) or []
    return {name_dict[index]: cmd.get(index, name) for index, _, _ in own}

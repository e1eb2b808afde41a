"""A PyMOL script that redraws a picture without the plugin.

Everything that a user named is a Python literal in ASCII, inside a ``python`` block.
There PyMOL neither splits lines at semicolons nor joins them at backslashes.
"""

from typing import Any, NamedTuple

from .marks import CREDIT


class Picture(NamedTuple):
    """What is drawn of one object, as built-in types.

    Attributes
    ----------
    name, group
        The object, and the group of its drawings.
    key
        The expression that tells its residues apart.
    residues
        Each analysed residue's key, colour, and whether it is shown as sticks.
    hidden
        The types of residue, such as water, of which no atom is shown.
    selections
        Each named selection, with its residues' keys.
    markers
        The pseudo-atoms: their object, their place, their properties and their
        settings. A place is a residue's key and an atom's name, or else a point.
    bonds
        Each bond's object, its atoms' numbers within that, and its radius.
    settings
        Each object, with its settings and whether it is switched on.
    view, background
        The camera, and the colour behind the scene.
    """

    name: str
    group: str
    key: str
    residues: list[Any]
    hidden: list[str]
    selections: list[Any]
    markers: list[Any]
    bonds: list[Any]
    settings: list[Any]
    view: tuple[float, ...]
    background: str


_REDRAW = """
def redraw(name, group, key, residues, hidden, selections, markers, bonds, settings,
           view, background):
    loaded = cmd.get_object_list("polymer.protein") or []
    if name not in loaded and len(loaded) != 1:
        return print(" Error: first load the structure, as " + ascii(name))
    protein = name if name in loaded else loaded[0]

    look = {residue: (0x40000000 | int(rgb, 16), on) for residue, rgb, on in residues}
    cmd.alter("%" + protein, f"color, on = look.get({key}, (color, 0)); "
              "reps = 0 if resn in hidden else reps | (on and elem != 'H')",
              space={"look": look, "hidden": hidden})

    drawings = list(dict.fromkeys(marker[0] for marker in markers))
    for drawing in drawings:
        cmd.delete(drawing)
    for selection, members in selections:
        atoms = []
        cmd.iterate("%" + protein, f"add(index) if {key} in members else None",
                    space={"add": atoms.append, "members": set(members)})
        cmd.select(selection, "none", enable=0)
        if atoms:
            cmd.select_list(selection, protein, atoms, mode="index")
        cmd.disable(selection)
        cmd.group(group, selection)

    points = {}
    cmd.iterate_state(-1, "%" + protein,
                      f"points.setdefault(({key}, name), (x, y, z)) and None",
                      space={"points": points})
    for drawing in drawings:
        own = [marker[1:] for marker in markers if marker[0] == drawing]
        for number, (place, properties, atom_settings) in enumerate(own):
            cmd.pseudoatom(drawing, name="PS", resi=str(number), state=1,
                           pos=list(points.get(place[:2], place[2:])))
        for owner, first, second, radius in bonds:
            if owner == drawing:
                ends = [f"%{drawing} and resi {end}" for end in (first, second)]
                cmd.bond(*ends)
                cmd.set_bond("stick_radius", radius, *ends)

        def dress(number, atom):
            for setting, value in own[number][2].items():
                atom[setting] = value
            return (*own[number][1], "", 0)

        cmd.alter("%" + drawing, "name, segi, resn, color, vdw, label, reps, chain, "
                  "resv = dress(resv, s)", space={"dress": dress})
        cmd.group(group, drawing)

    for owner, values, enabled in settings:
        owner = protein if owner == name else owner
        for setting, value in values.items():
            cmd.set(setting, value, owner)
        (cmd.enable if enabled else cmd.disable)(owner)
    cmd.bg_color(background)
    cmd.set_view(view)
    cmd.rebuild()
"""


def redrawing_script(picture: Picture) -> str:
    """Return the text of a ``.pml`` file."""
    arguments = []
    for name, value in picture._asdict().items():
        if isinstance(value, list):
            value = "".join(f"        {item!a},\n" for item in value)
            arguments.append(f"    {name}=[\n{value}    ],\n")
        else:
            arguments.append(f"    {name}={value!a},\n")
    return (
        f"# {CREDIT}. It needs only PyMOL.\n"
        "# Load the structure, then open this file or type @ and its name.\n"
        f"python{_REDRAW}\nredraw(\n{''.join(arguments)})\ndel redraw\npython end\n"
    )

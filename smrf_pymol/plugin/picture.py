"""Turn a structure that the plugin loaded itself into a finished picture."""

import numpy as np

from ..compute import available_cores
from ..structure.model import Points
from . import Cmd
from .scene import annotate
from .state import Record

_WIDTH, _HEIGHT = 1600, 1200
_DIRECTIONS = 300
#: A slim cartoon lets the sticks and edges inside it show.
_SLENDER = {
    "cartoon_rect_length": 0.9,
    "cartoon_rect_width": 0.25,
    "cartoon_oval_length": 0.9,
    "cartoon_loop_radius": 0.17,
    "stick_radius": 0.32,
    "sphere_scale": 0.45,
    "valence": 0,
}


def present(record: Record) -> None:
    """Hide clutter, fade other chains, and turn the best residues to the viewer."""
    cmd, analysis, name = record.cmd, record.analysis(), record.object()
    structure = analysis.structure
    cmd.hide("everything", f"%{name} and (solvent or hydro or resn SO4+GOL+EDO+PEG)")
    cmd.util.cba("grey70", f"%{name} and not {record.anchor}", _self=cmd)
    for setting, value in _SLENDER.items():
        cmd.set(setting, value, name)
    matched = np.isin(
        structure.chain_of, [c for p in analysis.match.proteins for c in p.chains]
    )
    cmd.alter(
        f"%{name} and polymer",
        "s.cartoon_transparency = None if (segi, chain) in solid else 0.7",
        space={
            "solid": {structure.residues[n].key[:2] for n in np.flatnonzero(matched)}
        },
    )
    cmd.rebuild(name)

    atoms = structure.atom_points[matched[structure.atom_residues]]
    sites = structure.beta[record.data["labelled"]]
    rotation = _best_rotation(structure.alpha, structure.alpha[matched], sites)
    _frame(cmd, rotation, atoms)
    annotate(record)


def render(cmd: Cmd) -> bytes:
    """Ray-trace the scene on white, and return it as a PNG image."""
    cmd.bg_color("white")
    settings = {
        "ray_opaque_background": 1,
        "ray_shadow": 0,
        "max_threads": available_cores(),
        "specular": 0.15,
        "ambient": 0.25,
        "fog_start": 0.5,
        "antialias": 1,
    }
    for setting, value in settings.items():
        cmd.set(setting, value)
    return bytes(cmd.png(None, _WIDTH, _HEIGHT, dpi=300, ray=1))


def _best_rotation(obstacles: Points, protein: Points, sites: Points) -> Points:
    """Return the camera's axes, as columns, with least in front of the sites."""
    steps = np.arange(_DIRECTIONS) + 0.5
    z, turn = 1 - 2 * steps / _DIRECTIONS, np.pi * (1 + 5**0.5) * steps
    ring = np.sqrt(1 - z**2)
    directions = np.column_stack([ring * np.cos(turn), ring * np.sin(turn), z])
    cost = np.zeros(_DIRECTIONS)
    for site in sites:
        for others, weight in (obstacles, 1), (sites, 4):
            offsets = others - site
            depth = offsets @ directions.T
            aside = np.square(offsets).sum(axis=1)[:, None] - depth**2
            cost += weight * ((depth > 2) * np.exp(-aside / 18)).sum(axis=0)
    towards = directions[cost.argmin()]
    flat = protein - protein.mean(axis=0)
    flat -= np.outer(flat @ towards, towards)
    right = np.linalg.eigh(flat.T @ flat)[1][:, -1]
    return np.column_stack([right, np.cross(towards, right), towards])


def _frame(cmd: Cmd, rotation: Points, atoms: Points) -> None:
    """Fill the view with the atoms, a little off centre to make room for the legend."""
    turned = atoms @ rotation
    low, high = turned.min(axis=0), turned.max(axis=0)
    offsets, depth = turned - (low + high) / 2, high[2] - low[2]
    view = list(cmd.get_view())
    slope = np.tan(np.radians(abs(view[17])) / 2)
    # How far each atom may lie from the centre, with room for labels at the sides.
    room = slope * np.array([0.72 * _WIDTH / _HEIGHT, 1.0])
    distance = (np.abs(offsets[:, :2]) / room + offsets[:, 2:]).max()
    span = 2 * slope * distance
    view[:9] = rotation.ravel()
    view[9:12] = 0.1 * span, 0.01 * span, -distance
    view[12:15] = rotation @ (low + high) / 2
    view[15:17] = max(distance - depth / 2 - 40, 1), distance + depth / 2 + 15
    cmd.set_view([float(value) for value in view])

"""Ray-trace a finished figure. All is done on a copy, in a PyMOL of our own."""

import re
from typing import Any

import numpy as np

from ..compute import available_cores
from ..errors import InputError
from ..export.plate import Colour, Key, Plate
from ..options import one_of
from ..structure.model import Points
from . import Cmd, palette
from .atoms import positions
from .camera import frame, level, project, view_height
from .edges import EdgeChoice
from .figure_options import VIEWS, FigureOptions
from .picture import facing, matched
from .private import private_pymol
from .state import Record
from .views import copy_scene, draw_view, edge_objects, suit_distance

_LIGHT = {
    "ray_shadow": 0,
    "specular": 0.15,
    "ambient": 0.3,
    "fog_start": 0.4,
    "antialias": 1,
    "orthoscopic": 1,
    "ray_trace_color": "grey40",
    "ray_trace_gain": 0.05,
}
#: The atoms that bound what is seen.
_OUTLINE = "guide or polymer.nucleic or rep sticks or rep spheres"
#: Other chains are left out if showing them whole would shrink the protein below this.
_LEAST_SHARE = 0.6
#: The margins around the whole protein and around a close-up, in angstroms.
_MARGIN, _CLOSE_MARGIN = 1.5, 7.0


def draw_figure(
    record: Record,
    view: str = "sites",
    *,
    file_format: str = "png",
    threads: int = 0,
    choice: EdgeChoice | None = None,
    **options: Any,
) -> bytes:
    """Return a figure of a record's object, and leave its scene as it is.

    Parameters
    ----------
    view
        One of `VIEWS`.
    file_format
        One of `export.plate.FORMATS`.
    threads
        For ray tracing; 0 for all cores.
    choice
        The edges to draw; by default those that the user last chose.
    options
        Those of `FigureOptions`, such as ``width`` and ``height``, as a user gave them.
    """
    view, chosen = one_of(VIEWS)("view", view), FigureOptions.parse(options)
    background = _colour(record.cmd, chosen.background)
    with private_pymol() as cmd:
        if view == "current":
            copy = copy_scene(record, cmd)
        else:
            copy = draw_view(record, cmd, view, chosen, choice)
            for setting, value in _LIGHT.items():
                cmd.set(setting, value)
        copy.erase("labels")
        copy.erase("legend")
        size, aimed = (chosen.width, chosen.height), chosen.orient and view != "current"
        residues, sites = _labelled(copy, on_backbone=view == "edges")
        if aimed:
            turn = _turn(copy, sites, size)
        keys = _keys(copy) if chosen.legend else []
        plate = Plate(size, chosen.dpi, chosen.font, background, keys)
        if aimed:
            _fill(copy, turn, plate.room, sites if chosen.closeup else sites[:0])
        else:
            cmd.set_view(record.cmd.get_view())
        if view != "current":
            suit_distance(copy, view_height(cmd), plate.room[1])
        plate.add_picture(_trace(cmd, plate.room, background, threads))
        if chosen.labels:
            _add_labels(plate, copy, residues, sites)
    return plate.save(file_format)


def _colour(cmd: Cmd, name: str) -> Colour | None:
    """Return a colour's red, green and blue, or None for transparent."""
    if name.lower() in ("transparent", "none"):
        return None
    if found := re.fullmatch(r"(?:#|0x)([0-9a-f]{6})", name.lower()):
        red, green, blue = (level / 255 for level in bytes.fromhex(found[1]))
        return red, green, blue
    known = {known.lower(): index for known, index in cmd.get_color_indices(all=1)}
    if name.lower() not in known:
        raise InputError(
            f"background cannot be {name!r}; give a PyMOL colour such as white, "
            "0xRRGGBB or transparent."
        )
    red, green, blue = cmd.get_color_tuple(known[name.lower()])
    return red, green, blue


def _labelled(record: Record, on_backbone: bool) -> tuple[list[int], Points]:
    """Return the residues to label that are still there, and where they now lie."""
    every, names = record.result().structure.residues, ("CB", "CA")[on_backbone:]
    points = positions(record.cmd, record.anchor, every, *names)
    residues = [n for n in record.data["labelled"] if np.isfinite(points[n]).all()]
    return residues, points[residues]


def _keys(record: Record) -> list[Key]:
    """Return the legend's entries, without that for grey if nothing shown is grey."""
    colours: set[int] = set()
    record.cmd.iterate("visible and polymer", "add(color)", space={"add": colours.add})
    unused = {palette.UNSCORED} - colours
    return [key for key in record.data["keys"] if set(key[1]) != unused]


def _turn(record: Record, sites: Points, size: tuple[int, int]) -> Points:
    """Return the rotation that shows sites best. Hide chains that dwarf the protein."""
    cmd, structure = record.cmd, record.result().structure
    alpha = positions(cmd, record.anchor, structure.residues, "CA")
    own = alpha[matched(record) & np.isfinite(alpha).all(axis=1)]
    if not len(own):
        raise InputError(f"The analysed residues of {structure.name} were removed.")
    turn = facing(record, alpha, sites)

    def rolled(points: Points) -> Points:
        right, up, towards = level(turn[:, 2], points).T
        return np.column_stack(
            [right, up, towards] if size[0] >= size[1] else [-up, right, towards]
        )

    def extent(points: Points) -> float:
        return float((np.ptp(points @ rolled(points)[:, :2], axis=0) / size).max())

    points = _shown(record, _OUTLINE)
    if extent(own) < _LEAST_SHARE * extent(points):
        keys = [structure.residues[n].key for n in np.flatnonzero(matched(record))]
        kept = record.select("kept", "kept", keys)
        ligands = f"(byres (%{kept} around 5)) and not polymer"
        cmd.hide("everything", f"%{record.object()} and not (%{kept} or ({ligands}))")
        points = _shown(record, _OUTLINE)
    return rolled(points)


def _fill(record: Record, turn: Points, room: tuple[int, int], close: Points) -> None:
    """Fill the picture with the points of a close-up, or else with all that shows."""
    points, margin = close, _CLOSE_MARGIN
    if not len(close):
        points, margin = _shown(record, _OUTLINE), _MARGIN
    shape = (0.96 * room[0] / room[1], 0.96)
    corners = margin * np.array([[1, 1, 1], [-1, -1, -1]]) @ turn.T
    frame(record.cmd, turn, (points[:, None] + corners).reshape(-1, 3), shape)


def _shown(record: Record, selection: str) -> Points:
    """Return where the visible atoms of a selection lie, in the analysed states."""
    states = {residue.state for residue in record.result().structure.residues}
    found = (record.cmd.get_coords(f"visible and ({selection})", n) for n in states)
    return np.concatenate([np.empty((0, 3)), *(p for p in found if p is not None)])


def _trace(
    cmd: Cmd, size: tuple[int, int], background: Colour | None, threads: int
) -> bytes:
    cmd.set("bg_rgb", list(background or (1, 1, 1)))
    cmd.set("bg_gradient", 0)
    cmd.set("ray_opaque_background", background is not None)
    cmd.set("max_threads", threads or available_cores())
    # A finer grid has fewer triangles to try for each ray, and takes more memory.
    cmd.set("hash_max", int(np.clip(max(size) // 4, 100, 260)))
    return bytes(cmd.png(None, *size, ray=1))


def _add_labels(
    plate: Plate, record: Record, residues: list[int], sites: Points
) -> None:
    result = record.result()
    structure, several = result.structure, len(result.match.proteins) > 1
    pixels = project(record.cmd, sites, plate.room)
    seen = np.flatnonzero(~np.isnan(pixels[:, 0]))
    texts = [
        structure.chain_prefix(residues[n]) * several + structure.label(residues[n])
        for n in seen
    ]
    detail = [_shown(record, "rep sticks or rep spheres")]
    for name in edge_objects(record):
        ends = record.cmd.get_coords(f"%{name}", 1)
        if ends is not None and len(ends) % 2 == 0:
            detail += list(np.linspace(ends[::2], ends[1::2], 6))
    if texts:
        avoided = project(record.cmd, np.concatenate(detail), plate.room)
        plate.add_labels(texts, pixels[seen], avoided)

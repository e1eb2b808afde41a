"""Label residues so that, in the present view, no label covers another."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..structure.model import Structure
from .atoms import positions
from .markers import Marker, load_markers
from .state import Record

_SIZE = 13
#: How far a label stands before what it must clear, in angstroms.
_LIFT = 3
#: A letter's width and height as shares of the view's height, with some margin.
_LETTER = np.array([0.021, 0.036])


def draw_labels(
    record: Record, structure: Structure, residues: Sequence[int], in_front: bool
) -> None:
    """Replace the labels. Earlier residues get the better places.

    The ray tracer hides labels behind atoms unless they are moved `in_front`, along the
    line of sight. That suits only the present view.
    """
    cmd = record.cmd
    record.erase("labels")
    alpha, beta = (positions(cmd, record.anchor, structure, n) for n in ("CA", "CB"))
    points = np.where(np.isnan(beta), alpha, beta)
    residues = [residue for residue in residues if np.isfinite(points[residue]).all()]
    if not residues:
        return
    # Camera space: x and y across the screen, and z towards the camera at the origin.
    view = cmd.get_view()
    rotation = np.reshape(view[:9], (3, 3))
    in_camera = (points - view[12:15]) @ rotation + view[9:12]
    anchors = in_camera[residues]
    # How much larger things look than they would at the view's own distance.
    flat = cmd.get_setting_boolean("orthoscopic") or anchors[:, 2].max() > -_LIFT
    magnified = np.ones((len(anchors), 1)) if flat else view[11] / anchors[:, 2:]
    seen = anchors[:, :2] * magnified
    if in_front:
        anchors[:, 2] = min(np.nanmax(in_camera[:, 2]) + _LIFT, -view[15] - 1)
        magnified = magnified if flat else view[11] / anchors[:, 2:]
        anchors[:, :2] = seen / magnified
    height = 2 * abs(view[11]) * np.tan(np.radians(abs(view[17])) / 2)
    # In a distant view, labels would drift far from their residues.
    height = min(height, 2 * np.ptp(structure.alpha, axis=0).max())
    texts = [structure.label(residue) for residue in residues]
    sizes = np.array([(len(text), 1) for text in texts]) * _LETTER * height
    offsets = (_free_places(seen, sizes) - seen) / magnified @ rotation.T[:2]
    in_scene = (anchors - view[9:12]) @ rotation.T + view[12:15]
    markers = [
        Marker(point, text, label=text, settings={"label_placement_offset": offset})
        for point, text, offset in zip(
            in_scene.tolist(), texts, offsets.tolist(), strict=True
        )
    ]
    name = record.new_name("labels", "labels")
    load_markers(record, name, markers)
    settings = {
        "label_font_id": 7,
        "label_size": _SIZE,
        "label_color": "front",
        "label_bg_color": "back",
        "label_bg_transparency": 0.25,
        "label_padding": (0.12, 0.12, 0),
        "label_position": (0, 0, 0),
        "label_connector": 1,
        "label_connector_color": "front",
        "label_connector_width": 1.6 if in_front else 1,
        "float_labels": 1,
    }
    for setting, value in settings.items():
        cmd.set(setting, value, name)
    cmd.show("labels", f"%{name}")


def _free_places(
    points: NDArray[np.float64], sizes: NDArray[np.float64]
) -> NDArray[np.float64]:
    """Give each box the nearest free place around its point, preferring outwards."""
    angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    reaches = np.arange(1, 6).repeat(len(ring))
    directions = np.tile(ring, (5, 1))
    # Boxes to avoid: first the residues themselves, then the labels placed so far.
    centres, extents = list(points), [np.full(2, 3.5)] * len(points)
    for point, size in zip(points, sizes, strict=True):
        outwards = point - points.mean(axis=0)
        places = point + directions * (size / 2 + (reaches[:, None] + 0.1) * size[1])
        apart = np.abs(places[:, None] - np.array(centres))
        overlaps = np.maximum((size + np.array(extents)) / 2 - apart, 0).prod(axis=2)
        cost = 20 * overlaps.sum(axis=1) / size.prod() + reaches
        cost -= directions @ outwards / (np.linalg.norm(outwards) + 1e-9)
        centres.append(places[cost.argmin()])
        extents.append(size)
    return np.array(centres[len(points) :])

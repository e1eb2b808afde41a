"""Label residues so that, in the present view, no label covers another."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..structure.model import Structure
from .atoms import positions
from .markers import Marker, load_markers
from .state import Record

_SIZE = 13
#: How far a label stands before its residue, in angstroms.
_LIFT = 6
#: A letter's width and height as shares of the view's height, with some margin.
_LETTER = np.array([0.021, 0.036])


def draw_labels(record: Record, structure: Structure, residues: Sequence[int]) -> None:
    """Replace the labels. Earlier residues get the better places.

    Atoms hide a label unless it is lifted towards the viewer, but zooming in clips one
    that is lifted far. So each is drawn at two heights, which coincide on the screen.
    """
    cmd = record.cmd
    record.erase("labels")
    alpha, beta = (positions(cmd, record.anchor, structure, n) for n in ("CA", "CB"))
    points = np.where(np.isnan(beta), alpha, beta)
    residues = [residue for residue in residues if np.isfinite(points[residue]).all()]
    if not residues:
        return
    view, size = cmd.get_view(), float(np.ptp(structure.alpha, axis=0).max())
    to_screen = np.reshape(view[:9], (3, 3))[:, :2]
    seen = points[residues] @ to_screen
    height = 2 * abs(view[11]) * np.tan(np.radians(abs(view[17])) / 2)
    # In a distant view, labels would drift far from their residues.
    height = min(height, 2 * size)
    texts = [structure.label(residue) for residue in residues]
    sizes = np.array([(len(text), 1) for text in texts]) * _LETTER * height
    offsets = (_free_places(seen, sizes) - seen) @ to_screen.T
    markers = [
        Marker(
            point,
            text,
            label=text,
            settings={"label_placement_offset": offset, "label_position": (0, 0, lift)},
        )
        for point, text, offset in zip(
            points[residues].tolist(), texts, offsets.tolist(), strict=True
        )
        for lift in (_LIFT, 0.55 * size)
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
        "label_connector": 1,
        "label_connector_color": "front",
        "label_connector_width": 1.4,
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

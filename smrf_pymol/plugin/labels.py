"""Label residues so that, in the present view, no label covers another."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from ..export.label_places import place_labels
from ..structure.model import Structure
from .atoms import positions
from .camera import view_height
from .markers import Marker, load_markers
from .selections import narrowed
from .state import Record

_SIZE = 13
#: How far a label stands before its residue, in angstroms.
_LIFT = 6
#: A letter's width and height as shares of the view's height, with some margin.
_LETTER = np.array([0.021, 0.036])


def draw_labels(record: Record, structure: Structure, residues: Sequence[int]) -> None:
    """Replace the labels. Earlier residues get the better places.

    Atoms hide a label unless it is lifted towards the viewer, but zooming in clips one
    that is lifted far. So each is drawn at three heights, which coincide on the screen.
    The last is as near as the present view shows.
    """
    cmd = record.cmd
    record.erase("labels")
    chosen = [structure.residues[residue] for residue in residues]
    atoms = narrowed(record.anchor, (residue.key for residue in chosen))
    points = positions(cmd, atoms, chosen, "CB", "CA")
    present = np.isfinite(points).all(axis=1)
    residues, points = list(compress(residues, present.flat)), points[present]
    if not residues:
        return
    view, size = cmd.get_view(), float(np.ptp(structure.alpha, axis=0).max())
    axes = np.reshape(view[:9], (3, 3))
    to_screen, depths = axes[:, :2], -view[11] - (points - view[12:15]) @ axes[:, 2]
    nearest = np.clip(depths - view[15], _LIFT, size + _LIFT)
    seen = points @ to_screen
    # In a distant view, labels would drift far from their residues.
    height = min(view_height(cmd), 2 * size)
    texts = [structure.label(residue) for residue in residues]
    sizes = np.array([(len(text), 1) for text in texts]) * _LETTER * height
    # A label for which there is no room stays on its residue.
    offsets = np.nan_to_num(place_labels(seen, sizes, seen) - seen) @ to_screen.T
    markers = [
        Marker(
            point,
            text,
            label=text,
            settings={"label_placement_offset": offset, "label_position": (0, 0, lift)},
        )
        for point, text, offset, most in zip(
            points.tolist(), texts, offsets.tolist(), nearest.tolist(), strict=True
        )
        for lift in (_LIFT, 0.55 * size, most)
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

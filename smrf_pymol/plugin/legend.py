"""A titled legend that stays in a corner of the window and of ray-traced images.

PyMOL's own ramp has no title, so the legend is made of labels. They all hang from one
point of the screen, and blank lines and spaces set them apart. Unlike pixel offsets,
those grow with the font when an image is rendered larger than the window.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from . import palette
from .markers import Marker, load_markers
from .state import Record

#: On the screen, from -1 to 1: left, bottom, and in front of the scene.
_CORNER = (-0.96, -0.95, -0.99)
_TEXT = -6  # PyMOL's "front" colour, which contrasts with the background.
_BLOCK = "\N{FULL BLOCK}"
#: A block is a little wider than two spaces, so neighbours overlap and leave no seam.
_SPACES_PER_BLOCK = 2
_BLOCKS = 16


class Entry(NamedTuple):
    """A line of the legend: its title, and colours from `low` to `high`.

    With one colour and no bounds, it is a swatch.
    """

    title: str
    colours: Sequence[int]
    low: str = ""
    high: str = ""

    @classmethod
    def ramp(
        cls, title: str, ramp: tuple[int, ...], low: float, high: float
    ) -> "Entry":
        """Return the entry of a continuous scale."""
        shades = palette.colours(ramp, np.linspace(0, 1, _BLOCKS)).tolist()
        return cls(title, shades, f"{low:g}", f"{high:g}")


def draw_legend(record: Record, entries: Sequence[Entry]) -> None:
    """Replace the legend. Those of other objects are switched off, as they overlap."""
    cmd = record.cmd
    record.erase("legend")
    record.data["keys"] = [tuple(entry) for entry in entries]  # For figures.
    for other in Record.every(cmd):
        for name in set(other.data["drawn"].get("legend", ())) & set(cmd.get_names()):
            cmd.disable(name)

    # Each piece is its line, its indent in spaces, its text and its colour.
    pieces: list[tuple[int, int, str, int]] = []
    line = 0
    for entry in entries:
        indent = 0
        if entry.low:
            pieces += [(line, 0, entry.title, _TEXT), (line + 1, 0, entry.low, _TEXT)]
            line, indent = line + 1, 5
        for colour in entry.colours:
            pieces.append((line, indent, _BLOCK, colour))
            indent += _SPACES_PER_BLOCK
        pieces.append((line, indent + 2, entry.high or entry.title, _TEXT))
        line += 1

    # The atoms lie inside the protein, so that they never widen a zoom.
    centre = np.mean(cmd.get_extent(record.anchor), axis=0).tolist()
    markers = [
        Marker(
            centre,
            name=f"L{number}",
            label=" \n" * row + " " * indent + text + "\n " * (line - row - 1),
            settings={"label_color": colour},
        )
        for number, (row, indent, text, colour) in enumerate(pieces)
    ]
    name = record.new_name("legend", "legend")
    load_markers(record, name, markers)
    settings = {
        "label_relative_mode": 1,
        "label_screen_point": _CORNER,
        "label_position": (1, 1, 0),
        "label_multiline_justification": 1,
        "label_multiline_spacing": 1.35,
        "label_font_id": 5,
        "label_size": 13,
        "label_outline_color": -1,
        "label_connector": 0,
    }
    for setting, value in settings.items():
        cmd.set(setting, value, name)
    cmd.show("labels", f"%{name}")

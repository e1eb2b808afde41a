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
_CORNER = (-0.96, -0.95, -0.999)
#: PyMOL's "front" and "back" colours, which follow the background.
_TEXT, _PAPER = -6, -7
#: The backdrop is the background of an unseen copy of the text. It lies deeper, as in
#: the first frame after a zoom PyMOL may draw a label's background over its letters.
_BACKDROP = {
    "label_color": _PAPER,
    "label_bg_color": _PAPER,
    "label_screen_point": (*_CORNER[:2], -0.98),
}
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


def show_legend(record: Record) -> None:
    """Switch the legend on, and those of other objects off, as they overlap."""
    cmd = record.cmd
    for other in Record.every(cmd):
        switch = cmd.enable if other.anchor == record.anchor else cmd.disable
        for name in set(other.data["drawn"].get("legend", ())) & set(cmd.get_names()):
            switch(name)


def draw_legend(record: Record, entries: Sequence[Entry]) -> None:
    """Replace the legend."""
    cmd = record.cmd
    record.erase("legend")
    record.data["keys"] = [tuple(entry) for entry in entries]  # For figures.

    lines: list[str] = []
    blocks: list[tuple[int, int, int]] = []  # Line, indent in spaces, and colour.
    for entry in entries:
        lines += [entry.title] * bool(entry.low)
        # A digit is as wide as two spaces, and a sign or a point as one.
        used = len(entry.low) + sum(map(str.isdigit, entry.low))
        indent = max(used + 1, 5) if entry.low else 0
        for colour in entry.colours:
            blocks.append((len(lines), indent, colour))
            indent += _SPACES_PER_BLOCK
        lines.append(
            entry.low + " " * (indent + 2 - used) + (entry.high or entry.title)
        )

    # The atoms lie inside the protein, so that they never widen a zoom.
    centre = np.mean(cmd.get_extent(record.anchor), axis=0).tolist()
    text = "\n".join(lines)
    markers = [
        Marker(centre, "back", label=text, settings=_BACKDROP),
        Marker(centre, "text", label=text, settings={"label_color": _TEXT}),
    ]
    markers += [
        Marker(
            centre,
            name=f"L{number}",
            label=" \n" * row + " " * indent + _BLOCK + "\n " * (len(lines) - row - 1),
            settings={"label_color": colour},
        )
        for number, (row, indent, colour) in enumerate(blocks)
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
        "label_bg_transparency": 0.1,
        "label_padding": (0.4, 0.3, 0),
    }
    for setting, value in settings.items():
        cmd.set(setting, value, name)
    cmd.show("labels", f"%{name}")

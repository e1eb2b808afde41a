"""What a user can choose about a figure. Only the standard library is imported."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from ..errors import InputError
from ..options import any_text, flag, number, one_of, option, parse_values
from ..scales import DEFAULT_SCORE, DEFAULT_TOP, PALETTES, SCALES, Colouring

VIEWS = ("sites", "edges", "lineage", "current", *SCALES)
_PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4}
_LEAST_PIXELS, _MOST_PIXELS = 100, 8000
#: Text shrinks with the figure, but less in print. For widths below these, in inches,
#: it has so many points.
_PRINT_FONTS = {2.4: 5, 4.8: 7}


@dataclass(frozen=True)
class FigureOptions:
    """The options of a figure. Sizes are in pixels."""

    width: int = option(1600, any_text, "in pixels, or as in 8.5cm, 85mm or 3.3in")
    height: int = option(1200, any_text, "likewise; by default 3/4 of the width")
    dpi: int = option(300, number(30, 2400, int), "dots per inch (default: 300)")
    font: float | None = option(
        None, number(2, 72), "size of the text in points; by default suits the image"
    )
    background: str = option(
        "white", any_text, "a PyMOL colour, 0xRRGGBB or transparent (default: white)"
    )
    orient: bool = option(True, flag, "0 keeps your own camera")
    closeup: bool = option(False, flag, "1 fills the image with the labelled residues")
    labels: bool = option(True, flag, "0 leaves the labels out")
    legend: bool = option(True, flag, "0 leaves the legend out")
    edges: bool = option(False, flag, "1 adds the edges to the view of a score")
    top: int = option(
        DEFAULT_TOP,
        number(0, 100, int),
        f"how many residues to label (default: {DEFAULT_TOP})",
    )
    palette: str | None = option(None, one_of(PALETTES), ", ".join(PALETTES))
    low: float | None = option(None, number(-1e6, 1e6), "score of the palest colour")
    high: float | None = option(None, number(-1e6, 1e6), "score of the deepest colour")
    node: str | None = option(
        None, any_text, "for lineage, a node of smrf_tree; by default the protein's own"
    )

    @classmethod
    def parse(cls, values: Mapping[str, object]) -> "FigureOptions":
        """Check and convert values as a user gave them. None means the default."""
        given = parse_values(cls, values)
        sides: dict[str, Any] = {
            side: _pixels(side, given[side], given.get("dpi", cls.dpi))
            for side in ("width", "height")
            if side in given
        }
        for_print = any(given[side].lower()[-2:] in _PER_INCH for side in sides)
        if "width" in sides:
            sides.setdefault("height", max(sides["width"] * 3 // 4, _LEAST_PIXELS))
        elif sides:
            sides["width"] = min(sides["height"] * 4 // 3, _MOST_PIXELS)
        for inches, points in _PRINT_FONTS.items():
            if for_print and sides["width"] < inches * given.get("dpi", cls.dpi):
                given.setdefault("font", points)
        return cls(**given | sides)

    def colouring(self, view: str) -> Colouring:
        """Return how to colour the view of a score."""
        return Colouring.parse(
            score=view if view in SCALES else DEFAULT_SCORE,
            top=self.top,
            palette=self.palette,
            low=self.low,
            high=self.high,
        )


def describe_figure_options() -> dict[str, str]:
    """Return each option's help text."""
    return {entry.name: entry.metadata["help"] for entry in fields(FigureOptions)}


def _pixels(name: str, text: str, dpi: int) -> int:
    found = re.fullmatch(r"(\d{1,9}(?:\.\d*)?) *(in|cm|mm|px|)", text.lower())
    pixels = 0
    if found:
        pixels = round(float(found[1]) * dpi / _PER_INCH.get(found[2], dpi))
    if not _LEAST_PIXELS <= pixels <= _MOST_PIXELS:
        raise InputError(
            f"{name} cannot be {text!r}; give {_LEAST_PIXELS} to {_MOST_PIXELS:,} "
            "pixels, or a length such as 8.5cm that comes to as many."
        )
    return pixels

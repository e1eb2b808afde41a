"""Set a rendered picture, its labels and its legend together as one figure.

Lengths are in pixels from the bottom left corner.
"""

import io
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.image import imread
from matplotlib.patches import Rectangle
from matplotlib.patheffects import withStroke
from matplotlib.ticker import MaxNLocator

from ..errors import InputError
from .label_places import Pairs, place_labels

#: Every figure holds this text, by which it is known as one that may be replaced.
FIGURE_MARK = "smrf_pymol figure"
#: How each format stores the mark. Without dates, the same figure has the same bytes.
FORMATS: dict[str, dict[str, Any]] = {
    "png": {"metadata": {"Software": FIGURE_MARK}},
    "pdf": {"metadata": {"Creator": FIGURE_MARK, "CreationDate": None}},
    "svg": {"metadata": {"Creator": FIGURE_MARK, "Date": None}},
    "tiff": {"pil_kwargs": {"software": FIGURE_MARK, "compression": "tiff_lzw"}},
}

type Colour = tuple[float, float, float]
#: A title, colours as 0xRRGGBB, and the scale's ends; these are empty for a swatch.
type Key = tuple[str, Sequence[int], str, str]

#: In text heights: the least width of a scale, the heights of a scale and of a swatch,
#: and the space between entries.
_BAR, _SCALE, _SWATCH, _GAP = 12, 3.9, 1.45, 2.2


class Plate:
    """A figure with its legend at the foot, and room for a picture above that."""

    def __init__(
        self,
        size: tuple[int, int],
        dpi: int,
        font: float | None,
        background: Colour | None,
        keys: Sequence[Key],
    ) -> None:
        self._size, self._dpi = size, dpi
        # The height of the text. matplotlib draws none below one point.
        suited = max(min(size[0] / 50, size[1] / 37.5), 1.2 * dpi / 72)
        self._em = font * dpi / 72 if font else suited
        self._paper = background or (1.0, 1.0, 1.0)
        self._opaque = background is not None
        self._ink = "black" if np.dot(self._paper, (0.3, 0.6, 0.1)) > 0.45 else "white"
        # The small excess keeps rounding from taking a pixel off.
        self._figure = Figure(((size[0] + 0.01) / dpi, (size[1] + 0.01) / dpi), dpi)
        self._figure.set_layout_engine("none")
        self._renderer = FigureCanvasAgg(self._figure).get_renderer()
        self._axes = self._figure.add_axes((0, 0, 1, 1))
        self._axes.set(xlim=(0, size[0]), ylim=(0, size[1]), autoscale_on=False)
        self._axes.set_axis_off()
        self._foot = self._draw_legend(keys)
        #: The width and height that are left for the picture.
        self.room = size[0], size[1] - self._foot
        if self.room[1] < size[1] / 3:
            raise InputError(
                "The legend leaves no room for the protein; give a smaller font or a "
                "greater height."
            )

    def add_picture(self, png: bytes) -> None:
        """Fill the `room` with a PNG image."""
        extent = (0, self._size[0], self._foot, self._size[1])
        pixels = (imread(io.BytesIO(png)) * 255).round().astype(np.uint8)
        self._axes.imshow(pixels, extent=extent, aspect="auto", interpolation="none")

    def add_labels(self, texts: Sequence[str], points: Pairs, detail: Pairs) -> None:
        """Label points of the picture, and keep clear of the points in `detail`."""
        em, lift = self._em, (0, self._foot)
        sizes = np.array([(self._width(t, "bold") + em / 2, 1.3 * em) for t in texts])
        centres = place_labels(points, sizes, detail, np.array(self.room, dtype=float))
        for text, point, centre, size in zip(
            texts, points, centres, sizes, strict=True
        ):
            if np.isnan(centre[0]):
                continue
            end = centre + (point - centre) / np.abs((point - centre) / size * 2).max()
            self._axes.plot(
                *(np.array([point, end]) + lift).T,
                color=self._ink,
                linewidth=self._points(em / 16),
                linestyle="-",
                marker="",
                solid_capstyle="round",
                path_effects=self._halo(em / 7),
            )
            x, y = centre + lift
            halo = self._halo(em / 3.2)
            self._text(x, y - 0.36 * em, text, "bold", ha="center", path_effects=halo)

    def save(self, file_format: str) -> bytes:
        """Return the figure as a file in one of the `FORMATS`."""
        file = io.BytesIO()
        self._figure.savefig(
            file,
            format=file_format,
            dpi=self._dpi,
            facecolor=(*self._paper, float(self._opaque)),
            edgecolor="none",
            transparent=False,
            bbox_inches=self._figure.bbox_inches,
            **FORMATS[file_format],
        )
        return file.getvalue()

    def _draw_legend(self, keys: Sequence[Key]) -> int:
        """Set the entries in columns, as few lines high as fits; return that height."""
        if not keys:
            return 0
        em, room = self._em, self._size[0] - 2 * self._em
        keys = [(self._shortened(key[0], room - 2 * em), *key[1:]) for key in keys]
        widths = [
            max(self._width(title), _BAR * em) if low else self._width(title) + 1.5 * em
            for title, _, low, _ in keys
        ]
        heights = [em * (_SCALE if low else _SWATCH) for _, _, low, _ in keys]
        for limit in np.arange(max(heights), sum(heights) + em, em / 4) + 1:
            columns: list[list[int]] = [[]]
            for n, height in enumerate(heights):
                if sum(heights[m] for m in columns[-1]) + height > limit:
                    columns.append([])
                columns[-1].append(n)
            spans = [max(widths[n] for n in column) + _GAP * em for column in columns]
            if sum(spans) - _GAP * em <= room:
                break
        top = max(sum(heights[n] for n in column) for column in columns) + em / 2
        x = (self._size[0] - sum(spans) + _GAP * em) / 2
        for column, span in zip(columns, spans, strict=True):
            y = top
            for n in column:
                self._draw_key(keys[n], x, y, span - _GAP * em)
                y -= heights[n]
            x += span
        return round(top + em / 2)

    def _draw_key(self, key: Key, x: float, top: float, width: float) -> None:
        title, colours, low, high = key
        shades, em = [f"#{colour & 0xFFFFFF:06x}" for colour in colours], self._em
        line: dict[str, Any] = {"color": self._ink, "linewidth": self._points(em / 24)}
        if not low:
            corner = x, top - 1.25 * em
            self._axes.add_patch(
                Rectangle(corner, em, em, facecolor=shades[0], linewidth=0)
            )
            self._text(x + 1.5 * em, top - 1.1 * em, title)
            return
        self._text(x, top - 1.1 * em, title)
        bottom = top - 2.3 * em
        self._axes.imshow(
            LinearSegmentedColormap.from_list("", shades)(np.arange(256)[None]),
            extent=(x, x + width, bottom, bottom + 0.75 * em),
            aspect="auto",
            interpolation="none",
        )
        start, end = float(low), float(high)
        for tick in MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]).tick_values(start, end):
            if -1e-9 < (share := (tick - start) / (end - start)) < 1 + 1e-9:
                at = x + share * width
                self._axes.plot([at, at], [bottom, bottom - em / 4], "-", **line)
                text = f"{round(tick, 12) + 0:g}".replace("-", "\N{MINUS SIGN}")
                self._text(at, bottom - 1.15 * em, text, scale=0.9, ha="center")

    def _text(
        self,
        x: float,
        y: float,
        text: str,
        weight: str = "normal",
        scale: float = 1,
        **style: Any,
    ) -> None:
        font = _font(self._points(self._em * scale), weight)
        style |= {"parse_math": False, "usetex": False, "zorder": 5}
        self._axes.text(x, y, text, font=font, color=self._ink, **style)

    def _width(self, text: str, weight: str = "normal") -> float:
        measure = self._renderer.get_text_width_height_descent
        return float(measure(text, _font(self._points(self._em), weight), False)[0])

    def _shortened(self, text: str, width: float) -> str:
        while len(text) > 1 and (share := width / self._width(text)) < 1:
            text = (
                text[: max(int(len(text) * share) - 1, 0)] + "\N{HORIZONTAL ELLIPSIS}"
            )
        return text

    def _halo(self, width: float) -> list[Any]:
        return [withStroke(linewidth=self._points(width), foreground=self._paper)]

    def _points(self, pixels: float) -> float:
        return pixels * 72 / self._dpi


def _font(size: float, weight: str) -> FontProperties:
    # This font comes with matplotlib, so figures look the same on every machine.
    return FontProperties(family="DejaVu Sans", weight=weight, size=size)

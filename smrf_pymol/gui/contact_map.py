"""The contact map, coloured by coupling."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pymol.Qt import QtGui

from ..plugin import palette
from ..plugin.edges import STRONG, WEAK
from .plot import CENTRE, LEFT, RIGHT, Plot, Rect, tick_step

_REACH = 7
_GREY = 0x58909090
_OPAQUE = 0xFF000000


class ContactMap(Plot):
    """All contacts above the diagonal, and those drawn in 3D below. Items are edges."""

    def __init__(self, about: Callable[[int], str]) -> None:
        super().__init__()
        self._about, self._marked = about, -1
        self._image: Any = None

    def show_contacts(
        self, ticks: Sequence[str], edges: NDArray[np.int64], z: NDArray[np.float64]
    ) -> None:
        """Set each node's number in the structure, and each edge's nodes and score."""
        first, last = int(edges.min()), int(edges.max())
        self._ticks, self._edges, self._z = ticks[first : last + 1], edges - first, z
        ramp = palette.colours(palette.EDGES, (z - WEAK) / (STRONG - WEAK))
        self._colours = ramp & 0xFFFFFF | _OPAQUE
        self._drawn = np.zeros(0, np.int64)
        self.refresh()

    def show_drawn(self, edges: NDArray[np.int64]) -> None:
        """Set the edges that are drawn in 3D."""
        self._drawn = edges
        self.refresh()

    def mark(self, edge: int) -> None:
        """Point at an edge, or with -1 at none."""
        self._marked = edge
        self.viewport().update()

    def arrange(self) -> None:
        view = self.viewport()
        self._left, self._top = int(2.3 * self.line), self.line + 2
        room = min(view.width() - self._left, view.height() - self._top)
        self._side, self._image = max(room - 5, 20), None
        self._points = (self._edges + 0.5) * self._side / len(self._ticks)

    def draw(self, painter: Any, width: int, height: int) -> None:
        side, left, top = self._side, self._left, self._top
        if self._image is None:
            self._image = self._render()
        every = tick_step(len(self._ticks), side / (3 * self.line))
        for n in range(every // 2, len(self._ticks) - every // 4, every):
            at, text = (n + 0.5) * side / len(self._ticks), self._ticks[n]
            painter.drawText(Rect(left + at - 30, 0, 60, top), CENTRE, text)
            painter.drawText(Rect(0, top + at - 10, left - 3, 20), RIGHT, text)
            painter.fillRect(Rect(left + at, top, 1, side), self.ink(18))
            painter.fillRect(Rect(left, top + at, side, 1), self.ink(18))
        painter.drawImage(Rect(left, top, side, side), self._image)
        painter.setPen(self.ink(150))
        inside = Rect(left + 4, top + 1, side - 8, self.line)
        painter.drawText(inside, RIGHT, "all contacts")
        painter.drawText(
            inside.translated(0, side - self.line - 2), LEFT, "drawn in 3D"
        )
        painter.setPen(self.ink(70))
        painter.drawRect(Rect(left, top, side, side))
        painter.drawLine(left, top, left + side, top + side)
        if self._marked >= 0:
            low, high = self._points[self._marked]
            for x, y in (low, high), (high, low):
                self.outline(painter, Rect(left + x - 5, top + y - 5, 10, 10))

    def item_at(self, x: float, y: float) -> int | None:
        point = sorted([x - self._left, y - self._top])
        below = y - self._top > x - self._left
        edges = self._drawn if below else np.arange(len(self._z))
        away = np.abs(self._points[edges] - point).max(axis=1)
        near = away <= max(_REACH, self._side / len(self._ticks) / 2)
        if not near.any():
            return None
        # Where contacts crowd, the one that can be seen is the strongest.
        cost = np.where(near, away - np.clip(self._z[edges], 0, 3), np.inf)
        return int(edges[cost.argmin()])

    def describe(self, item: int) -> str:
        return self._about(item)

    def _render(self) -> Any:
        scale = self.devicePixelRatioF()
        side = int(self._side * scale)
        pixels = np.zeros((side, side), np.uint32)
        cell = self._side / len(self._ticks)
        order = np.argsort(self._z, kind="stable")
        weak, strong = order[self._z[order] < WEAK], order[self._z[order] >= WEAK]
        for edges, colours, size, turn in (
            (weak, _GREY, max(cell, 1.5), 1),
            (strong, self._colours[strong], max(cell, 3), 1),
            (self._drawn[::-1], self._colours[self._drawn[::-1]], max(cell, 5), -1),
        ):
            offsets = np.arange(round(size * scale)) - size * scale / 2
            spans = self._points[edges][:, ::turn, None] * scale + offsets + 0.5
            rows, columns = np.clip(spans.astype(int), 0, side - 1).transpose(1, 0, 2)
            pixels[rows[:, :, None], columns[:, None]] = np.reshape(colours, (-1, 1, 1))
        data = pixels.tobytes()
        return QtGui.QImage(data, side, side, QtGui.QImage.Format.Format_ARGB32).copy()

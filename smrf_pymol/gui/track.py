"""A score along the sequence."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pymol.Qt import QtGui

from ..scales import Scale
from .plot import CENTRE, RIGHT, Plot, Rect, tick_step

_TOP, _SIDE = 7, 8
#: A click takes the tallest bar within this many pixels.
_REACH = 2


class Track(Plot):
    """A bar for each residue. Its items are places along the sequence."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(6 * self.line + 6)
        self._left, self._marked = 2.6 * self.line, list[int]()

    def show_scores(
        self,
        names: Sequence[str],
        values: NDArray[np.float64],
        colours: NDArray[np.int64],
        scale: Scale,
    ) -> None:
        """Set each residue's name, score and colour."""
        self._names, self._values, self._colours = names, values, colours
        self._low = min(scale.low, float(np.nanmin(values, initial=scale.low)))
        self._high = float(np.nanmax(values, initial=scale.high))
        self.refresh()

    def mark(self, places: list[int]) -> None:
        """Point at residues."""
        self._marked = places
        self.viewport().update()

    def draw(self, painter: Any, width: int, height: int) -> None:
        count, step = len(self._values), self._step()
        floor = height - self.line - 3
        tall = (self._values - self._low) / (self._high - self._low) * (floor - _TOP)
        tall = np.fmax(tall, 2)
        # Of the bars that share a pixel, only the tallest is painted.
        order = np.argsort(tall, kind="stable")
        pixels = (order * step).astype(int)
        wide = max(step - (step > 4), 1.5)
        tall, colours = tall.tolist(), self._colours.tolist()
        for n in dict(zip(pixels.tolist(), order.tolist(), strict=True)).values():
            box = Rect(self._left + n * step, floor - tall[n], wide, tall[n])
            painter.fillRect(box, QtGui.QColor(colours[n] & 0xFFFFFF))
        painter.fillRect(Rect(self._left, floor, count * step, 1), self.ink(110))
        for value, y in (self._high, _TOP), (self._low, floor - 3):
            text = f"{value:.{int(self._high < 10)}f}"
            painter.drawText(Rect(0, y - 10, self._left - 4, 20), RIGHT, text)
        every = tick_step(count, width / (4.5 * self.line))
        for n in range(every // 2, count - every // 4, every):
            x = self._left + (n + 0.5) * step
            painter.fillRect(Rect(x, floor, 1, 3), self.ink(110))
            painter.drawText(
                Rect(x - 40, floor + 2, 80, self.line), CENTRE, self._names[n]
            )
        for n in self._marked:
            x = self._left + n * step
            self.outline(
                painter, Rect(x - 2, floor - tall[n] - 3, wide + 4, tall[n] + 4)
            )

    def item_at(self, x: float, y: float) -> int | None:
        step = self._step()
        reach = _REACH * (step < 2 * _REACH)
        first, last = (int((x + d - self._left) // step) for d in (-reach, reach))
        near = np.arange(max(first, 0), min(last + 1, len(self._values)))
        if not len(near):
            return None
        return int(near[np.nan_to_num(self._values[near], nan=-np.inf).argmax()])

    def describe(self, item: int) -> str:
        value = self._values[item]
        score = "not scored" if np.isnan(value) else f"{value:.2f}"
        return f"{self._names[item]}: {score}"

    def _step(self) -> float:
        return float(self.viewport().width() - self._left - _SIDE) / len(self._values)

"""A heat map with a column for each amino acid."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pymol.Qt import QtGui

from ..alignment.alphabet import AMINO_ACIDS
from ..plugin import palette
from .parts import Qt
from .plot import BY_CHEMISTRY, CENTRE, DIVERGING, RIGHT, Plot, Rect, colour

#: The codes of the columns.
ORDER = [AMINO_ACIDS.index(letter) for letter in BY_CHEMISTRY]


def shades(values: NDArray[np.float64], bound: float) -> NDArray[np.int64]:
    """Return red for `-bound`, white for 0, and blue for `bound`."""
    return palette.colours(DIVERGING, 0.5 + values / (2 * bound))


class HeatMap(Plot):
    """Its items are a row and an amino acid's code, which is -1 for the row's name.

    The rows scroll, unless they are `squeezed` to fit.
    """

    def __init__(self, squeezed: bool, about: Callable[[int, int], str]) -> None:
        super().__init__()
        self._squeezed, self._about = squeezed, about
        self.marked: tuple[int, int] | None = None

    def show_cells(
        self, names: Sequence[str], colours: NDArray[np.int64], own: dict[int, int]
    ) -> None:
        """Set each row's name, its colours by code, and which code gets a dot."""
        self._names, self._colours, self._own = names, colours[:, ORDER].tolist(), own
        longest = max(names, key=len)
        self._left = self.fontMetrics().boundingRect(longest).width() + 10
        self.refresh()

    def clear(self) -> None:
        """Show nothing."""
        self.has_data = False
        self.viewport().update()

    def mark(self, item: tuple[int, int] | None) -> None:
        """Point at a cell or a row, and scroll to it."""
        self.marked, bar = item, self.verticalScrollBar()
        if item and not 0 <= item[0] - bar.value() < bar.pageStep():
            bar.setValue(item[0] - bar.pageStep() // 2)
        self.viewport().update()

    def arrange(self) -> None:
        view, rows = self.viewport(), len(self._names)
        self._top = self.line + 2
        room = view.height() - self._top - 2
        self._wide = (view.width() - self._left - 3) / len(ORDER)
        self._tall = room / rows if self._squeezed else self.line + 3
        fitting = rows if self._squeezed else max(int(room // self._tall), 1)
        self.verticalScrollBar().setRange(0, max(rows - fitting, 0))
        self.verticalScrollBar().setPageStep(fitting)

    def draw(self, painter: Any, width: int, height: int) -> None:
        bar, wide, tall = self.verticalScrollBar(), self._wide, self._tall
        if min(wide, tall) < 0.85 * self.line:
            font = QtGui.QFont(self.font())
            font.setPixelSize(max(int(min(wide, tall) - 1), 6))
            painter.setFont(font)
        for n, letter in enumerate(BY_CHEMISTRY):
            box = Rect(self._left + n * wide, 1, wide, self.line)
            painter.drawText(box.adjusted(-4, 0, 4, 0), CENTRE, letter)
        rows = range(len(self._names))[bar.value() :][: bar.pageStep() + 1]
        for number in rows:
            y = self._top + (number - rows[0]) * tall
            box = Rect(0, y - 4, self._left - 4, tall + 8)
            painter.drawText(box, RIGHT, self._names[number])
            for n, shade in enumerate(self._colours[number]):
                # Cells overlap by a pixel, or rounding would leave seams.
                box = Rect(self._left + n * wide, y, wide + 1, tall + 1)
                painter.fillRect(box, colour(shade))
        painter.setRenderHint(QtGui.QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colour(0x202020))
        for number in rows:
            if self._own.get(number) in ORDER:
                painter.drawEllipse(
                    self._box(number, self._own[number]).center(), 2.5, 2.5
                )
        if self.marked and self.marked[0] in rows:
            self.outline(painter, self._box(*self.marked))

    def item_at(self, x: float, y: float) -> tuple[int, int] | None:
        number = self.verticalScrollBar().value() + int((y - self._top) // self._tall)
        place = int((x - self._left) // self._wide)
        if y < self._top or number >= len(self._names) or place >= len(ORDER):
            return None
        return number, ORDER[place] if place >= 0 else -1

    def describe(self, item: tuple[int, int]) -> str:
        return self._about(*item) if item[1] >= 0 else ""

    def _box(self, number: int, code: int) -> Any:
        y = self._top + (number - self.verticalScrollBar().value()) * self._tall
        if code < 0:
            return Rect(self._left, y, len(ORDER) * self._wide, self._tall)
        return Rect(
            self._left + ORDER.index(code) * self._wide, y, self._wide, self._tall
        )


class Key(Plot):
    """What the colours of a `HeatMap` mean."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(self.line + 8)
        self.setFrameShape(self.Shape.NoFrame)

    def show_bounds(self, low: str, high: str) -> None:
        """Set the words at either end."""
        self._low, self._high = low, high
        self.refresh()

    def draw(self, painter: Any, width: int, height: int) -> None:
        painter.fillRect(Rect(0, 0, width, height), self.palette().window())
        left, right = (
            self.fontMetrics().boundingRect(text).width() + 12
            for text in (self._low, self._high)
        )
        painter.drawText(Rect(0, 0, left, height), CENTRE, self._low)
        painter.drawText(Rect(width - right, 0, right, height), CENTRE, self._high)
        ramp = QtGui.QLinearGradient(left, 0, width - right, 0)
        for n, shade in enumerate(DIVERGING):
            ramp.setColorAt(n / (len(DIVERGING) - 1), colour(shade))
        box = Rect(left, 6, width - left - right, height - 12)
        painter.fillRect(box, QtGui.QBrush(ramp))

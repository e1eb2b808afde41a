"""The base of the live plots: painting in the theme's colours, clicks and tooltips."""

from typing import Any

from pymol.Qt import QtCore, QtGui, QtWidgets

from ..plugin import palette
from .parts import Qt, Role, tip

Rect = QtCore.QRectF
_Align = Qt.AlignmentFlag
LEFT = int(_Align.AlignLeft | _Align.AlignVCenter)
RIGHT = int(_Align.AlignRight | _Align.AlignVCenter)
CENTRE = int(_Align.AlignCenter)

#: For what may be good or bad, from bad to good. Both ends are equally dark.
DIVERGING = (0xB2402A, 0xE8A07E, 0xF5F3EF, 0x8FBEDC, 0x2166AC)
#: The amino acids, with alike ones side by side.
BY_CHEMISTRY = "GPAVLIMCFYWHKRDESTNQ"


def colour(value: Any, alpha: int = 255) -> Any:
    """Return one of the scene's colours, or 0xRRGGBB, for Qt."""
    result = QtGui.QColor(int(value) & 0xFFFFFF)
    result.setAlpha(alpha)
    return result


def tick_step(items: int, room: float) -> int:
    """Return a round step that gives at most `room` ticks."""
    steps = (first * 10**power for power in range(6) for first in (1, 2, 5))
    return next(step for step in steps if items / step <= max(room, 1))


class Plot(QtWidgets.QAbstractScrollArea):
    """Emits `chosen` with the item under a click."""

    chosen = QtCore.Signal(object)

    def __init__(self) -> None:
        super().__init__()
        font = self.font()
        if font.pointSizeF() > 0:
            font.setPointSizeF(0.88 * font.pointSizeF())
        self.setFont(font)
        self.line = self.fontMetrics().height()
        self.has_data = False

    def draw(self, painter: Any, width: int, height: int) -> None:
        """Paint the plot."""

    def item_at(self, x: float, y: float) -> Any:
        """Return what lies at a point, or None."""

    def describe(self, item: Any) -> str:
        """Return an item's tooltip."""
        return ""

    def arrange(self) -> None:
        """Adapt to a new size or new data."""

    def refresh(self) -> None:
        """Show data that were just set."""
        self.has_data = True
        self.arrange()
        self.viewport().update()

    def ink(self, alpha: int = 255) -> Any:
        """Return the colour of text."""
        return colour(self.palette().color(Role.Text).rgb(), alpha)

    def outline(self, painter: Any, box: Any) -> None:
        """Mark what is chosen, in the colour of the scene's highlight."""
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for shade, width in (colour(0x202020), 4), (colour(palette.FOCUS), 2):
            painter.setPen(QtGui.QPen(shade, width))
            painter.drawRect(box)

    def paintEvent(self, event: Any) -> None:
        view = self.viewport()
        painter = QtGui.QPainter(view)
        try:
            painter.fillRect(view.rect(), self.palette().color(Role.Base))
            painter.setFont(self.font())
            painter.setPen(self.ink())
            if self.has_data:
                self.draw(painter, view.width(), view.height())
        finally:
            painter.end()

    def resizeEvent(self, event: Any) -> None:
        if self.has_data:
            self.arrange()

    def mousePressEvent(self, event: Any) -> None:
        if (item := self._item(event)) is not None:
            self.chosen.emit(item)

    def viewportEvent(self, event: Any) -> bool:
        if event.type() != QtCore.QEvent.Type.ToolTip:
            return bool(super().viewportEvent(event))
        item = self._item(event)
        text = "" if item is None else tip(self.describe(item))
        QtWidgets.QToolTip.showText(event.globalPos(), text, self)
        return True

    def _item(self, event: Any) -> Any:
        point = event.pos()
        return self.item_at(point.x(), point.y()) if self.has_data else None

"""Why a residue scored as it did, as bars."""

from collections.abc import Sequence
from typing import Any

from ..sites.prediction import Reason
from .parts import Qt
from .plot import DIVERGING, LEFT, RIGHT, Plot, Rect, colour

#: How many reasons there is room for.
SHOWN = 5


class Reasons(Plot):
    """A line for each reason, with a bar to the right if it raised the score."""

    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(SHOWN * (self.line + 3) + 10)
        self.reasons: Sequence[Reason] = ()

    def show_reasons(self, reasons: Sequence[Reason]) -> None:
        """Set the reasons, strongest first."""
        self.reasons = reasons
        self.refresh()

    def item_at(self, x: float, y: float) -> bool:
        return True

    def describe(self, item: object) -> str:
        return "The log odds that each reason adds, against the average residue."

    def draw(self, painter: Any, width: int, height: int) -> None:
        axis, number, tall = 3.5 * self.line + 6, 2.6 * self.line, self.line + 3
        start = 2 * axis + number + 8
        longest = max([2, *(abs(reason.log_odds) for reason in self.reasons)])
        for n, (_, text, log_odds) in enumerate(self.reasons):
            y, length = 4 + n * tall, log_odds / longest * (axis - 6)
            bar = Rect(axis, y + 3, length, tall - 6).normalized()
            painter.fillRect(
                bar, colour(DIVERGING[-1 if log_odds > 0 else 0]).lighter(120)
            )
            painter.fillRect(Rect(axis, y, 1, tall), self.ink(110))
            painter.drawText(Rect(2 * axis, y, number, tall), RIGHT, f"{log_odds:+.1f}")
            text = painter.fontMetrics().elidedText(
                text[0].upper() + text[1:],
                Qt.TextElideMode.ElideRight,
                int(width - start),
            )
            painter.drawText(Rect(start, y, width - start, tall), LEFT, text)

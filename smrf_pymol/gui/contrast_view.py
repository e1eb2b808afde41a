"""A node's contrast alignment, with the logos of its foreground and background."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from pymol.Qt import QtGui

from ..alignment.alphabet import AMINO_ACIDS, LETTERS
from ..hierarchy import Pattern
from ..hierarchy.display import ContrastAlignment
from ..plugin.pattern import KEPT, PATTERN
from .parts import Qt
from .plot import CENTRE, LEFT, Plot, Rect, colour

#: By chemistry, in middle tones that read on light and on dark.
_COLOURS = {
    letter: shade
    for letters, shade in {
        "DE": 0xE0524A,
        "KRH": 0x3F8FE0,
        "AVILMC": 0xC99A1E,
        "FWY": 0xD9772B,
        "STNQ": 0xA970D6,
        "G": 0x3FA65A,
        "P": 0x8C8C8C,
    }.items()
    for letter in letters
}
_LEAST_SHARE = 0.03


class ContrastView(Plot):
    """Its items are the hierarchy's columns."""

    def __init__(self) -> None:
        super().__init__()
        self.setMinimumHeight(18 * self.line)
        self._marked: list[int] = []
        self._left = 8 * self.line

    def show_contrast(
        self,
        level: ContrastAlignment,
        kept: Pattern,
        columns: list[int],
        ticks: Sequence[str],
        names: Sequence[str],
    ) -> None:
        """Set a level, the columns to show, each column's residue, and row names."""
        self.level, self.columns = level, columns
        self._ticks, self._names, self._kept = ticks, names, kept.columns.tolist()
        self._sets, self._shares = {}, {}
        for part in kept, level.pattern:
            for n, column in enumerate(part.columns.tolist()):
                self._sets[column] = part.residues[n]
                self._shares[column] = part.foreground[n], part.background[n]
        self.refresh()

    def mark(self, columns: list[int]) -> None:
        """Point at columns, and scroll to the first that is shown."""
        self._marked, bar = columns, self.horizontalScrollBar()
        shown = [
            self.columns.index(c)
            for c in columns
            if self.has_data and c in self.columns
        ]
        if shown and not 0 <= shown[0] - bar.value() < bar.pageStep():
            bar.setValue(shown[0] - bar.pageStep() // 2)
        self.viewport().update()

    def arrange(self) -> None:
        room, count = self.viewport().width() - self._left - 4, len(self.columns)
        self._wide = float(np.clip(room / max(count, 1), self.line, 2 * self.line))
        fitting = max(int(room / self._wide + 1e-6), 1)
        self.horizontalScrollBar().setRange(0, max(count - fitting, 0))
        self.horizontalScrollBar().setPageStep(fitting)

    def draw(self, painter: Any, width: int, height: int) -> None:
        level, line, wide, bar = (
            self.level,
            self.line,
            self._wide,
            self.horizontalScrollBar(),
        )
        painter.setRenderHint(QtGui.QPainter.RenderHint.Antialiasing)
        ruler, rows = 3.2 * line, 4.6 * line
        logos = rows + len(level.codes) * line + 5
        tall = (height - logos) / 2
        titles = [("This protein", ruler - line), ("Strength", rows - line - 2)]
        titles += [(name, rows + n * line) for n, name in enumerate(self._names)]
        rest = f"{level.background.rows:,} rows" if level.node else "unrelated"
        for n, pair in enumerate(
            [("Foreground", f"{level.foreground.rows:,} rows"), ("Background", rest)]
        ):
            top = logos + n * tall
            painter.fillRect(Rect(0, top - 1, width, 1), self.ink(50))
            titles += [
                (text, top + tall / 2 + (k - 1) * line) for k, text in enumerate(pair)
            ]
        for text, y in titles:
            text = self.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, self._left - 8
            )
            painter.drawText(Rect(4, y, self._left, line), LEFT, text)

        peak, inks = level.heights.max() or 1, (self.ink(120), self.ink())
        for n, column in enumerate(self.columns[bar.value() :][: bar.pageStep() + 1]):
            x, allowed = self._left + n * wide, self._sets.get(column, "")
            painter.setPen(inks[bool(allowed)])
            painter.rotate(-90)
            painter.drawText(Rect(-ruler, x, ruler, wide), LEFT, self._ticks[column])
            painter.resetTransform()
            strength = (rows - ruler - 5) * level.heights[column] / peak
            strength, shade = (4, KEPT) if column in self._kept else (strength, PATTERN)
            box = Rect(x + 2, rows - 2 - strength, wide - 4, strength)
            painter.fillRect(box, colour(shade))
            for number, code in enumerate(level.codes[:, column].tolist()):
                letter, box = LETTERS[code], Rect(x, rows + number * line, wide, line)
                if letter in allowed:
                    painter.fillRect(box, colour(_COLOURS[letter], 95))
                painter.setPen(inks[letter in allowed])
                painter.drawText(box, CENTRE, letter)
            for number, side in enumerate([level.foreground, level.background]):
                box = Rect(x + 0.5, logos + number * tall + 2, wide - 1, tall - 6)
                _stack(painter, box, side.frequencies[column], allowed)
            if column in self._marked:
                self.outline(painter, Rect(x, 2, wide, height - 4))

    def item_at(self, x: float, y: float) -> int | None:
        place = self.horizontalScrollBar().value() + int((x - self._left) // self._wide)
        return (
            self.columns[place]
            if x >= self._left and place < len(self.columns)
            else None
        )

    def describe(self, item: int) -> str:
        name = self._ticks[item] or "Not in the structure"
        if item not in self._sets:
            return f"{name}: not in the pattern"
        inside, outside = self._shares[item]
        return (
            f"{name}: {' or '.join(self._sets[item])} in {inside:.0%} of the "
            f"foreground, and {outside:.0%} of the background"
            + ". Kept here, but changed in sister subgroups"
            * (item in self._kept)
        )


def _stack(painter: Any, box: Any, shares: Any, allowed: str) -> None:
    """Draw a logo's column: letters as tall as their shares, the commonest first."""
    y = box.top()
    for code in np.argsort(-shares).tolist():
        if not shares[code] >= _LEAST_SHARE:
            break
        letter, tall = AMINO_ACIDS[code], box.height() * shares[code]
        painter.setTransform(
            QtGui.QTransform(box.width(), 0, 0, 0.96 * tall, box.left(), y)
        )
        painter.fillPath(
            _glyph(letter), colour(_COLOURS[letter], 255 if letter in allowed else 105)
        )
        y += tall
    painter.resetTransform()


@cache
def _glyph(letter: str) -> Any:
    """Return a letter's outline in a square of side 1."""
    font, path = QtGui.QFont(), QtGui.QPainterPath()
    font.setBold(True)
    font.setPixelSize(100)
    path.addText(0, 0, font, letter)
    box = path.boundingRect()
    # An I stretched to the full width would be a block.
    width = max(box.width(), 0.7 * box.height())
    path.translate(width / 2 - box.center().x(), -box.top())
    return QtGui.QTransform.fromScale(1 / width, 1 / box.height()).map(path)

"""A sortable table over arrays, which formats only the cells in sight."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pymol.Qt import QtCore, QtGui, QtWidgets

from .parts import Qt, silenced, tip

_Data = Qt.ItemDataRole
_TEXT, _SWATCH, _TIP, _ALIGNMENT = (
    int(role)
    for role in (
        _Data.DisplayRole,
        _Data.DecorationRole,
        _Data.ToolTipRole,
        _Data.TextAlignmentRole,
    )
)
_RIGHT = int(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
_DOWN = Qt.SortOrder.DescendingOrder


class Column(NamedTuple):
    """A column of items.

    Attributes
    ----------
    values
        What it is sorted by. NaN is shown as a dash, and always comes last.
    text
        The format of a value, or a function from an item to its text.
    colours
        A swatch for each item, as 0xRRGGBB; none where it is negative.
    """

    title: str
    values: NDArray[Any]
    text: str | Callable[[int], str]
    about: str = ""
    colours: NDArray[np.int64] | None = None


class _Model(QtCore.QAbstractTableModel):
    def __init__(self, parent: Any) -> None:
        super().__init__(parent)
        self.columns: Sequence[Column] = ()
        self.items: list[int] = []

    def rowCount(self, parent: Any = None) -> int:
        return len(self.items)

    def columnCount(self, parent: Any = None) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Any, role: int = _TEXT) -> Any:
        if orientation != Qt.Orientation.Horizontal or role not in (_TEXT, _TIP):
            return None
        column = self.columns[section]
        return column.title if role == _TEXT else tip(column.about)

    def data(self, index: Any, role: int = _TEXT) -> Any:
        if role not in (_TEXT, _SWATCH, _ALIGNMENT):
            return None
        column, item = self.columns[index.column()], self.items[index.row()]
        if role == _SWATCH:
            colour = -1 if column.colours is None else int(column.colours[item])
            return QtGui.QColor(colour & 0xFFFFFF) if colour >= 0 else None
        if not isinstance(column.text, str):
            return column.text(item) if role == _TEXT else None
        if role == _ALIGNMENT:
            return _RIGHT
        value = column.values[item]
        return "\N{EN DASH}" if value != value else format(value, column.text)


class Table(QtWidgets.QTableView):
    """Emits `chosen` with the number of the item that the user clicks or moves to."""

    chosen = QtCore.Signal(int)

    def __init__(self, sorted_by: int, descending: bool = True) -> None:
        super().__init__()
        self._model = _Model(self)
        self._sorted_by = sorted_by, descending
        self.current = -1
        self.setModel(self._model)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setAlternatingRowColors(True)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setIconSize(QtCore.QSize(11, 11))
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(1)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 5)
        header = self.horizontalHeader()
        header.setSectionResizeMode(header.ResizeMode.Stretch)
        header.setHighlightSections(False)
        header.setSortIndicatorShown(True)
        header.sectionClicked.connect(self._turn)

    def set_columns(self, columns: Sequence[Column]) -> None:
        """Show other items, or other values of the same ones."""
        number, descending = self._sorted_by
        values = columns[number].values.astype(float)
        self._model.beginResetModel()
        self._model.columns = columns
        self._model.items = np.argsort(
            -values if descending else values, kind="stable"
        ).tolist()
        self._model.endResetModel()
        order = _DOWN if descending else Qt.SortOrder.AscendingOrder
        self.horizontalHeader().setSortIndicator(number, order)
        self.point_at(self.current, scroll=False)

    def fit_rows(self, count: int) -> None:
        """Be just tall enough for some rows."""
        rows = count * self.verticalHeader().defaultSectionSize()
        header = self.horizontalHeader().sizeHint().height()
        self.setFixedHeight(header + rows + 2 * self.frameWidth())

    def point_at(self, item: int, scroll: bool = True) -> None:
        """Select an item's row, or with -1 none, without emitting `chosen`."""
        known = 0 <= item < len(self._model.items)
        self.current = item if known else -1
        place = self.verticalScrollBar().value()
        with silenced(self):
            if known:
                self.selectRow(self._model.items.index(item))
            else:
                self.selectionModel().clear()
        if not scroll:
            self.verticalScrollBar().setValue(place)

    def selectionChanged(self, selected: Any, deselected: Any) -> None:
        super().selectionChanged(selected, deselected)
        if not selected.isEmpty():
            self.current = self._model.items[selected[0].top()]
            self.chosen.emit(self.current)

    def mousePressEvent(self, event: Any) -> None:
        row = self.indexAt(event.pos()).row()
        if row >= 0 and self._model.items[row] == self.current:
            # The row may have been found from the scene, and not be in focus yet.
            self.chosen.emit(self.current)
        super().mousePressEvent(event)

    def _turn(self, number: int) -> None:
        """Sort by a column: scores from the top, names from the start, then back."""
        earlier, descending = self._sorted_by
        is_score = isinstance(self._model.columns[number].text, str)
        self._sorted_by = number, not descending if number == earlier else is_score
        self.set_columns(self._model.columns)
        self.scrollToTop()

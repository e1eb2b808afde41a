"""Small widgets and layouts. Text stays text in all of them."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

from pymol.Qt import QtCore, QtGui, QtWidgets

Qt = QtCore.Qt
Role = QtGui.QPalette.ColorRole


def tip(text: str) -> str:
    """Return a tooltip that wraps, and shows `text` as it is."""
    return text and "<qt>{}</qt>".format(escape(text).replace("\n", "<br>"))


def label(text: str = "", wrap: bool = False, bold: bool = False) -> Any:
    """Return a label that never takes its text for HTML."""
    widget = QtWidgets.QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    if wrap:
        # A long path must not widen the window.
        widget.setMinimumWidth(1)
        widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    if bold:
        widget.setFont(emboldened(widget.font()))
    return widget


def emboldened(font: Any) -> Any:
    """Return a bold copy of a font."""
    font = QtGui.QFont(font)
    font.setBold(True)
    return font


def button(text: str, action: Callable[[], Any], about: str = "") -> Any:
    """Return a push button."""
    widget = QtWidgets.QPushButton(text)
    widget.setToolTip(tip(about))
    widget.clicked.connect(lambda *_: action())
    return widget


def menu(
    items: Iterable[tuple[str, Any]] = (),
    action: Callable[[], Any] | None = None,
    about: str = "",
) -> Any:
    """Return a drop-down list of titles and values. Only the user sets off `action`."""
    widget = QtWidgets.QComboBox()
    policy = QtWidgets.QComboBox.SizeAdjustPolicy
    widget.setSizeAdjustPolicy(policy.AdjustToMinimumContentsLengthWithIcon)
    widget.setMinimumContentsLength(7)
    widget.setMaxVisibleItems(20)
    widget.setToolTip(tip(about))
    fill(widget, items)
    if action:
        widget.activated.connect(lambda *_: action())
    return widget


def fill(widget: Any, items: Iterable[tuple[str, Any]]) -> None:
    """Replace the items of a `menu`, and keep its choice if that is still there."""
    wanted, chosen = list(items), widget.currentData()
    present = [(widget.itemText(n), widget.itemData(n)) for n in range(widget.count())]
    if wanted != present:
        widget.clear()
        for title, value in wanted:
            widget.addItem(title, value)
        choose(widget, chosen)


def choose(widget: Any, value: Any) -> None:
    """Show the item of a `menu` that has this value, or else the first."""
    widget.setCurrentIndex(max(widget.findData(value), 0))


def row(*items: Any) -> Any:
    """Return items side by side. See `column`."""
    return _box(QtWidgets.QHBoxLayout(), items)


def column(*items: Any) -> Any:
    """Return widgets, layouts and texts above each other.

    An item may be paired with its share of spare room, and None is empty room.
    """
    return _box(QtWidgets.QVBoxLayout(), items)


def panel(layout: Any) -> Any:
    """Return a layout as a widget without margins."""
    widget = QtWidgets.QWidget()
    layout.setContentsMargins(0, 0, 0, 0)
    widget.setLayout(layout)
    return widget


def stacked(*panes: tuple[Any, int]) -> Any:
    """Return widgets above each other, with their shares and movable borders."""
    widget = QtWidgets.QSplitter(Qt.Orientation.Vertical)
    widget.setChildrenCollapsible(False)
    for pane, _ in panes:
        widget.addWidget(pane)
    widget.setSizes([100 * share for _, share in panes])
    return widget


@contextmanager
def silenced(widget: Any) -> Iterator[None]:
    """Change a widget without setting off its signals."""
    earlier = widget.blockSignals(True)
    try:
        yield
    finally:
        widget.blockSignals(earlier)


def _box(layout: Any, items: Iterable[Any]) -> Any:
    layout.setSpacing(6)
    for entry in items:
        item, share = entry if isinstance(entry, tuple) else (entry, 0)
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QtWidgets.QLayout):
            layout.addLayout(item, share)
        else:
            layout.addWidget(label(item) if isinstance(item, str) else item, share)
    return layout

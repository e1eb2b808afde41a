"""A form for the options of ``smrf``, derived from their declaration."""

from dataclasses import Field, fields
from typing import Any

from pymol.Qt import QtWidgets

from ..options import FILE_OPTIONS, Options, one_of
from . import files
from .parts import button, choose, label, menu, panel, row, tip


class OptionForm(QtWidgets.QScrollArea):
    """Has one of `editors` for each option. The command checks what is typed."""

    def __init__(self) -> None:
        super().__init__()
        self.editors: dict[str, Any] = {}
        grid = QtWidgets.QGridLayout()
        grid.setColumnStretch(2, 1)
        for line, option in enumerate(fields(Options)):
            text = option.metadata["help"]
            text = text[0].upper() + text[1:]
            cells = label(option.name), self._editor(option), label(text, wrap=True)
            cells[1].setFixedWidth(125)
            for place, cell in enumerate(cells):
                cell.setToolTip(tip(text))
                grid.addWidget(cell, line, place)
        grid.addWidget(button("Defaults", self.reset), grid.rowCount(), 1)
        inside = QtWidgets.QWidget()
        inside.setLayout(grid)
        self.setWidget(inside)
        self.setWidgetResizable(True)
        self.reset()

    def values(self) -> dict[str, Any]:
        """Return the options that the user has changed."""
        given = {}
        value: Any
        for option in fields(Options):
            editor = self.editors[option.name]
            if isinstance(editor, QtWidgets.QCheckBox):
                value = int(editor.isChecked())
            elif isinstance(editor, QtWidgets.QComboBox):
                value = editor.currentData()
            else:
                value = editor.text().strip() or option.default
            if value != option.default:
                given[option.name] = value
        return given

    def reset(self) -> None:
        """Go back to the defaults."""
        for option in fields(Options):
            editor = self.editors[option.name]
            if isinstance(editor, QtWidgets.QCheckBox):
                editor.setChecked(bool(option.default))
            elif isinstance(editor, QtWidgets.QComboBox):
                choose(editor, option.default)
            else:
                editor.clear()

    def _editor(self, option: Field[Any]) -> Any:
        parse, default = option.metadata["parse"], option.default
        if isinstance(default, bool):
            editor = QtWidgets.QCheckBox()
        elif isinstance(parse, one_of):
            editor = menu((word, word) for word in parse.choices)
        else:
            editor = QtWidgets.QLineEdit()
            editor.setPlaceholderText(
                f"{default:g}" if isinstance(default, int | float) else ""
            )
        self.editors[option.name] = editor
        if option.name not in FILE_OPTIONS:
            return editor

        def browse() -> None:
            editor.setText(files.to_open(self, option.name) or editor.text())

        chooser = button("\N{HORIZONTAL ELLIPSIS}", browse)
        chooser.setFixedWidth(28)
        return panel(row((editor, 1), chooser))

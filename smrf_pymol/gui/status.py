"""The foot of the window: progress with its Cancel, or the last message."""

from pymol.Qt import QtGui, QtWidgets

from .parts import Role, button, column, label, row
from .runner import Runner


def show_message(widget: QtWidgets.QLabel, text: str, is_error: bool = False) -> None:
    """Set a label's text; an error is in a red that suits the theme."""
    colours = QtGui.QPalette()
    if is_error:
        dark = widget.palette().color(Role.Window).lightness() < 128
        colours.setColor(Role.WindowText, QtGui.QColor(0xFF8A80 if dark else 0xB3261E))
    widget.setPalette(colours)
    widget.setText(text)


class Status(QtWidgets.QWidget):
    """Shows what a `Runner` is doing."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.message, self.stage = label(wrap=True), label(wrap=True)
        self.bar = QtWidgets.QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setFixedWidth(130)
        self.cancel = button("Cancel", runner.cancel)
        layout = column(self.message, row((self.stage, 1), self.bar, self.cancel))
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        runner.busy.connect(self._set_busy)
        runner.progressed.connect(self._advance)
        runner.said.connect(lambda line: self._say(line, False))
        runner.failed.connect(lambda line: self._say(line, True))
        self._set_busy(False)

    def _set_busy(self, busy: bool) -> None:
        for widget in self.stage, self.bar, self.cancel:
            widget.setVisible(busy)
        self._say("", False)

    def _advance(self, stage: str, done: float) -> None:
        self.stage.setText(f"{stage} \N{HORIZONTAL ELLIPSIS}")
        # A bar without a range shows activity.
        self.bar.setRange(0, 100 if done else 0)
        self.bar.setValue(round(100 * done))

    def _say(self, line: str, is_error: bool) -> None:
        show_message(self.message, line, is_error)
        self.message.setVisible(bool(line) or self.stage.isHidden())

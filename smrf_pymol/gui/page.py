"""What the pages that explore an analysis share."""

from itertools import cycle
from typing import Any

from pymol.Qt import QtCore, QtWidgets

from ..plugin.focus_commands import smrf_focus
from ..result import Analysis
from .runner import Runner
from .script import Call

#: Hidden pages load one after another, so that a click can come between them.
_DELAYS_MS = cycle(range(100, 600, 100))


class Page(QtWidgets.QWidget):
    """Mirrors the scene. While hidden it only loads, and costs clicks nothing."""

    analysis: Analysis

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.runner, self.link = runner, runner.link
        self._seen: dict[str, Any] = {}
        self.link.changed.connect(self._notice)
        self._notice()

    def load(self) -> None:
        """Show a new `analysis`."""

    def follow(self, shown: dict[str, Any]) -> None:
        """Agree with how the analysis is now drawn."""

    def point_at(self, residues: list[int]) -> None:
        """Point at the residues that were clicked, here or in the scene."""

    def call(self, function: Any, *args: Any, **options: Any) -> Any:
        """Run a quick command on the explored object."""
        result = self.runner.call(Call(function, self.link.name, *args, **options))
        if result is None and self.link.analysis:
            # The controls show a choice that was refused.
            self.follow(self.link.shown)
        return result

    def focus(self, residues: list[int], command: Any = smrf_focus) -> Any:
        """Single out residues in the scene."""
        return self.call(command, self.link.selection(residues), zoom=self.runner.zoom)

    def showEvent(self, event: Any) -> None:
        self._catch_up()

    def _notice(self) -> None:
        if self.isVisible():
            self._catch_up()
        elif self._seen.get("analysis") is not self.link.analysis:
            QtCore.QTimer.singleShot(next(_DELAYS_MS), self._catch_up)

    def _catch_up(self) -> None:
        link, seen = self.link, self._seen
        if link.analysis is None:
            return
        if seen.get("analysis") is not link.analysis:
            self._seen = seen = {"analysis": link.analysis}
            self.analysis = link.analysis
            self.load()
        if seen.get("shown") != link.shown:
            seen["shown"] = link.shown
            self.follow(link.shown)
        if seen.get("found") is not link.found:
            seen["found"] = link.found
            self.point_at(link.found)

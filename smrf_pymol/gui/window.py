"""The window: which analysis is explored, the pages, and the status."""

from importlib import import_module
from typing import Any

from pymol.Qt import QtCore, QtWidgets

from ..plugin import Cmd
from ..plugin.focus_commands import smrf_focus
from .link import Link
from .parts import Qt, button, choose, column, fill, menu, panel, row, tip
from .run_page import RunPage
from .runner import Runner
from .script import Call
from .status import Status

#: Fits beside PyMOL on a screen of 1280 by 800.
_WIDTH, _HEIGHT = 560, 740
#: Each has a module, which loads with the first analysis, since it needs the engines.
_PAGES = ("Residues", "Pairs", "Hierarchy", "Mutations", "Save")


class Window(QtWidgets.QWidget):
    """The workbench. Closing it cancels its work and hides it."""

    def __init__(self, cmd: Cmd, parent: Any) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("SMRF")
        self.setAcceptDrops(True)
        self.link = Link(cmd, self)
        self.runner = Runner(self.link)
        self.status = Status(self.runner)
        self._problem = ""
        self.pages: dict[str, Any] = {"Run": RunPage(self.runner)}
        self.tabs = QtWidgets.QTabWidget()
        self.tabs.addTab(self.pages["Run"], "Run")
        for title in _PAGES:
            self.tabs.addTab(panel(column()), title)

        self.analysed = menu(
            action=lambda: self.link.look(True, self.analysed.currentData()),
            about="The analysed object to explore.",
        )
        self.zoom = QtWidgets.QCheckBox("Zoom on click")
        self.zoom.setToolTip(
            tip("Move the camera to the residues that you click here.")
        )
        self.zoom.setChecked(True)
        self.zoom.toggled.connect(self._set_zoom)
        self.whole = button(
            "Whole protein",
            lambda: self.runner.call(Call(smrf_focus, self.link.name)),
            "Remove the highlight, and zoom out.",
        )
        self._head = panel(row("Results of", (self.analysed, 1), self.zoom, self.whole))
        layout = column(self._head, (self.tabs, 1), self.status)
        layout.setContentsMargins(8, 8, 8, 6)
        self.setLayout(layout)

        self.link.objects_changed.connect(self._list_analysed)
        self.link.changed.connect(self._follow)
        self.link.moved.connect(self._bring_drawings)
        self.pages["Run"].ready.connect(self._explore)
        QtWidgets.QApplication.instance().aboutToQuit.connect(self.runner.cancel)
        self._place(parent)
        self.link.look(afresh=True)
        self._follow()
        self._explore()

    def open_page(self, title: str) -> Any:
        """Bring a page to the front, and return it."""
        self.tabs.setCurrentIndex(("Run", *_PAGES).index(title))
        return self.pages[title]

    def showEvent(self, event: Any) -> None:
        self.link.forget()
        self.link.look()
        self.link.timer.start()

    def closeEvent(self, event: Any) -> None:
        self.runner.cancel()
        self.link.timer.stop()

    def changeEvent(self, event: Any) -> None:
        # Chains and numbers may have been edited in PyMOL, which no name gives away.
        if (
            event.type() == QtCore.QEvent.Type.ActivationChange
            and self.isActiveWindow()
        ):
            self.link.forget()
        super().changeEvent(event)

    def dragEnterEvent(self, event: Any) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: Any) -> None:
        paths = [url.toLocalFile() for url in event.mimeData().urls()]
        if len(paths) == 1:
            self.open_page("Run").take(paths[0])
        else:
            self.runner.failed.emit("Several files were dropped; drop one alignment.")

    def _place(self, parent: Any) -> None:
        """Stand to the right of PyMOL, or as far right as the screen allows."""
        screen = parent.windowHandle().screen().availableGeometry()
        width = max(_WIDTH, self.minimumSizeHint().width())
        self.resize(width, min(_HEIGHT, screen.height() - 40))
        left = min(parent.frameGeometry().right() + 1, screen.right() + 1 - width)
        self.move(max(left, screen.left()), screen.top())

    def _set_zoom(self, wanted: bool) -> None:
        self.runner.zoom = None if wanted else 0

    def _bring_drawings(self, name: str, focus: str) -> None:
        self.runner.call(Call(smrf_focus, name, *filter(None, [focus]), zoom=0))

    def _list_analysed(self) -> None:
        fill(self.analysed, ((name, name) for name in self.link.analysed))
        choose(self.analysed, self.link.name)

    def _explore(self) -> None:
        if self.link.analysis and self.tabs.currentIndex() == 0:
            self.open_page(_PAGES[0])

    def _follow(self) -> None:
        known = self.link.analysis is not None
        self._head.setEnabled(bool(self.link.analysed))
        if not known:
            self.open_page("Run")
        for number, title in enumerate(_PAGES, 1):
            if known and title not in self.pages:
                module = import_module(f".{title.lower()}_page", __package__)
                self.pages[title] = getattr(module, f"{title}Page")(self.runner)
                self.tabs.widget(number).layout().addWidget(self.pages[title])
            self.tabs.setTabEnabled(number, known)
        if self.link.problem:
            self.runner.failed.emit(self.link.problem)
        elif self._problem == self.status.message.text():
            self.runner.said.emit("")
        self._problem = self.link.problem

"""The command that opens the window. It imports Qt late."""

import sys
from typing import Any

from ..errors import InputError
from ..plugin import Cmd
from ..plugin.calling import command


@command
def smrf_gui(*, quiet: Any = 1, _self: Cmd = None) -> Any:
    """
    DESCRIPTION

        Open the SMRF window, as Plugin > SMRF does. Returns the window.

    USAGE

        smrf_gui
    """
    parent = _main_window()
    if parent is None:
        raise InputError("smrf_gui needs PyMOL's Qt window; start PyMOL without -c.")

    def show() -> Any:
        from .window import Window

        window = parent.findChild(Window) or Window(_self, parent)
        window.showNormal()
        window.raise_()
        window.activateWindow()
        return window

    return _self._call_in_gui_thread(show)


def open_from_menu() -> None:
    """Open the window, or say in a box what is missing."""
    from pymol import CmdException
    from pymol.Qt import QtCore, QtWidgets

    try:
        smrf_gui()
    except CmdException as error:
        box = QtWidgets.QMessageBox(_main_window())
        box.setWindowTitle("SMRF")
        box.setTextFormat(QtCore.Qt.TextFormat.PlainText)
        box.setTextInteractionFlags(QtCore.Qt.TextInteractionFlag.TextSelectableByMouse)
        box.setText(error.message)
        box.open()


def _main_window() -> Any:
    gui = sys.modules.get("pymol.gui")
    return gui.get_qtwindow() if gui and "pmg_qt" in sys.modules else None

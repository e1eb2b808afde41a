"""Drive the window in real PyMOL, as a user would. For tests, timings and pictures."""

import importlib
import os
import shutil
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent

needs_window = pytest.mark.skipif(
    not shutil.which("xvfb-run") or not os.environ.get("SMRF_TEST_WINDOW"),
    reason="set SMRF_TEST_WINDOW=1, with Xvfb and Qt installed",
)


def in_pymol(script, function, *arguments, installed=False, timeout=1800):
    """Call a script's function once PyMOL's window is up, under Xvfb.

    It gets the checkout's package, or else the one that is `installed`.
    """
    call = str(Path(script).resolve()), function, [str(a) for a in arguments]
    with tempfile.TemporaryDirectory() as home:
        start = Path(home, "start.py")
        start.write_text(f"import driving\ndriving.soon(*{call!r})\n")
        launch = f"import driving; driving.launch({str(start)!r})"
        folders = [TESTS] if installed else [TESTS.parent, TESTS]
        paths = os.pathsep.join(map(str, folders))
        return subprocess.run(
            [
                *("xvfb-run", "-a", "-s", "-screen 0 1280x800x24"),
                *(sys.executable, "-X", "faulthandler", "-c", launch),
            ],
            cwd=home,
            env=os.environ | {"HOME": home, "PYTHONPATH": paths},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=timeout,
        )


def launch(script):
    """Start PyMOL at a size that leaves room. Resizing breaks its software OpenGL."""
    import pymol

    pymol.invocation.options.win_x, pymol.invocation.options.win_y = 720, 494
    pymol.launch(["pymol", "-q", "-i", "-f", "0", script])


def soon(script, function, arguments):
    """Call the function from the event loop, and exit with what it returns."""
    import runpy

    from pymol.Qt import QtCore

    def call():
        try:
            status = runpy.run_path(script)[function](*arguments)
        except BaseException:
            traceback.print_exc(file=sys.__stderr__)
            status = 1
        sys.__stdout__.flush()
        os._exit(int(status or 0))

    QtCore.QTimer.singleShot(500, call)


def main_window():
    import pymol.gui

    return pymol.gui.get_qtwindow()


def menu_items():
    actions = main_window().menudict["PluginQt"].actions()
    return [action for action in actions if action.text() == "SMRF"]


def open_window():
    """Choose Plugin > SMRF, and return the window."""
    from smrf_pymol.gui import startup

    if not menu_items():
        startup.__init_plugin__()
    menu_items()[0].trigger()
    from smrf_pymol.gui.window import Window

    return main_window().findChild(Window)


def pause(seconds):
    """Let the event loop run."""
    from pymol.Qt import QtCore

    loop = QtCore.QEventLoop()
    QtCore.QTimer.singleShot(int(1000 * seconds), loop.quit)
    loop.exec()


def wait_for(condition, seconds=600):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        pause(0.01)


def qtest():
    from pymol.Qt import PYQT_NAME

    return importlib.import_module(f"{PYQT_NAME}.QtTest").QTest


def click(widget, point=None):
    """Click a widget's centre, or a point in it."""
    from pymol.Qt import QtCore

    widget = widget.viewport() if hasattr(widget, "viewport") else widget
    if isinstance(point, tuple):
        point = QtCore.QPoint(*map(int, point))
    qtest().mouseClick(
        widget,
        QtCore.Qt.MouseButton.LeftButton,
        QtCore.Qt.KeyboardModifier.NoModifier,
        widget.rect().center() if point is None else point,
    )


def cells(table, column=0):
    model = table.model()
    return [model.index(row, column).data() for row in range(model.rowCount())]


def click_row(table, row):
    """Click a table's row, given by its number or by the text of its first cell."""
    row = cells(table).index(row) if isinstance(row, str) else row
    index = table.model().index(row, 0)
    table.scrollTo(index)
    click(table, table.visualRect(index).center())


def click_heading(table, column):
    header = table.horizontalHeader()
    click(header, (header.sectionViewportPosition(column) + 20, 8))


def click_node(page, node):
    page.tree.scrollToItem(page.items[node])
    click(page.tree, page.tree.visualItemRect(page.items[node]).center())


def point_of(plot, item):
    """Return a point in a plot at which an item lies."""
    view = plot.viewport()
    grid = ((x, y) for y in range(3, view.height(), 4) for x in range(view.width()))
    return next(point for point in grid if plot.item_at(*point) == item)


def pick(menu, value):
    """Choose from a drop-down list."""
    number = menu.findData(value)
    assert number >= 0
    menu.setCurrentIndex(number)
    menu.activated.emit(number)


def run_example(window):
    click(window.open_page("Run").example)
    wait_for(lambda: window.runner.job is None)
    pause(0.1)

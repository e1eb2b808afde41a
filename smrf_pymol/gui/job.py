"""One command on a worker thread, so that PyMOL stays responsive."""

import gc
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from pymol import CmdException
from pymol.Qt import QtCore

from ..plugin import Cmd
from ..plugin.console import watched
from .script import Call


class _Cancelled(Exception):
    pass


_WORKING: set[object] = set()
_USUAL_TURN, _USUAL_COLLECTION = sys.getswitchinterval(), gc.get_threshold()


@contextmanager
def _making_way() -> Iterator[None]:
    """Keep Python from stalling the window while any job works.

    Each call to PyMOL gives up the window's turn, and a compiling worker uses all of
    its own, so turns are made short. A full collection of the compiler's garbage stops
    every thread for half a second, so it is put off.
    """
    _WORKING.add(token := object())
    sys.setswitchinterval(2e-4)
    gc.set_threshold(*_USUAL_COLLECTION[:2], 10**9)
    try:
        yield
    finally:
        _WORKING.discard(token)
        if not _WORKING:
            sys.setswitchinterval(_USUAL_TURN)
            gc.set_threshold(*_USUAL_COLLECTION)


def error_line(error: Exception) -> str:
    """Return what to tell the user. A fault of our own is also printed in full."""
    if isinstance(error, CmdException):
        return str(error.message or error)
    if isinstance(error, OSError):
        return str(error)
    traceback.print_exception(error)
    return f"Unexpected {type(error).__name__}: {error}. PyMOL's console has details."


class Job(QtCore.QObject):
    """Runs a call. Its signals arrive on the window's thread, and none once cancelled.

    A worker cannot be stopped while it compiles. So cancelling does not wait for it:
    it stops by itself when it next reports progress, which it does before it draws.
    """

    progressed = QtCore.Signal(str, float)
    painted = QtCore.Signal()
    succeeded = QtCore.Signal(object)
    failed = QtCore.Signal(str)
    _posted = QtCore.Signal(object)

    def __init__(self, cmd: Cmd, call: Call) -> None:
        super().__init__()
        self.call = call
        self.said: list[str] = []
        self._cmd = cmd
        self._cancelled = self._logged = False
        self._reported = "", 0.0
        self.worker = threading.Thread(target=self._work, name="smrf", daemon=True)
        self._posted.connect(self._deliver, QtCore.Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        """Echo the call, and begin."""
        self.call.echo()
        self.worker.start()

    def cancel(self) -> None:
        """Give the work up."""
        self._cancelled = True

    def progress(self, stage: str, done: float) -> None:
        """Pass on progress, as a `Watcher`."""
        if self._cancelled:
            raise _Cancelled
        if self._reported != (report := (stage, round(float(done), 2))):
            self._reported = report
            self._posted.emit(partial(self.progressed.emit, *report))

    def lines(self, *text: str) -> None:
        """Keep what the command says, as a `Watcher`."""
        self.said += text

    def drawn(self) -> None:
        """Pass on that the scene has changed, as a `Watcher`."""
        self._log()
        self._posted.emit(self.painted.emit)

    def _work(self) -> None:
        try:
            with _making_way(), watched(self):
                result = self.call.run(self._cmd, quiet=0)
        except Exception as error:
            if self._logged:
                # What was drawn early may have lost its object since.
                from ..plugin.scene import remove

                remove(self._cmd)
            if not self._cancelled:
                line = error_line(error)
                print(f" Error: {line}")
                self._posted.emit(partial(self.failed.emit, line))
        else:
            self._log()
            self._posted.emit(partial(self.succeeded.emit, result))

    def _log(self) -> None:
        """Log the call once it has an effect: before any click that depends on it."""
        if not self._logged:
            self._logged = True
            self.call.log(self._cmd)

    def _deliver(self, emit: Callable[[], Any]) -> None:
        if not self._cancelled:
            emit()

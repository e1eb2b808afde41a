"""Messages and progress, in PyMOL's console or in a terminal."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Protocol

from ..progress import COMPILING

#: Seconds before progress first shows, and between lines of it.
_PATIENCE = 1.0
_INTERVAL = 3.0


class Watcher(Protocol):
    """Follows the commands that run in a `watched` block, on their thread."""

    def progress(self, stage: str, done: float) -> None:
        """Take the console's place in showing progress. Raise to cancel."""

    def lines(self, *text: str) -> None:
        """Take a copy of results and warnings, even those of a quiet command."""

    def drawn(self) -> None:
        """Learn that ``smrf`` has drawn the field, and again when it has finished."""


_WATCHER: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """Let a watcher follow the commands that this thread runs in the block."""
    token = _WATCHER.set(watcher)
    try:
        yield
    finally:
        _WATCHER.reset(token)


class Console:
    """Prints for one command. Progress needs a ``with`` block.

    Warnings and the notice of compilation appear even when `quiet`, on standard error.
    """

    def __init__(self, quiet: bool) -> None:
        self.watcher = _WATCHER.get()
        self._quiet = quiet
        self._due = time.monotonic() + _PATIENCE
        self._last = ""
        self._bar: Any = None

    def __enter__(self) -> "Console":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def say(self, *lines: str) -> None:
        """Print results, unless quiet."""
        if self.watcher:
            self.watcher.lines(*lines)
        if not self._quiet:
            self._print(*lines)

    def warn(self, *lines: str) -> None:
        """Print what limits the results."""
        warnings = [f"Warning: {line}" for line in lines]
        if self.watcher:
            self.watcher.lines(*warnings)
        self._print(*warnings)

    def progress(self, stage: str, done: float) -> None:
        """Show how far slow work has come."""
        if self.watcher:
            self.watcher.progress(stage, done)
        elif stage == COMPILING:
            self._print(f"{stage} ...")
        elif self._quiet or time.monotonic() < self._due:
            return
        elif _window() is None and sys.stderr.isatty():
            self._move_bar(stage, done)
        elif (line := f"{stage} ..." + f" {done:.0%}" * (done > 0)) != self._last:
            self._print(line)
            self._last, self._due = line, time.monotonic() + _INTERVAL

    def _move_bar(self, stage: str, done: float) -> None:
        from tqdm import tqdm

        if self._bar is None:
            self._bar = tqdm(
                total=1, leave=False, bar_format=" {l_bar}{bar}| {elapsed}"
            )
        self._bar.set_description(stage, refresh=False)
        self._bar.update(done - self._bar.n)

    def _print(self, *lines: str) -> None:
        window = _window()
        stream = sys.stderr if self._quiet and window is None else sys.stdout
        if self._bar is not None:
            self._bar.clear()
        for line in lines:
            print(f" {line}", file=stream, flush=True)
        # A typed command blocks the window, so the console must be painted from here.
        if window is not None and threading.current_thread() is threading.main_thread():
            window.update_feedback()
            window.browser.repaint()


def _window() -> Any:
    """Return PyMOL's Qt window, if it has one with the usual console."""
    gui = sys.modules.get("pymol.gui")
    window = gui.get_qtwindow() if gui and "pmg_qt" in sys.modules else None
    return window if hasattr(window, "browser") else None

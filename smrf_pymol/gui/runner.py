"""The one way in which the window acts: it runs a public command, and echoes it."""

from typing import Any

from pymol.Qt import QtCore

from ..plugin.console import watched
from .job import Job, error_line
from .link import Link
from .script import Call


class _Listener:
    """Takes a quiet command's lines. A loud one would redraw PyMOL to show each."""

    def __init__(self) -> None:
        self.said: list[str] = []

    def lines(self, *text: str) -> None:
        self.said += text

    def progress(self, stage: str, done: float) -> None:
        pass

    def drawn(self) -> None:
        pass


class Runner(QtCore.QObject):
    """Runs quick calls at once, and one slow call at a time as its `job`.

    `zoom` is the option for commands that may move the camera.
    """

    busy = QtCore.Signal(bool)
    progressed = QtCore.Signal(str, float)
    said = QtCore.Signal(str)
    failed = QtCore.Signal(str)

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.link = link
        self.job: Job | None = None
        self.zoom: int | None = None

    def call(self, call: Call, echo: bool = True) -> Any:
        """Return a quick call's result, or None after reporting its error."""
        cmd = self.link.cmd
        if echo:
            call.echo()
        try:
            # The lock keeps a worker from drawing meanwhile.
            with cmd.lockcm, watched(listener := _Listener()):
                result = call.run(cmd, quiet=1)
        except Exception as error:
            line = error_line(error)
            print(f" Error: {line}")
            self.link.look(afresh=True)
            self.failed.emit(line)
            return None
        if echo:
            call.log(cmd)
            for line in listener.said:
                print(f" {line}")
        self.link.look()
        self.said.emit("")
        return result

    def start(self, call: Call, stage: str) -> Job:
        """Start a slow call, in place of any other."""
        self.cancel()
        self.job = job = Job(self.link.cmd, call)
        job.progressed.connect(self.progressed)
        job.painted.connect(lambda: self.link.look(afresh=True))
        job.succeeded.connect(lambda _: self._end(self.said, _outcome(job.said)))
        job.failed.connect(lambda line: self._end(self.failed, line))
        self.busy.emit(True)
        self.progressed.emit(stage, 0.0)
        job.start()
        return job

    def cancel(self) -> None:
        """Give up the slow call, if there is one."""
        if self.job:
            self.job.cancel()
            print(" Cancelled.")
            self._end(self.said, "Cancelled.")

    def _end(self, signal: Any, line: str) -> None:
        self.job = None
        self.link.forget()
        self.link.look()
        self.busy.emit(False)
        signal.emit(line)


def _outcome(said: list[str]) -> str:
    """Return what a user who has moved to another page must still see."""
    warnings = [line for line in said if line.startswith("Warning")]
    return " ".join(["Done.", *warnings[:2]])

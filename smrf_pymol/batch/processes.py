"""Worker processes, which are reused, and whose death fails only their own entry.

`multiprocessing` would not do. Forking is unsafe beside PyMOL's threads, and spawning
runs the user's script again, with an executable that may be PyMOL itself.
"""

import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent import futures
from contextlib import suppress
from pathlib import Path

from ..errors import InputError
from ..export.tsv import Row
from ..progress import COMPILING
from .task import Task
from .worker import REPLY, serve

#: Yields each task's place and outcome as it ends.
type Outcomes = Generator[tuple[int, Row]]

_START = f"""
import sys
sys.path[:] = sys.argv[1:]
from {serve.__module__} import serve
serve()
"""
#: Our own threads do the heavy work, so the libraries get none.
_ONE_THREAD = dict.fromkeys(
    (
        *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"),
        *("VECLIB_MAXIMUM_THREADS", "NUMBA_NUM_THREADS"),
    ),
    "1",
)


class Pool:
    """Runs tasks from any number of threads, each in a process that is idle or new."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._idle: list[subprocess.Popen[bytes]] = []
        self._busy: set[subprocess.Popen[bytes]] = set()
        self._closed = False
        #: Whether a worker has said that it must compile.
        self.compiling = threading.Event()

    def run(self, task: Task) -> Row:
        """Return the findings, marked if they are ``reused``, or else an ``error``."""
        try:
            task.tidy()
            fingerprint = task.fingerprint()
            if found := task.finished(fingerprint):
                return found | {"reused": True}
            process = self._take()
        except (InputError, OSError) as error:
            return {"error": str(error)}
        outcome = _ask(process, task, fingerprint, self.compiling)
        with self._lock:
            self._busy.remove(process)
            self._idle.append(process)
        if process.poll() is not None:
            task.tidy()
        return outcome

    def release(self) -> None:
        """End the idle processes."""
        with self._lock:
            while self._idle:
                _end(self._idle.pop())

    def abort(self) -> None:
        """End the busy processes, and start no more."""
        with self._lock:
            self._closed = True
            for process in self._busy:
                process.kill()

    def _take(self) -> subprocess.Popen[bytes]:
        with self._lock:
            if self._closed:
                raise InputError("The batch was stopped.")
            while self._idle and self._idle[-1].poll() is not None:
                _end(self._idle.pop())
            process = self._idle.pop() if self._idle else _start()
            self._busy.add(process)
            return process


def run_locally(
    tasks: Sequence[Task], jobs: int, waiting: Callable[[bool], None]
) -> Outcomes:
    """Run tasks in `jobs` processes. Closing the generator ends them.

    `waiting` is told every second whether a worker has had to compile.
    """
    pool, threads = Pool(), futures.ThreadPoolExecutor(jobs, "smrf-batch")
    try:
        places = {threads.submit(pool.run, task): n for n, task in enumerate(tasks)}
        while places:
            # On Windows, Ctrl-C does not end a wait that has no time limit.
            with suppress(TimeoutError):
                for future in futures.as_completed(places, timeout=1):
                    yield places.pop(future), future.result()
            waiting(pool.compiling.is_set())
    finally:
        pool.abort()
        threads.shutdown(cancel_futures=True)
        pool.release()


def python_executable() -> str:
    """Return this Python's interpreter, which in a bundled PyMOL is not its program."""
    if Path(sys.executable or "").name.lower().startswith("python"):
        return sys.executable
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    for name in (f"bin/python{version}", "python.exe", "Scripts/python.exe"):
        if (path := Path(sys.exec_prefix, name)).is_file():
            return str(path)
    raise InputError(
        f"This PyMOL has no Python program in {sys.exec_prefix}; run the batch with "
        "the shell command smrf batch."
    )


def _start() -> subprocess.Popen[bytes]:
    folders = [str(Path(folder).absolute()) for folder in sys.path]
    # Plugin Manager loads the package from a folder that is not on the path.
    if (home := str(Path(__file__).absolute().parents[2])) not in folders:
        folders.insert(0, home)
    return subprocess.Popen(
        [python_executable(), "-c", _START, *folders],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        env=os.environ | _ONE_THREAD,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )


def _ask(
    process: subprocess.Popen[bytes],
    task: Task,
    fingerprint: str,
    compiling: threading.Event,
) -> Row:
    assert process.stdin
    assert process.stdout
    with suppress(OSError):  # If the process is dead, its output says why.
        process.stdin.write(json.dumps([task, fingerprint]).encode() + b"\n")
        process.stdin.flush()
    last = ""
    for line in process.stdout:
        text = line.decode(errors="replace")
        if text.startswith(REPLY) and text.endswith("\n"):
            reply: Row = json.loads(text.removeprefix(REPLY))
            return reply
        if COMPILING in text:
            compiling.set()
        last = text.strip() or last
    if (status := process.wait()) < 0:
        cause = signal.strsignal(-status)
    else:
        cause = f"status {status}: {last[:200]}".rstrip(": ")
    return {
        "error": f"The worker died ({cause}); run the batch again, with fewer jobs if "
        "memory ran out."
    }


def _end(process: subprocess.Popen[bytes]) -> None:
    # Leaving the block closes the pipes, and waits.
    with suppress(OSError), process:
        process.kill()

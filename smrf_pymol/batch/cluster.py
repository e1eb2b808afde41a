"""Run a batch's tasks on a Dask cluster whose machines share the files.

Each of Dask's threads drives a process of ours, as on one machine. So a crash costs
one entry and not a Dask worker, and Dask itself repeats what a lost worker was doing.
"""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import list2cmdline
from typing import Any

from ..errors import InputError
from ..export.tsv import Row
from .processes import Outcomes, Pool
from .task import Task

#: Seconds to wait for the scheduler.
_PATIENCE = 10
#: On a Dask worker, its processes.
_POOL = Pool()


@contextmanager
def connected(scheduler: str) -> Iterator[Any]:
    """Give a client of the scheduler at an address, or in a scheduler file."""
    try:
        from distributed import Client
    except ImportError:
        pip = list2cmdline([sys.executable, "-m", "pip", "install", "distributed"])
        raise InputError(f"A cluster needs Dask. In a terminal, run: {pip}") from None
    where = "scheduler_file" if scheduler.endswith(".json") else "address"
    try:
        if where == "scheduler_file":
            Path(scheduler).stat()  # Dask would wait for it for ever.
        client = Client(**{where: scheduler}, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError, TypeError):
        raise InputError(
            f"No Dask scheduler answers at {scheduler}; start one, and give its "
            "address as in tcp://host:8786, or its scheduler file."
        ) from None
    try:
        yield client
    finally:
        client.close()


def run_on_cluster(tasks: Sequence[Task], client: Any) -> Outcomes:
    """Run tasks on all of a cluster's threads. Closing the generator cancels them."""
    from distributed import as_completed

    futures = client.map(_run, [task._asdict() for task in tasks], pure=False)
    places = {future.key: n for n, future in enumerate(futures)}
    ended = as_completed(futures, loop=client.loop)
    try:
        for future in ended:
            try:
                outcome = future.result()
            except Exception as error:
                cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
                outcome = {
                    "error": f"The cluster failed ({cause}); check that its workers "
                    "are up and have smrf_pymol, and run the batch again."
                }
            yield places[future.key], outcome
    finally:
        with suppress(Exception):  # The cluster may be gone.
            client.cancel(futures)
            client.run(_release, on_error="ignore", callback_timeout=_PATIENCE)


def _run(task: dict[str, Any]) -> Row:
    return _POOL.run(Task(**task))


def _release() -> None:
    _POOL.release()

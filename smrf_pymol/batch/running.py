"""Run a whole batch, and report on it."""

import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

from .. import disk
from ..compute import available_cores
from ..errors import InputError
from ..export.folder import check_folder
from ..export.tsv import Row
from ..options import FILE_OPTIONS, number
from ..plugin.console import Console
from ..progress import COMPILING
from ..words import counted, listed
from .cluster import connected, run_on_cluster
from .entries import INDEX, TABLE, Entry, checked_names
from .index import COLUMNS, check_index, save_index
from .manifest import read_manifest
from .pairing import pair_folder
from .processes import python_executable, run_locally
from .settings import Settings
from .task import Task
from .workspace import workspace

#: Seconds without a line, after which a batch shows that it is still at work.
_SILENCE = 10


class _Ticker:
    """Counts the entries that have ended, and shows progress between them."""

    def __init__(self, console: Console, total: int) -> None:
        self._console, self._total, self._ended = console, total, 0
        self._due, self._announced = time.monotonic() + _SILENCE, False

    def waiting(self, compiling: bool) -> None:
        if compiling and not self._announced:
            self._announced = True
            self._console.progress(COMPILING, 0)
        elif self._console.watcher or time.monotonic() > self._due:
            self._console.progress("Running the batch", self._ended / self._total)
            self._due = time.monotonic() + _SILENCE

    def ended(self, row: Row) -> None:
        self._ended += 1
        self._due = time.monotonic() + _SILENCE
        _report(self._console, row, f"[{self._ended}/{self._total}] ")
        self.waiting(compiling=False)


def run_batch(
    source: Path,
    folder: Path,
    *,
    jobs: object = 0,
    scheduler: str = "",
    defaults: Mapping[str, object],
    console: Console,
) -> list[Row]:
    """Run the entries of a manifest or a folder, and return the summary's rows.

    Raises
    ------
    InputError
        At once if the batch cannot start; or, once all is written, if an entry failed.
    """
    most_jobs = number(0, 4096, int)("jobs", jobs)
    shared = _as_text(defaults)
    check_folder(folder, ())
    check_index(folder)
    if disk.is_dir(source):
        entries, notes = pair_folder(source, folder)
    else:
        entries, notes = read_manifest(source)
    console.warn(*notes)
    entries = [_checked(entry, shared, folder) for entry in checked_names(entries)]
    rows = [_row(entry) for entry in entries]
    places = [n for n, entry in enumerate(entries) if not entry.problem]
    for row in rows:
        if row["status"] == "failed":
            _report(console, row)

    with console, ExitStack() as stack:
        if scheduler:
            client, threads = stack.enter_context(connected(scheduler)), 1
            if not client.nthreads():
                console.warn("The cluster has no workers yet; waiting for some.")
        else:
            python_executable()
            cores = available_cores()
            processes = max(1, min(most_jobs or cores, cores, len(places)))
            threads = cores // processes
        scratch = stack.enter_context(workspace(folder))
        stack.callback(save_index, folder, rows)
        tasks = [_task(entries[n], shared, folder, scratch, threads) for n in places]
        console.say(f"Running {counted(len(tasks), 'protein')} into {folder}")
        ticker = _Ticker(console, len(tasks))
        outcomes = (
            run_on_cluster(tasks, client)
            if scheduler
            else run_locally(tasks, processes, ticker.waiting)
        )
        stack.enter_context(closing(outcomes))
        for place, outcome in outcomes:
            row = rows[places[place]]
            if "error" in outcome:
                row.update(status="failed", message=outcome["error"])
            else:
                row.update(outcome, status="ok", folder=entries[places[place]].folder)
            ticker.ended(row)
    _conclude(console, folder, rows)
    return rows


def _as_text(defaults: Mapping[str, object]) -> dict[str, Any]:
    """Check the batch's own options, and make them fit to send to another machine."""
    options = Settings.parse(defaults).analysis
    shared = {
        name: "+".join(value) if isinstance(value, list | tuple) else str(value)
        for name, value in defaults.items()
        if value is not None
    }
    for name in shared.keys() & FILE_OPTIONS:
        shared[name] = str(Path(getattr(options, name)).absolute())
    return shared


def _checked(entry: Entry, shared: dict[str, Any], folder: Path) -> Entry:
    if entry.problem:
        return entry
    try:
        Settings.parse(shared | entry.options)
    except InputError as error:
        return entry._replace(problem=str(error))
    if (folder / entry.folder).is_symlink():
        problem = f"{folder / entry.folder} is a link; remove it, or give another name."
        return entry._replace(problem=problem)
    return entry


def _task(
    entry: Entry, shared: dict[str, Any], folder: Path, scratch: Path, threads: int
) -> Task:
    options = shared | entry.options
    wanted = Settings.parse(options).analysis.threads
    options["threads"] = min(wanted or threads, threads)
    return Task(
        str(entry.structure),
        str(entry.alignment),
        str(folder.absolute() / entry.folder),
        str(scratch.absolute()),
        options,
    )


def _row(entry: Entry) -> Row:
    return dict.fromkeys(COLUMNS) | {
        "name": entry.name,
        "status": "failed" if entry.problem else "not run",
        "message": entry.problem or "The batch was stopped first; run it again.",
        "structure": str(entry.structure or ""),
        "alignment": str(entry.alignment or ""),
        "pictures": [],
        "reused": False,
    }


def _report(console: Console, row: Row, count: str = "") -> None:
    name = " ".join(row["name"].split())
    if row["status"] == "failed":
        console.warn(f"{count}{name} failed: {row['message']}")
    elif not row["reused"]:
        console.say(f"{count}{name}: {listed(row['top_sites'].split()[:5])}")


def _conclude(console: Console, folder: Path, rows: Sequence[Row]) -> None:
    failed = [repr(row["name"]) for row in rows if row["status"] != "ok"]
    reused = sum(row["reused"] for row in rows)
    warned = sum(row["status"] == "ok" and bool(row["message"]) for row in rows)
    console.say(
        f"{len(rows) - len(failed) - reused:,} analysed, {reused:,} skipped as "
        f"unchanged, {warned:,} with warnings. Open {folder / INDEX}"
    )
    if failed:
        raise InputError(
            f"{len(failed):,} of {counted(len(rows), 'protein')} failed "
            f"({listed(failed, 5)}); {folder / TABLE} says why."
        )

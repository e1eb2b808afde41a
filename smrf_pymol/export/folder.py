"""Write a folder of results without harming what else is there."""

import itertools
import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import disk
from ..errors import InputError
from ..options import FILE_OPTIONS
from ..version import __version__
from .tsv import Row

#: Of the folder's tables and summary.
FORMAT_VERSION = 1
SUMMARY = "summary.json"
#: How the names of scratch folders start.
SCRATCH = ".smrf-"

#: A path with one of these suffixes is meant as a file, unless it is a folder already.
_FILE_SUFFIXES = {".tsv", ".csv", ".txt", ".json", ".xlsx", ".pse", ".png", ".smrf"}
#: Outdated tables are removed, but these may hold the user's work.
_KEPT_SUFFIXES = {".pse", ".png"}


def check_folder(folder: Path, names: Iterable[str]) -> list[str]:
    """Refuse a folder in which these names would replace files that are not results.

    Returns the names of the earlier results in it.
    """
    with explaining_writes(folder):
        if not disk.is_dir(folder) and (
            folder.exists() or folder.suffix.lower() in _FILE_SUFFIXES
        ):
            raise InputError(f"{folder} names a file; give a folder, such as results/")
        earlier = _earlier_results(folder)
        for name in names:
            if name not in earlier and disk.exists(folder / name):
                raise InputError(
                    f"{folder / name} exists and is not from smrf; "
                    "choose another folder."
                )
    return earlier


@contextmanager
def staging(folder: Path, summary: Row) -> Iterator[Path]:
    """Give a scratch folder whose files replace the earlier results once all are there.

    The summary is written with them, and lists them.
    """
    if earlier := check_folder(folder, [SUMMARY]):
        check_not_input((folder / name for name in earlier), summary["options"])
        _check_replaceable(folder, summary)
    with scratch_in(folder) as stage:
        yield stage
        _publish(stage, folder, summary)


def check_file(path: Path, mark: str) -> None:
    """Refuse a path at which there is anything but a file that holds `mark`."""
    with explaining_writes(path.parent):
        if disk.exists(path) and (
            path.is_dir() or mark.encode() not in path.read_bytes()
        ):
            raise InputError(
                f"{path} exists and is not from smrf; move it, or choose another name."
            )


def check_not_input(paths: Iterable[Path], options: Row) -> None:
    """Refuse to replace a file that an option names, even one that smrf once wrote."""
    given = {k: Path(options[k]) for k in FILE_OPTIONS if options.get(k)}
    for path, (name, file) in itertools.product(paths, given.items()):
        if path.is_file() and file.is_file() and path.samefile(file):
            raise InputError(f"{path} was given as {name}; save to another place.")


def save_file(path: Path, content: str | bytes, mark: str | None) -> None:
    """Write one file, whole or not at all.

    It replaces only one that holds `mark`, or with no mark only the same content.
    """
    with scratch_in(path.parent) as stage:
        write_files(stage, [(path.name, content)])
        if mark is not None:
            check_file(path, mark)
        elif (
            disk.exists(path) and path.read_bytes() != (stage / path.name).read_bytes()
        ):
            raise InputError(
                f"{path} exists and may be your own work; move it, or choose another "
                "name."
            )
        (stage / path.name).replace(path)


def write_files(folder: Path, files: Iterable[tuple[str, str | bytes]]) -> list[str]:
    """Write named contents, text as UTF-8, and return the names."""
    names = []
    for name, content in files:
        data = content.encode(errors="replace") if isinstance(content, str) else content
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(data)
        names.append(name)
    return names


@contextmanager
def scratch_in(folder: Path) -> Iterator[Path]:
    """Give a scratch folder, whose files can be moved into `folder` at one stroke."""
    with explaining_writes(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=SCRATCH, dir=folder) as scratch:
            yield Path(scratch)


@contextmanager
def explaining_writes(folder: Path) -> Iterator[None]:
    """Turn a failure to write in a folder into an `InputError`."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder} ({error.strerror}); close its files in other "
            "programs, or choose another folder."
        ) from None


def _check_replaceable(folder: Path, summary: Row) -> None:
    """Refuse to replace results that the new ones do not supersede."""
    earlier = _earlier_summary(folder)
    if "structure" in earlier and "structure" not in summary:
        raise InputError(
            f"{folder} holds a structure's results; choose another folder."
        )
    if f"subgroups/{summary['alignment']['name']}" in earlier["files"]:
        raise InputError(
            f"Saving to {folder} would replace the alignment that was analysed; "
            "choose another folder."
        )


def _publish(stage: Path, folder: Path, summary: Row) -> None:
    files = (path for path in stage.rglob("*") if path.is_file())
    names = [SUMMARY, *sorted(path.relative_to(stage).as_posix() for path in files)]
    outdated = set(check_folder(folder, names)) - set(names)
    kept = sorted(name for name in outdated if Path(name).suffix in _KEPT_SUFFIXES)
    header = {
        "program": "smrf_pymol",
        "version": __version__,
        "format_version": FORMAT_VERSION,
    }
    record = header | summary | {"files": names + kept}
    write_files(stage, [(SUMMARY, json.dumps(record, indent=2) + "\n")])
    for name in outdated.difference(kept):
        (folder / name).unlink()
    # The summary goes first, since it marks the others as ours to replace.
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (stage / name).replace(folder / name)


def _earlier_summary(folder: Path) -> Row:
    """Return the folder's summary if it is one of ours, or else one without files."""
    try:
        summary: Row = json.loads((folder / SUMMARY).read_bytes())
        if summary["program"] == "smrf_pymol" and isinstance(summary["files"], list):
            return summary
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return {"files": []}


def _earlier_results(folder: Path) -> list[str]:
    """Return the files that lie in the folder and that its summary lists."""
    inside = (path for pattern in ("*", "subgroups/*") for path in folder.glob(pattern))
    names = (path.relative_to(folder).as_posix() for path in inside if path.is_file())
    listed = _earlier_summary(folder)["files"]
    return [name for name in names if name in listed] if listed else []

"""Write the folder of tables without harming what is already there."""

import json
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..result import Analysis
from . import tables, text

_SUMMARY = "summary.json"
TABLE_NAMES = ("residues.tsv", "pairs.tsv", _SUMMARY)
#: A path with one of these suffixes is meant as a file, unless it is a folder already.
_FILE_SUFFIXES = {".tsv", ".csv", ".txt", ".json", ".xlsx", ".pse", ".png", ".smrf"}


def save_tables(analysis: Analysis, folder: Path) -> list[Path]:
    """Write the tables into a folder, all or none, and return their paths."""
    with staging(folder, TABLE_NAMES) as stage:
        names = write_tables(analysis, stage)
    return [folder / name for name in names]


def write_tables(analysis: Analysis, folder: Path) -> list[str]:
    """Write the tables into an existing folder, and return their names."""
    edges = np.argsort(-analysis.pair_z, kind="stable")
    summary = tables.summary_record(analysis) | {
        "notes": text.notes(analysis),
        "warnings": text.warnings(analysis),
    }
    texts = {
        "residues.tsv": tables.to_tsv(tables.residue_rows(analysis)),
        "pairs.tsv": tables.to_tsv(tables.pair_rows(analysis, edges)),
        _SUMMARY: json.dumps(summary, indent=2) + "\n",
    }
    for name, content in texts.items():
        (folder / name).write_bytes(content.encode())
    return list(texts)


def check_folder(folder: Path, names: Iterable[str]) -> None:
    """Refuse a folder in which these names would replace files that are not results."""
    if folder.is_file() or (
        folder.suffix.lower() in _FILE_SUFFIXES and not folder.is_dir()
    ):
        raise InputError(f"{folder} names a file; give a folder, such as results/")
    present = [name for name in names if (folder / name).exists()]
    if present and not _holds_results(folder):
        raise InputError(
            f"{folder / present[0]} exists and is not from smrf; choose another folder."
        )


@contextmanager
def staging(folder: Path, names: Iterable[str]) -> Iterator[Path]:
    """Give a scratch folder whose files move into `folder` once all are written."""
    try:
        check_folder(folder, names)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".smrf-", dir=folder) as scratch:
            yield Path(scratch)
            # The summary goes first, since it marks the others as ours to replace.
            for file in sorted(
                Path(scratch).iterdir(), key=lambda f: f.name != _SUMMARY
            ):
                file.replace(folder / file.name)
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder} ({error.strerror}); close its files in other "
            "programs, or choose another folder."
        ) from None


def _holds_results(folder: Path) -> bool:
    try:
        return bool(
            json.loads((folder / _SUMMARY).read_bytes())["program"] == "smrf_pymol"
        )
    except (OSError, ValueError, KeyError, TypeError):
        return False

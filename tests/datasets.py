"""Entries of the real data sets beside the checkout, for tests and benchmarks."""

import csv
from pathlib import Path

from smrf_pymol.alignment.file import AlignmentFile
from smrf_pymol.analysis import analyze
from smrf_pymol.options import Options
from smrf_pymol.plugin.headless import read_structure_file

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def read_tsv(path):
    with Path(path).open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream, delimiter="\t"))


def entry_files(folder):
    """Return the paths of an entry's structure and alignment."""
    return folder / "structure.pdb.gz", next(folder.glob("alignment.*"))


def analyse_entry(folder, **options):
    structure, alignment = entry_files(folder)
    return analyze(
        read_structure_file(structure),
        AlignmentFile.read(alignment),
        Options(hierarchy=False, **options),
    )

"""Trypsin with its bound inhibitor, analysed once."""

import pytest
from helpers import trypsin_rows, write_fasta

from smrf_pymol.alignment.file import AlignmentFile
from smrf_pymol.analysis import analyze
from smrf_pymol.options import Options
from smrf_pymol.plugin.commands import EXAMPLE_STRUCTURE
from smrf_pymol.plugin.headless import read_structure_file


@pytest.fixture(scope="session")
def analyse(tmp_path_factory):
    """A function that analyses a structure, by default with the trypsin rows."""

    def run(structure, rows=None, **options):
        path = tmp_path_factory.mktemp("rows") / "rows.fasta"
        file = AlignmentFile.read(write_fasta(path, rows or trypsin_rows()))
        return analyze(structure, file, Options(hierarchy=False, **options))

    return run


@pytest.fixture(scope="session")
def trypsin(analyse):
    return analyse(read_structure_file(EXAMPLE_STRUCTURE))

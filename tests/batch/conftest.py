"""Small inputs for batches."""

import shutil

import pytest
from helpers import trypsin_rows, write_fasta

from smrf_pymol.plugin.commands import EXAMPLE_STRUCTURE


@pytest.fixture
def files(tmp_path, monkeypatch):
    """The working folder, with a structure and a shallow alignment."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(EXAMPLE_STRUCTURE, "3tgi.pdb.gz")
    write_fasta(tmp_path / "family.a3m", trypsin_rows()[:40])
    return tmp_path

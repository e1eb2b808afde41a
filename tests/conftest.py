"""Fixtures that every test folder uses."""

from pathlib import Path

import pymol2
import pytest
from helpers import trypsin_rows, write_fasta
from hypothesis import HealthCheck, settings

# Imported before pytest reaches the repository's own __init__.py, which would take
# this name in a checkout called smrf_pymol.
import smrf_pymol
from smrf_pymol.compute import Workers
from smrf_pymol.plugin.commands import EXAMPLE_STRUCTURE

# Nothing may depend on chance or on the clock.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real structures and alignments that lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder


@pytest.fixture
def cmd():
    """The ``cmd`` of a new headless PyMOL that knows the plugin's commands."""
    with pymol2.PyMOL() as instance:
        smrf_pymol.register(instance.cmd)
        yield instance.cmd


@pytest.fixture
def trypsin(cmd):
    """A PyMOL with 3TGI loaded: trypsin as chain E, its inhibitor as chain I."""
    cmd.load(str(EXAMPLE_STRUCTURE), "3tgi")
    return cmd


@pytest.fixture(scope="session")
def family(tmp_path_factory):
    """A small alignment file of trypsins, with the structure's sequence first."""
    return write_fasta(tmp_path_factory.mktemp("family") / "family.a3m", trypsin_rows())


@pytest.fixture
def analysis(trypsin, family):
    """The field of trypsin, drawn in the `trypsin` fixture's PyMOL."""
    return smrf_pymol.smrf("3tgi", family, hierarchy=0, _self=trypsin)


@pytest.fixture(scope="session")
def workers():
    with Workers() as pool:
        yield pool

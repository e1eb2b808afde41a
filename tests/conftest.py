"""Fixtures that every test folder uses."""

from pathlib import Path

import pytest
from hypothesis import settings

# Imported before pytest reaches the repository's own __init__.py, which would take
# this name in a checkout called smrf_pymol.
import smrf_pymol  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real structures and alignments that lies beside the checkout."""
    folder = Path(__file__).resolve().parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs ../shared/data")
    return folder

"""One planted alignment and its hierarchy, for the tests that only read them."""

import pytest
from hierarchy.planted import plant

from smrf_pymol.compute import Workers
from smrf_pymol.hierarchy import Settings, find_hierarchy


@pytest.fixture(scope="session")
def workers():
    with Workers(2) as pool:
        yield pool


@pytest.fixture(scope="session")
def truth():
    return plant(branching=(3, 2, 2), rows=2500)


@pytest.fixture(scope="session")
def found(truth, workers):
    return find_hierarchy(truth.codes, Settings(), workers)

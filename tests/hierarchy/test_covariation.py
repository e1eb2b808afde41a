"""Covariation between subgroups and within them, on planted pairs."""

import itertools

import numpy as np
import pytest
from hierarchy.planted import plant, random_rows

from smrf_pymol.hierarchy import Settings, find_hierarchy
from smrf_pymol.hierarchy.covariation import split_covariation


@pytest.fixture(scope="module", params=[400, 4000])
def case(request, workers):
    """Columns 130 and 131 are coupled; 132 and 133 too, and differ by subgroup."""
    truth = plant((3,), request.param)
    random = np.random.default_rng(1)
    first, second = random.integers(3, size=(2, request.param))
    second += 3 * (truth.nodes == 1)
    extra = np.column_stack([first, first + 5, second, second + 9])
    noisy = random.random(extra.shape) < 0.2
    extra = np.where(noisy, random_rows(*extra.shape, seed=2), extra)
    codes = np.hstack([truth.codes, extra]).astype(np.uint8)
    found = find_hierarchy(codes, Settings(runs=2), workers)
    return truth, lambda edges: split_covariation(found, codes, list(edges), workers)


def test_pattern_columns_covary_only_through_their_subgroup(case):
    truth, split = case
    found = split(itertools.combinations(truth.patterns[1], 2))
    assert found.reflects_subgroups.mean() > 0.9
    assert np.nanmedian(found.share) > 0.9


def test_coupled_columns_covary_within_subgroups(case):
    found = case[1]([(130, 131), (132, 133)])
    assert found.holds_within.all()
    assert found.share[0] < 0.1 < found.share[1] < 0.6


def test_independent_columns_do_neither(case):
    truth, split = case
    free = set(range(130)).difference(*truth.patterns)
    found = split(itertools.combinations(free, 2))
    assert found.holds_within.mean() < 0.01
    assert found.reflects_subgroups.mean() < 0.01
    assert len(split([]).share) == 0


def test_unrelated_rows_explain_nothing(workers):
    codes = random_rows(50, 40)
    found = find_hierarchy(codes, Settings(), workers)
    assert np.isnan(split_covariation(found, codes, [(0, 1)], workers).share).all()

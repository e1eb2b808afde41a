"""Clustering of pattern residues in three dimensions."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from smrf_pymol.hierarchy.spatial import clustering, initial_clusters, residue_distances

POINTS = np.random.default_rng(0).normal(scale=10, size=(150, 3))
DISTANCES = cdist(POINTS, POINTS)


def test_check_value():
    marked = np.isin(np.arange(1, 101), [1, 2, 3, 5, 8, 9, 12, 40, 70, 95])
    p, cuts = initial_clusters(np.array([marked, np.arange(100) >= 90]))
    assert p == pytest.approx([7.83e-5, 1], rel=1e-3)
    assert cuts.tolist() == [12, 0]


def test_a_patch_is_found_and_random_residues_are_not():
    order = np.argsort(DISTANCES[DISTANCES.sum(axis=0).argmin()])
    found = clustering(DISTANCES, [*order[:10], *order[-3:]])
    assert found.p < 1e-4
    assert set(found.residues) <= set(order[:10])
    random = np.random.default_rng(1)
    nulls = [random.choice(150, 8, replace=False) for _ in range(60)]
    assert np.mean([clustering(DISTANCES, r).p < 0.05 for r in nulls]) <= 0.05


@pytest.mark.parametrize("pattern", [[], [1], [1, 2], range(150)])
def test_too_few_or_all_residues_do_not_cluster(pattern):
    assert clustering(DISTANCES, list(pattern)).p == 1


def test_distances_between_side_chains():
    residues = np.random.default_rng(0).choice([0, 1, 2, 4, 5], len(POINTS))
    slow = [
        [
            DISTANCES[residues == i][:, residues == k].min(initial=np.inf)
            for k in range(6)
        ]
        for i in range(6)
    ]
    assert residue_distances(POINTS, residues, 6) == pytest.approx(np.array(slow))
    assert 3 not in clustering(np.array(slow), [0, 1, 2, 3]).residues

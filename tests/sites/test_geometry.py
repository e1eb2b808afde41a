"""Probes, neighbours and clusters, against slow obvious versions."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from smrf_pymol.sites.body import bodies
from smrf_pymol.sites.clusters import group_sites
from smrf_pymol.sites.neighbours import in_sequence, in_space
from smrf_pymol.sites.probes import DIRECTIONS, RAY_LENGTH, SHELL, SPACING, find_probes


@pytest.fixture(scope="module")
def body(trypsin):
    wanted = trypsin.match.residue_of_node() >= 0
    return next(bodies(trypsin.structure, trypsin.match, trypsin.doubtful, wanted))


def with_points(body, points):
    return replace(body, points=points, radii=np.full(len(points), 3.0))


def test_probes_are_the_empty_grid_points_beside_atoms(body):
    points = body.points[:120]
    probes = find_probes(with_points(body, points))

    centre = points.mean(axis=0)
    axes = np.linalg.svd(points - centre)[2] * SPACING
    grid = (np.indices((51, 51, 51)).reshape(3, -1).T - 25) @ axes + centre
    tree = KDTree(points)
    nearest = tree.query(grid)[0]
    expected = grid[(nearest > 3) & (nearest < 3 + SHELL)]
    assert len(expected) == len(probes.points)
    assert KDTree(expected).query(probes.points)[0].max() < 1e-6

    touching = np.argwhere(cdist(probes.points, points) < 3 + SHELL).tolist()
    assert sorted(np.c_[probes.probe_of, probes.atom_of].tolist()) == touching

    blocked = np.zeros(len(probes.points))
    for step in DIRECTIONS @ axes:
        lengths = np.arange(1, round(RAY_LENGTH / np.linalg.norm(step)) + 1)
        rays = probes.points[:, None] + lengths[:, None] * step
        blocked += (tree.query(rays)[0] < 3).any(axis=1)
    assert probes.enclosure == pytest.approx(blocked / 26)


def test_a_cavity_is_enclosed_and_the_outside_is_not(body):
    sphere = np.random.default_rng(0).normal(size=(400, 3))
    sphere *= 6 / np.linalg.norm(sphere, axis=1, keepdims=True)
    probes = find_probes(with_points(body, sphere))
    inside = np.linalg.norm(probes.points, axis=1) < 6
    assert probes.enclosure[inside].min() == 1
    assert probes.enclosure[~inside].mean() < 0.45


def test_a_vast_box_changes_nothing_near_the_atoms(body):
    corners = np.random.default_rng(0).uniform(-9000, 9000, (4, 1, 3))
    points = (body.points[:100] + corners).reshape(-1, 3)
    probes = find_probes(with_points(body, points))
    alone = find_probes(with_points(body, body.points[:100]))
    assert len(probes.points) == pytest.approx(4 * len(alone.points), rel=0.05)
    assert probes.enclosure.mean() == pytest.approx(alone.enclosure.mean(), abs=0.02)


def test_neighbours_match_dense_weights():
    rng = np.random.default_rng(0)
    points, values = rng.uniform(0, 30, (60, 3)), rng.normal(size=(60, 2))
    counted = rng.random(60)
    apart = np.abs(np.subtract.outer(np.arange(60), np.arange(60)))
    cases = [
        (near, np.maximum(1 - (cdist(points, points) / radius) ** 2, 0) ** 3)
        for radius, near in in_space(points, 9, 14).items()
    ]
    cases.append((in_sequence(60, 4), np.maximum(1 - (apart - 1) / 4, 0)))
    for near, dense in cases:
        np.fill_diagonal(dense, 0)
        assert near.total(values) == pytest.approx(dense @ values)
        assert near.total(values[:, 0]) == pytest.approx(dense @ values[:, 0])
        means = dense * counted @ values / (dense @ counted + 0.3)[:, None]
        assert near.mean(values, counted) == pytest.approx(means)


def test_sites_are_ranked_by_their_total():
    points = np.outer([0, 5, 50, 54, 58, 2, 3], [1.0, 0, 0])
    sites = group_sites(np.array([0.9, 0.4, 0.5, 0.7, 0.6, 0.2, np.nan]), points)
    assert [site.nodes for site in sites] == [(3, 4, 2), (0, 1)]
    assert [site.score for site in sites] == pytest.approx([1.8, 1.3])


@pytest.mark.parametrize(("best", "count"), [(0.05, 0), (np.nan, 0), (0.5, 1)])
def test_improbable_residues_form_no_site(best, count):
    assert len(group_sites(np.array([best, 0.01]), np.zeros((2, 3)))) == count

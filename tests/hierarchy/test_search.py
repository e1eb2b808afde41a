"""The whole search, on planted trees and on alignments with nothing to find."""

import threading

import numpy as np
import pytest
from hierarchy.planted import adjusted_rand, plant, random_rows, recovery

from smrf_pymol.alignment.alphabet import AMINO_ACIDS, GAP, UNKNOWN
from smrf_pymol.compute import Workers
from smrf_pymol.errors import InputError
from smrf_pymol.hierarchy import Settings, find_hierarchy
from smrf_pymol.hierarchy.consensus import Grouping, overlaps


def test_a_planted_tree_of_three_levels_is_recovered(truth, found):
    assert len(found) == len(truth.parents)
    assert recovery(truth, found).min() > 0.9
    assert adjusted_rand(truth.nodes, found.nodes) > 0.95
    assert np.mean(found.nodes[truth.nodes < 0] < 0) > 0.9
    assert found.support.min() > 0.8


def test_internal_nodes_without_rows_are_recovered(workers):
    truth = plant(rows=2000, leaves_only=True)
    found = find_hierarchy(truth.codes, Settings(), workers)
    assert len(found) == len(truth.parents)
    assert recovery(truth, found).min() > 0.9


def test_the_planted_patterns_are_reported(truth, found):
    groupings = (Grouping(tree.parents, tree.nodes) for tree in (truth, found))
    for planted, node in zip(
        truth.patterns, overlaps(*groupings).argmax(axis=1), strict=True
    ):
        pattern = found.patterns[node]
        sets = dict(zip(pattern.columns, pattern.residues, strict=True))
        hits = [AMINO_ACIDS[code] in sets.get(j, "") for j, code in planted.items()]
        assert np.mean(hits) > 0.9
        assert (np.diff(pattern.scores) <= 0).all()
        assert (pattern.foreground > pattern.background + 0.1).all()
        assert pattern.support[:5].min() > 0.8


def test_specificity_marks_the_top_level_patterns(truth, found):
    tops = np.flatnonzero(truth.parents == 0)
    planted = {column for node in tops for column in truth.patterns[node]}
    assert set(np.argsort(-found.specificity)[:20]) <= planted
    assert (found.specificity.min(), found.specificity.max()) == (0, 100)


def test_the_tree_is_consistent_and_cannot_be_changed(found):
    for node in range(len(found)):
        assert len(found.members(node)) == found.sizes[node] >= found.min_size
        assert len(found.lineage(node)) == found.depths[node] + 1
        assert (np.diff(found.sizes[found.children(node)]) <= 0).all()
    with pytest.raises(ValueError, match="read-only"):
        found.nodes[0] = 0


def test_rows_that_were_left_out_are_placed(truth, workers):
    found = find_hierarchy(truth.codes[200:], Settings(runs=2), workers)
    placed = np.array([found.place(row) for row in truth.codes[:200]])
    assert adjusted_rand(truth.nodes[:200], placed) > 0.9
    assert found.place(random_rows(1, 130, seed=9)[0]) == -1
    assert found.place(np.full(130, GAP)) == -1
    with pytest.raises(ValueError, match="130 columns"):
        found.place(truth.codes[0, :100])


@pytest.mark.parametrize("rows", [30, 300, 2000])
def test_independent_columns_give_the_root_alone(rows, workers):
    codes = plant(branching=(), rows=rows, junk=0).codes
    found = find_hierarchy(codes, Settings(), workers)
    assert found.sizes.tolist() == [rows]
    assert np.isnan(found.specificity).all()


def test_shuffling_the_columns_removes_the_subgroups(truth, workers):
    codes = np.random.default_rng(0).permuted(truth.codes, axis=0)
    assert len(find_hierarchy(codes, Settings(), workers)) == 1


@pytest.mark.parametrize("rows", [2, 20, 200, 2000])
@pytest.mark.parametrize("skew", [0, 0.8])
def test_random_rows_are_all_rejected(rows, skew, workers):
    frequencies = np.exp(skew * np.random.default_rng(1).normal(size=GAP))
    codes = random_rows(rows, 120, frequencies=frequencies / frequencies.sum())
    found = find_hierarchy(codes, Settings(), workers)
    assert len(found) == 0
    assert (found.nodes == -1).all()
    assert found.place(codes[0]) == -1
    assert found.lineage(-1) == []


@pytest.mark.parametrize("changed", [0, 0.02])
def test_clones_make_no_nodes(changed, workers):
    family = plant(branching=(), rows=600, junk=0).codes
    clones = family[:5].repeat(100, axis=0)
    mutated = np.random.default_rng(0).random(clones.shape) < changed
    clones = np.where(mutated, random_rows(*clones.shape), clones)
    assert len(find_hierarchy(np.vstack([family, clones]), Settings(), workers)) == 1


def test_a_second_family_is_not_lost_among_the_rejected(workers):
    parts = [plant((), rows, junk=0, seed=rows).codes for rows in (900, 60)]
    found = find_hierarchy(np.vstack(parts), Settings(), workers)
    assert found.sizes[[0, -1]].tolist() == [960, 60]


@pytest.mark.parametrize("rows", [1, 2, 5, 13])
@pytest.mark.parametrize("columns", [1, 10, 70])
def test_tiny_alignments_have_no_subgroups(rows, columns, workers):
    codes = random_rows(1, columns).repeat(rows, axis=0)
    found = find_hierarchy(codes, Settings(min_size=1), workers)
    assert len(found) <= 1
    assert len(found.nodes) == rows
    if rows > 1 and columns == 70:
        assert found.sizes.tolist() == [rows]


def test_gaps_and_unknown_residues_are_alike(truth, workers):
    missing = np.random.default_rng(0).random(truth.codes.shape) < 0.1
    missing[0] = missing[:, 0] = True
    first, second = (
        find_hierarchy(np.where(missing, code, truth.codes), Settings(runs=2), workers)
        for code in (GAP, UNKNOWN)
    )
    assert np.array_equal(first.nodes, second.nodes)
    assert first.nodes[0] == -1
    assert recovery(truth, first).mean() > 0.9
    assert len(find_hierarchy(np.full((50, 20), GAP), Settings(), workers)) == 0


def test_the_number_of_threads_changes_nothing(truth, found):
    with Workers(1) as one:
        again = find_hierarchy(truth.codes, Settings(), one)
    assert np.array_equal(again.nodes, found.nodes)
    assert np.array_equal(again.specificity, found.specificity)
    assert np.array_equal(again.patterns[1].scores, found.patterns[1].scores)


def test_a_large_alignment_is_searched_in_samples(workers):
    truth = plant(branching=(2, 2), rows=30_000, columns=80)
    found = find_hierarchy(truth.codes, Settings(min_size=1000, runs=1), workers)
    assert len(found) == len(truth.parents)
    assert recovery(truth, found).min() > 0.9
    assert np.isnan(found.support).all()


def test_the_limits_are_kept(truth, workers):
    settings = Settings(runs=2, height=2, most_columns=8, min_size=200, bits=3)
    found = find_hierarchy(truth.codes, settings, workers)
    assert found.depths.max() == 2
    assert found.sizes.min() >= 200
    assert {len(pattern.columns) for pattern in found.patterns} <= {5, 6, 7, 8}
    assert len(find_hierarchy(truth.codes, Settings(runs=1, bits=500), workers)) == 1


def test_progress_comes_from_the_caller_and_can_cancel(truth, workers):
    calls = []

    def progress(stage, done):
        calls.append((threading.get_ident(), done))
        if done > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        find_hierarchy(truth.codes, Settings(), workers, progress)
    threads, shares = zip(*calls, strict=True)
    assert set(threads) == {threading.get_ident()}
    assert list(shares) == sorted(shares)


@pytest.mark.parametrize(
    "options", [{"runs": 0}, {"min_size": -1}, {"most_columns": 4}, {"bits": np.nan}]
)
def test_impossible_settings_are_refused(options):
    with pytest.raises(InputError, match=f"{next(iter(options))} is .* at least"):
        Settings(**options)


def test_copies_do_not_make_unrelated_rows_a_family(workers):
    codes = np.random.default_rng(0).integers(20, size=(30, 100), dtype=np.uint8)
    assert len(find_hierarchy(np.tile(codes, (4, 1)), Settings(), workers)) == 0

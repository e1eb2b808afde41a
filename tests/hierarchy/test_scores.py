"""The scores behind the search, against slow obvious versions and check values."""

import itertools
import math

import numpy as np
import pytest
from hierarchy.planted import plant, random_rows, recovery
from numba import njit
from scipy.spatial.distance import squareform
from scipy.special import gammaln, softmax

from smrf_pymol.alignment.alphabet import AMINO_ACIDS, GAP, encode
from smrf_pymol.alignment.columns import BACKGROUND
from smrf_pymol.hierarchy import Settings
from smrf_pymol.hierarchy.bisection import halves
from smrf_pymol.hierarchy.consensus import Grouping, consensus_tree, overlaps
from smrf_pymol.hierarchy.contrast import column_contrast, contrasts
from smrf_pymol.hierarchy.distances import distances, nearest, pack
from smrf_pymol.hierarchy.evidence import evidence
from smrf_pymol.hierarchy.moves import regrafted
from smrf_pymol.hierarchy.ownership import OWNING_COST
from smrf_pymol.hierarchy.pace import Pace
from smrf_pymol.hierarchy.partition import Partition
from smrf_pymol.hierarchy.placement import Profiles
from smrf_pymol.hierarchy.pruning import pruned
from smrf_pymol.hierarchy.residue_sets import COLUMN_COST, HOLDS, SET_COSTS, SETS
from smrf_pymol.hierarchy.rows import Rows
from smrf_pymol.hierarchy.tree import lineage
from smrf_pymol.lanes import fill, lane, load_twenty
from smrf_pymol.progress import silent


@pytest.fixture(scope="module")
def pace(workers):
    return Pace(workers, silent)


@pytest.fixture(scope="module")
def planted(truth, pace):
    rows = Rows.weighted(truth.codes, 25, Settings(), pace)
    return Partition(rows, truth.parents, truth.nodes)


def slow_evidence(counts):
    total, commonest = counts.sum(), counts.argmax()
    if total == 0:
        return 0
    options = [(-np.inf, 5 * BACKGROUND, 0)]
    for holds, cost in zip(HOLDS, SET_COSTS[commonest], strict=True):
        b, f = BACKGROUND[holds].sum(), min(counts[holds].sum() / total, 0.999)
        if holds[commonest] and f >= 0.4 + 0.6 * b:
            divergence = f * math.log(f / b) + (1 - f) * math.log((1 - f) / (1 - b))
            prior = (5 * holds / b + 3) * BACKGROUND
            options.append((min(total, 20) * divergence - cost, prior, cost))
    _, prior, cost = max(options, key=lambda option: option[0])
    each = gammaln(prior + counts) - gammaln(prior)
    return gammaln(prior.sum()) - gammaln(prior.sum() + total) + each.sum() - cost


def slow_column(parents, counts, owned):
    pools = np.zeros_like(counts)
    for node in range(len(parents)):
        pools[[n for n in lineage(parents, node) if owned[n]][-1]] += counts[node]
    return sum(map(slow_evidence, pools)) - OWNING_COST * (sum(owned) - 1), pools


def test_the_sets_have_a_proper_prior():
    assert len(set(SETS)) == 95
    assert np.exp(-SET_COSTS).sum(axis=1) == pytest.approx(1)


def test_evidence():
    random = np.random.default_rng(0)
    table = random.dirichlet(np.full(GAP, 0.1), 200) * random.uniform(1, 500, (200, 1))
    fast = list(map(njit(lambda counts: evidence(load_twenty(counts, 0))), table))
    assert fast == pytest.approx(list(map(slow_evidence, table)), abs=1e-3)


def test_counts(planted, truth):
    for node in 0, 5:
        members = truth.nodes == node
        ones = truth.codes[members, :, None] == np.arange(GAP)
        slow = np.einsum("i,ija->ja", planted.rows.weights[members], ones)
        assert planted.counts[node] == pytest.approx(slow)


def test_ownership_is_nearly_the_best_of_all_choices(pace):
    truth = plant((2, 1), rows=400, columns=20, size=4, junk=0)
    rows = Rows.weighted(truth.codes, 10, Settings(), pace)
    partition = Partition(rows, truth.parents, truth.nodes)
    owned, pools, values = partition.ownership
    shortfalls = []
    for j, counts in enumerate(partition.counts.transpose(1, 0, 2)):
        value, slow_pools = slow_column(truth.parents, counts, owned[j])
        assert pools[j, owned[j], :GAP] == pytest.approx(slow_pools[owned[j]], abs=1e-3)
        cost = OWNING_COST * (owned[j].sum() - 1)
        assert values[j, owned[j]].sum() - cost == pytest.approx(value, abs=1e-2)
        choices = itertools.product([True], *[[False, True]] * 4)
        best = max(slow_column(truth.parents, counts, c)[0] for c in choices)
        shortfalls.append(best - value)
    assert np.mean(shortfalls) < 0.5


def test_losses_estimate_the_fall_in_score(planted):
    for node in 1, 2, 3:
        fall = planted.score - planted.without(np.arange(len(planted)) == node).score
        assert planted.losses[node] == pytest.approx(fall, rel=0.25)


def test_a_halved_leaf_scores_less_and_is_mended(planted):
    leaf, nodes = 3, planted.nodes.copy()
    nodes[np.flatnonzero(nodes == leaf)[::2]] = len(planted)
    halved = planted.changed(np.append(planted.parents, leaf), nodes)
    assert halved.score < planted.score - 50
    assert np.array_equal(pruned(halved).nodes, planted.nodes)


def test_a_misplaced_subtree_is_moved_back(planted, truth):
    parents = planted.parents.copy()
    parents[2] = np.flatnonzero(parents == 0)[-1]
    misplaced = planted.changed(parents, planted.nodes)
    assert recovery(truth, misplaced).min() < 0.8
    assert recovery(truth, regrafted(misplaced)).min() == 1


def test_a_missing_internal_node_is_inserted(pace):
    truth = plant((4, 2), rows=600, size=25)
    rows = Rows.weighted(truth.codes, 10, Settings(), pace)
    whole = Partition(rows, truth.parents, np.where(truth.nodes == 1, -1, truth.nodes))
    flat = whole.without(np.arange(len(whole)) == 1)
    assert recovery(whole, flat).min() < 0.8
    assert recovery(whole, regrafted(flat)).min() == 1


def test_bisection_finds_a_split_on_few_columns(pace):
    codes = random_rows(600, 150)
    codes[:200, :6] = encode("WCHMYF")
    rows = Rows.weighted(codes, 30, Settings(), pace)
    parents, nodes = halves(rows, np.arange(600), np.random.default_rng(0))
    assert parents == [-1, 0, 0]
    assert np.mean((nodes == nodes[0]) == (np.arange(600) < 200)) > 0.99


def test_rows_are_drawn_by_their_probabilities(planted, pace):
    row = np.full(planted.rows.columns, GAP, np.uint8)
    row[:6] = planted.rows.codes[0, :6]
    profiles = Profiles.of(planted)
    slow = profiles.priors + sum(profiles.odds[j, row[j]] for j in range(6))[:22]
    assert profiles.scores(row) == pytest.approx(slow, abs=1e-4)
    nodes = profiles.draw(np.tile(row, (20_000, 1)), pace, 1, np.random.default_rng(0))
    shares = np.bincount(nodes + 1, minlength=23) / len(nodes)
    assert shares == pytest.approx(softmax([0, *slow]), abs=0.01)


@njit
def one_contrast(n1, n, m1, m, alpha):
    ratio, forced = column_contrast(fill(n1), n, fill(m1), m, alpha)
    return lane(ratio, 0), lane(forced, 0)


def test_a_column_contrast_is_the_gain_in_likelihood():
    # 85% forced and the rest like a background of 10% make 86.5% matches.
    ratio, forced = one_contrast(8650.0, 1e4, 1000.0, 1e4, 0.85)

    def fit(k, n):
        return k * math.log(k / n) + (n - k) * math.log(1 - k / n)

    exact = fit(8650, 1e4) + fit(1000, 1e4) - fit(9650, 2e4)
    assert ratio == pytest.approx(exact, rel=1e-3)
    assert forced == pytest.approx(8500, rel=1e-3)


def slow_best_set(front, behind, alpha):
    n, m, best = front.sum(), behind.sum(), (0, 0)
    for holds, cost in zip(HOLDS, SET_COSTS[front.argmax()], strict=True):
        n1, m1 = front[holds].sum(), behind[holds].sum()
        if n1 / n > m1 / m + 0.1:
            ratio, forced = one_contrast(n1, n, m1, m, alpha)
            best = max(best, (ratio - cost - COLUMN_COST, forced))
    return best


def test_each_column_gets_the_best_of_all_sets(planted):
    front = planted.subtrees[2]
    behind, alpha = planted.subtrees[planted.parents[2]] - front, 5 / 6
    for _ in range(2):
        each = map(slow_best_set, front, behind, itertools.repeat(alpha))
        scores, forced = np.transpose(list(each))
        best = np.argsort(-scores)[: min(Settings.most_columns, (scores > 0).sum())]
        alpha = (5 + forced[best].sum()) / (6 + front[best].sum())
    found = contrasts(
        planted.rows, planted.subtrees, np.array([2]), planted.parents[2:3]
    )
    assert found.scores[0] == pytest.approx(scores, abs=0.01)
    assert set(np.flatnonzero(found.chosen[0])) == set(best)


def test_distances(pace):
    codes = np.random.default_rng(0).integers(22, size=(30, 150), dtype=np.uint8)
    classes = np.arange(22)
    for letters in "ILMV", "FWY", "KR", "DE", "ST":
        classes[encode(letters)] = AMINO_ACIDS.index(letters[0])
    a, b = codes[:, None], codes[None]
    both = (a < GAP) & (b < GAP)
    same = (both & (a == b)).sum(axis=2) + (both & (classes[a] == classes[b])).sum(2)
    slow = 1 - (same + 1) / (2 * both.sum(axis=2) + 10)
    packed = pack(codes)
    assert distances(packed, pace) == pytest.approx(squareform(slow, checks=False))
    assert np.array_equal(nearest(packed, packed[:9], pace), slow[:, :9].argmin(axis=1))


def test_the_consensus_keeps_what_most_runs_have(pace):
    rows = np.arange(100)
    nested = Grouping(np.array([-1, 0, 1]), (rows < 50) + 1 * (rows < 20))
    shifted = Grouping(np.array([-1, 0, 1]), (rows < 55) + 1 * (rows < 22))
    other = Grouping(np.array([-1, 0]), 1 * (rows >= 80))
    assert overlaps(nested, shifted)[1] == pytest.approx([0.5, 50 / 55, 22 / 50])
    agreed = consensus_tree([shifted, nested, other, nested], pace)
    assert np.array_equal(agreed.parents, nested.parents)
    assert np.array_equal(agreed.nodes, nested.nodes)

"""Paths, profiles and the dynamic programming, against enumeration."""

import itertools
from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smrf_pymol.alignment.alphabet import GAP
from smrf_pymol.alignment.sampling import (
    Paths,
    Profile,
    Sequences,
    best_paths,
    refine,
    sampled_paths,
)
from smrf_pymol.alignment.sampling.decoding import likely_paths
from smrf_pymol.alignment.sampling.profile import DD, DM, II, IM, MD, MI, MM
from smrf_pymol.compute import Workers

SEEDS = st.integers(0, 2**32 - 1)
quick = settings(max_examples=25, deadline=None, derandomize=True)


@pytest.fixture(scope="module")
def workers():
    with Workers(2) as workers:
        yield workers


def random_paths(random, rows=8, width=9):
    codes, columns = [], []
    for length in random.integers(0, 14, rows):
        path = np.full(length, -1, np.int32)
        held = random.integers(0, min(length, width) + 1)
        places = np.sort(random.choice(length, held, replace=False))
        path[places] = np.sort(random.choice(width, held, replace=False))
        codes.append(random.integers(0, 4, length).astype(np.uint8))
        columns.append(path)
    return Paths(Sequences.of(codes), np.concatenate(columns), width)


def random_profile(random, width):
    states = [random.dirichlet(np.ones(size), width) for size in (3, 2, 2)]
    return Profile(
        random.dirichlet(np.full(GAP, 2), width),
        np.hstack(states),
        random.dirichlet(np.ones(width)),
        random.uniform(0.01, 0.3, width),
        np.full(GAP, 1 / GAP),
    )


def every_path(profile, codes):
    """Return the odds of each path."""
    found, moves = {}, profile.transitions
    for size in range(1, min(len(codes), profile.width) + 1):
        for places, columns in itertools.product(
            itertools.combinations(range(len(codes)), size),
            itertools.combinations(range(profile.width), size),
        ):
            odds = profile.entries[columns[0]] * profile.exits[columns[-1]]
            odds *= np.prod(profile.emissions[columns, codes[list(places)]] * GAP)
            for (i, j), (k, m) in itertools.pairwise(zip(places, columns, strict=True)):
                odds *= 1 - profile.exits[j]
                if m > j + 1:
                    odds *= moves[j, MD] * moves[j + 1 : m - 1, DD].prod()
                    odds *= moves[m - 1, DM] * (k == i + 1)
                elif k > i + 1:
                    odds *= moves[j, MI] * moves[j, II] ** (k - i - 2) * moves[j, IM]
                else:
                    odds *= moves[j, MM]
            path = np.full(len(codes), -1)
            path[list(places)] = columns
            found[tuple(path)] = odds
    return found


@quick
@given(SEEDS)
def test_decoding_agrees_with_enumeration(workers, seed):
    random = np.random.default_rng(seed)
    profile = random_profile(random, random.integers(1, 6))
    codes = random.integers(0, GAP, random.integers(1, 7)).astype(np.uint8)
    odds, sequences = every_path(profile, codes), Sequences.of([codes])
    paths, scores = best_paths(profile, sequences, workers)
    assert odds[tuple(paths[0])] == pytest.approx(max(odds.values()), rel=1e-2)
    assert scores[0] == pytest.approx(np.log(max(odds.values())), abs=1e-4)

    chances = np.zeros((len(codes), profile.width + 1))
    for path, value in odds.items():
        chances[np.arange(len(codes)), path] += value / sum(odds.values())
    gains = np.pad(chances[:, :-1] - 0.01, ((0, 0), (0, 1)))
    paths, scores = likely_paths(profile, sequences, workers)
    assert scores[0] == pytest.approx(np.log(sum(odds.values())))
    best = max(gains[np.arange(len(codes)), path].sum() for path in odds)
    assert gains[np.arange(len(codes)), paths[0]].sum() == pytest.approx(best)

    earlier = np.array(list(odds)[random.integers(len(odds))], np.int32)
    gains[np.arange(len(codes)), earlier] += 0.3 * (earlier >= 0)
    paths, _ = likely_paths(profile, sequences, workers, earlier=earlier)
    best = max(gains[np.arange(len(codes)), path].sum() for path in odds)
    assert gains[np.arange(len(codes)), paths[0]].sum() == pytest.approx(best)


@pytest.mark.parametrize("temperature", [1, 0.5])
def test_paths_are_drawn_by_their_probability(workers, temperature):
    random = np.random.default_rng(0)
    profile, codes = random_profile(random, 5), np.arange(5, dtype=np.uint8)
    odds = {p: x ** (1 / temperature) for p, x in every_path(profile, codes).items()}
    copies = Sequences.of([codes] * 20_000)
    drawn = sampled_paths(profile, copies, workers, random, temperature)
    seen = Counter(map(tuple, drawn.columns.reshape(-1, 5).tolist()))
    for path, value in odds.items():
        expected = len(copies) * value / sum(odds.values())
        assert abs(seen[path] - expected) <= 5 * expected**0.5 + 2


def test_a_long_strong_match_does_not_overflow(workers):
    random = np.random.default_rng(0)
    codes = random.integers(0, GAP, 1500).astype(np.uint8)
    own = Paths(Sequences.of([codes]), np.arange(1500, dtype=np.int32), 1500)
    profile = Profile.estimate(own, np.array([30.0]))
    kept = np.r_[0:600, 640:1500]
    target = Sequences.of([np.insert(codes[kept], 1000, [0] * 50)])
    truth = np.insert(kept, 1000, [-1] * 50)
    for paths in (
        best_paths(profile, target, workers)[0],
        likely_paths(profile, target, workers)[0],
        sampled_paths(profile, target, workers, random, 0.5),
    ):
        assert (paths[0] == truth).mean() > 0.99


@quick
@given(SEEDS)
def test_paths_survive_becoming_an_alignment(seed):
    paths = random_paths(np.random.default_rng(seed))
    alignment = paths.alignment([""] * len(paths))
    again = Paths.of(alignment)
    for row in range(len(paths)):
        for codes, columns in (
            alignment.sequence(row),
            (again.sequences[row], again[row]),
        ):
            assert codes.tolist() == paths.sequences[row].tolist()
            assert columns.tolist() == paths[row].tolist()


@quick
@given(SEEDS, st.sampled_from([0.15, 1]))
def test_refining_keeps_residues_and_columns_in_order(workers, seed, filled):
    paths = random_paths(np.random.default_rng(seed))
    before = paths.columns.copy()
    found, template = refine(paths, np.full(8, 3.0), workers, sweeps=2, filled=filled)
    assert (paths.columns == before).all()
    assert (found.sequences.codes == paths.sequences.codes).all()
    assert len(template) == found.width > found.columns.max()
    for columns in (template, *(found[row] for row in range(len(found)))):
        assert (np.diff(columns[columns >= 0]) > 0).all()


@pytest.mark.parametrize("conserved", [True, False])
def test_only_a_conserved_insertion_gains_columns(workers, conserved):
    random = np.random.default_rng(1)
    rows = np.tile(random.integers(0, GAP, 66), (60, 1))
    noise = random.random(rows.shape) < 0.3
    noise[:, 30:36] |= not conserved
    mean = Profile.from_counts(np.zeros((1, 29))).background
    rows[noise] = random.choice(GAP, noise.sum(), p=mean)
    path = np.insert(np.arange(60, dtype=np.int32), 30, [-1] * 6)
    paths = Paths(Sequences.of(list(rows.astype(np.uint8))), np.tile(path, 60), 60)
    _, template = refine(paths, paths.weights(), workers)
    assert template.tolist() == (path.tolist() if conserved else list(range(60)))

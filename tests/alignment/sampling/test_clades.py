"""Merging and refining clades, on planted families."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from smrf_pymol.alignment.mixture import bundled_mixture
from smrf_pymol.alignment.sampling import Paths, Sequences
from smrf_pymol.alignment.sampling.clades import Clade, log_odds
from smrf_pymol.alignment.sampling.family import align_family
from smrf_pymol.alignment.sampling.kinship import RELATED
from smrf_pymol.alignment.sampling.merging import merge_clades, refine_clades
from smrf_pymol.alignment.sampling.similarity import POWER, shared_words
from smrf_pymol.compute import Workers
from smrf_pymol.progress import silent


def noise(random, length):
    return random.choice(20, length, p=bundled_mixture().mean).astype(np.uint8)


def mutated(random, codes, share):
    return np.where(random.random(len(codes)) < share, noise(random, len(codes)), codes)


def descendants(random, ancestor, count, share=0.3):
    return [mutated(random, ancestor, share) for _ in range(count)]


def clade_of(rows, starts):
    """Return gapless rows, each aligned from its own start, and their similarity."""
    sequences, pairs = Sequences.of(rows), zip(rows, starts, strict=True)
    columns = np.concatenate([np.arange(len(row)) + start for row, start in pairs])
    paths = Paths(sequences, columns.astype(np.int32), columns.max() + 1)
    similarity = shared_words(sequences)
    return Clade(np.arange(len(rows)), paths, similarity**POWER), similarity


def agreement(paths, first, second):
    """Return how often two sets of rows have the same residue number in a column."""
    table = paths.columns.reshape(len(paths), -1)
    upper, lower = table[first, None], table[None, second]
    return ((upper == lower) & (upper >= 0)).mean()


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 2**32 - 1))
def test_clades_keep_every_residue_in_order(seed):
    random = np.random.default_rng(seed)
    ancestor, size = noise(random, 30), random.integers(1, 9)
    rows = [
        mutated(random, ancestor, random.random())[random.integers(30) :]
        for _ in range(size)
    ]
    sequences = Sequences.of(rows)
    similarity, kinship = shared_words(sequences), random.uniform(0, 50, size)
    merged = merge_clades(sequences, similarity, kinship, silent)
    assert sorted(row for clade in merged for row in clade.rows) == list(range(size))
    refined = refine_clades(merged, similarity, 80, silent)
    assert set(refined[0].rows) >= set(merged[0].rows)
    for clade in *merged, *refined:
        assert clade.paths.used().tolist() == list(range(clade.paths.width))
        for place, row in enumerate(clade.rows):
            assert clade.paths.sequences[place].tolist() == rows[row].tolist()
            assert (np.diff(clade.paths[place]) > 0).all()


@pytest.mark.parametrize(("moves", "low", "high"), [(0, 0, 0), (80, 0.9, 1)])
def test_refining_frees_a_clade_from_a_shared_error(moves, low, high):
    random = np.random.default_rng(0)
    ancestor = noise(random, 100)
    rows = descendants(random, ancestor, 15)
    rows += descendants(random, mutated(random, ancestor, 0.6), 15)
    shifted, similarity = clade_of(rows, [0] * 15 + [4] * 15)
    (found,) = refine_clades([shifted], similarity, moves, silent)
    paths = found.paths.take(np.argsort(found.rows))
    assert low <= agreement(paths, slice(15), slice(15, None)) <= high


def test_refining_takes_in_a_branch_and_leaves_out_another_family():
    random = np.random.default_rng(0)
    ancestor = noise(random, 100)
    founders = ancestor, noise(random, 100), mutated(random, ancestor, 0.6)
    rows = [row for codes in founders for row in descendants(random, codes, 10, 0.4)]
    whole, similarity = clade_of(rows, [0] * 30)
    found = [whole.part(whole.rows // 10 == number) for number in range(3)]
    family = refine_clades(found, similarity, 80, silent)[0]
    assert sorted(family.rows) == [*range(10), *range(20, 30)]


def test_a_shared_bias_is_no_kinship():
    random = np.random.default_rng(0)
    ancestors = [mutated(random, np.full(60, 8, np.uint8), 0.65) for _ in range(2)]
    first, second = (
        clade_of(descendants(random, codes, 8), [0] * 8)[0] for codes in ancestors
    )
    assert log_odds(first, second) < RELATED
    assert log_odds(first, first) > 40


def test_a_small_remote_branch_stays_whole_in_the_family():
    random = np.random.default_rng(0)
    ancestor = noise(random, 150)
    remote = mutated(random, ancestor, 0.5)
    remote[60:] = mutated(random, ancestor, 0.8)[60:]
    rows = descendants(random, ancestor, 60, 0.5) + descendants(random, remote, 4)
    with Workers(2) as workers:
        family = align_family(Sequences.of(rows), workers)
    assert agreement(family.paths, slice(60), slice(60, None)) > 0.85

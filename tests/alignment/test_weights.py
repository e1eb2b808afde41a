"""Row weights and column scores against their definitions."""

from collections import Counter

import numpy as np
import pytest
from helpers import trypsin_rows
from scipy.spatial.distance import jensenshannon
from scipy.stats import entropy

from smrf_pymol.alignment import weights
from smrf_pymol.alignment.alphabet import GAP, encode
from smrf_pymol.alignment.columns import BACKGROUND, column_counts, conservation_scores
from smrf_pymol.errors import InputError


@pytest.fixture(scope="module")
def states():
    return np.minimum([encode(row) for row in trypsin_rows()[:150]], GAP).T.copy()


def identities(states):
    return (states[:, :, None] == states[:, None, :]).mean(axis=0)


def test_sampled_weights_estimate_their_sum_over_pairs(states):
    exact = 1 / (identities(states) ** 12).sum(axis=1)
    sampled = weights.sampled_weights(states)
    assert sampled.sum() == pytest.approx(exact.sum(), rel=0.05)
    assert np.corrcoef(sampled, exact)[0, 1] > 0.9


def test_repeating_and_reordering_rows_adds_no_evidence(states):
    states = states.copy()
    states[10:, 0] = GAP
    once = weights.sampled_weights(states)
    twice = weights.sampled_weights(np.tile(states, 2)[:, ::-1])[::-1]
    np.testing.assert_allclose(twice, np.tile(once, 2) / 2)


def test_identity_weights_count_neighbours_at_80_percent(states, workers):
    expected = 1 / (identities(states) >= 0.8).sum(axis=1)
    np.testing.assert_allclose(weights.identity_weights(states, workers), expected)


def test_identity_weights_refuse_what_would_take_hours(workers):
    states = np.zeros((2, weights.MOST_ROWS_FOR_IDENTITY + 1), np.uint8)
    with pytest.raises(InputError, match="use the default weights"):
        weights.identity_weights(states, workers)


def test_henikoff_weights_follow_the_definition(states):
    tallies = [Counter(column[column != GAP].tolist()) for column in states]
    expected = np.array(
        [
            np.mean(
                [
                    1 / (len(t) * t[a])
                    for t, a in zip(tallies, row, strict=True)
                    if a != GAP
                ]
            )
            for row in states.T.tolist()
        ]
    )
    found = weights.henikoff_weights(states)
    np.testing.assert_allclose(found, expected / expected.mean())


def test_conservation_scores_equal_scipys_divergences(states, workers):
    row_weights = np.random.default_rng(0).random((1, states.shape[1]), np.float32)
    counts = column_counts(states, row_weights, np.zeros(len(states), int), workers)
    scores = conservation_scores(counts)
    overall = counts[:, :GAP].sum(axis=0)
    for column in range(0, len(states), 17):
        tally = np.bincount(states[column], row_weights[0], GAP + 1)
        filled = 1 - tally[GAP] / tally.sum()
        expected = {
            "kld": entropy(tally[:GAP], overall),
            "jsd": jensenshannon(tally[:GAP], overall) ** 2,
            "conservation": jensenshannon(tally[:GAP], BACKGROUND) ** 2 * filled,
        }
        assert {k: v[column] for k, v in scores.items()} == pytest.approx(expected)

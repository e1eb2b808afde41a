"""Find a family's members among unaligned sequences, align them and place them."""

from typing import NamedTuple

import numpy as np

from .alignment.sampling import Paths, Sequences
from .arrays import Indices, Table
from .compute import Workers
from .hierarchy.model import deepest_sure
from .hierarchy.realignment import HierarchicalHmm

#: The nats by which a member's best path must exceed the logarithm of its length. An
#: unrelated sequence does so with a probability below ``exp(-_LEAST_SCORE)``.
_LEAST_SCORE = 14.0
#: What the root must give for a subgroup's profile to be tried.
_WORTH_TRYING = 2.0
_ROUNDS = 2


class Placements(NamedTuple):
    """What became of some sequences.

    Attributes
    ----------
    nodes
        The deepest node that is 90% sure to hold each; -1 for a stranger.
    probabilities
        Sequences by nodes: that each lies in each subtree.
    scores
        The log odds, in nats, of the best profile that was tried.
    paths
        Through the root's columns.
    """

    nodes: Indices
    probabilities: Table
    scores: Table
    paths: Paths


def classify(
    hmm: HierarchicalHmm, sequences: Sequences, workers: Workers
) -> Placements:
    """Align sequences to the root, and again to the nodes that they then resemble."""
    hierarchy = hmm.hierarchy
    paths, scores = hmm.aligned(sequences, 0, workers)
    chance = np.log(sequences.lengths.clip(1))
    tried = np.zeros(len(sequences), np.int64)
    pending = np.flatnonzero(scores > chance + _WORTH_TRYING)
    for _ in range(_ROUNDS):
        best = hierarchy.profiles.scores(paths.take(pending).matrix()).argmax(axis=1)
        fresh = (best != tried[pending]) & (best > 0)
        pending, best = pending[fresh], best[fresh]
        tried[pending] = best
        for node in np.unique(best).tolist():
            rows = pending[best == node]
            found, fits = hmm.aligned(sequences.take(rows), node, workers)
            better = np.flatnonzero(fits > scores[rows])
            found = hmm.alignment.lifted(found.take(better), node)
            paths.columns[sequences.places(rows[better])] = found.columns
            scores[rows[better]] = fits[better]
    members = np.flatnonzero(scores > chance + _LEAST_SCORE)
    probabilities = np.zeros((len(sequences), len(hierarchy)))
    probabilities[members] = hierarchy.probabilities(paths.take(members).matrix())
    return Placements(deepest_sure(probabilities), probabilities, scores, paths)

"""Tell a family's members from strangers, by log odds in nats."""

import numpy as np
from numpy.typing import ArrayLike

from ...arrays import Table
from ...compute import Workers
from ...progress import Progress
from .decoding import likely_paths
from .paths import Paths
from .profile import Profile

#: A score that needs no second look.
SURE = 25.0
#: What a sequence or a group needs. Shuffled sequences score about 2.
RELATED = 7.0
#: What a diverse group needs if its sequences are as long as the family's.
WEAK = 5.0
#: What such a group needs to be called a possible remote branch.
HINT = 3.0


def discount(backwards: ArrayLike) -> Table:
    """Return the part of a score that the reversed sequence gains too.

    That part comes from composition or periodicity, and is no sign of descent.
    """
    return np.maximum(np.subtract(backwards, 2), 0)


def aligned_kin(
    profile: Profile,
    earlier: Paths,
    allowance: Table,
    workers: Workers,
    progress: Progress,
) -> Paths:
    """Align the sequences that are related once their `allowance` is added."""
    sequences = earlier.sequences
    paths, scores = likely_paths(profile, sequences, workers, progress, earlier.columns)
    scores += allowance
    unsure = np.flatnonzero((scores >= RELATED) & (scores < SURE))
    backwards = sequences.take(unsure).reversed()
    _, fits = likely_paths(profile, backwards, workers, lambda at, _: progress(at, 1))
    scores[unsure] -= discount(fits)
    paths.columns[(scores < RELATED).repeat(sequences.lengths)] = -1
    return paths

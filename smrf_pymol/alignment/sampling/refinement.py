"""Improve an alignment by sampling its paths and choosing its columns, in turn."""

import numpy as np

from ...arrays import Indices
from ...compute import Workers
from ..weights import Weights
from .choice import choose_columns
from .decoding import best_paths, sampled_paths
from .paths import Paths
from .profile import Profile, count


def refine(
    paths: Paths,
    weights: Weights,
    workers: Workers,
    *,
    seed: int = 0,
    sweeps: int = 6,
    blocks: int = 3,
    filled: float = 1.0,
) -> tuple[Paths, Indices]:
    """Return better paths, and for each of their columns its old number or -1.

    Parameters
    ----------
    sweeps
        How often each sequence is realigned, after the columns have been chosen anew.
        The temperature falls from 1, and the last sweep takes the best paths.
    blocks
        A sweep takes the sequences out of the profile in this many parts.
    filled
        A column with more than this share of the weight needs no BILD score.
    """
    random, template = np.random.default_rng(seed), np.arange(paths.width)
    for sweep in range(sweeps):
        paths, step = choose_columns(paths, weights, filled)
        template = np.append(template, -1)[step]
        counts = count(paths, weights)
        for rows in np.array_split(random.permutation(len(paths)), blocks):
            block = paths.take(rows)
            counts = np.maximum(counts - count(block, weights[rows]), 0)
            given = Profile.from_counts(counts), block.sequences, workers
            if sweep == sweeps - 1:
                block, _ = best_paths(*given)
            else:
                block = sampled_paths(*given, random, 1 - 0.5 * sweep / sweeps)
            counts += count(block, weights[rows])
            paths.columns[paths.sequences.places(rows)] = block.columns
    return paths, template

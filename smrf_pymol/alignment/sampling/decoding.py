"""Align many sequences to one profile: by the best path, or by a random one."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from ...arrays import Table
from ...compute import Workers
from ...progress import Progress, silent
from ..alphabet import GAP, UNKNOWN
from .kernels import draw_paths, find_best_paths
from .paths import Columns, Paths, Sequences, offsets_of
from .posterior import find_likely_paths
from .profile import ENTRY, EXIT, IM, Profile

ALIGNING = "Aligning the sequences"
#: Pairs of a residue and a column between two reports of progress.
_CELLS_AT_ONCE = 50_000_000


def best_paths(
    profile: Profile,
    sequences: Sequences,
    workers: Workers,
    progress: Progress = silent,
) -> tuple[Paths, NDArray[np.float64]]:
    """Return each sequence's most probable path, and its log odds in nats.

    Flanks are free, so the best score of an unrelated sequence grows as the logarithm
    of its length. An empty sequence scores minus infinity.
    """
    with np.errstate(divide="ignore"):
        odds, moves = (
            np.maximum(np.log(table), -1e4).astype(np.float32)
            for table in _tables(profile)
        )
    columns = np.full(len(sequences.codes), -1, np.int32)
    scores = np.full(len(sequences), -np.inf)
    for start, stop in _batches(sequences, profile.width, progress):
        given = sequences.codes, sequences.offsets[start : stop + 1], odds, moves
        workers.run(find_best_paths, stop - start, *given, columns, scores[start:stop])
    return Paths(sequences, columns, profile.width), scores


def sampled_paths(
    profile: Profile,
    sequences: Sequences,
    workers: Workers,
    random: np.random.Generator,
    temperature: float = 1.0,
) -> Paths:
    """Draw each path in proportion to ``probability ** (1 / temperature)``."""
    odds, moves = (table ** (1 / temperature) for table in _tables(profile))
    columns = np.full(len(sequences.codes), -1, np.int32)
    seeds = random.integers(2**32, size=len(sequences))
    given = sequences.codes, sequences.offsets, odds, moves
    workers.run(draw_paths, len(sequences), *given, columns, seeds)
    return Paths(sequences, columns, profile.width)


def likely_paths(
    profile: Profile,
    sequences: Sequences,
    workers: Workers,
    progress: Progress = silent,
    earlier: Columns | int = -1,
) -> tuple[Paths, NDArray[np.float64]]:
    """Return the paths of the highest expected accuracy, and the log odds over all.

    They are better than the most probable paths, and take longer to find. A residue
    keeps its `earlier` column unless the profile clearly prefers another.
    """
    tables, codes = _tables(profile), sequences.codes.astype(np.int32)
    columns, scores = np.full(len(codes), earlier, np.int32), np.empty(len(sequences))
    for start, stop in _batches(sequences, 2 * profile.width, progress):
        given = codes, sequences.offsets[start : stop + 1], *tables, columns
        workers.run(find_likely_paths, stop - start, *given, scores[start:stop])
    return Paths(sequences, columns, profile.width), scores


def likely_columns(profile: Profile, frequencies: Table) -> tuple[Columns, float]:
    """Do as `likely_paths` for one sequence of columns with these `frequencies`."""
    (odds, moves), length = _tables(profile), len(frequencies)
    given = np.arange(length, dtype=np.int32), offsets_of([length])
    columns, scores = np.full(length, -1, np.int32), np.empty(1)
    # Unlike a dense product, this starts no threads and always sums in one order.
    odds = csr_matrix(frequencies) @ odds[:GAP]
    find_likely_paths(0, 1, *given, odds, moves, columns, scores)
    return columns, float(scores[0])


def _tables(profile: Profile) -> tuple[Table, Table]:
    """Return the odds of each code, and the probability of each move, by column."""
    odds = np.ones((UNKNOWN + 1, profile.width))
    odds[:GAP] = (profile.emissions / profile.background).T
    moves = np.empty((EXIT + 1, profile.width))
    moves[:ENTRY] = profile.transitions.T
    moves[ENTRY], moves[EXIT] = profile.entries, profile.exits
    moves[:IM] *= 1 - profile.exits
    return odds, moves


def _batches(
    sequences: Sequences, width: int, progress: Progress
) -> Iterator[tuple[int, int]]:
    offsets, start = sequences.offsets[:-1], 0
    while start < len(offsets):
        progress(ALIGNING, start / len(offsets))
        stop = int(offsets.searchsorted(offsets[start] + _CELLS_AT_ONCE // width + 1))
        yield start, stop
        start = stop

"""Align unaligned homologues, and set aside the sequences that are not related."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...arrays import Indices, Table
from ...compute import Workers
from ...progress import Progress, silent
from ..alphabet import Codes
from .choice import choose_columns
from .decoding import ALIGNING, best_paths
from .hmmer import first_profile
from .kinship import SURE, aligned_kin
from .merging import merge_clades, refine_clades
from .paths import Paths, Sequences, offsets_of
from .profile import Profile
from .similarity import POWER, flat_weights, identities, shared_words

#: The profile is learned from at most so many sequences, picked from so many.
_TEACHERS, _POOL = 400, 1200
#: Fewer teach a long family, so that merging them fills about this many cells.
_CELLS = 50_000_000
#: A column is kept if it holds this share of the fullest column's weight.
_FILLED = 0.15


@dataclass(frozen=True, eq=False)
class Family:
    """Aligned sequences. A stranger has no residue in any column.

    Attributes
    ----------
    paths
        Every sequence's path.
    width
        The number of the family's columns. Any further ones are those of lookalikes:
        groups of the family's length that show only a hint of kinship with it.
    """

    paths: Paths
    width: int


def align_family(
    sequences: Sequences,
    workers: Workers,
    *,
    query: Sequence[Codes] = (),
    lookalikes: bool = False,
    seed: int = 0,
    moves: int = 80,
    progress: Progress = silent,
) -> Family | None:
    """Align the family that a sequence of the `query` belongs to, or the commonest.

    No sequence may be empty. Their order and their copies do not change the result.
    At most `moves` clades are placed a second time. Returns None if there is no such
    family.
    """
    random = np.random.default_rng(seed)
    distinct, copies = _distinct(sequences, random)
    # Learning takes about as long as aligning 20 sequences for each teacher.
    learnt = min(1 / (1 + len(distinct) / (20 * _TEACHERS)), 0.8)

    def part(start: float, stop: float) -> Progress:
        first, last = np.interp([start, stop], [0, 0.8, 1], [0, learnt, 1]).tolist()
        return lambda _, done: progress(ALIGNING, first + done * (last - first))

    profile = first_profile(distinct, query, workers, lambda: progress(ALIGNING, 0))
    if profile is None:
        return None
    first, kinship = best_paths(profile, distinct, workers, part(0.1, 0.15))
    report = partial(part(0.15, 0.15), ALIGNING, 0)
    report()
    places, windows = _windows(first)

    report()
    rows = _teachers(windows, kinship, random)
    teachers = windows.take(rows)
    report()
    similarity = (identities(teachers) + shared_words(teachers.sequences)) / 2
    clades = merge_clades(
        teachers.sequences, similarity, kinship[rows], part(0.15, 0.65)
    )
    clades = refine_clades(clades, similarity, moves, part(0.65, 0.8))

    # A window is the best of the several that a long sequence has.
    allowance = np.log(windows.sequences.lengths / distinct.lengths)
    columns = np.full(len(distinct.codes), -1, np.int32)
    left = np.arange(len(distinct))
    widths: list[int] = []
    for clade in clades if lookalikes else clades[:1]:
        paths, profile = _trimmed(clade.paths)
        members = rows[clade.rows]
        # One profile blurs a remote clade, so the teachers' paths still have a say.
        known = np.full(len(places), -1, np.int32)
        known[windows.sequences.places(members)] = paths.columns
        earlier = Paths(windows.sequences, known, paths.width).take(left)
        taught = np.where(np.isin(left, members), np.inf, allowance[left])
        aligning = part(1 if widths else 0.8, 1)
        kin = aligned_kin(profile, earlier, taught, workers, aligning)
        kin = kin.keeping(kin.used())
        placed = kin.columns >= 0
        at = places[windows.sequences.places(left)[placed]]
        columns[at] = kin.columns[placed] + sum(widths)
        left = left[~kin.placed()]
        widths.append(kin.width)
    return Family(Paths(distinct, columns, sum(widths)).take(copies), widths[0])


def _trimmed(paths: Paths) -> tuple[Paths, Profile]:
    """Choose the columns that all sequences will have, and return their profile."""
    weights = _weights(paths)
    held = paths.held(weights)
    paths = paths.keeping(np.flatnonzero(held >= _FILLED * held.max()))
    # Refining takes apart the insertions of small clades. This stacks them again.
    paths, _ = choose_columns(paths, weights, _FILLED)
    return paths, Profile.estimate(paths, weights)


def _distinct(
    sequences: Sequences, random: np.random.Generator
) -> tuple[Sequences, Indices]:
    """Return the different sequences in a random order, and each row's among them."""
    rows = [sequences[row].tobytes() for row in range(len(sequences))]
    known = sorted(set(rows))
    known = [known[index] for index in random.permutation(len(known))]
    numbers = {row: number for number, row in enumerate(known)}
    codes = np.frombuffer(bytearray().join(known), np.uint8)
    distinct = Sequences(codes, offsets_of([len(row) for row in known]))
    return distinct, np.array([numbers[row] for row in rows])


def _windows(paths: Paths) -> tuple[Indices, Paths]:
    """Cut other domains off long sequences; return the residues kept, and paths."""
    sequences, width = paths.sequences, paths.width
    starts, stops = sequences.offsets[:-1].copy(), sequences.offsets[1:].copy()
    for row in np.flatnonzero(sequences.lengths > 1.5 * width + 60).tolist():
        path = paths[row]
        first, last = np.flatnonzero(path >= 0)[[0, -1]]
        # Leave room for the columns that the path has not reached.
        before, after = (30 + 3 * n // 2 for n in (path[first], width - 1 - path[last]))
        stops[row] = starts[row] + min(last + 1 + after, len(path))
        starts[row] += max(first - before, 0)
    offsets = offsets_of(stops - starts)
    places = np.arange(offsets[-1]) + (starts - offsets[:-1]).repeat(stops - starts)
    cut = Sequences(sequences.codes[places], offsets)
    return places, Paths(cut, paths.columns[places], width)


def _teachers(paths: Paths, kinship: Table, random: np.random.Generator) -> Indices:
    """Pick diverse, whole sequences, of which at most a third are of doubtful kin."""
    most = int(np.clip(_CELLS / paths.width**2, 60, _TEACHERS))
    sure = kinship >= min(SURE, kinship.max())
    pool = np.append(np.flatnonzero(sure)[:_POOL], np.flatnonzero(~sure)[: _POOL // 3])
    merit = _weights(paths.take(pool), 5) * random.uniform(0.5, 1, len(pool))
    ranked = pool[np.argsort(-merit)]
    allowed = sure[ranked] | ((~sure[ranked]).cumsum() <= most // 3)
    return np.sort(ranked[allowed][:most])


def _weights(paths: Paths, power: float = POWER) -> Table:
    """Return flat weights, less for fragments."""
    lengths = paths.sequences.lengths
    whole = np.minimum(lengths / np.median(lengths), 1)
    return flat_weights(identities(paths), power) * whole**2

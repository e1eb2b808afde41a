"""Realign a subgroup where many of its rows have insertions.

Those stretches are cut out, joined and sampled as one short alignment. The rest keeps
its parent's columns, which saves most of the work.
"""

from bisect import bisect_left

import numpy as np
from scipy.ndimage import binary_dilation, maximum_filter1d

from ...alignment.alphabet import GAP, encode
from ...alignment.sampling import Paths, Profile, Sequences, best_paths, refine
from ...alignment.weights import Weights
from ...arrays import Indices, Mask
from ...compute import Workers
from .editing import closed, selected, slots
from .gains import LEAST_EVIDENCE, worth
from .model import NEW

#: A place is realigned if this share of the weight has an indel within `_NEAR` columns.
_LEAST_SHARE = 0.4
_NEAR = 3
#: Further columns on either side.
_MARGIN = 1
#: Every row gets these residues in place of the columns between stretches. They hold
#: the ends of each in place, which the aligner would otherwise leave out for free.
_PIN = encode("WCHW")
_SWEEPS, _BLOCKS = 3, 2
#: A column this full is kept even if it varies, so that an insertion stays whole.
_FILLED = 0.5
#: A column stays its parent's if at least this share of its residues came from there.
_LEAST_OVERLAP = 0.2


def unsettled(sample: Paths, weights: Weights) -> tuple[Mask, Mask]:
    """Return the stretches that many rows have indels in, and those with insertions."""
    present = sample.matrix() != GAP
    begun = np.logical_or.accumulate(present, axis=1)
    gaps = ~present & begun & np.logical_or.accumulate(present[:, ::-1], 1)[:, ::-1]
    inserts, outside = np.zeros_like(gaps), sample.columns < 0
    inserts[sample.sequences.owners[outside], slots(sample)[outside].clip(0)] = True
    near = maximum_filter1d([gaps | inserts, inserts], 2 * _NEAR + 1, axis=2)
    either, inserted = weights @ near >= _LEAST_SHARE * weights.sum()
    either = maximum_filter1d(either, 2 * _MARGIN + 1)
    stretches = np.cumsum(~either)
    return either, either & np.isin(stretches, stretches[inserted])


def realigned(
    paths: Paths,
    sample: Indices,
    weights: Weights,
    columns: Mask,
    workers: Workers,
    seed: int,
) -> tuple[Paths, Indices]:
    """Learn some `columns` anew from a weighted sample, and align all paths to them.

    Returns the paths and their template. It has every old column, and proposed ones.
    """
    homes = slots(paths)
    inside = columns[homes.clip(0)]
    homes, pieces = homes[inside], selected(paths, inside)
    found = _sampled(pieces, homes, sample, weights, columns, workers, seed)

    taught = found.take(sample)
    places = pieces.sequences.places(sample)
    shares = weights[taught.sequences.owners]
    step = _template(taught, pieces.columns[places], shares, paths.width)
    follows = _follows(taught, homes[places], shares, step)
    gained = follows[step == NEW]
    template = np.insert(np.arange(paths.width), gained + 1, NEW)
    numbers = np.flatnonzero(template != NEW)
    targets = numbers[step]
    targets[step == NEW] = np.flatnonzero(template == NEW)

    # A residue that slid into the next stretch would pass those that were left alone.
    moved = np.append(targets, -1)[found.columns]
    settled = np.flatnonzero(~columns)
    stretches = settled.searchsorted(homes.clip(0))
    bounds = np.concatenate([[-1], numbers[settled], [len(template)]])
    moved[(moved <= bounds[stretches]) | (moved >= bounds[stretches + 1])] = -1
    before, after = (paths.renumbered(numbers, len(template)) for _ in range(2))
    after.columns[inside] = moved
    after = closed(after)

    # The objective must rise in each stretch. Sampling can lose weak columns.
    changed = np.flatnonzero(binary_dilation(np.append(columns, True)[template]))
    gains = worth(after.take(sample), weights, changed).mean(axis=0)
    gains -= worth(before.take(sample), weights, changed).mean(axis=0)
    gains = np.bincount(numbers[settled].searchsorted(changed), gains, len(settled) + 1)
    worse = np.flatnonzero(inside)[gains[stretches] < LEAST_EVIDENCE]
    after.columns[worse] = before.columns[worse]
    return after, template


def _sampled(
    pieces: Paths,
    homes: np.ndarray,
    sample: Indices,
    weights: Weights,
    columns: Mask,
    workers: Workers,
    seed: int,
) -> Paths:
    """Align the stretches' residues, with a `_PIN` for each run of other columns."""
    starts = ~columns & np.append(True, columns[:-1])
    runs, passed, size = int(starts.sum()), starts.cumsum(), len(_PIN)
    numbers = columns.cumsum() - 1 + size * passed
    pins = (numbers[starts, None] + np.arange(1 - size, 1)).ravel()
    sequences, rows = pieces.sequences, np.arange(len(pieces))
    keys = sequences.owners * (runs + 1) + passed[homes.clip(0)]
    at = keys.searchsorted(
        (rows[:, None] * (runs + 1) + np.arange(runs)).ravel(), "right"
    )
    at = at.repeat(size)
    real = np.insert(np.ones(len(keys), bool), at, False)
    pinned = Paths(
        Sequences(
            np.insert(sequences.codes, at, np.tile(_PIN, len(rows) * runs)),
            sequences.offsets + len(pins) * np.arange(len(rows) + 1),
        ),
        np.insert(pieces.renumbered(numbers, 0).columns, at, np.tile(pins, len(rows))),
        int(numbers[-1]) + 1,
    )
    taught, _ = refine(
        pinned.take(sample),
        weights,
        workers,
        seed=seed,
        sweeps=_SWEEPS,
        blocks=_BLOCKS,
        filled=_FILLED,
    )
    found, _ = best_paths(Profile.estimate(taught, weights), pinned.sequences, workers)
    held, pinning = (
        np.bincount(found.columns[kind] + 1, minlength=found.width + 1)[1:]
        for kind in (real, ~real)
    )
    return selected(found, real).keeping(np.flatnonzero(held > pinning))


def _template(paths: Paths, old: np.ndarray, weights: Weights, width: int) -> Indices:
    """Pair columns, in order, with the old ones that held most of their residues.

    The sampler's own template would call a column new that it dropped and found again.
    """
    placed = paths.columns >= 0
    totals = np.bincount(paths.columns[placed], weights[placed], paths.width)
    both = placed & (old >= 0)
    cells = paths.columns[both].astype(np.int64) * width + old[both]
    cells, index = np.unique(cells, return_inverse=True)
    overlaps = np.bincount(index, weights[both])
    strong = overlaps >= _LEAST_OVERLAP * totals[cells // width]
    pairs = [(-1, -1), (paths.width, width)]
    for cell in cells[strong][np.argsort(-overlaps[strong], kind="stable")].tolist():
        new, source = divmod(cell, width)
        at = bisect_left(pairs, (new, -1))
        if new < pairs[at][0] and pairs[at - 1][1] < source < pairs[at][1]:
            pairs.insert(at, (new, source))
    template = np.full(paths.width, NEW)
    for new, source in pairs[1:-1]:
        template[new] = source
    return template


def _follows(
    paths: Paths, homes: np.ndarray, weights: Weights, template: Indices
) -> Indices:
    """Return the old column after which each new one belongs, or -1 for the start."""
    placed = paths.columns >= 0
    totals, sums = (
        np.bincount(paths.columns[placed], values[placed], paths.width)
        for values in (weights, weights * homes)
    )
    means = np.rint(sums / np.maximum(totals, 1e-9)).astype(np.int64)
    beyond = np.where(template == NEW, np.iinfo(np.int32).max, template)
    limits = np.minimum.accumulate(beyond[::-1])[::-1] - 1
    follows = np.where(template == NEW, np.minimum(means, limits), template)
    return np.maximum.accumulate(follows)

"""Decide which of a realigned subgroup's columns it keeps."""

import numpy as np
from scipy.special import xlogy

from ...alignment.alphabet import GAP, UNKNOWN, Codes
from ...alignment.mixture import bundled_mixture
from ...alignment.sampling import Paths
from ...alignment.weights import Weights
from ...arrays import Indices, Mask, Table
from .model import NEW

#: The nats that a run of new columns, or a realigned stretch, must gain.
LEAST_EVIDENCE = 8.0
#: Without any one child, the rows must still fit a run this well, relative to it.
_LEAST_FIT_OF_REST = 1 / 3
#: A parent's column is dropped if no part of the subgroup fills it to this share.
_LEAST_FILLED = 0.25


def tally(codes: Codes, weights: Weights) -> Table:
    """Return, by column, the weight of each amino acid."""
    width = codes.shape[1]
    cells = codes + (UNKNOWN + 1) * np.arange(width)
    counts = np.bincount(cells.ravel(), weights.repeat(width), width * (UNKNOWN + 1))
    return counts.reshape(width, UNKNOWN + 1)[:, :GAP].astype(float)


def worth(paths: Paths, weights: Weights, columns: Indices) -> Table:
    """Return some columns' BILD scores less their `_freedom`, from either side."""
    counts = tally(paths.keeping(columns).matrix(), weights)
    return bundled_mixture().bild(counts) - _freedom(paths, weights, columns)


def conserved(
    paths: Paths, template: Indices, sample: Indices, weights: Weights, parts: Table
) -> Mask:
    """Return which columns are in runs of new ones that the subgroup as a whole keeps.

    `parts` gives every path's weight in the node itself, and then in each child.
    """
    new, kept = np.flatnonzero(template == NEW), np.zeros(len(template), bool)
    if not len(new):
        return kept
    mixture, codes = bundled_mixture(), paths.matrix()[:, new]
    counts = tally(codes[sample], weights)
    starts = np.flatnonzero(np.diff(new, prepend=-2) > 1)
    evidence = np.add.reduceat(worth(paths.take(sample), weights, new), starts, axis=1)
    passed = evidence.max(axis=0) >= LEAST_EVIDENCE

    odds = np.pad(np.log(mixture.posterior(counts) / mixture.mean), ((0, 0), (0, 2)))
    fits = parts @ np.add.reduceat(odds[np.arange(len(new)), codes], starts, axis=1)
    sizes = parts.sum(axis=1)
    for fit, size in zip(fits[1:], sizes[1:], strict=True):
        rest = (fits.sum(axis=0) - fit) * size
        passed &= rest >= _LEAST_FIT_OF_REST * fit * (sizes.sum() - size) - 1e-6
    kept[new] = passed.repeat(np.diff(starts, append=len(new)))
    return kept


def filled(paths: Paths, columns: Mask, parts: Table) -> Mask:
    """Say which of some columns the node's own rows, or some child's, have."""
    sizes = parts.sum(axis=1, keepdims=True)
    weighty = sizes >= min(1.0, sizes.max())
    # Unlike a matrix product, this starts no threads.
    held = np.einsum("pr,rc->pc", parts, paths.matrix()[:, columns] != GAP)
    return np.asarray(((held >= _LEAST_FILLED * sizes) & weighty).any(axis=0))


def _freedom(paths: Paths, weights: Weights, columns: Indices) -> Table:
    """Return the nats that it takes to say which residue is in each column.

    Realigning can pick a pleasing residue out of any random insertion, but cannot gain
    more than this by it. The two rows count from the left and from the right.
    """
    offsets, numbers = paths.sequences.offsets, paths.keeping(columns).columns
    places = np.flatnonzero(numbers >= 0)
    owners = paths.sequences.owners[places]
    placed = np.concatenate([[-1], np.flatnonzero(paths.columns >= 0), offsets[-1:]])
    at = placed.searchsorted(places)
    left = places - np.maximum(placed[at - 1], offsets[owners] - 1)
    right = np.minimum(placed[at + 1], offsets[owners + 1]) - places
    right += placed[at + 1] >= offsets[owners + 1]
    steps = np.zeros((len(paths), 2, len(columns)), np.int64)
    steps[owners, :, numbers[places]] = np.column_stack([left, right])
    kinds, cells = steps.max() + 1, 2 * len(columns)
    seen = np.bincount(
        (steps.reshape(-1, cells) + kinds * np.arange(cells)).ravel(),
        weights.repeat(cells),
        kinds * cells,
    ).reshape(2, -1, kinds)
    return -xlogy(seen, seen / weights.sum()).sum(axis=2)

"""Choose an alignment's columns by their BILD scores."""

import numpy as np

from ...arrays import Indices, Table
from ..alphabet import GAP, UNKNOWN
from ..mixture import bundled_mixture
from ..weights import Weights
from .paths import Paths, offsets_of
from .profile import RESIDUES, count

#: The most columns that one place gains at a time.
_DEPTH = 40


def choose_columns(
    paths: Paths, weights: Weights, filled: float
) -> tuple[Paths, Indices]:
    """Drop the columns that score nothing, and add those of insertions that score.

    Returns the paths, and each column's old number or -1.
    """
    absent = filled, float(weights.sum())
    counts = count(paths, weights)[:, RESIDUES:]
    scores = _excess(counts.sum(axis=1), *absent)
    thin = scores == 0
    if thin.any():
        scores[thin] = _scores(counts[thin], *absent)
    kept = np.flatnonzero(scores > 0) if scores.max() > 0 else np.arange(paths.width)
    paths, template = _add(paths.keeping(kept), weights, absent)
    return paths, np.append(kept, -1)[template]


def _scores(counts: np.ndarray, filled: float, total: float) -> Table:
    """Return BILD scores, with each gap spread over the residues so that it costs.

    A column that scores nothing gets 0, or a little more if it is `filled`.
    """
    mixture, held = bundled_mixture(), counts.sum(axis=-1)
    scores = np.zeros(held.shape)
    tried = held > max(1, 0.05 * total)
    spread = np.maximum(total - held[tried], 0)[:, None] * mixture.mean
    scores[tried] = mixture.bild(counts[tried] + spread)
    return np.maximum(scores, _excess(held, filled, total))


def _excess(held: Table, filled: float, total: float) -> Table:
    return np.maximum((held / total - filled).round(6), 0)


def _add(
    paths: Paths, weights: Weights, absent: tuple[float, float]
) -> tuple[Paths, Indices]:
    """Stack each insertion from the left and from the right, and keep the better."""
    width, sequences = paths.width, paths.sequences
    outside, before, after = paths.neighbours()
    weight, codes = weights[sequences.owners[outside]], sequences.codes[outside]
    # A slot lies before the column of its number. Flanks count only at the two ends.
    left, right = paths.columns[before] + 1, paths.columns[after]
    slots = np.where(before < 0, right, left).astype(np.int64)
    inner = (before >= 0) & (after >= 0)
    depths = np.array([outside - before - 1, after - outside - 1])
    stacked = (depths < _DEPTH) & [
        inner | (before >= 0) & (slots == width),
        inner | (after >= 0) & (slots == 0),
    ]
    depths[1] = _DEPTH - 1 - depths[1]
    sides, residues = np.nonzero(stacked)
    cells = (sides * (width + 1) + slots[residues]) * _DEPTH + depths[sides, residues]
    used, cells = np.unique(cells, return_inverse=True)
    counts = np.bincount(
        cells * (UNKNOWN + 1) + codes[residues],
        weight[residues],
        len(used) * (UNKNOWN + 1),
    ).reshape(-1, UNKNOWN + 1)
    scores = np.zeros((2, width + 1, _DEPTH))
    scores.flat[used] = _scores(counts[:, :GAP], *absent)
    side = scores.sum(axis=2).argmax(axis=0)
    chosen = scores[side, np.arange(width + 1)] > 0

    starts = offsets_of(chosen.sum(axis=1) + 1)
    old, new_width = starts[1:-1] - 1, int(starts[-1] - 1)
    grown = paths.renumbered(old, new_width)
    numbers = np.where(chosen, starts[:-1, None] + chosen.cumsum(axis=1) - 1, -1)
    residues = residues[sides == side[slots[residues]]]
    at = slots[residues]
    grown.columns[outside[residues]] = numbers[at, depths[side[at], residues]]
    template = np.full(new_width, -1)
    template[old] = np.arange(width)
    return grown, template

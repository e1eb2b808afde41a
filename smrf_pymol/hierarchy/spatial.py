"""Whether a pattern's residues cluster in the structure: initial cluster analysis."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from scipy.special import expit, gammaln, logsumexp, xlogy

from ..arrays import Indices, Mask, Table

_LEAST_RESIDUES = 3


class Cluster(NamedTuple):
    """The most surprising cluster of pattern residues.

    Attributes
    ----------
    p
        The probability of one as tight among random residues, over all starts tried.
    residues
        Its pattern residues, from its centre outwards; none if nothing clusters.
    size
        The number of residues that it spans, in the pattern or not.
    """

    p: float
    residues: Indices
    size: int


def residue_distances(points: Table, residues: Indices, count: int) -> Table:
    """Return the least distance between the atoms of each pair of `count` residues.

    Parameters
    ----------
    points, residues
        The side-chain atoms (C-alpha for glycine), and the residue of each.
    count
        The number of residues. One without atoms is infinitely far from all.
    """
    order = np.argsort(residues, kind="stable")
    present, firsts = np.unique(residues[order], return_index=True)
    distances, points = np.full((count, count), np.inf), points[order]
    for residue, atoms in zip(present, np.split(points, firsts[1:]), strict=False):
        nearest = cdist(atoms, points).min(axis=0)
        distances[residue, present] = np.minimum.reduceat(nearest, firsts)
    return distances


def clustering(distances: Table, pattern: ArrayLike) -> Cluster:
    """Test whether some residues lie closer together than random ones would.

    Parameters
    ----------
    distances
        Between the residues that are both aligned and resolved. A residue whose
        distance from itself is not finite is left out.
    pattern
        The indices of the pattern's residues. Each is tried as the centre of a sphere.
    """
    usable = np.flatnonzero(np.isfinite(distances.diagonal()))
    if len(usable) < len(distances):
        distances = distances[np.ix_(usable, usable)]
    marked = np.isin(usable, pattern)
    starts = np.flatnonzero(marked)
    best = Cluster(1.0, np.empty(0, np.int64), 0)
    if len(starts) < _LEAST_RESIDUES:
        return best
    reach = distances[starts].astype(np.float64)
    reach[np.arange(len(starts)), starts] = -1
    orders = np.argsort(reach, kind="stable")
    p, cuts = initial_clusters(marked[orders[:, 1:]])
    if p.min() < 1:
        inside = orders[p.argmin(), : cuts[p.argmin()] + 1]
        adjusted = min(1.0, float(p.min()) * len(starts))
        best = Cluster(adjusted, usable[inside[marked[inside]]], len(inside))
    return best


def initial_clusters(marked: Mask) -> tuple[Table, Indices]:
    """Return, for each row, the p-value of its marks' crowding at the start, and a cut.

    All rows must have the same number of marks.
    """
    length, total = marked.shape[1], int(marked[0].sum())
    cuts = np.nonzero(marked)[1].reshape(len(marked), total) + 1
    found = np.broadcast_to(np.arange(1, total + 1), cuts.shape)
    denser = found * length > total * cuts
    if not denser.any():
        return np.ones(len(marked)), np.zeros(len(marked), np.int64)
    # The normaliser depends only on the cut, so the rows share it.
    x, place = np.unique(cuts[denser], return_inverse=True)
    y, k = length - x, np.arange(total + 1)[:, None]
    possible = (k <= x) & (total - k <= y)
    k = np.where(possible, k, np.minimum(x, total))
    # log C(n, k) + _fit(k, n) is g[n] - g[k] - g[n - k].
    whole = np.arange(length + 1)
    g = gammaln(whole + 1) - xlogy(whole, whole)
    terms = g[x] - g[k] - g[x - k] + g[y] - g[total - k] - g[y - total + k]
    normalisers = (
        _fit(np.array(total), np.array(length))
        + logsumexp(np.where(possible, terms, -np.inf), axis=0)
        + np.log(1 / x**2 + 1 / y**2) / 2
    )
    ratios, m = np.full(cuts.shape, -np.inf), found[denser]
    ratios[denser] = _fit(m, x[place]) + _fit(total - m, y[place]) - normalisers[place]
    trials = np.sqrt(total / np.pi) * (length - total + 1 - 2 / (total + 1)) / 2
    best = cuts[np.arange(len(cuts)), ratios.argmax(axis=1)]
    return expit(np.log(trials) - ratios.max(axis=1)), best * denser.any(axis=1)


def _fit(k: Indices, n: Indices) -> Table:
    return xlogy(k, k / n) + xlogy(n - k, 1 - k / n)

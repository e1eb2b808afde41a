"""Whether a pattern's residues cluster in the structure: initial cluster analysis."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import cdist
from scipy.special import expit, gammaln, logsumexp, xlogy

from ..alignment.columns import Table
from .tree import Indices, Mask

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


def clustering(distances: Table, pattern: ArrayLike, network: bool = False) -> Cluster:
    """Test whether some residues lie closer together than random ones would.

    Parameters
    ----------
    distances
        Between the residues that are both aligned and resolved. A residue whose
        distance from itself is not finite is left out.
    pattern
        The indices of the pattern's residues. Each is tried as the centre.
    network
        Grow the cluster by the residue nearest to any in it, not as a sphere.
    """
    usable = np.flatnonzero(np.isfinite(distances.diagonal()))
    distances = distances[np.ix_(usable, usable)]
    marked = np.isin(usable, pattern)
    starts = np.flatnonzero(marked)
    best = Cluster(1.0, np.empty(0, np.int64), 0)
    if len(starts) < _LEAST_RESIDUES:
        return best
    for start in starts.tolist():
        order = _ordered(distances, start, network)
        p, cut = initial_cluster(marked[order[1:]])
        if p < best.p:
            inside = order[: cut + 1]
            best = Cluster(p, usable[inside[marked[inside]]], cut + 1)
    return best._replace(p=min(1.0, best.p * len(starts)))


def initial_cluster(marked: Mask) -> tuple[float, int]:
    """Return the p-value of the marked items' crowding at the start, and the cut."""
    length, total = len(marked), int(marked.sum())
    cuts, found = np.flatnonzero(marked) + 1, np.arange(1, total + 1)
    denser = found * length > total * cuts
    if not denser.any():
        return 1.0, 0
    x, m = cuts[denser], found[denser]
    y, k = length - x, np.arange(total + 1)[:, None]
    possible = (k <= x) & (total - k <= y)
    k = np.where(possible, k, m)
    terms = _log_ways(k, x) + _log_ways(total - k, y) + _fit(k, x) + _fit(total - k, y)
    ratios = (
        _fit(m, x)
        + _fit(total - m, y)
        - _fit(np.array(total), np.array(length))
        - logsumexp(np.where(possible, terms, -np.inf), axis=0)
        - np.log(1 / x**2 + 1 / y**2) / 2
    )
    trials = np.sqrt(total / np.pi) * (length - total + 1 - 2 / (total + 1)) / 2
    return float(expit(np.log(trials) - ratios.max())), int(x[ratios.argmax()])


def _fit(k: Indices, n: Indices) -> Table:
    return xlogy(k, k / n) + xlogy(n - k, 1 - k / n)


def _log_ways(k: Indices, n: Indices) -> Table:
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def _ordered(distances: Table, start: int, network: bool) -> Indices:
    """Return all the residues in the order in which a cluster takes them."""
    reach = distances[start].astype(np.float64)
    reach[start] = -1
    if not network:
        return np.argsort(reach, kind="stable")
    order, left = [], np.arange(len(reach))
    while len(left):
        order.append(left[reach[left].argmin()])
        left = left[left != order[-1]]
        reach = np.minimum(reach, distances[order[-1]])
    return np.array(order)

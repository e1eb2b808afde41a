"""The log probability of the residues that share one distribution at a column.

The distribution is integrated out under a Dirichlet prior that favours the residue
set which suits the counts, or under a broad prior if no set does. Counts come as lanes,
of which the last four are zero. The search spends most of its time here.
"""

import numpy as np
from scipy.special import xlogy

from ..alignment import dirichlet
from ..alignment.alphabet import GAP
from ..alignment.columns import BACKGROUND
from ..arrays import Floats
from ..compute import inner
from ..lanes import WIDTH, Lanes, lane, largest, load, minimum, root, total
from .residue_sets import HOLDS, LANE_COSTS, LANE_SETS, NO_SET, SET_COSTS, inside

#: The index of the broad prior, after those of the sets.
BROAD = NO_SET
#: A residue with this share of the counts is best described by its own set.
_ALL_BUT_ALL = 0.97
_SHARES = HOLDS @ BACKGROUND
_COSTS = np.hstack([SET_COSTS, np.zeros((GAP, 1))])
PRIORS, _NORMALISERS = dirichlet.as_lanes(
    np.vstack([5 * HOLDS / _SHARES[:, None] + 3, np.full(GAP, 5)]) * BACKGROUND
)


def _set_terms() -> Floats:
    """Return, by consensus and lane, a set's least share and its divergence's line."""
    shares = np.append(_SHARES, 0.5)[LANE_SETS]
    outside = np.log1p(-shares)
    terms = [0.4 + 0.6 * shares, outside - np.log(shares), -outside]
    terms = [term * (LANE_SETS != NO_SET) for term in terms]
    return np.stack(terms, axis=1).astype(np.float32)


def _negentropy() -> Floats:
    """Fit ``m log m + (1 - m) log(1 - m)``, within 3e-4, in the root of ``1 - m``."""
    roots = np.linspace(0.03, 1, 200)
    matches = 1 - roots**2
    values = xlogy(matches, matches) + xlogy(1 - matches, 1 - matches)
    weights = np.where(matches > 0.4, 1, 0.001)
    return np.polyfit(roots, values, 6, w=weights).astype(np.float32)


_TERMS, _NEGENTROPY = _set_terms(), _negentropy()


@inner
def best_prior(counts: Lanes) -> tuple[int, float]:
    """Return the set that describes the counts best, or `BROAD`, and its cost."""
    commonest, size = largest(counts), total(counts)
    own = np.uint64(commonest)
    if size < 0.5:
        return BROAD, 0.0
    if lane(counts, commonest) > _ALL_BUT_ALL * size:
        return commonest, _COSTS[own, own]
    match = minimum(inside(counts, commonest) * (np.float32(1) / size), 0.999)
    rest, terms = root(1 - match), _TERMS[own]
    divergence = rest * _NEGENTROPY[0] + _NEGENTROPY[1]
    for power in range(2, len(_NEGENTROPY)):
        divergence = divergence * rest + _NEGENTROPY[power]
    divergence += match * load(terms, WIDTH) + load(terms, 2 * WIDTH)
    short = minimum(match - load(terms, 0), 0)
    rest = short * 1e9 - load(LANE_COSTS[own], 0)
    prior = LANE_SETS[own, largest(divergence * min(size, np.float32(20)) + rest)]
    return prior, _COSTS[own, np.uint64(prior)]


@inner
def marginal(counts: Lanes, prior: int) -> float:
    """Return the log probability of the counts' residues under one of `PRIORS`."""
    return dirichlet.marginal(counts, PRIORS, _NORMALISERS, prior)


@inner
def evidence(counts: Lanes) -> float:
    """Return the log probability of the counts' residues and of their best prior."""
    prior, cost = best_prior(counts)
    return marginal(counts, prior) - cost

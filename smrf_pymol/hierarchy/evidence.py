"""The log probability of the residues that share one distribution at a column.

The distribution is integrated out under a Dirichlet prior that favours the residue
set which suits the counts, or under a broad prior if no set does. Counts come as lanes,
of which the last four are zero. The search spends most of its time here.
"""

import numpy as np
from scipy.special import gammaln, xlogy

from ..alignment.alphabet import GAP
from ..alignment.columns import BACKGROUND
from ..arrays import Floats
from ..compute import inner
from ..lanes import (
    WIDTH,
    Lanes,
    lane,
    largest,
    load,
    log,
    maximum,
    minimum,
    root,
    total,
)
from .residue_sets import HOLDS, LANE_COSTS, LANE_SETS, NO_SET, SET_COSTS, inside

#: The index of the broad prior, after those of the sets.
BROAD = NO_SET
#: A residue with this share of the counts is best described by its own set.
_ALL_BUT_ALL = 0.97
_SHARES = HOLDS @ BACKGROUND
_COSTS = np.hstack([SET_COSTS, np.zeros((GAP, 1))])


def _priors() -> tuple[Floats, np.ndarray]:
    """Return the priors as lanes, and the part of `marginal` that no count changes."""
    priors = np.vstack([5 * HOLDS / _SHARES[:, None] + 3, np.full(GAP, 5)]) * BACKGROUND
    strengths = priors.sum(axis=1)
    normalisers = gammaln(strengths) - gammaln(priors).sum(axis=1)
    lanes = np.column_stack([priors, strengths, np.ones((len(priors), 3))])
    return lanes.astype(np.float32), normalisers + (GAP - 1) * (_STIRLING_START - 1)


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


def _stirling() -> Floats:
    """Fit what Stirling's formula lacks for z >= 1, times z, in powers of 1 / z**2."""
    z = 1 / np.linspace(0.02, 1, 50)
    lacking = gammaln(z) - (z - 0.5) * np.log(z) + z - _STIRLING_START
    return np.polyfit(z**-2, lacking * z, 2).astype(np.float32)


_STIRLING_START = np.log(2 * np.pi) / 2
#: The Dirichlet parameters of each prior, then their sum, and ones in the spare lanes.
PRIORS, _NORMALISERS = _priors()
#: One in the lanes of the residues, and in the lane of their sum.
RESIDUES = (np.arange(WIDTH) < GAP).astype(np.float32)
_SUM = (np.arange(WIDTH) == GAP).astype(np.float32)
_TERMS, _NEGENTROPY, _STIRLING = _set_terms(), _negentropy(), _stirling()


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
    """Return the log probability of the counts' residues under one prior.

    It is the sum of the residues' log-gammas, less that of their total, each by
    Stirling's formula at ``x + 1``. Dividing by the total inside the logarithm cancels
    the largest terms, so that the error stays below 1e-4 plus 1e-6 a counted residue.
    """
    residues, sum_lane = load(RESIDUES, 0), load(_SUM, 0)
    size = total(counts)
    # A difference of two pools may be slightly negative.
    x = maximum(counts, 0) + sum_lane * size + load(PRIORS, prior * WIDTH)
    scale = np.float32(1) / (size + PRIORS[np.uint64(prior), GAP])
    inverse = 1 / (x + 1)
    square = inverse * inverse
    lacking = ((_STIRLING[0] * square + _STIRLING[1]) * square + _STIRLING[2]) * inverse
    terms = (residues - sum_lane) * ((x + 0.5) * log((x + 1) * scale) + lacking)
    terms += ((GAP + 1) / 2 * sum_lane - residues) * log(x)
    return total(terms) + _NORMALISERS[np.uint64(prior)]


@inner
def evidence(counts: Lanes) -> float:
    """Return the log probability of the counts' residues and of their best prior."""
    prior, cost = best_prior(counts)
    return marginal(counts, prior) - cost

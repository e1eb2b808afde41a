"""The log probability of the residues that share one distribution at a column.

The distribution is integrated out under a Dirichlet prior that favours the residue
set which suits the counts, or under a broad prior if no set does.
"""

import numpy as np
from scipy.special import digamma, gammaln, polygamma, xlogy

from ..alignment.alphabet import GAP
from ..alignment.columns import BACKGROUND, Table
from ..compute import inner
from .residue_sets import (
    CHOICE_COUNTS,
    CHOICES,
    HOLDS,
    LARGEST,
    MEMBERS,
    SET_COSTS,
    SETS,
    SIZES,
)

_SHARES = HOLDS @ BACKGROUND
#: The index of the broad prior, after those of the sets.
BROAD = len(SETS)
#: The Dirichlet parameters of each prior.
PRIORS = np.vstack([(5 * HOLDS / _SHARES[:, None] + 3), np.full(GAP, 5)]) * BACKGROUND
_STRENGTHS = PRIORS.sum(axis=1)
_NORMALISERS = gammaln(_STRENGTHS) - gammaln(PRIORS).sum(axis=1)
_COSTS = np.hstack([SET_COSTS, np.zeros((GAP, 1))])

#: Zero for the padding of a set; a loop of fixed length is faster than a shorter one.
_REAL = 1.0 * (np.arange(LARGEST) < SIZES[:, None])
_SMALL_SETS = int((SIZES <= 2).sum())
_LEAST_MATCH = 0.4 + 0.6 * _SHARES
_LOG_INSIDE, _LOG_OUTSIDE = np.log(_SHARES), np.log1p(-_SHARES)
#: A residue with this share of the counts is best described by its own set.
_ALL_BUT_ALL = 0.97
_STEPS = 1000
_MATCHES = np.linspace(0, 1, _STEPS + 1)
_NEGENTROPY = xlogy(_MATCHES, _MATCHES) + xlogy(1 - _MATCHES, 1 - _MATCHES)

# The search spends most of its time on log-gamma, so it is read from a table of
# parabolas, 64 to an octave, that the leading bits of the argument index.
_SHIFT = 46
_FIRST, _LAST = (np.array([2.0**-6, 2.0**30]).view(np.int64) >> _SHIFT).tolist()


def _parabolas() -> Table:
    x = ((np.arange(_FIRST, _LAST) << _SHIFT) + (1 << _SHIFT - 1)).view(np.float64)
    slope, bend = digamma(x), polygamma(1, x) / 2
    return np.column_stack(
        [gammaln(x) - slope * x + bend * x * x, slope - 2 * bend * x, bend]
    )


_PARABOLAS = _parabolas()


@inner
def log_gamma(x: float) -> float:
    """Return log-gamma for 1/64 <= x < 2**30, to within 1e-7 * max(x, 2)."""
    step = np.uint64((np.float64(x).view(np.int64) >> _SHIFT) - _FIRST)
    return _PARABOLAS[step, 0] + x * (_PARABOLAS[step, 1] + x * _PARABOLAS[step, 2])


@inner
def consensus(counts: Table, row: int) -> tuple[int, float]:
    """Return the commonest residue in one row of a table of counts, and its sum."""
    commonest, most, total = 0, 0.0, 0.0
    for residue in range(GAP):
        count = counts[row, residue]
        total += count
        if count > most:
            commonest, most = residue, count
    return commonest, total


@inner
def inside(counts: Table, row: int, chosen: int) -> float:
    """Return the sum of the counts of a set's residues."""
    total = counts[row, MEMBERS[chosen, 0]]
    total += counts[row, MEMBERS[chosen, 1]] * _REAL[chosen, 1]
    if chosen >= _SMALL_SETS:
        for member in range(2, LARGEST):
            total += counts[row, MEMBERS[chosen, member]] * _REAL[chosen, member]
    return total


@inner
def best_prior(counts: Table, row: int, commonest: int, total: float) -> int:
    """Return the set that describes the counts best, or `BROAD`."""
    best, best_fit = BROAD, -np.inf
    if total < 0.5:
        return best
    if counts[row, commonest] > _ALL_BUT_ALL * total:
        return commonest
    own, scale = np.uint64(commonest), 1 / total
    for choice in range(CHOICE_COUNTS[own]):
        chosen = CHOICES[own, choice]
        match = min(inside(counts, row, chosen) * scale, 0.999)
        if match < _LEAST_MATCH[chosen]:
            continue
        divergence = (
            _NEGENTROPY[np.uint64(np.int64(match * _STEPS + 0.5))]
            - match * _LOG_INSIDE[chosen]
            - (1 - match) * _LOG_OUTSIDE[chosen]
        )
        fit = min(total, 20.0) * divergence - _COSTS[own, chosen]
        if fit > best_fit:
            best, best_fit = int(chosen), fit
    return best


@inner
def marginal(counts: Table, row: int, prior: int, total: float) -> float:
    """Return the log probability of the counts' residues under one prior."""
    value = _NORMALISERS[prior] - log_gamma(_STRENGTHS[prior] + total)
    for residue in range(GAP):
        value += log_gamma(PRIORS[prior, residue] + counts[row, residue])
    return value


@inner
def evidence(counts: Table, row: int) -> float:
    """Return the log probability of the counts' residues and of their best prior."""
    commonest, total = consensus(counts, row)
    if total < 1e-6:
        return 0.0
    prior = best_prior(counts, row, commonest, total)
    return marginal(counts, row, prior, total) - _COSTS[commonest, prior]

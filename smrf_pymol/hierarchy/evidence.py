"""The log probability of the residues that share one distribution at a column.

The distribution is integrated out under a Dirichlet prior that favours the residue
set which suits the counts, or under a broad prior if no set does.
"""

import numpy as np
from scipy.special import digamma, gammaln, polygamma, xlogy

from ..alignment.alphabet import GAP
from ..alignment.columns import BACKGROUND
from ..arrays import Table
from ..compute import inner
from ..lanes import (
    WIDTH,
    add,
    fill,
    largest,
    load,
    load_twenty,
    minimum,
    multiply,
    root,
    subtract,
)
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
#: A residue with this share of the counts is best described by its own set.
_ALL_BUT_ALL = 0.97


def _set_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Lay out, for each commonest residue, the sets that hold it: one to a lane.

    Returns each lane's prior; the residues that occur in any of the sets; whether each
    set holds them; and the `_LEAST`, `_SLOPE`, `_START` and `_COST` of its fit.
    """
    priors, partners = (
        np.full((GAP, WIDTH), BROAD),
        np.zeros((GAP, _PARTNERS), np.uint8),
    )
    holds = np.zeros((GAP, _PARTNERS, WIDTH), np.float32)
    terms = np.zeros((GAP, 4, WIDTH), np.float32)
    terms[:, _COST] = 100  # The spare lanes win only if no set is matched well enough.
    for residue in range(GAP):
        sets = CHOICES[residue, : CHOICE_COUNTS[residue]]
        lanes, shares = slice(len(sets)), _SHARES[sets]
        others = np.flatnonzero(HOLDS[sets].any(axis=0))
        priors[residue, lanes], partners[residue, : len(others)] = sets, others
        holds[residue, : len(others), lanes] = HOLDS[sets][:, others].T
        outside = np.log1p(-shares)
        terms[residue, :, lanes] = (
            0.4 + 0.6 * shares,
            outside - np.log(shares),
            -outside,
            SET_COSTS[residue, sets],
        )
    return priors, partners, holds, terms


def _negentropy() -> np.ndarray:
    """Fit ``m log m + (1 - m) log(1 - m)``, within 3e-4, in the root of ``1 - m``."""
    roots = np.linspace(0.03, 1, 200)
    matches = 1 - roots**2
    values = xlogy(matches, matches) + xlogy(1 - matches, 1 - matches)
    weights = np.where(matches > 0.4, 1, 0.001)
    return np.polyfit(roots, values, 6, w=weights).astype(np.float32)


_PARTNERS = 10
_LEAST, _SLOPE, _START, _COST = range(4)
_LANE_PRIORS, _PARTNER_CODES, _LANE_HOLDS, _TERMS = _set_tables()
_NEGENTROPY = _negentropy()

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
    total = 0.0
    for residue in range(GAP):
        total += counts[row, residue]
    return largest(load_twenty(counts[row], 0)), total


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
    if total < 0.5:
        return BROAD
    if counts[row, commonest] > _ALL_BUT_ALL * total:
        return commonest
    # All sets are tried at once, since a loop over them is mostly mispredicted jumps.
    own, zero, one = np.uint64(commonest), fill(np.float32(0)), fill(np.float32(1))
    match = zero
    for partner in range(_PARTNERS):
        count = fill(np.float32(counts[row, _PARTNER_CODES[own, partner]]))
        match = add(match, multiply(count, load(_LANE_HOLDS[own], partner * WIDTH)))
    match = multiply(match, fill(np.float32(1 / total)))
    match = minimum(match, fill(np.float32(0.999)))
    rest, divergence, terms = root(subtract(one, match)), zero, _TERMS[own]
    for power in range(len(_NEGENTROPY)):
        divergence = add(multiply(divergence, rest), fill(_NEGENTROPY[power]))
    line = add(
        multiply(match, load(terms, _SLOPE * WIDTH)), load(terms, _START * WIDTH)
    )
    fit = multiply(add(divergence, line), fill(np.float32(min(total, 20.0))))
    short = minimum(subtract(match, load(terms, _LEAST * WIDTH)), zero)
    fit = add(fit, multiply(short, fill(np.float32(1e9))))
    return _LANE_PRIORS[own, largest(subtract(fit, load(terms, _COST * WIDTH)))]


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

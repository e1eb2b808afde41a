"""The probability of a column's residues under a Dirichlet prior, in vector lanes.

Its logarithm is the sum of the residues' log-gammas, less that of their total. Each is
taken by Stirling's formula at ``x + 1``. Dividing by the total inside the logarithm
cancels the largest terms, so that single precision is right to within 1e-4, plus 1e-6
for each residue counted.
"""

import numpy as np
from scipy.special import gammaln

from ..arrays import Floats, Table
from ..compute import inner
from ..lanes import WIDTH, Lanes, load, log, maximum, total
from .alphabet import GAP

#: One in the lanes of the residues, and in the lane of their sum.
RESIDUE_LANES = (np.arange(WIDTH) < GAP).astype(np.float32)
_SUM_LANE = (np.arange(WIDTH) == GAP).astype(np.float32)
_CONSTANT = np.log(2 * np.pi) / 2


def _corrections() -> Floats:
    """Fit what Stirling's formula lacks for z >= 1, times z, in powers of 1 / z**2."""
    z = 1 / np.linspace(0.02, 1, 50)
    lacking = gammaln(z) - (z - 0.5) * np.log(z) + z - _CONSTANT
    return np.polyfit(z**-2, lacking * z, 2).astype(np.float32)


_A, _B, _C = _corrections()


def as_lanes(parameters: Table) -> tuple[Floats, Table]:
    """Prepare priors by residues for `marginal`.

    Returns
    -------
    priors
        The parameters, then their sum, and ones in the spare lanes.
    normalisers
        The part of each prior's log probability that no count changes.
    """
    sums = parameters.sum(axis=1)
    spare = np.ones((len(sums), WIDTH - GAP - 1))
    priors = np.column_stack([parameters, sums, spare]).astype(np.float32, order="C")
    constant = (GAP - 1) * (_CONSTANT - 1)
    return priors, gammaln(sums) - gammaln(parameters).sum(axis=1) + constant


@inner
def marginal(counts: Lanes, priors: Floats, normalisers: Table, prior: int) -> float:
    """Return the log probability of a series of residues, given 20 counts and zeros."""
    residues, sum_lane, size = load(RESIDUE_LANES, 0), load(_SUM_LANE, 0), total(counts)
    # A difference of two tables of counts may be slightly negative.
    x = maximum(counts, 0) + sum_lane * size + load(priors, prior * WIDTH)
    scale = np.float32(1) / (size + priors[np.uint64(prior), GAP])
    inverse = 1 / (x + 1)
    square = inverse * inverse
    lacking = ((_A * square + _B) * square + _C) * inverse
    terms = (residues - sum_lane) * ((x + 0.5) * log((x + 1) * scale) + lacking)
    terms += ((GAP + 1) / 2 * sum_lane - residues) * log(x)
    return total(terms) + normalisers[np.uint64(prior)]

"""Ridge logistic regression by Newton's method."""

from collections.abc import Sequence

import numpy as np
from scipy.special import expit

from ..arrays import Mask, Table
from ..sites.models import Logistic

_MOST_STEPS = 100


def fit_logistic(
    names: Sequence[str], values: Table, targets: Mask, weights: Table, penalty: float
) -> Logistic:
    """Fit to `values`, items by features, each item counting as its weight.

    The loss gains `penalty` times half the squared coefficients of the standardised
    features. The intercept is all but free.
    """
    mean = weights @ values / weights.sum()
    spread = np.sqrt(weights @ (values - mean) ** 2 / weights.sum()) + 1e-6
    design = np.column_stack([(values - mean) / spread, np.ones(len(values))])
    single = design.astype(np.float32)  # The curvature need not be exact.
    ridge = np.append(np.full(len(names), penalty), 1e-6)

    def loss(at: Table) -> float:
        odds = design @ at
        return weights @ (np.logaddexp(0, odds) - targets * odds) + ridge @ at**2 / 2

    fitted = np.zeros(len(ridge))
    fitted[-1] = np.log((weights @ targets + 0.5) / (weights @ ~targets + 0.5))
    for _ in range(_MOST_STEPS):
        chances = expit(design @ fitted)
        gradient = (weights * (chances - targets)) @ design + ridge * fitted
        scales = np.sqrt(weights * chances * (1 - chances), dtype=np.float32)
        scaled = single * scales[:, None]
        step = np.linalg.solve(scaled.T @ scaled + np.diag(ridge), gradient)
        before = loss(fitted)
        while loss(fitted - step) > before + 1e-9:
            step /= 2
        fitted -= step
        if np.abs(step).max() < 1e-3:
            break
    slopes = fitted[:-1] / spread
    intercept = float(fitted[-1] - slopes @ mean)
    return Logistic(
        tuple(names), slopes, intercept, values.min(axis=0), values.max(axis=0)
    )

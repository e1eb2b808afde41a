"""Fitting a Markov random field by pseudolikelihood."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..alignment.alphabet import STATES
from ..alignment.columns import column_counts
from ..arrays import Floats
from ..compute import Workers
from ..progress import Progress, silent
from .graph import Graph
from .objective import Objective, Problem
from .optimiser import minimise
from .preconditioner import Preconditioner


@dataclass(frozen=True, eq=False)
class Field:
    """A fitted field, with ``log P(x) = sum v[i, x_i] + sum w[e, x_i, x_j] + const``.

    Attributes
    ----------
    graph
        The edges ``e = (i, j)``.
    v, w
        Nodes by 21, and edges by 21 by 21.
    counts
        The weighted count of each state at each node.
    lambda_v, lambda_w
        The penalties as they entered the objective.
    objective, evaluations, converged
        How the fit ended.
    """

    graph: Graph
    v: Floats
    w: Floats
    counts: NDArray[np.float64]
    lambda_v: float
    lambda_w: float
    objective: float
    evaluations: int
    converged: bool


def fit_field(
    problem: Problem, tolerance: float, workers: Workers, progress: Progress = silent
) -> Field:
    """Return the field that minimises the penalised negative log pseudolikelihood."""
    counts = column_counts(problem.states, problem.weights, problem.segments, workers)
    preconditioner = Preconditioner(problem, counts, workers)
    parameters = preconditioner.start()
    outcome = minimise(
        Objective(problem, workers),
        preconditioner,
        parameters,
        tolerance,
        workers,
        lambda done: progress("Fitting the field", done),
    )
    v, w = problem.graph.split(parameters)
    return Field(
        problem.graph,
        v[:, :STATES],
        w[:, :, :STATES],
        counts,
        problem.lambda_v,
        problem.lambda_w,
        *outcome,
    )

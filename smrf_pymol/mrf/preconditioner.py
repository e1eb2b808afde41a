"""An approximate inverse Hessian, which cuts a fit to a few dozen evaluations.

It has three parts.

1. A table's mean effect on a node can be cancelled by the node's vector. That overlap
   is eliminated, as in a block Cholesky factorisation, for independent columns.
2. What remains is scaled by its diagonal.
3. The likelihood does not change when a preference moves between a node's vector and
   the rows of one of its tables. Only the weak penalties choose, which makes these the
   slowest directions for an optimiser. But their best split has a closed form, so
   every step is put into it: each table's row means are ``lambda_v / (21 lambda_w)``
   times the node's vector. `nw`, which measures that split, then converges as fast
   as the likelihood does.
"""

import numpy as np
from numpy.typing import NDArray

from ..alignment.alphabet import STATES, Codes
from ..arrays import Floats, Indices
from ..compute import Workers, kernel
from ..lanes import WIDTH, fill, load, store, total
from .graph import STATE_LANES
from .objective import Problem

#: A node's neighbours are correlated, so its tables together are stiffer than their
#: diagonals say. The number of evaluations changes little between 2 and 5.
_TABLE_STIFFNESS = 3


class Preconditioner:
    """A function that turns a gradient into a step; also gives the starting point."""

    def __init__(
        self, problem: Problem, counts: NDArray[np.float64], workers: Workers
    ) -> None:
        self._graph = graph = problem.graph
        self._workers = workers
        self._share = np.float32(problem.lambda_v / (STATES * problem.lambda_w))
        frequencies = counts / counts.sum(axis=1, keepdims=True)
        curvature = counts * (1 - frequencies)
        compliance = 1 / (curvature + 2 * problem.lambda_v)
        self._log_counts = _pad(np.log(counts + min(2 * problem.lambda_v, 1)))
        self._frequencies = _pad(frequencies)
        self._compliance = _pad(compliance)
        self._overlap = _pad(curvature * compliance)
        self._scales = np.zeros((len(graph.edges), STATES, WIDTH), np.float32)
        self._margins = np.zeros((len(graph.edges), 2, WIDTH), np.float32)
        self._effects = np.zeros_like(self._margins)
        workers.run(
            _table_scales,
            len(graph.edges),
            problem.states,
            problem.weights,
            problem.segments,
            graph.edges,
            frequencies,
            curvature,
            problem.lambda_w,
            self._scales,
        )

    def start(self) -> Floats:
        """Return the parameters of independent columns."""
        parameters = self._graph.zeros()
        self._graph.split(parameters)[0][:] = self._log_counts
        self._margins[:] = self._effects[:] = 0
        self._balance(parameters)
        return parameters

    def __call__(self, gradient: Floats, step: Floats) -> None:
        v_gradient, w_gradient = self._graph.split(gradient)
        v, w = self._graph.split(step)
        np.multiply(v_gradient, self._compliance, out=v)
        self._workers.run(
            _scale_tables,
            len(w),
            self._graph.edges,
            self._frequencies,
            v_gradient * self._overlap,
            self._scales,
            w_gradient,
            w,
            self._margins,
            self._effects,
        )
        self._balance(step)

    def _balance(self, parameters: Floats) -> None:
        graph = self._graph
        v, w = graph.split(parameters)
        margins, share = self._margins, self._share
        _balance_nodes(
            graph.edges, graph.degrees, share, self._overlap, margins, self._effects, v
        )
        self._workers.run(_balance_tables, len(w), graph.edges, share, margins, v, w)


def _pad(rows: NDArray[np.float64]) -> Floats:
    return np.pad(rows.astype(np.float32), ((0, 0), (0, WIDTH - STATES)))


@kernel
def _table_scales(
    start: int,
    stop: int,
    states: Codes,
    weights: Floats,
    segments: Indices,
    edges: Indices,
    frequencies: NDArray[np.float64],
    curvature: NDArray[np.float64],
    lambda_w: float,
    scales: Floats,
) -> None:
    """Estimate one over the Hessian's diagonal for each table."""
    for edge in range(start, stop):
        i, j = edges[edge, 0], edges[edge, 1]
        pairs = np.zeros((STATES, STATES))
        paired = 0.0
        for m in range(states.shape[1]):
            weight = min(weights[segments[i], m], weights[segments[j], m])
            pairs[states[i, m], states[j, m]] += weight
            paired += weight
        for a in range(STATES):
            for b in range(STATES):
                f, g = frequencies[i, a], frequencies[j, b]
                apart = curvature[i, a] * g * (1 - g) + curvature[j, b] * f * (1 - f)
                enrichment = (pairs[a, b] + 1) / (paired * f * g + 1)
                diagonal = apart * np.sqrt(enrichment) + 2 * lambda_w
                scales[edge, a, b] = 1 / (_TABLE_STIFFNESS * diagonal)


@kernel
def _scale_tables(
    start: int,
    stop: int,
    edges: Indices,
    frequencies: Floats,
    absorbed: Floats,
    scales: Floats,
    gradient: Floats,
    w: Floats,
    margins: Floats,
    effects: Floats,
) -> None:
    """Scale each table's gradient, less the part that its nodes absorb.

    For each end of the result, record its plain means in `margins` and its means under
    the other node's frequencies in `effects`.
    """
    for edge in range(start, stop):
        i, j = edges[edge, 0], edges[edge, 1]
        frequency, absorption = load(frequencies, j * WIDTH), load(absorbed, j * WIDTH)
        margin = effect = fill(0)
        for a in range(STATES):
            offset = (edge * STATES + a) * WIDTH
            row = load(gradient, offset)
            row -= frequency * absorbed[i, a]
            row -= absorption * frequencies[i, a]
            row *= load(scales, offset)
            store(w, offset, row)
            margins[edge, 0, a] = total(row) / np.float32(STATES)
            effects[edge, 0, a] = total(row * frequency)
            margin += row
            effect += row * frequencies[i, a]
        mean = total(margin) / np.float32(STATES * STATES)
        store(margins, (2 * edge + 1) * WIDTH, margin * (1 / STATES) - mean)
        store(effects, (2 * edge + 1) * WIDTH, effect)


@kernel
def _balance_nodes(
    edges: Indices,
    degrees: Indices,
    share: np.float32,
    overlap: Floats,
    margins: Floats,
    effects: Floats,
    v: Floats,
) -> None:
    """Gather each node's preferences from its tables, and keep its own part."""
    for edge in range(len(edges)):
        for side in range(2):
            node, end = edges[edge, side] * WIDTH, (2 * edge + side) * WIDTH
            cancelled = load(overlap, node) * load(effects, end)
            store(v, node, load(v, node) + (load(margins, end) - cancelled))
    for node in range(len(v)):
        mean = np.float32(0)
        for a in range(STATES):
            mean += v[node, a] / STATES
        for a in range(STATES):
            v[node, a] = (v[node, a] - mean) / (1 + degrees[node] * share)
        v[node, STATES:] = 0


@kernel
def _balance_tables(
    start: int,
    stop: int,
    edges: Indices,
    share: np.float32,
    margins: Floats,
    v: Floats,
    w: Floats,
) -> None:
    """Replace each table's row and column means by their share of the node vectors."""
    for edge in range(start, stop):
        i, j = edges[edge, 0], edges[edge, 1]
        columns = load(v, j * WIDTH) * share - load(margins, (2 * edge + 1) * WIDTH)
        for a in range(STATES):
            offset = (edge * STATES + a) * WIDTH
            shift = columns + (v[i, a] * share - margins[edge, 0, a])
            store(w, offset, load(w, offset) + shift * load(STATE_LANES, 0))

"""The penalised negative log pseudolikelihood and its gradient."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..alignment.alphabet import STATES, Codes
from ..arrays import Floats, Indices
from ..compute import Workers, inner, kernel
from ..lanes import (
    STRIDE,
    WIDTH,
    aligned_rows,
    exp,
    fill,
    load,
    log,
    store,
    store_totals,
    total,
)
from .bundles import BLOCK, BUNDLE, Bundles
from .graph import STATE_LANES, Graph


@dataclass(frozen=True, eq=False)
class Problem:
    """What a field is fitted to.

    Attributes
    ----------
    states
        Nodes by rows, C-contiguous, with codes under 21.
    weights
        Segments by rows. A row weighs nothing in a protein that it lacks.
    segments
        For each node, the row of `weights` that applies to it.
    graph
        The edges.
    lambda_v, lambda_w
        The penalties on the squares of the node vectors and of the edge tables.
    """

    states: Codes
    weights: Floats
    segments: Indices
    graph: Graph
    lambda_v: float
    lambda_w: float


class Objective:
    """A function of the parameters that returns the loss and writes its gradient."""

    def __init__(self, problem: Problem, workers: Workers) -> None:
        self._problem = problem
        self._workers = workers
        self._bundles = Bundles.of(problem.states, workers)
        edges = len(problem.graph.edges)
        # Each end of an edge has its own table, so threads never share a sum.
        self._end_gradients = np.zeros((2 * edges, STATES, WIDTH), np.float32)
        self._node_losses = np.empty(problem.graph.nodes)
        self._edge_squares = np.empty(edges)

    def __call__(self, parameters: Floats, gradient: Floats) -> float:
        problem, graph = self._problem, self._problem.graph
        v, w = graph.split(parameters)
        v_gradient, w_gradient = graph.split(gradient)
        self._workers.run(
            _node_likelihoods,
            graph.nodes,
            problem.states,
            problem.weights,
            problem.segments,
            *self._bundles,
            graph.first_end,
            graph.ends,
            graph.edges.ravel(),
            v,
            w,
            v_gradient,
            self._end_gradients,
            self._node_losses,
        )
        self._workers.run(
            _join_ends,
            len(w),
            w,
            np.float32(2 * problem.lambda_w),
            self._end_gradients,
            w_gradient,
            self._edge_squares,
        )
        v_gradient += np.float32(2 * problem.lambda_v) * v
        return float(
            self._node_losses.sum()
            + problem.lambda_v * np.square(v, dtype=np.float64).sum()
            + problem.lambda_w * self._edge_squares.sum()
        )


@kernel
def _node_likelihoods(
    start: int,
    stop: int,
    states: Codes,
    weights: Floats,
    segments: Indices,
    commonest: Indices,
    bounds: NDArray[np.int32],
    places: NDArray[np.uint8],
    first_end: Indices,
    ends: Indices,
    node_of_end: Indices,
    v: Floats,
    w: Floats,
    v_gradient: Floats,
    end_gradients: Floats,
    losses: NDArray[np.float64],
) -> None:
    """Sum each node's conditional loss and its gradient over all rows.

    The tables are exponentiated once, so that a row needs products and no exponential.
    Row 0 of `factors` and `sums` is the node's own; row ``1 + 21 * k + b`` belongs to
    state ``b`` of its ``k``-th neighbour.
    """
    most = 0
    for node in range(start, stop):
        most = max(most, first_end[node + 1] - first_end[node])
    factors = aligned_rows(1 + STATES * most)
    sums = aligned_rows(1 + STATES * most)
    block = aligned_rows(BLOCK + 1)
    one_hot = aligned_rows(STATES)
    for a in range(STATES):
        one_hot[a * STRIDE + a] = 1
    turned = np.zeros((STATES, WIDTH), np.float32)
    offsets = np.zeros((most, BLOCK), np.int32)
    chances, scales = np.empty(BLOCK, np.float32), np.empty(BLOCK, np.float32)

    for node in range(start, stop):
        own_ends = ends[first_end[node] : first_end[node + 1]]
        degree = len(own_ends)
        _fill_factors(v[node], w, own_ends, turned, factors)
        sums[: (1 + STATES * degree) * STRIDE] = 0
        loss = 0.0
        for number in range(bounds.shape[1] - 1):
            first = number * BLOCK
            observed = states[node, first : first + BLOCK]
            weight = weights[segments[node], first : first + BLOCK]
            rows = len(observed)
            for k in range(degree):
                neighbour = states[node_of_end[own_ends[k] ^ 1], first : first + BLOCK]
                for m in range(rows):
                    offsets[k, m] = (1 + STATES * k + neighbour[m]) * STRIDE

            # Four rows at once hide the latency of the products. Past the last row,
            # they use stale but valid offsets.
            for m in range(0, rows, 4):
                p0 = p1 = p2 = p3 = load(factors, 0)
                for k in range(degree):
                    p0 *= load(factors, offsets[k, m])
                    p1 *= load(factors, offsets[k, m + 1])
                    p2 *= load(factors, offsets[k, m + 2])
                    p3 *= load(factors, offsets[k, m + 3])
                store(block, m * STRIDE, p0)
                store(block, (m + 1) * STRIDE, p1)
                store(block, (m + 2) * STRIDE, p2)
                store(block, (m + 3) * STRIDE, p3)
                store_totals(scales, m, p0, p1, p2, p3)

            for m in range(rows):
                chances[m] = block[np.uint64(m * STRIDE + observed[m])]
            for m in range(rows):
                scale = np.float32(1) / scales[m]
                loss -= weight[m] * log(chances[m] * scale)
                scales[m] = weight[m] * scale

            node_sum = fill(0)
            for m in range(rows):
                expected = load(block, m * STRIDE) * scales[m]
                residual = expected - load(one_hot, observed[m] * STRIDE) * weight[m]
                store(block, m * STRIDE, residual)
                node_sum += residual
            store(sums, 0, load(sums, 0) + node_sum)

            for k in range(degree):
                other = node_of_end[own_ends[k] ^ 1]
                own = places[other, bounds[other, number] : bounds[other, number + 1]]
                for bundle in range(len(own) // BUNDLE):
                    at = bundle * BUNDLE
                    left = load(block, own[at + 1] * STRIDE)
                    left += load(block, own[at + 2] * STRIDE)
                    right = load(block, own[at + 3] * STRIDE)
                    right += load(block, own[at + 4] * STRIDE)
                    offset = (1 + STATES * k + own[at]) * STRIDE
                    store(sums, offset, load(sums, offset) + (left + right))

        losses[node] = loss
        store(v_gradient, node * WIDTH, load(sums, 0))
        for k in range(degree):
            table, rest = own_ends[k] * STATES, load(sums, 0)
            for b in range(STATES):
                row = load(sums, (1 + STATES * k + b) * STRIDE)
                store(end_gradients, (table + b) * WIDTH, row)
                rest -= row
            left_out = commonest[node_of_end[own_ends[k] ^ 1]]
            store(end_gradients, (table + left_out) * WIDTH, rest)


@inner
def _fill_factors(
    v: Floats, w: Floats, ends: Indices, turned: Floats, factors: Floats
) -> None:
    """Exponentiate a node's parameters, with its own states along each row."""
    used = load(STATE_LANES, 0)
    store(factors, 0, exp(load(v, 0)) * used)
    for k in range(len(ends)):
        table = w[ends[k] // 2]
        if ends[k] % 2 == 0:
            for b in range(STATES):
                for a in range(STATES):
                    turned[b, a] = table[a, b]
            table = turned
        for b in range(STATES):
            row = exp(load(table, b * WIDTH)) * used
            store(factors, (1 + STATES * k + b) * STRIDE, row)


@kernel
def _join_ends(
    start: int,
    stop: int,
    w: Floats,
    twice_lambda: np.float32,
    end_gradients: Floats,
    gradient: Floats,
    squares: NDArray[np.float64],
) -> None:
    """Add up the gradients from both ends of each edge and from its penalty."""
    for edge in range(start, stop):
        for a in range(STATES):
            for b in range(STATES):
                gradient[edge, a, b] = end_gradients[2 * edge, b, a]
        square = fill(0)
        for a in range(STATES):
            offset = (edge * STATES + a) * WIDTH
            row = load(w, offset)
            square += row * row
            other = load(end_gradients, ((2 * edge + 1) * STATES + a) * WIDTH)
            other += row * twice_lambda
            store(gradient, offset, load(gradient, offset) + other)
        squares[edge] = total(square)

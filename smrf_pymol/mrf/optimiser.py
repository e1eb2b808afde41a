"""Preconditioned L-BFGS for a convex function of millions of float32 parameters.

SciPy's L-BFGS takes no preconditioner, works in float64 on one thread, and would cost
more than the objective does. Here the recursion runs on a few dot products (the
compact form of Byrd, Nocedal & Schnabel), so an iteration reads its history only twice.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats
from ..compute import Workers, kernel
from ..lanes import WIDTH, fill, load, store

#: Past steps that are kept. With a good preconditioner, more do not help.
_MEMORY = 3
_VECTORS = 2 * _MEMORY + 1
_MOST_EVALUATIONS = 1000
_FIRST_SCALE = 0.5
#: Parameters in a unit of work. It is fixed so that sums do not depend on the threads.
_CHUNK = 96 * WIDTH


class Outcome(NamedTuple):
    """Where a minimisation ended."""

    loss: float
    evaluations: int
    converged: bool


def minimise(
    objective: Callable[[Floats, Floats], float],
    precondition: Callable[[Floats, Floats], None],
    x: Floats,
    tolerance: float,
    workers: Workers,
    report: Callable[[float], None],
) -> Outcome:
    """Move `x`, whose rows are `WIDTH` long, to the minimum, in place.

    It has converged when two steps in a row promise to lower the loss by less than
    `tolerance` times itself. `report` gets an estimate of the share of the work done.
    """
    gradient = np.zeros_like(x)
    history = _History(x, workers)
    loss, evaluations = objective(x, gradient), 1
    promised = math.inf
    while evaluations < _MOST_EVALUATIONS:
        precondition(gradient, history.next_direction())
        coefficients, slope = history.propose(gradient)
        gain = max(promised, -slope / 2) / loss
        if gain < tolerance or slope == 0:
            return Outcome(loss, evaluations, True)
        report(math.log(min(gain, 1)) / math.log(tolerance))
        promised = -slope / 2

        history.step(coefficients, slope)
        trial = objective(x, gradient)
        evaluations += 1
        # Written so that NaN, from a step that overflowed, fails the test.
        while not trial <= loss + 1e-4 * slope:
            if -slope < 1e-9 * loss:
                # No measurable gain is left in single precision.
                history.shorten(0)
                return Outcome(loss, evaluations, promised < tolerance * loss)
            parabola = -slope / (2 * (trial - loss - slope))
            factor = parabola if parabola > 0.1 else 0.1
            history.shorten(factor)
            slope *= factor
            trial = objective(x, gradient)
            evaluations += 1
        loss = trial
    return Outcome(loss, evaluations, False)


class _History:
    """The last steps ``s`` and preconditioned gradients ``z``, with their products.

    With ``g`` for gradients, and indices counting from the oldest that is kept,
    ``_zg[i, j]`` is ``z_i . g_j``, and ``_sg[i, j]`` is ``s_i . g_j`` for ``j >= i``.
    """

    def __init__(self, x: Floats, workers: Workers) -> None:
        self._x = x
        self._workers = workers
        self._chunks = -(-x.size // _CHUNK)
        self._vectors = np.zeros((_VECTORS, x.size), np.float32)
        self._s: list[int] = []
        self._z: list[int] = []
        self._sg = np.zeros((0, 0))
        self._zg = np.zeros((0, 0))

    def next_direction(self) -> Floats:
        """Return the place for the newest preconditioned gradient."""
        self._z.append(self._free_row())
        return self._vectors[self._z[-1]].reshape(self._x.shape)

    def propose(self, gradient: Floats) -> tuple[NDArray[np.float64], float]:
        """Return the next step, as a sum of the kept vectors, and its slope."""
        partial = np.empty((self._chunks, len(self._vectors)))
        self._workers.run(_dots, self._chunks, self._vectors, gradient.ravel(), partial)
        dots = partial.sum(axis=0)
        self._sg = np.column_stack([self._sg, dots[self._s]])
        self._zg = _grown(self._zg, 1, 1)
        self._zg[-1] = self._zg[:, -1] = dots[self._z]

        sy = np.triu(np.diff(self._sg))
        yhy = np.diff(np.diff(self._zg), axis=0)
        coefficients = np.zeros(len(dots))
        if self._s and sy.diagonal().min() > 0 and yhy[-1, -1] > 0:
            scale = sy[-1, -1] / yhy[-1, -1]
            alpha = np.linalg.solve(sy, dots[self._s])
            remainder = np.diff(dots[self._z]) - yhy @ alpha
            along_s = np.linalg.solve(sy.T, scale * remainder - sy.diagonal() * alpha)
            coefficients[self._s] = along_s
            coefficients[self._z] = -scale * np.diff(alpha, prepend=0, append=1)
        if not coefficients @ dots < 0:
            coefficients[:] = 0
            coefficients[self._z[-1]] = -_FIRST_SCALE
        return coefficients, min(float(coefficients @ dots), 0)

    def step(self, coefficients: NDArray[np.float64], slope: float) -> None:
        """Take a proposed step and remember it in place of the oldest."""
        if len(self._s) == _MEMORY:
            del self._s[0], self._z[0]
            self._sg, self._zg = self._sg[1:, 1:], self._zg[1:, 1:]
        self._s.append(self._free_row())
        self._sg = _grown(self._sg, 1, 0)
        self._sg[-1, -1] = slope
        self._workers.run(
            _advance,
            self._chunks,
            self._vectors,
            coefficients.astype(np.float32),
            self._s[-1],
            self._x.ravel(),
        )

    def shorten(self, factor: float) -> None:
        """Take back all but `factor` of the last step."""
        step = self._vectors[self._s[-1]].reshape(self._x.shape)
        self._x -= np.float32(1 - factor) * step
        step *= np.float32(factor)
        self._sg[-1, -1] *= factor

    def _free_row(self) -> int:
        return min(set(range(len(self._vectors))) - {*self._s, *self._z})


def _grown(matrix: NDArray[np.float64], rows: int, columns: int) -> NDArray[np.float64]:
    grown = np.zeros((matrix.shape[0] + rows, matrix.shape[1] + columns))
    grown[: matrix.shape[0], : matrix.shape[1]] = matrix
    return grown


@kernel
def _dots(
    start: int, stop: int, vectors: Floats, other: Floats, dots: NDArray[np.float64]
) -> None:
    for chunk in range(start, stop):
        right = other[chunk * _CHUNK : (chunk + 1) * _CHUNK]
        for row in range(len(vectors)):
            left = vectors[row, chunk * _CHUNK : (chunk + 1) * _CHUNK]
            dot = np.float32(0)
            for i in range(len(right)):
                dot += left[i] * right[i]
            dots[chunk, row] = dot


@kernel
def _advance(
    start: int, stop: int, vectors: Floats, coefficients: Floats, target: int, x: Floats
) -> None:
    """Add a combination of `vectors` to `x`, and keep it in row `target`."""
    for at in range(start * _CHUNK, min(stop * _CHUNK, len(x)), WIDTH):
        step = fill(0)
        for row in range(_VECTORS):
            step += coefficients[row] * load(vectors, row * len(x) + at)
        store(vectors, target * len(x) + at, step)
        store(x, at, load(x, at) + step)

"""The vector intrinsics, against NumPy."""

import numpy as np
from numba import njit

from smrf_pymol import lanes


@njit
def apply_all(rows, counts, out, totals):
    a, b = lanes.load(rows, 0), lanes.load(rows, lanes.WIDTH)
    twenty = lanes.load_twenty(counts, 0)
    mixed = 3 - a
    mixed *= 0.5 * b + a / 4
    results = lanes.minimum(a, b), lanes.maximum(a, 7), lanes.root(a), twenty, mixed
    for row, result in enumerate(results):
        lanes.store(out[row], 0, result)
    lanes.store_totals(totals, 0, a, b, twenty, a * b)
    return lanes.largest(a), lanes.total(b), lanes.lane(b, lanes.largest(a))


def test_the_intrinsics_agree_with_numpy():
    random = np.random.default_rng(0)
    for _ in range(200):
        # Few values, so that there are ties.
        rows = random.integers(30, size=(2, lanes.WIDTH)).astype(np.float32)
        counts = random.integers(99, size=20).astype(np.float64)
        out, totals = np.empty((5, lanes.WIDTH), np.float32), np.empty(4, np.float32)
        a, b = rows
        found = apply_all(rows, counts, out, totals)
        assert found == (a.argmax(), b.sum(), b[a.argmax()])
        assert (out[:3] == [np.minimum(a, b), np.maximum(a, 7), np.sqrt(a)]).all()
        assert (out[3:] == [np.pad(counts, (0, 4)), (3 - a) * (b / 2 + a / 4)]).all()
        assert totals.tolist() == [a.sum(), b.sum(), counts.sum(), a @ b]


def test_the_exponential():
    @njit
    def in_place(numbers):
        for row in numbers:
            lanes.store(row, 0, lanes.exp(lanes.load(row, 0)))

    numbers = np.linspace(-99, 99, 99 * lanes.WIDTH, dtype=np.float32)
    exact = np.exp(numbers.astype(float).clip(-80, 80))
    in_place(numbers.reshape(-1, lanes.WIDTH))
    np.testing.assert_allclose(numbers, exact, 1e-5)


@njit
def logarithms(numbers):
    out = np.empty_like(numbers)
    lanes.store(out, 0, lanes.log(lanes.load(numbers, 0)))
    return out, lanes.log(numbers[-1])


def test_the_logarithm():
    for row in np.geomspace(1e-30, 1e30, 99 * lanes.WIDTH).reshape(lanes.WIDTH, -1).T:
        numbers = row.astype(np.float32)
        out, last = logarithms(numbers)
        exact = np.log(numbers.astype(float))
        np.testing.assert_allclose([*out, last], [*exact, exact[-1]], 3e-7, 1e-7)
    assert np.isnan(logarithms(-np.arange(lanes.WIDTH, dtype=np.float32))[0]).all()

"""The vector intrinsics, against NumPy."""

import numpy as np
from numba import njit

from smrf_pymol import lanes


@njit
def apply_all(rows, counts, out, totals):
    a, b = lanes.load(rows, 0), lanes.load(rows, lanes.WIDTH)
    twenty = lanes.load_twenty(counts, 0)
    lanes.store(out, 0, lanes.minimum(a, b))
    lanes.store(out, lanes.WIDTH, lanes.root(a))
    lanes.store(out, 2 * lanes.WIDTH, twenty)
    lanes.store_totals(totals, 0, a, b, twenty, lanes.multiply(a, b))
    return lanes.largest(a), lanes.total(b)


def test_the_intrinsics_agree_with_numpy():
    random = np.random.default_rng(0)
    for _ in range(200):
        # Few values, so that there are ties.
        rows = random.integers(30, size=(2, lanes.WIDTH)).astype(np.float32)
        counts = random.integers(99, size=20).astype(np.float64)
        out, totals = np.empty((3, lanes.WIDTH), np.float32), np.empty(4, np.float32)
        a, b = rows
        assert apply_all(rows, counts, out, totals) == (a.argmax(), b.sum())
        assert (out == [np.minimum(a, b), np.sqrt(a), np.pad(counts, (0, 4))]).all()
        assert totals.tolist() == [a.sum(), b.sum(), counts.sum(), a @ b]

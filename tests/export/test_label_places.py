"""Labels keep clear of each other and inside the picture."""

from itertools import combinations

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from smrf_pymol.export.label_places import place_labels

BOUNDS = np.array([400.0, 300.0])


@settings(max_examples=25)
@given(st.integers(1, 25), st.sampled_from([0, 20, 150]), st.integers(0, 99))
def test_labels_never_collide(count, spread, seed):
    rng = np.random.default_rng(seed)
    points = (rng.random(2) * BOUNDS + rng.normal(0, spread, (count, 2))) % BOUNDS
    sizes = np.column_stack([rng.uniform(15, 40, count), np.full(count, 10)])
    centres = place_labels(points, sizes, rng.random((50, 2)) * BOUNDS, BOUNDS)
    placed = np.flatnonzero(~np.isnan(centres[:, 0]))
    assert len(placed) >= min(count, 12)
    low, high = centres - sizes / 2, centres + sizes / 2
    assert (low[placed] >= 0).all()
    assert (high[placed] <= BOUNDS).all()
    for a, b in combinations(placed, 2):
        assert (high[a] <= low[b]).any() or (high[b] <= low[a]).any()


def test_a_label_goes_where_it_hides_nothing():
    above = np.mgrid[-40:41:2, 0:41:2].reshape(2, -1).T.astype(float)
    (centre,) = place_labels(np.zeros((1, 2)), np.array([[30.0, 10]]), above)
    assert -20 < centre[1] < -5

"""Find places for labels near their points, where none covers another."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

type Pairs = NDArray[np.float64]
#: Points of the plane, as complex numbers.
type Complex = Any

_ANGLES = np.linspace(0, 2 * np.pi, 32, endpoint=False)
_RING = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
#: The gaps to try between a point and its label, in label heights.
_REACHES = np.array([0.7, 1.1, 1.6, 2.2, 3, 4, 5.5, 7.5, 10, 14])
_ROUNDS = 3
_FIRST_TRIED = 48
#: Costs, against 1 for each label height of distance.
_COVERED, _CROSSED, _FORBIDDEN = 4, 6, 1e6


def place_labels(
    points: Pairs, sizes: Pairs, detail: Pairs, bounds: Pairs | None = None
) -> Pairs:
    """Return the centre of each label's box, or NaN if there is no room for it.

    Parameters
    ----------
    points, sizes
        What each label points at, and its width and height. Earlier ones go first.
    detail
        Points that had better stay visible.
    bounds
        The width and height of the picture, which starts at the origin.
    """
    centres = np.full(points.shape, np.nan)
    detail = np.concatenate([points, points, detail])
    reaches = _REACHES.repeat(len(_RING))
    directions = np.tile(_RING, (len(_REACHES), 1))
    choices = []
    for point, size in zip(points, sizes, strict=True):
        to_edge = 1 / (np.abs(directions) / (size / 2)).max(axis=1)
        places = point + directions * (to_edge + reaches * size[1])[:, None]
        outwards = point - points.mean(axis=0)
        cost = reaches - 0.7 * directions @ outwards / (np.hypot(*outwards) + 1e-9)
        near = detail[(np.abs(detail - point) < size + 15 * size[1]).all(axis=1)]
        covered = _within(places, near, size / 2 + 0.2 * size[1])
        cost += _COVERED * np.sqrt(covered.sum(axis=1))
        if bounds is not None:
            outside = (places < size / 2) | (places > bounds - size / 2)
            cost += _FORBIDDEN * outside.any(axis=1)
        order = np.argsort(cost, kind="stable")
        choices.append((places[order], cost[order]))

    for _ in range(_ROUNDS):
        before = centres.copy()
        for n, (places, fixed) in enumerate(choices):
            centres[n] = np.nan
            placed = ~np.isnan(centres[:, 0])
            others = points[placed], centres[placed], sizes[placed]
            least = _FORBIDDEN / 2
            # Conflicts only add to a cost, so one of the first few places mostly wins.
            for part in slice(_FIRST_TRIED), slice(_FIRST_TRIED, None):
                if fixed[part][0] < least:
                    own = points[n], places[part], sizes[n]
                    cost = fixed[part] + _conflicts(*own, *others)
                    if cost.min() < least:
                        least, centres[n] = cost.min(), places[part][cost.argmin()]
        if np.array_equal(before, centres, equal_nan=True):
            break
    return centres


def _within(places: Pairs, others: Pairs, reach: Pairs) -> NDArray[np.bool_]:
    """Return, for each place and each other, whether they are near along both axes."""
    across, up = (
        np.abs(places[:, axis, None] - others[:, axis]) < reach[..., axis]
        for axis in (0, 1)
    )
    return across & up


def _conflicts(
    point: Pairs, places: Pairs, size: Pairs, ends: Pairs, boxes: Pairs, sizes: Pairs
) -> NDArray[np.float64]:
    """Return what the other labels and their lines cost a label at each place."""
    touching = _within(places, boxes, (size + sizes) / 2).any(axis=1)
    start, here, own, tips, centres, extents = (
        pairs @ (1, 1j) for pairs in (point, places[:, None], size, ends, boxes, sizes)
    )
    crossings = (
        _cross(start, here, tips, centres).sum(axis=1)
        + _pierce(start, here, centres, extents).sum(axis=1)
        + _pierce(tips, centres, here, own).sum(axis=1)
    )
    return _FORBIDDEN * touching + _CROSSED * crossings


def _cross(a: Complex, b: Complex, c: Complex, d: Complex) -> NDArray[np.bool_]:
    """Return whether the lines from `a` to `b` and from `c` to `d` cross."""

    def parts(start: Complex, end: Complex, p: Complex, q: Complex) -> Any:
        along = np.conj(end - start)
        return ((along * (p - start)).imag > 0) != ((along * (q - start)).imag > 0)

    return parts(a, b, c, d) & parts(c, d, a, b)


def _pierce(
    a: Complex, b: Complex, centres: Complex, sizes: Complex
) -> NDArray[np.bool_]:
    """Return whether lines pass through boxes, and so cross one of their diagonals."""
    rising, falling = sizes / 2, np.conj(sizes) / 2
    return _cross(a, b, centres - rising, centres + rising) | _cross(
        a, b, centres - falling, centres + falling
    )

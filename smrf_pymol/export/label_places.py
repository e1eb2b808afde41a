"""Find places for labels near their points, where none covers another."""

import numpy as np
from numpy.typing import NDArray

Pairs = NDArray[np.float64]

_ANGLES = np.linspace(0, 2 * np.pi, 32, endpoint=False)
_RING = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
#: The gaps to try between a point and its label, in label heights.
_REACHES = np.array([0.7, 1.1, 1.6, 2.2, 3, 4, 5.5, 7.5, 10, 14])
_ROUNDS = 3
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
        covered = np.abs(places[:, None] - near) < size / 2 + 0.2 * size[1]
        cost += _COVERED * np.sqrt(covered.all(axis=2).sum(axis=1))
        if bounds is not None:
            outside = (places < size / 2) | (places > bounds - size / 2)
            cost += _FORBIDDEN * outside.any(axis=1)
        choices.append((places, cost))

    for _ in range(_ROUNDS):
        for n, (places, fixed) in enumerate(choices):
            centres[n] = np.nan
            others = ~np.isnan(centres[:, 0])
            ends, boxes, extents = points[others], centres[others], sizes[others]
            here = places[:, None]
            touching = (np.abs(here - boxes) < (sizes[n] + extents) / 2).all(axis=2)
            crossings = (
                _cross(points[n], here, ends, boxes).sum(axis=1)
                + _pierce(points[n], here, boxes, extents).sum(axis=1)
                + _pierce(ends, boxes, here, sizes[n]).sum(axis=1)
            )
            cost = fixed + _FORBIDDEN * touching.any(axis=1) + _CROSSED * crossings
            if cost.min() < _FORBIDDEN / 2:
                centres[n] = places[cost.argmin()]
    return centres


def _cross(a: Pairs, b: Pairs, c: Pairs, d: Pairs) -> NDArray[np.bool_]:
    """Return whether the lines from `a` to `b` and from `c` to `d` cross."""

    def left(start: Pairs, end: Pairs, point: Pairs) -> NDArray[np.bool_]:
        along, aside = end - start, point - start
        return along[..., 0] * aside[..., 1] > along[..., 1] * aside[..., 0]

    return (left(a, b, c) != left(a, b, d)) & (left(c, d, a) != left(c, d, b))


def _pierce(a: Pairs, b: Pairs, centres: Pairs, sizes: Pairs) -> NDArray[np.bool_]:
    """Return whether lines pass through boxes, and so cross one of their diagonals."""
    rising, falling = sizes / 2, sizes / (2, -2)
    return _cross(a, b, centres - rising, centres + rising) | _cross(
        a, b, centres - falling, centres + falling
    )

"""Aim PyMOL's camera, and work out where it shows a point."""

import numpy as np

from ..structure.model import Points
from . import Cmd

_DIRECTIONS = 300
#: More sites than this change the best direction little, and take long.
_MOST_SITES = 30


def best_rotation(obstacles: Points, protein: Points, sites: Points) -> Points:
    """Return the camera's axes, as columns, with least in front of the sites."""
    steps = np.arange(_DIRECTIONS) + 0.5
    z, turn = 1 - 2 * steps / _DIRECTIONS, np.pi * (1 + 5**0.5) * steps
    ring = np.sqrt(1 - z**2)
    directions = np.column_stack([ring * np.cos(turn), ring * np.sin(turn), z])
    # Other things being equal, a protein is best seen from its broad side.
    depths = (protein @ directions.T).std(axis=0)
    sites = sites[:_MOST_SITES]
    cost = 2 * (len(sites) + 1) * depths / (depths.min() + 1)
    for site in sites:
        for others, weight in (obstacles, 1), (sites, 4):
            offsets = others - site
            depth = offsets @ directions.T
            aside = np.square(offsets).sum(axis=1)[:, None] - depth**2
            cost += weight * ((depth > 2) * np.exp(-aside / 18)).sum(axis=0)
    return level(directions[cost.argmin()], protein)


def level(towards: Points, points: Points) -> Points:
    """Return the axes of a camera that looks from `towards`, with the points level."""
    flat = points - points.mean(axis=0)
    flat -= np.outer(flat @ towards, towards)
    spread = flat.T @ flat - np.outer(towards, towards)
    right = np.linalg.eigh(spread)[1][:, -1]
    return np.column_stack([right, np.cross(towards, right), towards])


def frame(
    cmd: Cmd, rotation: Points, points: Points, room: tuple[float, float]
) -> None:
    """Centre the points, and fill `room`: a width and a height, in view heights."""
    turned = points @ rotation
    low, high = turned.min(axis=0), turned.max(axis=0)
    offsets, depth = turned - (low + high) / 2, high[2] - low[2]
    view = list(cmd.get_view())
    nearness = 0 if view[17] > 0 else offsets[:, 2:]
    distance = (np.abs(offsets[:, :2]) / room / _slope(view) + nearness).max()
    view[:9] = rotation.ravel()
    view[9:12] = 0, 0, -distance
    view[12:15] = rotation @ (low + high) / 2
    view[15:17] = max(distance - depth / 2 - 10, 1), distance + depth / 2 + 15
    cmd.set_view([float(value) for value in view])


def project(cmd: Cmd, points: Points, size: tuple[int, int]) -> Points:
    """Return pixels from the bottom left of an image; NaN for what is out of sight."""
    view = cmd.get_view()
    seen = (points - view[12:15]) @ np.reshape(view[:9], (3, 3)) + view[9:12]
    depth = -seen[:, 2:]
    distance = -view[11] if view[17] > 0 else depth
    pixels = (size + seen[:, :2] * size[1] / (distance * _slope(view))) / 2
    visible = (pixels >= 0) & (pixels <= size) & (depth > view[15]) & (depth < view[16])
    return np.where(visible.all(axis=1, keepdims=True), pixels, np.nan)


def view_height(cmd: Cmd) -> float:
    """Return how many angstroms the view spans from top to bottom, at its centre."""
    view = cmd.get_view()
    return float(2 * abs(view[11]) * _slope(view))


def _slope(view: list[float]) -> float:
    """Return the half height of the view at a distance of 1."""
    return float(np.tan(np.radians(abs(view[17])) / 2))

"""The places on a protein's surface where a ligand's atom fits, and how enclosed.

Probes lie on a grid along the protein's principal axes, so that they move with it.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import NDArray

from ..arrays import Indices, Table
from ..compute import kernel
from ..structure.model import Points
from .body import Body

SPACING = 1.4
#: A probe touches the atoms within this many angstroms of their radius.
SHELL = 1.6
#: A direction is blocked if it meets the protein within this many angstroms.
RAY_LENGTH = 10.0
DIRECTIONS = np.array([step for step in product((-1, 0, 1), repeat=3) if any(step)])

_RAY_STEPS = (RAY_LENGTH / SPACING / np.linalg.norm(DIRECTIONS, axis=1)).round()
_MARGIN = 13
#: A grid that would be larger wraps around, which bounds the memory.
_MOST_CELLS = 1 << 26

type Cells = NDArray[np.uint8]


@dataclass(frozen=True, eq=False)
class Probes:
    """Empty points next to the protein.

    Attributes
    ----------
    points
        Where they are.
    enclosure
        The share of 26 directions in which each is blocked.
    probe_of, atom_of
        The probe and the body's atom of each touch.
    """

    points: Points
    enclosure: Table
    probe_of: Indices
    atom_of: Indices


def find_probes(body: Body) -> Probes:
    """Return the grid points that touch the body's atoms and overlap none."""
    centre = body.points.mean(axis=0) if len(body.points) else np.zeros(3)
    centred = body.points - centre
    axes = np.linalg.eigh(centred.T @ centred)[1]
    places = centred @ axes / SPACING
    corner = np.floor(places.min(axis=0, initial=0)) - _MARGIN
    places -= corner
    shape = places.max(axis=0, initial=0).astype(np.int64) + _MARGIN
    strides = np.array([shape[1] * shape[2], shape[2], 1])
    filled = np.zeros(min(1 << int(shape.prod()).bit_length(), _MOST_CELLS), np.uint8)

    radii = body.radii / SPACING
    # The cells in a ball all fit in one that is wider by half a cell's diagonal.
    room = int((4.2 * (radii + SHELL / SPACING + 0.87) ** 3).sum())
    touches = np.empty((room, 2), np.int64)
    _visit(places, radii, strides, filled, touches, True)
    count = _visit(places, radii + SHELL / SPACING, strides, filled, touches, False)
    cells, probe_of = np.unique(touches[:count, 0], return_inverse=True)
    blocked = np.zeros(len(cells))
    _cast_rays(
        cells, DIRECTIONS @ strides, _RAY_STEPS.astype(np.int64), filled, blocked
    )
    on_grid = np.column_stack(np.unravel_index(cells, tuple(shape)))
    return Probes(
        points=(on_grid + corner) * SPACING @ axes.T + centre,
        enclosure=blocked / len(DIRECTIONS),
        probe_of=probe_of,
        atom_of=touches[:count, 1].copy(),
    )


@kernel
def _visit(
    places: Points,
    radii: Table,
    strides: Indices,
    filled: Cells,
    touches: Indices,
    fill: bool,
) -> int:
    """Fill the cells within each atom's radius, or list those that are empty."""
    wrap, count = len(filled) - 1, 0
    for atom in range(len(places)):
        x, y, z = places[atom, 0], places[atom, 1], places[atom, 2]
        radius = radii[atom]
        for i in range(int(x - radius) + 1, int(x + radius) + 1):
            for j in range(int(y - radius) + 1, int(y + radius) + 1):
                left = radius * radius - (i - x) * (i - x) - (j - y) * (j - y)
                if left <= 0:
                    continue
                half, row = np.sqrt(left), i * strides[0] + j * strides[1]
                for cell in range(row + int(z - half) + 1, row + int(z + half) + 1):
                    if fill:
                        filled[cell & wrap] = 1
                    elif filled[cell & wrap] == 0:
                        touches[count, 0] = cell
                        touches[count, 1] = atom
                        count += 1
    return count


@kernel
def _cast_rays(
    cells: Indices, steps: Indices, lengths: Indices, filled: Cells, blocked: Table
) -> None:
    wrap = len(filled) - 1
    for ray in range(len(steps)):
        for probe in range(len(cells)):
            hit = 0
            for distance in range(1, lengths[ray] + 1):
                hit |= filled[(cells[probe] + distance * steps[ray]) & wrap]
            blocked[probe] += hit

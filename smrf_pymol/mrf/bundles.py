"""The rows of each column, sorted by state, so that sums over them stay in registers.

Adding each row to the sum of its state takes a load and a store for each row. A bundle
of four rows with one state takes one store for all four. The commonest state has no
bundles, since its sum is what the others leave of the total.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..alignment.alphabet import STATES, Codes
from ..arrays import Indices
from ..compute import Workers, kernel

#: Rows that are worked on together, so that they stay in cache. Their places, and
#: `BLOCK` itself for "no row", fit in a byte.
BLOCK = 240
#: A bundle's bytes: its state, and four places in its block.
BUNDLE = 5
_MOST_BUNDLES = BLOCK // 4 + STATES


class Bundles(NamedTuple):
    """The bundles of every node.

    Attributes
    ----------
    commonest
        For each node, the state that has no bundles.
    bounds
        Nodes by blocks and one more: where each block's bundles start in `places`.
    places
        Nodes by bytes.
    """

    commonest: Indices
    bounds: NDArray[np.int32]
    places: NDArray[np.uint8]

    @classmethod
    def of(cls, states: Codes, workers: Workers) -> "Bundles":
        """Sort the rows of an alignment that is given as nodes by rows."""
        nodes, blocks = len(states), -(-states.shape[1] // BLOCK)
        bundles = cls(
            np.empty(nodes, np.int64),
            np.zeros((nodes, blocks + 1), np.int32),
            np.empty((nodes, blocks * _MOST_BUNDLES * BUNDLE), np.uint8),
        )
        workers.run(_sort, nodes, states, *bundles)
        return bundles


@kernel
def _sort(
    start: int,
    stop: int,
    states: Codes,
    commonest: Indices,
    bounds: NDArray[np.int32],
    places: NDArray[np.uint8],
) -> None:
    counts, filling = np.empty(STATES, np.int64), np.empty(STATES, np.int64)
    for node in range(start, stop):
        column, own = states[node], places[node]
        counts[:] = 0
        for state in column:
            counts[state] += 1
        left_out = 0
        for state in range(STATES):
            left_out = state if counts[state] > counts[left_out] else left_out
        commonest[node], end = left_out, 0
        for block in range(bounds.shape[1] - 1):
            # For each state, the next place in its last bundle.
            filling[:] = 0
            for place, state in enumerate(column[block * BLOCK : (block + 1) * BLOCK]):
                if state == left_out:
                    continue
                if filling[state] % BUNDLE == 0:
                    own[end] = state
                    own[end + 2] = own[end + 3] = own[end + 4] = BLOCK
                    filling[state], end = end + 1, end + BUNDLE
                own[filling[state]] = place
                filling[state] += 1
            bounds[node, block + 1] = end

"""The graph of a field, and the layout of its parameters."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..alignment.alphabet import STATES
from ..arrays import Floats, Indices
from ..lanes import WIDTH

#: One in the lanes of the states, and zero in the padding.
STATE_LANES = (np.arange(WIDTH) < STATES).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes, and the edges between them as rows of two node numbers.

    An edge has two ends: end ``2 * e`` is at ``edges[e, 0]`` and end ``2 * e + 1`` at
    ``edges[e, 1]``. All parameters lie in one array of `WIDTH`-long rows whose padding
    is zero: a row for each node, then 21 rows for each edge.
    """

    nodes: int
    edges: Indices

    @cached_property
    def degrees(self) -> Indices:
        """The number of edges of each node."""
        return np.bincount(self.edges.ravel(), minlength=self.nodes)

    @cached_property
    def ends(self) -> Indices:
        """The ends of all edges, ordered by their node."""
        return np.argsort(self.edges.ravel(), kind="stable")

    @cached_property
    def first_end(self) -> Indices:
        """Node ``i`` has the `ends` from ``first_end[i]`` to ``first_end[i + 1]``."""
        return np.concatenate([[0], np.cumsum(self.degrees)])

    def zeros(self) -> Floats:
        """Return a new array of parameters."""
        return np.zeros((self.nodes + STATES * len(self.edges), WIDTH), np.float32)

    def split(self, parameters: Floats) -> tuple[Floats, Floats]:
        """Return views of the node vectors and of the edge tables."""
        tables = parameters[self.nodes :].reshape(-1, STATES, WIDTH)
        return parameters[: self.nodes], tables

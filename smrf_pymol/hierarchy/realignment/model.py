"""The columns of every node, as plain arrays."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...alignment.sampling import Paths
from ...arrays import Indices
from ..model import Pattern
from ..tree import lineage
from .editing import closed

#: In a template, a column that the parent lacks.
NEW = -1


class Layer(NamedTuple):
    """One node's alignment, as counted on a sample of its subtree.

    Attributes
    ----------
    template
        For each column, the parent's column or `NEW`. The root's are its own.
    moves
        By column: the weight of each transition, entry and exit.
    changed, residues
        The columns that the input lacks or fills otherwise, and their counts.
    pattern
        Among the columns that the root lacks. It counts the node's own columns.
    realigned
        Whether the node or an ancestor was realigned.
    """

    template: Indices
    moves: NDArray[np.float32]
    changed: Indices
    residues: NDArray[np.float32]
    pattern: Pattern
    realigned: bool


@dataclass(frozen=True, eq=False)
class HierarchicalAlignment:
    """A `Layer` for each node of a tree in preorder."""

    parents: Indices
    layers: tuple[Layer, ...]

    def width(self, node: int) -> int:
        """Return a node's number of columns."""
        return len(self.layers[node].template)

    def gained(self, node: int) -> Indices:
        """Return the columns that a node has and its parent lacks."""
        return np.flatnonzero(self.layers[node].template == NEW)

    def columns_in(self, node: int, ancestor: int = 0) -> Indices:
        """Compose templates: each column's number in an ancestor, or `NEW`."""
        columns, levels = np.arange(self.width(node)), lineage(self.parents, node)
        for level in levels[: levels.index(ancestor) : -1]:
            columns = np.append(self.layers[level].template, NEW)[columns]
        return columns

    def anchors(self, node: int) -> tuple[Indices, Indices]:
        """Return the last root column up to each column, or -1, and the steps since."""
        roots = self.columns_in(node)
        places = np.arange(len(roots))
        last = np.maximum.accumulate(np.where(roots == NEW, -1, places))
        return np.maximum.accumulate(roots), places - last

    def lifted(self, paths: Paths, node: int, ancestor: int = 0) -> Paths:
        """Return paths through a node's columns as paths through an ancestor's."""
        columns = self.columns_in(node, ancestor)
        return closed(paths.renumbered(columns, self.width(ancestor)))

"""The finished hierarchy, as plain arrays."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ..alignment.alphabet import Codes
from ..alignment.weights import Weights
from ..arrays import Indices, Table
from .placement import Profiles
from .residue_sets import SETS
from .tree import REJECTED, depths, lineage, subtree_ends, subtree_sums

#: The probability with which a new row must lie in a subtree to be placed there.
_CERTAIN = 0.9


class Pattern(NamedTuple):
    """The columns that set a node apart, best first.

    Attributes
    ----------
    columns
        Counted from 0.
    sets
        Indices into `residue_sets.SETS`; `residues` gives their letters.
    scores
        The log probability ratios, in nats.
    support
        The share of runs in which the matching node has the column; NaN if unmeasured.
    foreground, background
        The weighted share of residues in the set, within the subtree and in the rest
        of the parent's. The root's background is unrelated sequence.
    """

    columns: Indices
    sets: Indices
    scores: Table
    support: Table
    foreground: Table
    background: Table

    @property
    def residues(self) -> tuple[str, ...]:
        """The letters of each column's set."""
        return tuple(SETS[chosen] for chosen in self.sets)


@dataclass(frozen=True, eq=False)
class Hierarchy:
    """A tree of subgroups. It has no nodes if the rows are unrelated.

    Nodes are in preorder, so each subtree is a range of numbers that starts at its top.

    Attributes
    ----------
    parents
        Each node's parent; -1 for the root, which is node 0.
    nodes
        Each row's node; -1 for a row that is rejected as unrelated.
    sizes
        The number of rows in each subtree.
    patterns
        One for each node.
    support
        The share of runs that have a subtree with a Jaccard index above 0.5 with the
        node's. NaN after one run, and for groups that were given.
    specificity
        Each column's delta-BILD, from 0 to 100; NaN if the root's children do not
        differ at any column, or it has none.
    weights
        Each row's weight.
    counts
        Nodes by columns by residues: the weighted counts of each subtree.
    composition
        The residue frequencies of unrelated rows.
    profiles
        What places new rows.
    min_size
        The least size of a subgroup that was in force.
    """

    parents: Indices
    nodes: Indices
    sizes: Indices
    patterns: tuple[Pattern, ...]
    support: Table
    specificity: Table
    weights: Weights
    counts: NDArray[np.float32]
    composition: Table
    profiles: Profiles
    min_size: int

    def __post_init__(self) -> None:
        tables = [table for pattern in self.patterns for table in pattern]
        for value in *vars(self).values(), *vars(self.profiles).values(), *tables:
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __len__(self) -> int:
        return len(self.parents)

    @property
    def depths(self) -> Indices:
        """Each node's number of ancestors."""
        return depths(self.parents)

    def lineage(self, node: int) -> list[int]:
        """Return the nodes from the root down to `node`; none for -1."""
        return lineage(self.parents, node)

    def children(self, node: int) -> Indices:
        """Return the nodes directly below `node`."""
        return np.flatnonzero(self.parents == node)

    def members(self, node: int) -> Indices:
        """Return the rows in a node's subtree."""
        end = subtree_ends(self.parents)[node]
        return np.flatnonzero((self.nodes >= node) & (self.nodes < end))

    def probabilities(self, codes: Codes) -> Table:
        """Return the probability that an aligned row, or each, lies in each subtree.

        Columns count as independent, so the values are overconfident.
        """
        scores = self.profiles.scores(codes).T
        shares = softmax(np.insert(scores, 0, 0.0, axis=0), axis=0)
        return subtree_sums(self.parents, shares[1:]).T

    def place(self, row: Codes) -> int:
        """Return the deepest node that is 90% sure to hold an aligned row, or -1."""
        return int(deepest_sure(self.probabilities(row)))


def deepest_sure(probabilities: Table) -> Indices:
    """Return the last node, or -1, whose subtree is 90% sure; for one row or each."""
    nodes = np.arange(probabilities.shape[-1])
    sure = np.where(probabilities >= _CERTAIN, nodes, REJECTED)
    return sure.max(axis=-1, initial=REJECTED)

"""The contacts between residues, and the edges between columns that they imply."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from ..arrays import Indices
from .model import Structure

#: Residues of two real chains are never this close.
_CLASH = 2.5


@dataclass(frozen=True, eq=False)
class Contacts:
    """The edges of a contact graph, and where each occurs in the structure.

    In an oligomer one edge occurs several times. An edge that occurs within a chain is
    listed only there, and not also between chains.

    Attributes
    ----------
    edges
        Pairs of nodes, the lower first, in order.
    residues
        Each occurrence's two residues, in the order of its edge's nodes.
    edge_of, distances
        Each occurrence's edge, and its length in angstroms. Ordered by edge.
    """

    edges: Indices
    residues: Indices
    edge_of: Indices
    distances: NDArray[np.float64]

    def first(self) -> Indices:
        """Return each edge's first occurrence."""
        return np.searchsorted(self.edge_of, np.arange(len(self.edges)))


def find_contacts(
    structure: Structure,
    nodes: Indices,
    cutoff: float,
    group_of_node: Indices,
    may_touch: NDArray[np.bool_],
) -> Contacts:
    """Return the contacts under `cutoff` among the residues whose node is not -1.

    `may_touch` tells, for two of the groups in `group_of_node`, whether to keep the
    contacts between them.
    """
    used = np.flatnonzero(nodes >= 0)
    pairs = used[
        KDTree(structure.beta[used]).query_pairs(cutoff, output_type="ndarray")
    ]
    backwards = nodes[pairs[:, 0]] > nodes[pairs[:, 1]]
    pairs[backwards] = pairs[backwards, ::-1]
    first, second = pairs.T
    distances = np.linalg.norm(structure.beta[first] - structure.beta[second], axis=1)
    keep = (
        (distances < cutoff)
        & (nodes[first] != nodes[second])
        & may_touch[group_of_node[nodes[first]], group_of_node[nodes[second]]]
        & ~_superposed(structure, pairs, distances)
    )

    keys = nodes[first] * len(group_of_node) + nodes[second]
    between = structure.chain_of[first] != structure.chain_of[second]
    keep &= ~(between & np.isin(keys, keys[keep & ~between]))
    return _collected(structure, nodes, pairs[keep])


def given_contacts(
    structure: Structure, nodes: Indices, edges: Indices, cutoff: float
) -> Contacts:
    """Find where edges occur whose nodes all have a residue.

    One that is nowhere a contact occurs in each chain that has both its ends, or else
    between the nearest two.
    """
    size = int(nodes.max()) + 1
    near = find_contacts(
        structure, nodes, cutoff, np.zeros(size, np.int64), np.ones((1, 1), bool)
    )
    wanted, found = edges @ (size, 1), near.edges @ (size, 1)
    pairs = [near.residues[np.isin(found, wanted)[near.edge_of]]]
    order = np.argsort(nodes, kind="stable")
    copies = np.split(order, nodes[order].searchsorted(np.arange(size)))[1:]
    for i, j in edges[~np.isin(wanted, found)]:
        first, second = copies[i], copies[j]
        chosen = structure.chain_of[first, None] == structure.chain_of[second]
        if not chosen.any():
            lengths = cdist(structure.beta[first], structure.beta[second])
            chosen = lengths == lengths.min()
        a, b = np.nonzero(chosen)
        pairs.append(np.column_stack([first[a], second[b]]))
    return _collected(structure, nodes, np.concatenate(pairs))


def _collected(structure: Structure, nodes: Indices, pairs: Indices) -> Contacts:
    """Group pairs of residues, each with the lower node first, into edges."""
    size = int(nodes.max()) + 1
    keys = nodes[pairs] @ (size, 1)
    order = np.lexsort((pairs[:, 1], pairs[:, 0], keys))
    edge_keys, edge_of = np.unique(keys[order], return_inverse=True)
    first, second = structure.beta[pairs[order].T]
    return Contacts(
        np.column_stack(np.divmod(edge_keys, size)),
        pairs[order],
        edge_of,
        np.linalg.norm(first - second, axis=1),
    )


def _superposed(
    structure: Structure, pairs: Indices, distances: NDArray[np.float64]
) -> NDArray[np.bool_]:
    """Mark pairs between chains that lie on top of each other, as NMR models do."""
    low, high = np.sort(structure.chain_of[pairs], axis=1).T
    _, couple = np.unique(low * len(structure.chains) + high, return_inverse=True)
    clashes = np.bincount(couple, distances < _CLASH)[couple]
    sizes = np.bincount(structure.chain_of)
    # A rough model's chains may clash a little. An assembly's states do not.
    states = np.array(
        [structure.residues[chain.start].state for chain in structure.chains]
    )
    allowed = np.where(
        states[low] == states[high], 0.1 * np.minimum(sizes[low], sizes[high]), 1
    )
    return (low != high) & (clashes > allowed)

"""A family's subgroups as seen from one structure."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .alignment.alphabet import AMINO_ACIDS, GAP, decode
from .alignment.columns import Table
from .hierarchy.sisters import kept_columns
from .hierarchy.spatial import Cluster, clustering, residue_distances
from .hierarchy.tree import Indices
from .structure.matching import Match, Protein
from .structure.model import BACKBONE, Structure
from .structure.pairwise import COPY_IDENTITY
from .subgroups import Subgroups


class Level(NamedTuple):
    """A node's pattern on a structure.

    Attributes
    ----------
    node
        In the hierarchy.
    residues
        The first residue at each resolved pattern column, best first.
    matches
        Whether each of them is of a type that the pattern allows.
    support
        The share of runs that found each of them; NaN if it was not measured.
    cluster
        How tightly they lie together.
    kept
        The residues that the node keeps where its sisters have changed them.
    """

    node: int
    residues: tuple[int, ...]
    matches: tuple[bool, ...]
    support: tuple[float, ...]
    cluster: Cluster
    kept: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Member:
    """A structure that has been matched to the alignment of `subgroups`."""

    subgroups: Subgroups
    structure: Structure
    match: Match

    @cached_property
    def places(self) -> Indices:
        """For each residue, its place among the hierarchy's columns, or -1."""
        places = np.full(self.subgroups.alignment.columns + 1, -1)
        places[self.subgroups.columns] = np.arange(len(self.subgroups.columns))
        return places[np.append(self.match.columns, -1)[self.match.nodes]]

    @cached_property
    def residues(self) -> Indices:
        """For each of the hierarchy's columns, its first residue, or -1."""
        residues = np.full(len(self.subgroups.columns) + 1, -1)
        residues[self.places[::-1]] = np.arange(len(self.places))[::-1]
        return residues[:-1]

    @cached_property
    def node(self) -> int:
        """The deepest node that holds the structure's own sequence, or -1."""
        subgroups, hierarchy = self.subgroups, self.subgroups.hierarchy
        protein = self._protein
        # If the user has said where this very sequence belongs, that stands.
        own = int(subgroups.node_of_rows()[protein.row]) if subgroups.given else 0
        if own > 0 and protein.identity >= COPY_IDENTITY and not protein.by_profile:
            return own
        row = np.where(self.residues < 0, GAP, self.structure.codes[self.residues])
        return hierarchy.place(row.astype(np.uint8)) if len(hierarchy) else -1

    @property
    def row(self) -> int:
        """The alignment's row that is most like the structure."""
        return self._protein.row

    @property
    def _protein(self) -> Protein:
        node = self.match.nodes[self.residues.max()]
        return self.match.proteins[self.match.protein_of_node[node]]

    def prefix(self, residue: int) -> str:
        """Return a residue's chain and a slash, if there are several proteins."""
        return self.structure.chain_prefix(residue) * (len(self.match.proteins) > 1)

    def label(self, residue: int) -> str:
        """Return a residue's short name, with its `prefix`."""
        return self.prefix(residue) + self.structure.label(residue)

    def level(self, node: int) -> Level:
        """Put a node's pattern on the structure."""
        pattern = self.subgroups.hierarchy.patterns[node]
        places = np.flatnonzero(self.residues[pattern.columns] >= 0)
        residues, allowed = self.residues[pattern.columns[places]], pattern.residues
        kept = self.residues[kept_columns(self.subgroups.hierarchy, node).columns]
        letters = decode(self.structure.codes[residues])
        return Level(
            node,
            tuple(residues.tolist()),
            tuple(own in allowed[n] for own, n in zip(letters, places, strict=True)),
            tuple(pattern.support[places].tolist()),
            clustering(self._distances, pattern.columns),
            tuple(kept[kept >= 0].tolist()),
        )

    def marked(self, node: int) -> Indices:
        """Return the residues, in every copy, of a node's pattern and kept columns."""
        hierarchy = self.subgroups.hierarchy
        columns = [
            *hierarchy.patterns[node].columns,
            *kept_columns(hierarchy, node).columns,
        ]
        return np.flatnonzero(np.isin(self.places, columns))

    def levels(self, node: int) -> list[Level]:
        """Return the levels from the root down to a node."""
        return [self.level(n) for n in self.subgroups.hierarchy.lineage(node)]

    @cached_property
    def _distances(self) -> Table:
        """Between the side chains of the hierarchy's columns, within one copy."""
        structure = self.structure
        # A chain that repeats an earlier one's columns is a copy, and is left out.
        own = np.isin(np.arange(len(structure)), self.residues)
        repeats = np.bincount(structure.chain_of, ~own & (self.places >= 0))
        own &= (repeats <= np.bincount(structure.chain_of, own))[structure.chain_of]
        side = own[structure.atom_residues] & ~np.isin(structure.atom_names, BACKBONE)
        # Glycine, and a residue whose side chain is missing, is its `beta` point.
        bare = own & (structure.codes == AMINO_ACIDS.index("G"))
        bare |= own & ~np.isin(np.arange(len(own)), structure.atom_residues[side])
        return residue_distances(
            np.concatenate([structure.atom_points[side], structure.beta[bare]]),
            np.concatenate(
                [self.places[structure.atom_residues[side]], self.places[bare]]
            ),
            len(self.residues),
        )

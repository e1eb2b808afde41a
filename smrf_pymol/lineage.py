"""A family's subgroups as seen from one structure."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .alignment.alphabet import AMINO_ACIDS, GAP, Codes, decode
from .alignment.sampling import Sequences
from .arrays import Indices, Table
from .compute import Workers
from .hierarchy.realignment.editing import FLANK
from .hierarchy.sisters import kept_columns
from .hierarchy.spatial import Cluster, clustering, residue_distances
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
        The first residue at each resolved pattern column, best first. Those in the
        root's columns come before those of `inserted`.
    matches
        Whether each of them is of a type that the pattern allows.
    support
        The share of runs that found each of them; NaN if it was not measured.
    cluster
        How tightly they lie together.
    kept
        The residues that the node keeps where its sisters have changed them.
    inserted
        Those of `residues` that lie in columns which the root lacks.
    """

    node: int
    residues: tuple[int, ...]
    matches: tuple[bool, ...]
    support: tuple[float, ...]
    cluster: Cluster
    kept: tuple[int, ...]
    inserted: tuple[int, ...] = ()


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
        return hierarchy.place(self.codes) if len(hierarchy) else -1

    @property
    def codes(self) -> Codes:
        """The structure's sequence as a row of the hierarchy's columns."""
        row = np.where(self.residues < 0, GAP, self.structure.codes[self.residues])
        return row.astype(np.uint8)

    @cached_property
    def thread(self) -> Indices:
        """One copy's `residues` in the columns' order, with those inserted among them.

        The order is not the structure's if the protein is cleaved or permuted.
        """
        placed, chains = self.residues[self.residues >= 0], self.structure.chain_of
        stops = np.flatnonzero((self.places >= 0) | (np.diff(chains, prepend=-1) != 0))
        stops = np.append(stops, len(chains))
        ends = stops[stops.searchsorted(placed, "right")]
        ends[-1] = min(ends[-1], placed[-1] + 1 + FLANK)
        start = stops[max(stops.searchsorted(placed[0]) - 1, 0)]
        lead = np.arange(max(start, placed[0] - FLANK), placed[0])
        lead = lead[(chains[lead] == chains[placed[0]]) & (self.places[lead] < 0)]
        return np.concatenate([lead, *map(np.arange, placed, ends)])

    def inserted(self, node: int) -> Indices:
        """Return the residue, or -1, at each column of a node's `Layer.pattern`."""
        if node not in self._inserted:
            self._inserted[node] = self._aligned(node)
        return self._inserted[node]

    @cached_property
    def _inserted(self) -> dict[int, Indices]:
        return {}

    def _aligned(self, node: int) -> Indices:
        subgroups, thread = self.subgroups, self.thread
        columns = subgroups.realignment.layers[node].pattern.columns
        # Another subgroup's profile would pull in the neighbours of what is not there.
        free = (self.places[thread] < 0) | (
            node in subgroups.hierarchy.lineage(self.node)
        )
        if not len(columns) or not free.any():
            return np.full(len(columns), -1)
        with Workers(1) as workers:
            sequence = Sequences.of([self.structure.codes[thread]])
            path, _ = subgroups.hmm.aligned(sequence, node, workers)
        residues = np.full(path.width + 1, -1)
        residues[path.columns[free]] = thread[free]
        return residues[columns]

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
        own, inserted = (
            self.subgroups.realignment.layers[node].pattern,
            self.inserted(node),
        )
        residues = np.append(self.residues[pattern.columns], inserted)
        places = np.flatnonzero(residues >= 0)
        places = places[np.sort(np.unique(residues[places], return_index=True)[1])]
        residues, allowed = residues[places], pattern.residues + own.residues
        kept = self.residues[kept_columns(self.subgroups.hierarchy, node).columns]
        letters = decode(self.structure.codes[residues])
        return Level(
            node,
            tuple(residues.tolist()),
            tuple(aa in allowed[n] for aa, n in zip(letters, places, strict=True)),
            tuple(np.append(pattern.support, own.support)[places].tolist()),
            clustering(self._distances, pattern.columns),
            tuple(kept[kept >= 0].tolist()),
            tuple(residues[places >= len(pattern.columns)].tolist()),
        )

    def marked(self, node: int) -> Indices:
        """Return the residues, in every copy, of a node's pattern and kept columns."""
        hierarchy = self.subgroups.hierarchy
        columns = [
            *hierarchy.patterns[node].columns,
            *kept_columns(hierarchy, node).columns,
        ]
        marked, inserted = np.isin(self.places, columns), self.inserted(node)
        if (inserted >= 0).any():
            # Copies have no columns here to match by, but they are numbered alike.
            chains, residues = self.structure.chain_of, self.structure.residues
            copies = np.isin(chains, chains[self.places >= 0])
            copies &= ~np.isin(chains, chains[self.thread]) | (self.places < 0)
            wanted = {(residues[n].resi, residues[n].resn) for n in inserted if n >= 0}
            marked |= copies & [(own.resi, own.resn) in wanted for own in residues]
            marked[inserted[inserted >= 0]] = True
        return np.flatnonzero(marked)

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

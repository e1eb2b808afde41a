"""The effects of mutations, and the energies of whole sequences."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..alignment.alphabet import GAP, Codes
from ..alignment.columns import BLOSUM62, frequencies
from ..arrays import Mask, Table
from ..mrf.field import Field
from ..structure.matching import Match
from ..structure.model import Structure
from .body import SIDE_ATOMS, bodies
from .neighbours import in_space

#: BLOSUM62 is in half bits. This turns it into nats, the unit of the field.
_NATS = np.log(2) / 2
_BURIAL_RADIUS = 14
_ROWS_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class MutationModel:
    """Predicted effects of substitutions in the structure's own sequence.

    An effect is a change of log probability, scaled by burial. Lower is worse.

    Attributes
    ----------
    field
        The model of the family.
    wild_type
        For each node, the structure's residue, or else the column's commonest state.
    burial
        For each node, the atoms around it relative to the protein's average.
    thin
        For each node, whether so few rows cover it that its effects are rough.
    effects
        Nodes by the 20 amino acids; 0 for the wild type. NaN for a node that is
        unresolved or of an unknown type.
    """

    field: Field
    wild_type: Codes
    burial: Table
    thin: Mask
    effects: Table

    def sensitivity(self) -> Table:
        """Return each node's mean loss over its 19 substitutions; NaN if thin."""
        return np.where(self.thin, np.nan, -self.effects.sum(axis=1) / (GAP - 1))

    def effect(self, mutations: Mapping[int, int]) -> float:
        """Return the effect of giving several nodes new residue codes at once."""
        nodes, codes = list(mutations), list(mutations.values())
        mutant = self.wild_type.copy()
        mutant[nodes] = codes
        edges = self.field.graph.edges
        inner = np.flatnonzero(np.isin(edges, nodes).all(axis=1))
        (a, b), (x, y) = self.wild_type[edges[inner].T], mutant[edges[inner].T]
        w = self.field.w
        epistasis = w[inner, x, y] - w[inner, x, b] - w[inner, a, y] + w[inner, a, b]
        scales = self.burial[edges[inner]].mean(axis=1)
        return float(self.effects[nodes, codes].sum() + epistasis @ scales)


def mutation_model(
    structure: Structure, match: Match, field: Field, thin: Mask, doubtful: Mask
) -> MutationModel:
    """Predict every substitution. `thin` marks nodes, and `doubtful` residues.

    To the field's change of log probability is added that of the mean BLOSUM62 score
    against the column, which tells apart the amino acids that the column never shows.
    """
    residues = match.residue_of_node()
    known = (residues >= 0) & (structure.codes[residues] < GAP)
    commonest = field.counts.argmax(axis=1)
    wild_type = np.where(known, structure.codes[residues], commonest).astype(np.uint8)
    fitness = _local_fields(field, wild_type)[:, :GAP]
    fitness += np.nan_to_num(frequencies(field.counts)) @ BLOSUM62 * _NATS
    own = fitness[np.arange(len(fitness)), np.minimum(wild_type, GAP - 1)]
    burial = _burial(structure, match, doubtful)
    effects = (fitness - own[:, None]) * burial[:, None]
    effects[~known] = np.nan
    return MutationModel(field, wild_type, burial, thin, effects)


def sequence_energies(field: Field, rows: Codes) -> Table:
    """Return minus the log probability of each row, up to one constant.

    `rows` is sequences by nodes. An unknown residue is read as a gap. A lower energy
    is a better fit to the family.
    """
    nodes, edges = np.arange(field.graph.nodes), np.arange(len(field.w))
    first, second = field.graph.edges.T
    energies = np.zeros(len(rows))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        block = slice(start, start + _ROWS_AT_ONCE)
        states = np.minimum(rows[block], GAP)
        pairs = field.w[edges, states[:, first], states[:, second]]
        energies[block] -= field.v[nodes, states].sum(axis=1, dtype=np.float64)
        energies[block] -= pairs.sum(axis=1, dtype=np.float64)
    return energies


def _local_fields(field: Field, sequence: Codes) -> Table:
    """Return each state's log probability at each node, the rest being `sequence`."""
    fields = field.v.astype(np.float64)
    edges = np.arange(len(field.w))
    first, second = field.graph.edges.T
    np.add.at(fields, first, field.w[edges, :, sequence[second]].astype(np.float64))
    np.add.at(fields, second, field.w[edges, sequence[first]].astype(np.float64))
    return fields


def _burial(structure: Structure, match: Match, doubtful: Mask) -> Table:
    burial = np.full(len(match.columns), np.nan)
    resolved = match.residue_of_node() >= 0
    for body in bodies(structure, match, doubtful, resolved):
        atoms = SIDE_ATOMS[body.codes] + 4.0
        near = in_space((body.beta + body.tips) / 2, _BURIAL_RADIUS)[_BURIAL_RADIUS]
        around = near.total(atoms * body.solid) + atoms
        new = (body.nodes >= 0) & np.isnan(burial[body.nodes])
        average = np.average(around, weights=body.solid + 1e-9)
        burial[body.nodes[new]] = around[new] / average
    return burial

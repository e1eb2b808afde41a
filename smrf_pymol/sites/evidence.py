"""What the alignment and the field say about the residues of a body."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy.special import entr

from ..alignment.alphabet import AMINO_ACIDS
from ..alignment.columns import coverage, frequencies
from ..arrays import Mask, Table
from ..mrf.field import Field
from .body import Body
from .neighbours import Neighbours

type Features = dict[str, Table]

_WALK_STEPS = 6


def among(letters: str) -> Table:
    """Return, by residue code, 1 for the amino acids in `letters` and otherwise 0."""
    return np.array([letter in letters for letter in AMINO_ACIDS + "X"], np.float64)


@dataclass(frozen=True, eq=False)
class Evidence:
    """Values for each residue of a body. They are 0 for one that is not `scored`.

    Attributes
    ----------
    scored
        Whether it has a column that enough rows cover.
    trusted
        1 if it is also solid. Only such residues inform others, or set a scale.
    scores
        The analysis's Z-scores by name; 0 for the field's if it has no edges.
    profile, own, cover, entropy
        Its column's 20 frequencies, that of its own type, the share of rows without a
        gap, and the entropy in nats.
    centrality
        The logarithm of its share of the walks on the coupling-weighted graph.
    """

    scored: Mask
    trusted: Table
    scores: Mapping[str, Table]
    profile: Table
    own: Table
    cover: Table
    entropy: Table
    centrality: Table

    def average(self, values: Table) -> float:
        """Return the mean over the trusted residues."""
        return float(values @ self.trusted / max(self.trusted.sum(), 1))

    def standard(self, values: Table) -> Table:
        """Return Z-scores on the scale of the trusted residues."""
        centred = values - self.average(values)
        return centred / (np.sqrt(self.average(centred**2)) + 1e-3) * self.scored

    def rank(self, values: Table) -> Table:
        """Return the share of the trusted residues that have a lower value."""
        # Rounding keeps invariant columns tied whatever the order of their sums.
        values = values.round(6)
        ordered = np.sort(values[self.trusted > 0])
        places = ordered.searchsorted(values) + ordered.searchsorted(values, "right")
        return (places + 1) / (2 * len(ordered) + 2) * self.scored


def gather_evidence(
    body: Body, field: Field, pair_z: Table, column_scores: Mapping[str, Table]
) -> Evidence:
    """Look up the nodes of a body's residues."""
    scored = (body.nodes >= 0) & ~np.isnan(column_scores["conservation"][body.nodes])

    def of_residues(values: Table) -> Table:
        return np.nan_to_num(values[body.nodes].T * scored).T

    profile = of_residues(frequencies(field.counts))
    own = np.column_stack([profile, np.zeros(len(body))])
    return Evidence(
        scored=scored,
        trusted=(scored & body.solid).astype(np.float64),
        scores={name: of_residues(values) for name, values in column_scores.items()},
        profile=profile,
        own=own[np.arange(len(body)), body.codes],
        cover=of_residues(coverage(field.counts)),
        entropy=entr(profile).sum(axis=1),
        centrality=of_residues(_centrality(field, pair_z)),
    )


def _centrality(field: Field, pair_z: Table) -> Table:
    graph = field.graph
    edges = Neighbours(graph.edges, np.exp(pair_z.clip(-3, 3) / 2))
    walks = np.ones(graph.nodes)
    for _ in range(_WALK_STEPS):
        walks = edges.total(walks)
    return np.log(walks / walks[graph.degrees > 0].mean() + 0.05)

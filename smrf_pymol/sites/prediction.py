"""Predicting which residues of a structure are functional."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Mask, Table
from ..mrf.field import Field
from ..scales import KINDS
from ..structure.matching import Match
from ..structure.model import Structure
from .body import bodies
from .clusters import Site, group_sites
from .evidence import gather_evidence
from .features import GROUPS, Description, describe
from .models import Predictors, bundled_predictors
from .scoring import SCORE_NAMES, score_body, weak_scores


class Reason(NamedTuple):
    """A group of features, what it says in words, and what it adds to the log odds."""

    group: str
    text: str
    log_odds: float


@dataclass(frozen=True, eq=False)
class Prediction:
    """The functional residues of a structure. NaN means "not scored".

    Attributes
    ----------
    scores
        A probability for each node, by each of `SCORE_NAMES`.
    weak
        The names of the scores that rank residues poorly. ``site`` leaves them out.
    contributions
        For ``site`` and each of `KINDS`, nodes by `GROUPS`: the log odds that the
        group adds, compared with the protein's average residue.
    sites
        The best nodes by ``site``, grouped in space. The best group comes first.
    """

    scores: Mapping[str, Table]
    weak: tuple[str, ...]
    contributions: Mapping[str, Table]
    sites: tuple[Site, ...]

    def reasons(self, node: int, score: str = "site", count: int = 3) -> list[Reason]:
        """Return what moved a node's score most, either way; none if it is NaN."""
        parts = self.contributions[score][node].tolist()
        reasons = [
            Reason(group, texts[part < 0], part)
            for (group, texts), part in zip(GROUPS.items(), parts, strict=True)
            if abs(part) > 0
        ]
        return sorted(reasons, key=lambda reason: -abs(reason.log_odds))[:count]


def predict_sites(
    structure: Structure,
    match: Match,
    field: Field,
    pair_z: Table,
    column_scores: Mapping[str, Table],
    doubtful: Mask,
    predictors: Predictors | None = None,
) -> Prediction:
    """Score every node that has a residue and a ``conservation``.

    Parameters
    ----------
    structure, match, field
        The protein, its columns, and the model fitted to them.
    pair_z
        The Z-score of each edge.
    column_scores
        The Z-scores ``nw ew fc kld jsd conservation`` of each node.
    doubtful
        For each residue, whether its position is unreliable.
    predictors
        By default, the bundled ones.
    """
    predictors = predictors or bundled_predictors()
    size = field.graph.nodes
    scores = {name: np.full(size, np.nan) for name in SCORE_NAMES}
    parts = {name: np.full((size, len(GROUPS)), np.nan) for name in ("site", *KINDS)}
    points = np.zeros((size, 3))
    for description in descriptions(
        structure, match, field, pair_z, column_scores, doubtful
    ):
        body = description.body
        new = description.evidence.scored & np.isnan(scores["site"][body.nodes])
        points[body.nodes[new]] = body.beta[new]
        body_scores, body_parts = score_body(description, predictors)
        for by_node, by_residue in ((scores, body_scores), (parts, body_parts)):
            for name, values in by_residue.items():
                by_node[name][body.nodes[new]] = values[new]
    sites = group_sites(scores["site"], points)
    return Prediction(scores, weak_scores(predictors), parts, sites)


def descriptions(
    structure: Structure,
    match: Match,
    field: Field,
    pair_z: Table,
    column_scores: Mapping[str, Table],
    doubtful: Mask,
) -> Iterator[Description]:
    """Yield the features of as few bodies as hold all the nodes that get a score."""
    wanted = ~np.isnan(column_scores["conservation"])
    for body in bodies(structure, match, doubtful, wanted):
        yield describe(body, gather_evidence(body, field, pair_z, column_scores))

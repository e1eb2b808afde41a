"""Grouping the best residues into sites in space."""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import fclusterdata

from ..arrays import Table
from ..structure.model import Points

#: A residue joins a site if its probability is at least this share of the best one.
_LEAST_SHARE = 0.4
_LEAST_PROBABILITY = 0.1
_MOST_RESIDUES = 200
#: Two groups merge while their C-beta atoms are this close on average, in angstroms.
_SPREAD = 16.0


class Site(NamedTuple):
    """Nodes that lie together, best first, and the sum of their probabilities."""

    nodes: tuple[int, ...]
    score: float


def group_sites(probabilities: Table, points: Points) -> tuple[Site, ...]:
    """Return the sites of the most probable nodes, best first; NaN is never chosen."""
    known = np.nan_to_num(probabilities)
    least = max(_LEAST_SHARE * known.max(), _LEAST_PROBABILITY)
    best = np.argsort(-known, kind="stable")[:_MOST_RESIDUES]
    best = best[known[best] >= least]
    labels = np.zeros(len(best))
    if len(best) > 1:
        labels = fclusterdata(points[best], _SPREAD, "distance", method="average")
    members = (best[labels == label] for label in np.unique(labels))
    sites = (
        Site(tuple(nodes.tolist()), float(known[nodes].sum())) for nodes in members
    )
    return tuple(sorted(sites, key=lambda site: -site.score))

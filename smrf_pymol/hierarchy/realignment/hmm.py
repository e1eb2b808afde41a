"""The hierarchical hidden Markov model: a weighted profile for each node."""

from dataclasses import replace

import numpy as np

from ...alignment.alphabet import GAP
from ...alignment.mixture import bundled_mixture
from ...alignment.sampling import Paths, Profile, Sequences, best_paths
from ...arrays import Table
from ...compute import Workers
from ..model import Hierarchy
from ..tree import held, subtree_sums
from .editing import core, selected
from .model import NEW, HierarchicalAlignment


class HierarchicalHmm:
    """Builds each node's profile when it is first asked for.

    A column that sets a node apart takes its emissions from the node's whole subtree.
    Any other has those of the parent. Transitions are each node's own.

    Attributes
    ----------
    weights
        Each subtree's share of the family's weighted rows.
    """

    def __init__(self, hierarchy: Hierarchy, alignment: HierarchicalAlignment) -> None:
        self.hierarchy, self.alignment = hierarchy, alignment
        own = held(hierarchy.nodes, len(hierarchy), hierarchy.weights)
        self.weights: Table = subtree_sums(hierarchy.parents, own) / (own.sum() or 1)
        self._profiles: dict[int, Profile] = {}

    def profile(self, node: int) -> Profile:
        """Return a node's profile, over its own columns."""
        if node not in self._profiles:
            self._profiles[node] = self._built(node)
        return self._profiles[node]

    def aligned(
        self, sequences: Sequences, node: int, workers: Workers
    ) -> tuple[Paths, Table]:
        """Return the best paths through a node's columns, and their log odds."""
        return best_paths(self.profile(node), sequences, workers)

    def adopted(self, paths: Paths, node: int, workers: Workers) -> Paths:
        """Return paths through the root's columns as paths through a node's.

        Only the part that the root aligns is realigned, so that no other domain can
        take its place.
        """
        if not self.alignment.layers[node].realigned:
            return paths
        kept, columns = core(paths), np.full_like(paths.columns, -1)
        found, _ = self.aligned(selected(paths, kept).sequences, node, workers)
        columns[kept] = found.columns
        return Paths(paths.sequences, columns, found.width)

    def _built(self, node: int) -> Profile:
        hierarchy, layer = self.hierarchy, self.alignment.layers[node]
        parent, roots = hierarchy.parents[node], self.alignment.columns_in(node)
        counts = hierarchy.counts[node, roots].astype(float)
        counts[layer.changed] = layer.residues
        own = Profile.from_counts(np.hstack([layer.moves, counts]))
        if node:
            inherited = self.profile(parent).emissions[layer.template]
            odds = hierarchy.profiles.odds[:, :GAP]
            owned = (odds[..., node] != odds[..., parent]).any(axis=1)
            owned[hierarchy.patterns[node].columns] = True
            owned = owned[roots]
            # The search never saw these columns as they now are, so the counts decide.
            changed, seen = layer.changed, counts[layer.changed]
            as_parent = (seen * np.log(inherited[changed])).sum(axis=1)
            owned[changed] = bundled_mixture().log_probability(seen) > as_parent
            owned[layer.pattern.columns] = owned[layer.template == NEW] = True
            emissions = np.where(owned[:, None], own.emissions, inherited)
            own = replace(own, emissions=emissions)
        return replace(own, background=hierarchy.composition)

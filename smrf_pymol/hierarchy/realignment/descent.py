"""Align each subgroup to its parent's columns and its own, from the root down."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...alignment.model import Alignment
from ...alignment.sampling import Paths
from ...alignment.sampling.profile import RESIDUES, count
from ...alignment.weights import Weights
from ...arrays import Indices, Table
from ...compute import Workers
from ...progress import Progress, silent
from ..model import Hierarchy, Pattern
from ..pace import Pace
from ..rows import Rows
from ..settings import Settings
from ..tree import subtree_ends
from .editing import closed, core, input_paths, selected
from .gains import conserved, filled
from .model import NEW, HierarchicalAlignment, Layer
from .patterns import inserted_pattern, no_pattern
from .windows import realigned, unsettled

#: The rows from which a subgroup's columns are learned, and those of its sisters that
#: show whether the columns are its alone.
_SAMPLE, _SISTERS = 64, 32
#: The root's gaps decide how well any member is first aligned, so it gets more.
_ROOT_SAMPLE = 1000
#: A column is no longer the input's if this share of its residues has moved.
_LEAST_MOVED = 0.1
#: The nanoseconds that a node takes, roughly.
_WORK = 1e7


class _Stage(NamedTuple):
    """Sampled rows in one node's columns. The rows are in the order of their keys."""

    rows: Indices
    paths: Paths
    #: Each column's number in the root, and each residue's column in the input.
    roots: Indices
    origins: NDArray[np.int32]
    realigned: bool = False

    def take(self, places: Indices) -> "_Stage":
        origins = self.origins[self.paths.sequences.places(places)]
        return self._replace(
            rows=self.rows[places], paths=self.paths.take(places), origins=origins
        )


def align_hierarchy(
    hierarchy: Hierarchy,
    alignment: Alignment,
    rows: Indices,
    columns: Indices,
    settings: Settings,
    realign: bool,
    workers: Workers,
    progress: Progress = silent,
) -> HierarchicalAlignment:
    """Give each node its columns. Without `realign`, all have the root's.

    `rows` and `columns` are the part of the alignment that the hierarchy was made from.
    """
    if not len(hierarchy):
        return HierarchicalAlignment(hierarchy.parents, ())
    descent = _Descent(hierarchy, settings, realign)
    paths = input_paths(alignment, rows[descent.drawn], columns)
    paths = selected(paths, core(paths))
    stage = _Stage(descent.drawn, paths, np.arange(len(columns)), paths.columns)
    pace = Pace(workers, progress, "Aligning the subgroups")
    depths, layers, stages = hierarchy.depths, {}, {-1: stage}

    def align(start: int, stop: int, nodes: list[int]) -> None:
        for node in nodes[start:stop]:
            above = stages[hierarchy.parents[node]]
            layers[node], stages[node] = descent.layer(node, above)

    for depth in range(depths.max() + 1):
        pace.report(len(layers) / len(hierarchy))
        nodes = np.flatnonzero(depths == depth).tolist()
        pace.run(align, len(nodes), _WORK, nodes)
    return HierarchicalAlignment(
        hierarchy.parents, tuple(layers[node] for node in range(len(hierarchy)))
    )


class _Descent:
    def __init__(self, hierarchy: Hierarchy, settings: Settings, realign: bool) -> None:
        self.hierarchy, self.settings, self.realign = hierarchy, settings, realign
        # Whole nodes are shared out, so each has one thread.
        self.workers = Workers(1)
        self.ends = subtree_ends(hierarchy.parents)
        # Priority sampling: any group's lowest keys are a sample of it by weight.
        chances = np.random.default_rng(settings.seed).random(len(hierarchy.nodes))
        self.keys = chances / hierarchy.weights
        order = np.argsort(self.keys, kind="stable")
        drawn = np.zeros(len(order), bool)
        for node in range(len(hierarchy)):
            drawn[order[self._holds(node, order)][: _size(node) + 1]] = True
        self.drawn = order[drawn[order]]

    def layer(self, node: int, stage: _Stage) -> tuple[Layer, _Stage]:
        """Return a node's layer and rows, given the parent's rows."""
        held = self._holds(node, stage.rows)
        own = int(held.sum())
        stage = stage.take(
            np.r_[np.flatnonzero(held), np.flatnonzero(~held)[:_SISTERS]]
        )
        weights = self._weights(stage.rows[:own], _size(node))
        sample, template = np.arange(len(weights)), np.arange(stage.paths.width)
        if self.realign and node and own > 1:
            stage, template = self._realigned(node, stage, weights)

        taught = stage.take(sample)
        counts = count(taught.paths, weights).astype(np.float32)
        changed = _changed(taught, weights) if stage.realigned else sample[:0]
        pattern = self._pattern(node, stage, own, weights, template)
        moves, residues = counts[:, :RESIDUES].copy(), counts[changed, RESIDUES:]
        layer = Layer(template, moves, changed, residues, pattern, stage.realigned)
        return layer, stage.take(np.arange(own * (self.ends[node] > node + 1)))

    def _realigned(
        self, node: int, stage: _Stage, weights: Weights
    ) -> tuple[_Stage, Indices]:
        """Return the rows in the node's own columns, and the template."""
        paths, sample = stage.paths, np.arange(len(weights))
        template, parts = np.arange(paths.width), self._parts(node, stage.rows)
        loose, inserted = unsettled(paths.take(sample), weights)
        if not loose.any():
            return stage, template
        if inserted.any():
            seed = self.settings.seed + node
            paths, template = realigned(
                paths, sample, weights, inserted, self.workers, seed
            )
            kept = (template != NEW) | conserved(
                paths, template, sample, weights, parts
            )
            paths, template = (
                closed(paths.keeping(np.flatnonzero(kept))),
                template[kept],
            )
        doubtful = np.append(loose, True)[template]
        kept = ~doubtful
        kept[doubtful] = filled(paths, doubtful, parts)
        kept |= ~kept.any()
        paths, template = paths.keeping(np.flatnonzero(kept)), template[kept]
        roots = np.append(stage.roots, NEW)[template]
        return stage._replace(paths=paths, roots=roots, realigned=True), template

    def _holds(self, node: int, rows: Indices) -> NDArray[np.bool_]:
        nodes = self.hierarchy.nodes[rows]
        return (nodes >= node) & (nodes < self.ends[node])

    def _weights(self, rows: Indices, size: int) -> Weights:
        """Weight the first rows to stand for all, but each for one row at most."""
        least = 1 / self.keys[rows[size]] if len(rows) > size else 0.0
        return np.maximum(self.hierarchy.weights[rows[:size]], least) / max(least, 1)

    def _parts(self, node: int, rows: Indices) -> Table:
        """Return the rows' weights in the node itself, and then in each child."""
        children = self.hierarchy.children(node)
        held = [self._holds(child, rows) for child in children]
        own = self.hierarchy.nodes[rows] == node
        return np.array([own, *held]) * self.hierarchy.weights[rows]

    def _pattern(
        self, node: int, stage: _Stage, own: int, weights: Weights, template: Indices
    ) -> Pattern:
        hierarchy, columns = self.hierarchy, np.flatnonzero(stage.roots == NEW)
        if not len(columns) or not own:
            return no_pattern()
        codes = stage.paths.matrix()[:, columns]
        shared = hierarchy.composition, 1, self.settings, Pace(self.workers, silent)
        rows = Rows(codes[: len(weights)], weights, *shared)
        sisters = Rows(codes[own:], self._weights(stage.rows[own:], _SISTERS), *shared)
        scale = hierarchy.weights[hierarchy.members(node)].sum() / weights.sum()
        new, rivals = template[columns] == NEW, hierarchy.patterns[node].scores
        return inserted_pattern(rows, sisters, columns, new, scale, rivals)


def _size(node: int) -> int:
    return _SAMPLE if node else _ROOT_SAMPLE


def _changed(stage: _Stage, weights: Weights) -> Indices:
    """Return the columns whose residues are not those of a column of the input."""
    paths, placed = stage.paths, stage.paths.columns >= 0
    columns, shares = paths.columns[placed], weights[paths.sequences.owners[placed]]
    moved = stage.roots[columns] != stage.origins[placed]
    totals, strays = (
        np.bincount(columns, values, paths.width) for values in (shares, shares * moved)
    )
    return np.flatnonzero((stage.roots == NEW) | (strays > _LEAST_MOVED * totals))

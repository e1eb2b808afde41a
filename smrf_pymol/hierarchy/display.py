"""Contrast alignments: the same few rows, marked with each pattern of a lineage."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..alignment.alphabet import Codes
from ..alignment.columns import frequencies
from ..arrays import Indices, Table
from .model import Hierarchy, Pattern

_MOST_SCORED = 2000


class Side(NamedTuple):
    """A foreground or a background: its rows, their weight, and their frequencies.

    The root's background is unrelated sequence, and has no rows.
    """

    rows: int
    weight: float
    frequencies: Table


class ContrastAlignment(NamedTuple):
    """One level of a lineage.

    Attributes
    ----------
    node, pattern
        The level's node and its pattern.
    rows, codes
        The rows that are shown, and their residues.
    heights
        For each column, the log of one plus its score; 0 outside the pattern.
    foreground, background
        The node's subtree, and the rest of its parent's.
    """

    node: int
    pattern: Pattern
    rows: Indices
    codes: Codes
    heights: Table
    foreground: Side
    background: Side


def contrast_alignments(
    hierarchy: Hierarchy,
    codes: Codes,
    node: int,
    phyla: Sequence[str] | None = None,
    first: int | None = None,
    shown: int = 8,
) -> list[ContrastAlignment]:
    """Return one contrast alignment for each node from the root down to `node`.

    They show the row `first`, if given, and then members of `node`: the best-scoring of
    each phylum, or without phyla an even spread over the better-scoring half.
    """
    if node < 0:
        return []
    rows = _representatives(hierarchy, codes, node, phyla, shown)
    if first is not None:
        rows = np.append(first, rows[rows != first])[:shown]
    levels = []
    size, weight, counts = 0, 0.0, np.zeros(hierarchy.counts[0].shape)
    for level in hierarchy.lineage(node):
        above = size, weight, counts
        size, counts = (
            int(hierarchy.sizes[level]),
            hierarchy.counts[level].astype(float),
        )
        weight = float(hierarchy.weights[hierarchy.members(level)].sum())
        if level:
            # Counts are stored in single precision, so differences have a little noise.
            rest = np.where(above[2] - counts > 1e-6 * counts, above[2] - counts, 0)
            background = Side(above[0] - size, above[1] - weight, frequencies(rest))
        else:
            background = Side(0, 0.0, np.tile(hierarchy.composition, (len(counts), 1)))
        pattern, heights = hierarchy.patterns[level], np.zeros(len(counts))
        heights[pattern.columns] = np.log1p(pattern.scores)
        sides = Side(size, weight, frequencies(counts)), background
        levels.append(
            ContrastAlignment(level, pattern, rows, codes[rows], heights, *sides)
        )
    return levels


def _representatives(
    hierarchy: Hierarchy,
    codes: Codes,
    node: int,
    phyla: Sequence[str] | None,
    shown: int,
) -> Indices:
    rows = hierarchy.members(node)
    rows = rows[:: len(rows) // _MOST_SCORED + 1]
    odds = hierarchy.profiles.odds[np.arange(codes.shape[1]), codes[rows], node]
    rows = rows[np.argsort(-odds.sum(axis=1), kind="stable")]
    best = {} if phyla is None else {phyla[row]: row for row in rows[::-1]}
    best.pop("", None)
    spread = rows[:: max(1, len(rows) // (2 * shown))]
    chosen = [*rows[np.isin(rows, list(best.values()))], *spread]
    return np.array(list(dict.fromkeys(chosen))[:shown], np.int64)

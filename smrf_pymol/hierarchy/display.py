"""Contrast alignments: the same few rows, marked with each pattern of a lineage."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..alignment.alphabet import AMINO_ACIDS, Codes, decode
from ..alignment.columns import Table, frequencies
from .model import Hierarchy, Pattern
from .tree import Indices

#: The colour of a residue that matches its column's pattern.
COLOURS = {
    letter: colour
    for letters, colour in {
        "DE": "red",
        "KR": "cyan",
        "ACFILMVWY": "yellow",
        "NQST": "magenta",
        "H": "blue",
        "G": "green",
        "P": "grey",
    }.items()
    for letter in letters
}
_COMMONEST, _LEAST_FREQUENCY = 3, 0.1
_MOST_SCORED = 2000
_BAR_LINES = 4
_NAME_WIDTH = 24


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


def contrast_text(
    levels: Sequence[ContrastAlignment],
    headers: Sequence[str],
    names: Sequence[str] | None = None,
    width: int = 80,
) -> str:
    """Render contrast alignments in blocks of `width` columns.

    Bars and stars mark the pattern columns, where matching residues are in upper case.
    Below are each side's commonest residues, with their frequencies in whole tenths.
    """
    blocks = []
    for level in levels:
        front, behind = level.foreground, level.background
        name = f" ({names[level.node]})" if names and names[level.node] else ""
        against = f"{behind.rows:,} (weight {behind.weight:,.1f})"
        blocks.append(
            f"Node {level.node}{name}: {front.rows:,} rows (weight {front.weight:,.1f})"
            f" against {against if level.node else 'unrelated sequence'}"
        )
        lines = _lines(level, headers)
        for start in range(0, len(level.heights), width):
            stop = min(start + width, len(level.heights))
            ruler = "".join(f"{column + 1:<10}" for column in range(start, stop, 10))
            block = [("column", ruler), *((a, b[start:stop]) for a, b in lines)]
            text = (f"{a[:_NAME_WIDTH]:<{_NAME_WIDTH}} {b}".rstrip() for a, b in block)
            blocks.append("\n".join(filter(None, text)))
    return "".join(f"{block}\n\n" for block in blocks)


def _lines(level: ContrastAlignment, headers: Sequence[str]) -> list[tuple[str, str]]:
    """Return the label and the full-width text of each line."""
    bars = np.ceil(_BAR_LINES * level.heights / (level.heights.max() or 1))
    lines = [
        ("", "".join(np.where(bars >= height, "|", " ")))
        for height in range(_BAR_LINES, 0, -1)
    ]
    lines.append(("pattern", "".join(np.where(bars > 0, "*", " "))))
    sets = dict(zip(level.pattern.columns, level.pattern.residues, strict=True))
    for row, codes in zip(level.rows, level.codes, strict=True):
        letters = (
            letter if letter in sets.get(column, "") else letter.lower()
            for column, letter in enumerate(decode(codes))
        )
        lines.append(("".join(headers[row].split()[:1]), "".join(letters)))
    lines += _commonest("foreground", level.foreground.frequencies)
    if level.node:
        lines += _commonest("background", level.background.frequencies)
    return lines


def _commonest(label: str, shares: Table) -> list[tuple[str, str]]:
    order = np.argsort(-shares, axis=1, kind="stable")[:, :_COMMONEST]
    top = np.nan_to_num(np.take_along_axis(shares, order, axis=1)).T
    letters = np.array(list(AMINO_ACIDS))[order.T]
    tenths = np.minimum(top * 10, 9).astype(int).astype(str)
    return [
        ("" if rank else title, "".join(line))
        for title, table in ((label, letters), ("  in tenths", tenths))
        for rank, line in enumerate(np.where(top >= _LEAST_FREQUENCY, table, " "))
    ]

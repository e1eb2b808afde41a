"""The hierarchy of one alignment, with what explains it: names, phyla and rows."""

from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path

import numpy as np

from .alignment.alphabet import GAP, Codes
from .alignment.model import Alignment
from .alignment.sampling import Paths
from .arrays import Indices
from .compute import Workers
from .errors import InputError
from .hierarchy import Hierarchy, Settings, find_hierarchy, hierarchy_of_groups
from .hierarchy.covariation import Covariation, split_covariation
from .hierarchy.display import ContrastAlignment, contrast_alignments
from .hierarchy.groups import read_groups
from .hierarchy.names import node_names
from .hierarchy.phyla import PhylumCheck, check_phyla, phyla_of_headers, read_phyla
from .hierarchy.realignment import (
    HierarchicalAlignment,
    HierarchicalHmm,
    align_hierarchy,
)
from .hierarchy.realignment.editing import input_paths
from .hierarchy.tree import REJECTED
from .options import Options
from .progress import Progress


@dataclass(frozen=True, eq=False)
class Subgroups:
    """A family's hierarchy.

    Attributes
    ----------
    alignment
        The whole alignment.
    rows, columns
        The alignment's rows and columns that `hierarchy` was made from.
    numbers
        For each of `columns`, its number in tables and messages.
    hierarchy
        The tree, the rows' nodes and the patterns.
    names
        Each node's name; empty if it has none.
    phyla, phylum_check
        Each of `rows`' phylum, and the check across them, if any is known.
    given
        Whether the groups are the user's own.
    notes
        What the user's tables lacked, as sentences.
    realignment
        Each node's own columns, and its pattern in those that the root lacks.
    """

    alignment: Alignment
    rows: Indices
    columns: Indices
    numbers: Indices
    hierarchy: Hierarchy
    names: tuple[str, ...]
    phyla: tuple[str, ...]
    phylum_check: PhylumCheck | None
    given: bool
    notes: tuple[str, ...]
    realignment: HierarchicalAlignment

    @cached_property
    def hmm(self) -> HierarchicalHmm:
        """A profile for each node. It follows from the fields, so is not saved."""
        return HierarchicalHmm(self.hierarchy, self.realignment)

    def codes(self) -> Codes:
        """Return the residues that the hierarchy was made from."""
        return self.alignment.codes[np.ix_(self.rows, self.columns)]

    def paths(self, rows: Indices, node: int, workers: Workers) -> Paths:
        """Return whole rows of the file in a node's own columns."""
        paths = input_paths(self.alignment, rows, self.columns)
        return self.hmm.adopted(paths, node, workers)

    def column_names(self, node: int) -> list[str]:
        """Name a node's columns: ``171``, or ``171+2`` for the second one after it."""
        anchors, steps = self.realignment.anchors(node)
        numbers = self.numbers_of(anchors).tolist()
        return [
            f"{number}+{step}" if step else str(number)
            for number, step in zip(numbers, steps.tolist(), strict=True)
        ]

    def numbers_of(self, columns: Indices) -> Indices:
        """Return the `numbers` of the root's columns; -1 is the one before them."""
        return np.append(self.numbers, self.numbers[0] - 1)[columns]

    def title(self, node: int) -> str:
        """Return what to call a node: its number, and its name if it has one."""
        name = self.names[node] or ("whole family" if node == 0 else "")
        return f"node {node} ({name})" if name else f"node {node}"

    def require_nodes(self) -> None:
        """Refuse a hierarchy that has rejected every row."""
        if not len(self.hierarchy):
            raise InputError(
                "The alignment has no hierarchy; give one of a single family."
            )

    def differ(self) -> bool:
        """Return whether any column tells the top subgroups apart."""
        return not np.isnan(self.hierarchy.specificity).all()

    def node_of_rows(self) -> Indices:
        """Return the node of every row of the file; -1 if rejected or left out."""
        nodes = np.full(self.alignment.rows, REJECTED)
        nodes[self.rows] = self.hierarchy.nodes
        return nodes

    def contrasts(self, node: int, row: int) -> list[ContrastAlignment]:
        """Return a lineage's contrast alignments, with a row of the file on top."""
        first = next(iter(np.flatnonzero(self.rows == row).tolist()), None)
        return contrast_alignments(
            self.hierarchy, self.codes(), node, self.phyla, first
        )

    def covariation(
        self, pairs: Indices, seed: int, workers: Workers, progress: Progress
    ) -> Covariation:
        """Split the covariation of pairs of the alignment's columns; NaN if unused."""
        inside = np.isin(pairs, self.columns).all(axis=1)
        places = self.columns.searchsorted(pairs[inside])
        parts = np.full((len(Covariation._fields), len(pairs)), np.nan)
        if len(self.hierarchy):
            parts[:, inside] = split_covariation(
                self.hierarchy, self.codes(), places, workers, progress, seed
            )
        return Covariation(*parts)


def find_subgroups(
    alignment: Alignment,
    rows: Indices,
    columns: Indices,
    numbers: Indices,
    options: Options,
    workers: Workers,
    progress: Progress,
) -> Subgroups:
    """Search for the hierarchy, or take the user's groups, and describe it."""
    notes: list[str] = []
    if options.phyla:
        phyla, notes = read_phyla(Path(options.phyla), alignment.headers)
    else:
        phyla = phyla_of_headers(alignment.headers)
    phyla = [phyla[row] for row in rows]
    codes = alignment.codes[np.ix_(rows, columns)]
    settings = Settings(**{f.name: getattr(options, f.name) for f in fields(Settings)})
    if options.groups:
        given = read_groups(Path(options.groups), alignment.headers, options.min_size)
        hierarchy = hierarchy_of_groups(
            codes, given.parents, given.nodes[rows], settings, workers, progress
        )
        names, notes = given.names, [*given.notes, *notes]
    else:
        hierarchy = find_hierarchy(codes, settings, workers, progress)
        names = node_names(hierarchy, [alignment.headers[row] for row in rows])
    check = check_phyla(hierarchy, codes, phyla)
    realignment = align_hierarchy(
        hierarchy,
        alignment,
        rows,
        columns,
        settings,
        options.realign,
        workers,
        progress,
    )
    return Subgroups(
        alignment,
        rows,
        columns,
        numbers,
        hierarchy,
        names,
        tuple(phyla),
        check,
        bool(options.groups),
        tuple(notes),
        realignment,
    )


def filled_columns(alignment: Alignment, least: float) -> Indices:
    """Return the columns in which at least this share of the family has a residue.

    Rows of gaps are no part of the family. If the rest fall into blocks that share no
    column, as do those that `smrf align` sets aside, it is the block with most rows.
    """
    width = alignment.columns
    filled, firsts, lasts = np.zeros((3, width), np.int64)
    for start in range(0, alignment.rows, 4096):
        held = alignment.codes[start : start + 4096] < GAP
        held = held[held.any(axis=1)]
        filled += held.sum(axis=0)
        firsts += np.bincount(held.argmax(axis=1), minlength=width)
        lasts += np.bincount(held[:, ::-1].argmax(axis=1), minlength=width)[::-1]
    ends = (firsts - lasts).cumsum() == 0
    blocks = ends.cumsum() - ends
    sizes = np.bincount(blocks, firsts)
    enough = filled >= max(least * sizes.max(), 1)
    return np.flatnonzero(enough & (blocks == sizes.argmax()))

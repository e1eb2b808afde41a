"""Alignments with a known hierarchy, and measures of how well it was found."""

from typing import NamedTuple

import numpy as np

from smrf_pymol.alignment.alphabet import GAP
from smrf_pymol.alignment.columns import BACKGROUND
from smrf_pymol.alignment.file import AlignmentFile
from smrf_pymol.alignment.model import Alignment, Insertions
from smrf_pymol.analysis import analyze_family
from smrf_pymol.hierarchy.consensus import Grouping, overlaps
from smrf_pymol.hierarchy.tree import subtree_ends, subtree_sums
from smrf_pymol.options import Options


class Planted(NamedTuple):
    codes: np.ndarray
    parents: np.ndarray
    nodes: np.ndarray
    #: For each node, its pattern's residue by column.
    patterns: list[dict[int, int]]


def random_rows(rows, columns, seed=0, frequencies=BACKGROUND):
    random = np.random.default_rng(seed)
    return random.choice(GAP, (rows, columns), p=frequencies).astype(np.uint8)


def plant(
    branching=(3, 3, 2),
    rows=3000,
    columns=130,
    size=12,
    alpha=0.85,
    junk=0.02,
    seed=0,
    leaves_only=False,
):
    """Give each node `size` columns at which a share `alpha` of its rows agree.

    The root has twice as many. Rows are spread evenly over all the nodes, or over the
    leaves only, and a share `junk` is random.
    """
    random = np.random.default_rng(seed)
    parents, patterns = [], []

    def add(parent, depth, free):
        node, free = len(parents), random.permutation(free)
        taken = size if depth else 2 * size
        parents.append(parent)
        patterns.append({int(j): int(random.integers(GAP)) for j in free[:taken]})
        for _ in range(branching[depth] if depth < len(branching) else 0):
            add(node, depth + 1, free[taken:])

    add(-1, 0, np.arange(columns))
    parents = np.array(parents)
    holders = np.setdiff1d(np.arange(len(parents)), parents if leaves_only else [])
    nodes = random.choice(holders, rows)
    nodes[random.random(rows) < junk] = -1
    codes = np.empty((rows, columns), np.uint8)
    for column in range(columns):
        own = random.dirichlet(20 * BACKGROUND)
        codes[:, column] = random.choice(GAP, rows, p=own)
    for node, end in enumerate(subtree_ends(parents)):
        members = np.flatnonzero((nodes >= node) & (nodes < end))
        for column, residue in patterns[node].items():
            codes[members[random.random(len(members)) < alpha], column] = residue
    codes[nodes < 0] = random_rows((nodes < 0).sum(), columns, seed)
    return Planted(codes, parents, nodes, patterns)


def recovery(truth, found):
    """Return the best Jaccard index of each planted subtree with any that was found."""
    groupings = (Grouping(tree.parents, tree.nodes) for tree in (truth, found))
    return overlaps(*groupings).max(axis=1)


def adjusted_rand(first, second):
    table = np.zeros((first.max() + 2, second.max() + 2))
    np.add.at(table, (first + 1, second + 1), 1)
    both, left, right, every = (
        np.sum(counts * (counts - 1))
        for counts in (table, table.sum(axis=0), table.sum(axis=1), table.sum())
    )
    chance = left * right / every
    return (both - chance) / ((left + right) / 2 - chance)


def subtree_f1(found, labels, least):
    """Average, over the classes of `least` rows or more, the best F1 of any subtree.

    Rows with an empty label do not count.
    """
    known = labels != ""
    _, classes, sizes = np.unique(
        labels[known], return_inverse=True, return_counts=True
    )
    table = np.zeros((len(found.parents) + 1, len(sizes)))
    np.add.at(table, (found.nodes[known], classes), 1)
    table = subtree_sums(found.parents, table[:-1])
    f1 = 2 * table / (table.sum(axis=1)[:, None] + sizes)
    return f1.max(axis=0)[sizes >= least].mean()


def with_insertions(codes, insertions, seed=0, noise=0.0):
    """Return the alignment of `codes` with residues inserted before some columns.

    `insertions` holds (row, column, residues). Each row also gets a stray insertion,
    and a gap, each with the probability `noise`.
    """
    random, codes = np.random.default_rng(seed), codes.copy()
    rows, width = codes.shape
    insertions = list(insertions)
    for row in np.flatnonzero(random.random(rows) < noise):
        residues = random.choice(GAP, random.integers(1, 6), p=BACKGROUND)
        insertions.append((row, random.integers(1, width), residues))
    for row in np.flatnonzero(random.random(rows) < noise):
        codes[row, random.integers(width) :][: random.integers(1, 5)] = GAP
    insertions.sort(key=lambda insertion: insertion[:2])
    cells = [(row, column, code) for row, column, run in insertions for code in run]
    owners, columns, residues = np.array(cells, int).reshape(-1, 3).T
    inserted = Insertions(
        owners.searchsorted(np.arange(rows + 1)),
        columns.astype(np.int32),
        residues.astype(np.uint8),
    )
    return Alignment(codes, [f"s{n}" for n in range(rows)], inserted, (width,), "a3m")


def family_with_loops(truth, random):
    """Give every third node an insertion of its own, and all rows stray indels."""
    insertions, ends = [], subtree_ends(truth.parents)
    for node in range(1, len(ends), 3):
        rows = np.flatnonzero((truth.nodes >= node) & (truth.nodes < ends[node]))
        loop = random.integers(GAP, size=6)
        column = random.integers(10, truth.codes.shape[1] - 10)
        runs = np.where(
            random.random((len(rows), 6)) < 0.85, loop, random_rows(len(rows), 6, node)
        )
        insertions += [(row, column, run) for row, run in zip(rows, runs, strict=True)]
    return with_insertions(truth.codes, insertions, noise=0.5)


def subgroups_of(alignment, **options):
    file = AlignmentFile("planted", "", (alignment,))
    return analyze_family(file, Options(**options))

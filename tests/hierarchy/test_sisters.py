"""Columns that a subgroup keeps and a sister changes."""

import numpy as np

from smrf_pymol.hierarchy import Settings, hierarchy_of_groups
from smrf_pymol.hierarchy.sisters import kept_columns


def test_only_a_conserved_column_that_a_sister_changed_is_kept(workers):
    codes = np.random.default_rng(0).integers(20, size=(400, 60), dtype=np.uint8)
    nodes = np.arange(400) // 100 + 1
    for node, width in (1, 8), (2, 6), (3, 6), (4, 6):
        codes[nodes == node, 10 * node : 10 * node + width] = node
    codes[:, 50:58] = np.arange(12, 20)
    # Three groups have D in column 0. The fourth has L there, and in a varied column.
    codes[:, 0] = 3
    codes[nodes == 4, :2] = 10
    parents, settings = np.array([-1, 0, 0, 0, 0]), Settings(most_columns=8)
    tree = hierarchy_of_groups(codes, parents, nodes, settings, workers)
    kept = kept_columns(tree, 1)
    assert (kept.columns.tolist(), kept.residues) == ([0], ("D",))
    assert kept.foreground[0] == 1
    assert abs(kept.background[0] - 2 / 3) < 0.01
    assert len(kept_columns(tree, 0).columns) == len(kept_columns(tree, 4).columns) == 0

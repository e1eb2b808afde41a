"""Each subgroup's rows in its own columns, and the templates that relate those."""

from collections.abc import Iterator

import numpy as np

from ..alignment.writing import a3m_records
from ..compute import Workers
from ..hierarchy.realignment.model import NEW
from ..hierarchy.tree import subtree_ends
from ..subgroups import Subgroups
from .tsv import Row

_ROWS_AT_ONCE = 4096


def subgroup_alignments(
    subgroups: Subgroups, threads: int
) -> Iterator[tuple[int, str]]:
    """Yield each node but the root with its subtree's rows as a3m, in the file's order.

    A row is aligned once, to its own node, and reaches the others through templates.
    """
    hierarchy, alignment = subgroups.hierarchy, subgroups.alignment
    ends = subtree_ends(hierarchy.parents)
    records: dict[int, dict[int, str]] = {}
    with Workers(threads) as workers:
        for node in range(1, len(hierarchy)):
            records[node] = {}
            own = subgroups.rows[hierarchy.nodes == node]
            for rows in np.split(own, range(_ROWS_AT_ONCE, len(own), _ROWS_AT_ONCE)):
                paths = subgroups.paths(rows, node, workers)
                headers = [alignment.headers[row] or str(row + 1) for row in rows]
                for level, texts in records.items():
                    lifted = subgroups.realignment.lifted(paths, node, level)
                    found = a3m_records(lifted.alignment(headers))
                    texts.update(zip(rows.tolist(), found, strict=True))
            for level in [level for level in records if ends[level] == node + 1]:
                texts = records.pop(level)
                yield level, "".join(texts[row] for row in sorted(texts))


def template_rows(subgroups: Subgroups) -> list[Row]:
    """Return a row for each column of each node but the root.

    A position counts a node's own columns from 1, as its alignment and profile do.
    """
    realignment, rows = subgroups.realignment, []
    for node in range(1, len(subgroups.hierarchy)):
        above = realignment.layers[node].template.tolist()
        roots = realignment.columns_in(node)
        numbers = subgroups.numbers[roots].tolist()
        rows += [
            {
                "node": node,
                "position": column + 1,
                "parent_position": None if above[column] == NEW else above[column] + 1,
                "column": None if root == NEW else numbers[column],
            }
            for column, root in enumerate(roots.tolist())
        ]
    return rows

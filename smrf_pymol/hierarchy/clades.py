"""Proposing subgroups by clustering a sample of a group's rows."""

import numpy as np
from scipy.cluster.hierarchy import linkage

from ..arrays import Indices, Table
from .distances import distances, nearest, pack
from .rows import Rows

_LEAST_BRANCH = 3
_MOST_SAMPLED = 1200


def clades(
    rows: Rows, members: Indices, random: np.random.Generator, method: str
) -> tuple[list[int], Indices]:
    """Propose nested subgroups of some rows, by one of SciPy's linkage methods.

    Returns
    -------
    parents
        A tree whose node 0 is the group itself.
    nodes
        The node of each member: that of the nearest sampled row.
    """
    keys = random.exponential(size=len(members)) / np.sqrt(rows.weights[members])
    count = min(_MOST_SAMPLED, max(2, len(members) * 4 // 5))
    sampled = np.sort(np.argsort(keys)[:count])
    packed = pack(rows.codes[members])
    merges = linkage(distances(packed[sampled], rows.pace), method)
    followed = nearest(packed, packed[sampled], rows.pace)
    followed[sampled] = np.arange(count)
    parents, nodes = _large_branches(
        merges, np.bincount(followed, minlength=count), rows.least
    )
    return parents, nodes[followed]


def _large_branches(
    merges: Table, followers: Indices, least: int
) -> tuple[list[int], Indices]:
    """Make a node of each side of a fork into two large branches.

    Small side branches stay with the node above. Along a run of them, the clade with
    the greatest product of stem length and size becomes a node too.
    """
    count = len(followers)
    pairs = merges[:, :2].astype(np.int64).tolist()
    heights = [0.0] * count + merges[:, 2].tolist()
    sizes = followers.tolist()
    for left, right in pairs:
        sizes.append(sizes[left] + sizes[right])
    large = [False] * count + [
        size >= least and tips >= _LEAST_BRANCH
        for size, tips in zip(sizes[count:], merges[:, 3].tolist(), strict=True)
    ]
    top = len(sizes) - 1
    marked = set()
    pending = [top]
    while pending:
        clade, best, best_merit = pending.pop(), None, 0.0
        while len(below := [c for c in pairs[clade - count] if large[c]]) == 1:
            merit = (heights[clade] - heights[below[0]]) * sizes[below[0]]
            clade = below[0]
            if merit > best_merit:
                best, best_merit = clade, merit
        marked |= {best, *below}
        pending += below
    parents, nodes = [-1], [0] * len(sizes)
    for clade in range(top, count - 1, -1):
        if clade in marked:
            parents.append(nodes[clade])
            nodes[clade] = len(parents) - 1
        for side in pairs[clade - count]:
            nodes[side] = nodes[clade]
    return parents, np.array(nodes[:count])

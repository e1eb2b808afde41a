"""Proposing subgroups from an average-linkage tree of a sample of a group's rows."""

import numpy as np
from scipy.cluster.hierarchy import linkage

from ..alignment.alphabet import GAP, Codes
from ..alignment.columns import Table
from ..compute import kernel
from .rows import Rows
from .tree import Indices

_LEAST_BRANCH = 3
#: Rows are padded with gaps to a multiple of this many columns, to fill whole vectors.
_LANES = 64


def clades(
    rows: Rows, members: Indices, most_sampled: int, random: np.random.Generator
) -> tuple[list[int], Indices]:
    """Propose nested subgroups of some rows.

    Returns
    -------
    parents
        A tree whose node 0 is the group itself.
    nodes
        The node of each member: that of the nearest sampled row.
    """
    keys = random.exponential(size=len(members)) / np.sqrt(rows.weights[members])
    count = min(most_sampled, max(2, len(members) * 4 // 5))
    sampled = np.sort(np.argsort(keys)[:count])
    width = -(-rows.columns // _LANES) * _LANES
    codes = np.full((len(members), width), GAP, np.uint8)
    codes[:, : rows.columns] = rows.codes[members]
    sample = codes[sampled]
    distances = np.empty(count * (count - 1) // 2)
    rows.pace.run(_distances, count, count * width / 40, sample, distances)
    nearest = np.full(len(members), -1)
    nearest[sampled] = np.arange(count)
    rows.pace.run(_nearest, len(members), count * width / 20, codes, sample, nearest)
    merges = linkage(distances, "average")
    parents, nodes = _large_branches(
        merges, np.bincount(nearest, minlength=count), rows.least
    )
    return parents, nodes[nearest]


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


@kernel
def _distance(left: Codes, i: int, right: Codes, k: int) -> float:
    same, compared = np.int16(0), np.int16(0)
    for column in range(left.shape[1]):
        a, b = left[i, column], right[k, column]
        both = (a < GAP) & (b < GAP)
        same = np.int16(same + (both & (a == b)))
        compared = np.int16(compared + both)
    return 1 - (np.uint16(same) + 1) / (np.uint16(compared) + 10)


@kernel
def _distances(start: int, stop: int, sample: Codes, distances: Table) -> None:
    count = len(sample)
    for i in range(start, stop):
        offset = count * i - (i + 1) * (i + 2) // 2
        for k in range(i + 1, count):
            distances[offset + k] = _distance(sample, i, sample, k)


@kernel
def _nearest(
    start: int, stop: int, codes: Codes, sample: Codes, nearest: Indices
) -> None:
    for i in range(start, stop):
        if nearest[i] < 0:
            least = np.inf
            for k in range(len(sample)):
                distance = _distance(codes, i, sample, k)
                if distance < least:
                    nearest[i], least = k, distance

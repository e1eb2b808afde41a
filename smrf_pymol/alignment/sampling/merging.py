"""Align whole clades to each other, from the closest outwards, and then once more.

Moving one sequence at a time cannot free a remote clade from an error that all its
members share. Here a clade is aligned first, and then placed as a profile.
"""

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import squareform

from ...arrays import Table
from ...progress import Progress
from .clades import Clade, joined, log_odds
from .decoding import ALIGNING
from .kinship import HINT, RELATED, SURE, WEAK
from .paths import Sequences
from .similarity import POWER

_MOST_LOOKALIKES = 4


def merge_clades(
    sequences: Sequences, similarity: Table, kinship: Table, progress: Progress
) -> list[Clade]:
    """Return the family, and then the clades that do not seem related to it.

    Clades are joined along a tree of the `similarity`. Of two that seem unrelated, the
    one with the higher `kinship` goes on, and the other gets another chance at the end.
    """
    size, copies = len(sequences), similarity**POWER
    clades = {row: Clade.single(sequences, row, copies) for row in range(size)}
    waiting = []
    for step, fork in enumerate(_forks(similarity)):
        progress(ALIGNING, step / size)
        other, main = sorted(map(clades.pop, fork), key=lambda c: kinship[c.rows].max())
        if kinship[other.rows].max() >= SURE or _related(main, other, RELATED):
            main = joined(other, main)
        else:
            waiting.append(other)
        clades[size + step] = main

    found = list(clades.values())
    for clade in sorted(waiting, key=lambda clade: -clade.weights.sum()):
        _offer(clade, found, RELATED, progress)
    return found


def refine_clades(
    found: list[Clade], similarity: Table, moves: int, progress: Progress
) -> list[Clade]:
    """Return the family, refined and with its remote branches, and its lookalikes.

    A lookalike is a diverse clade of the family's length that scores above chance, but
    too little to be joined to it. Faint kinship shows best between refined clades.
    """

    def waiting(stage: str, _: float) -> None:
        progress(stage, 1)

    kept = [_refined(found[0], similarity, moves, progress)]
    for clade in found[1 : 1 + _MOST_LOOKALIKES]:
        if _may_be_branch(kept[0], clade):
            clade = _refined(clade, similarity, moves, waiting)
            if max(log_odds(kept[0], clade), log_odds(clade, kept[0])) >= HINT:
                _offer(clade, kept, WEAK, progress)
    if len(kept[0].rows) > len(found[0].rows):
        kept[0] = _refined(kept[0], similarity, moves, waiting)
    return kept


def _refined(whole: Clade, similarity: Table, moves: int, progress: Progress) -> Clade:
    """Cut the tree at its weightiest branches, in turn, and join the two sides anew.

    A clade was first placed against its sister alone. Now all the others have a say.
    """
    rows, weights = whole.rows, whole.weights
    branches = list(np.eye(len(rows), dtype=bool))
    for left, right in _forks(similarity[np.ix_(rows, rows)]):
        branches.append(branches[left] | branches[right])
    # The last is the root, and the one before it cuts the tree where its sister does.
    branches = branches[:-2]
    branches.sort(key=lambda side: -min(weights[side].sum(), weights[~side].sum()))
    branches = branches[: min(moves, len(rows))]
    for step, branch in enumerate(branches):
        progress(ALIGNING, step / len(branches))
        side = np.isin(whole.rows, rows[branch])
        whole = joined(whole.part(side), whole.part(~side))
    return whole


def _forks(similarity: Table) -> list[list[int]]:
    """Return the two children of each fork. Forks are numbered after the rows."""
    if len(similarity) < 2:
        return []
    tree = linkage(squareform(1 - similarity, checks=False), "average")
    return [[int(left), int(right)] for left, right in tree[:, :2]]


def _related(first: Clade, second: Clade, least: float) -> bool:
    """Say whether two clades score at least so much in each other, on average.

    The profile of a narrow clade misses relatives that would recognise it.
    """
    return log_odds(first, second) + log_odds(second, first) >= 2 * least


def _offer(clade: Clade, hosts: list[Clade], least: float, progress: Progress) -> None:
    """Join a clade to the first host that it is related to, or make it a host."""
    for place, host in enumerate(hosts[: 1 + _MOST_LOOKALIKES]):
        progress(ALIGNING, 1)
        if _related(host, clade, least):
            hosts[place] = joined(clade, host)
            return
    hosts.append(clade)


def _may_be_branch(family: Clade, clade: Clade) -> bool:
    lengths = [np.median(each.paths.sequences.lengths) for each in (family, clade)]
    diverse = len(clade.rows) > 2 and clade.weights.sum() > 1.5
    return bool(diverse and min(lengths) > 0.6 * max(lengths))

"""How well scores rank the labelled residues, as means over proteins."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

import numpy as np
from scipy.stats import rankdata

from ..arrays import Indices, Mask, Table
from .entries import Entry

type Metric = Callable[[Table, Mask], float]


def auc(scores: Table, labels: Mask) -> float:
    """Return the chance that a labelled residue outranks another; ties count half."""
    ranks = rankdata(scores)[labels]
    return float((ranks.mean() - (len(ranks) + 1) / 2) / (~labels).sum())


def average_precision(scores: Table, labels: Mask) -> float:
    """Return the mean precision among the residues as good as each labelled one."""
    found = rankdata(-scores[labels], "max")
    return float(np.mean(found / rankdata(-scores, "max")[labels]))


def top_precision(scores: Table, labels: Mask, share: float = 0.01) -> float:
    """Return the precision in the best `share` of the residues, sharing out ties."""
    count = max(1, round(share * len(scores)))
    last = np.sort(scores)[-count]
    above, tied = labels[scores > last], labels[scores == last]
    return float(above.sum() + tied.mean() * (count - len(above))) / count


def chain_scores(by_node: Table, nodes: Indices) -> Table:
    """Return the scores of `nodes`, with the lowest rank for NaN and for node -1."""
    return _last_if_unscored(np.append(by_node, np.nan)[nodes])


def _last_if_unscored(scores: Table) -> Table:
    return np.where(np.isnan(scores), -np.inf, scores)


def by_protein(values: Iterable[tuple[str, float]]) -> Table:
    """Return the mean of each protein's values, given with the protein's group."""
    groups = defaultdict(list)
    for group, value in values:
        groups[group].append(value)
    return np.array([np.mean(group) for group in groups.values()])


def measure(
    entries: Iterable[Entry], scores: Mapping[str, Table], label: str, metric: Metric
) -> Table:
    """Return a metric for each protein that has the label.

    `scores` are by entry name, for the residues of its body. Residues of the labelled
    chain that have no score rank last.
    """
    return by_protein(
        (
            entry.group,
            metric(
                _last_if_unscored(entry.on_chain(scores[entry.name])),
                entry.labels[label],
            ),
        )
        for entry in entries
        if entry.labels[label].any()
    )

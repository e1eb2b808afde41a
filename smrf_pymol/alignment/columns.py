"""Counts, frequencies and conservation of an alignment's columns."""

import numpy as np
from Bio.Align import substitution_matrices
from numpy.typing import NDArray

from ..arrays import Table
from ..compute import Workers, kernel
from .alphabet import AMINO_ACIDS, GAP, STATES, Codes

#: In half bits, in the order of `AMINO_ACIDS`.
BLOSUM62: Table = np.array(substitution_matrices.load("BLOSUM62").select(AMINO_ACIDS))
#: The amino-acid frequencies behind BLOSUM62, in the order of `AMINO_ACIDS`.
BACKGROUND = np.array(
    [78, 51, 41, 52, 24, 34, 59, 83, 25, 62, 92, 56, 24, 44, 43, 59, 55, 14, 34, 72.0]
)
BACKGROUND /= BACKGROUND.sum()


def column_counts(
    states: Codes,
    weights: NDArray[np.float32],
    segments: NDArray[np.int64],
    workers: Workers,
) -> Table:
    """Return the weight of each state in each column.

    `states` is columns by rows; column ``i`` uses the weights ``weights[segments[i]]``.
    """
    counts = np.zeros((len(states), STATES))
    workers.run(_count, len(states), states, weights, segments, counts)
    return counts


def frequencies(counts: Table) -> Table:
    """Return frequencies over the 20 amino acids; NaN for a column of gaps."""
    with np.errstate(invalid="ignore"):
        return counts[..., :GAP] / counts[..., :GAP].sum(axis=-1, keepdims=True)


def coverage(counts: Table) -> Table:
    """Return the share of each column's weight that is not a gap."""
    return 1 - counts[:, GAP] / counts.sum(axis=1)


def kl_divergence(p: Table, q: Table) -> Table:
    """Return the Kullback-Leibler divergence of each row of `p` from `q`, in nats."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(p == 0, 0, p * np.log(p / q)).sum(axis=-1)


def js_divergence(p: Table, q: Table) -> Table:
    """Return the Jensen-Shannon divergence of each row of `p` from `q`, in nats."""
    middle = (p + q) / 2
    return (kl_divergence(p, middle) + kl_divergence(q, middle)) / 2


def conservation_scores(counts: Table) -> dict[str, Table]:
    """Return ``kld``, ``jsd`` and ``conservation`` (Capra & Singh 2007) by column."""
    columns, overall = frequencies(counts), frequencies(counts.sum(axis=0))
    return {
        "kld": kl_divergence(columns, overall),
        "jsd": js_divergence(columns, overall),
        "conservation": js_divergence(columns, BACKGROUND) * coverage(counts),
    }


@kernel
def _count(
    start: int,
    stop: int,
    states: Codes,
    weights: NDArray[np.float32],
    segments: NDArray[np.int64],
    counts: Table,
) -> None:
    for column in range(start, stop):
        weight = weights[segments[column]]
        for row in range(len(weight)):
            counts[column, states[column, row]] += weight[row]

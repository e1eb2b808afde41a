"""Scoring aligned rows against every node, and drawing a node for each."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ..alignment.alphabet import GAP, UNKNOWN, Codes
from ..arrays import Floats, Indices, Mask, Table
from ..compute import inner, kernel
from ..lanes import (
    STRIDE,
    WIDTH,
    aligned_rows,
    lane,
    load,
    load_twenty,
    log,
    maximum,
    total,
)
from .evidence import PRIORS, best_prior
from .pace import Pace
from .partition import Partition
from .tree import REJECTED

_REJECT_PRIOR = 0.7


@dataclass(frozen=True, eq=False)
class Profiles:
    """The nodes' residue distributions and shares, as log odds against rejection.

    Attributes
    ----------
    odds
        Columns by codes by nodes. A missing residue scores nothing.
    priors
        One for each node.
    """

    odds: Floats
    priors: Floats

    @classmethod
    def of(cls, partition: Partition) -> "Profiles":
        """Give each node the distribution of its nearest owner at each column."""
        rows, count = partition.rows, len(partition)
        # The nodes are padded to fill whole cache lines.
        shape = rows.columns, UNKNOWN + 1, -(-count // STRIDE)
        odds = aligned_rows(math.prod(shape)).reshape(*shape[:2], -1)
        rows.pace.run(
            _fill_odds,
            rows.columns,
            100 * count,
            *(partition.parents, *partition.ownership[:2]),
            *(rows.composition, odds),
        )
        shares = (partition.weights + 1) / (partition.weights + 1).sum()
        priors = np.log(shares * (1 - _REJECT_PRIOR) / _REJECT_PRIOR)
        return cls(odds, priors.astype(np.float32))

    def scores(self, codes: Codes) -> Table:
        """Return the log odds of each node for one row, or for each of several."""
        width = len(self.odds)
        if codes.shape[-1:] != (width,) or codes.max(initial=0) > UNKNOWN:
            raise ValueError(f"A row must hold the codes of {width} columns.")
        table = self.odds.reshape(width * (UNKNOWN + 1), -1)
        cells = (codes + (UNKNOWN + 1) * np.arange(width)).ravel()
        starts = np.arange(0, len(cells) + 1, width)
        ones = np.ones(len(cells), np.float32)
        rows = csr_array((ones, cells, starts), (len(starts) - 1, len(table)))
        scores = (rows @ table)[:, : len(self.priors)] + self.priors.astype(np.float64)
        return scores.reshape(*codes.shape[:-1], len(self.priors))

    def draw(
        self,
        codes: Codes,
        pace: Pace,
        temperature: float = 0.0,
        random: np.random.Generator | None = None,
    ) -> Indices:
        """Draw a node for each row; at temperature 0, take its most probable."""
        chances = np.zeros(len(codes)) if random is None else random.random(len(codes))
        nodes = np.empty(len(codes), np.int64)
        work = self.odds.size / 200
        pace.run(
            _draw,
            len(codes),
            work,
            *(codes, self.odds, self.priors, float(temperature), chances, nodes),
        )
        return nodes


def reassigned(
    partition: Partition,
    temperature: float = 0.0,
    random: np.random.Generator | None = None,
) -> Partition:
    """Make one sweep of blocked Gibbs sampling over all the rows."""
    rows = partition.rows
    nodes = Profiles.of(partition).draw(rows.codes, rows.pace, temperature, random)
    if np.array_equal(nodes, partition.nodes):
        return partition
    return Partition(rows, partition.parents, nodes, partition.ownership.owned)


@kernel
def _fill_odds(
    start: int,
    stop: int,
    parents: Indices,
    owned: Mask,
    pools: Floats,
    composition: Table,
    odds: Floats,
) -> None:
    for column in range(start, stop):
        pool, table = pools[column], odds[column]
        for node in range(len(parents)):
            if not owned[column, node]:
                for residue in range(GAP):
                    table[residue, node] = table[residue, parents[node]]
                continue
            counts = maximum(load(pool, node * WIDTH), 0)
            prior = best_prior(counts)[0]
            size = total(counts) + PRIORS[prior, GAP]
            shares = (counts + load(PRIORS, prior * WIDTH)) / size
            ratios = log(shares / load_twenty(composition, 0))
            for residue in range(GAP):
                table[residue, node] = lane(ratios, residue)


@inner
def _score(row: Codes, odds: Floats, priors: Floats, scores: Floats) -> None:
    for node in range(len(scores)):
        scores[node] = priors[node] if node < len(priors) else 0
    # Four columns at a time, so that the sums are loaded and stored less often.
    whole = len(row) - len(row) % 4
    for j in range(0, whole, 4):
        a, b, c, d = row[j], row[j + 1], row[j + 2], row[j + 3]
        for node in range(len(scores)):
            scores[node] += (odds[j, a, node] + odds[j + 1, b, node]) + (
                odds[j + 2, c, node] + odds[j + 3, d, node]
            )
    for j in range(whole, len(row)):
        a = row[j]
        for node in range(len(scores)):
            scores[node] += odds[j, a, node]


@kernel
def _draw(
    start: int,
    stop: int,
    codes: Codes,
    odds: Floats,
    priors: Floats,
    temperature: float,
    chances: Table,
    nodes: Indices,
) -> None:
    scores = np.empty(odds.shape[2], np.float32)
    for row in range(start, stop):
        _score(codes[row], odds, priors, scores)
        chosen, best = REJECTED, 0.0
        for node in range(len(priors)):
            if scores[node] > best:
                chosen, best = node, scores[node]
        if temperature > 0:
            total = np.exp(-best / temperature)
            for node in range(len(priors)):
                behind = (scores[node] - best) / temperature
                scores[node] = np.exp(behind) if behind > -20 else 0.0
                total += scores[node]
            left, chosen = chances[row] * total, REJECTED
            for node in range(len(priors)):
                left -= scores[node]
                if left < 0:
                    chosen = node
                    break
        nodes[row] = chosen

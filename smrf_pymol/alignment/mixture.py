"""Dirichlet mixtures of column compositions, and the BILD scores built on them."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from ..arrays import Floats, Table
from ..compute import kernel
from ..lanes import load_twenty
from .alphabet import AMINO_ACIDS, GAP
from .dirichlet import as_lanes, marginal

BUNDLED = Path(__file__).parents[1] / "data" / "mixture.tsv"


@dataclass(frozen=True, eq=False)
class Mixture:
    """A prior over the residue distributions of columns.

    Attributes
    ----------
    weights
        The probability of each component.
    parameters
        Components by residues: the Dirichlet parameters.
    """

    weights: Table
    parameters: Table

    @classmethod
    def read(cls, path: Path) -> "Mixture":
        """Read a table with a ``weight`` column and one column for each letter."""
        lines = path.read_text("utf-8").splitlines()
        header, *rows = (line.split("\t") for line in lines if line[:1] not in "#")
        places = [header.index(name) for name in ("weight", *AMINO_ACIDS)]
        table = np.array([[float(row[place]) for place in places] for row in rows])
        return cls(table[:, 0] / table[:, 0].sum(), table[:, 1:])

    def text(self) -> str:
        """Return the table that `read` reads."""
        table = np.column_stack([self.weights, self.parameters])
        rows = [["weight", *AMINO_ACIDS], *([f"{x:.5g}" for x in row] for row in table)]
        return "".join("\t".join(row) + "\n" for row in rows)

    @cached_property
    def mean(self) -> Table:
        """The frequency of each residue over all columns."""
        return self.weights @ (self.parameters / self.parameters.sum(axis=1)[:, None])

    def log_probability(self, counts: np.ndarray) -> Table:
        """Return the log probability of a series of residues, from their counts."""
        most, shares = self._components(counts)
        return (most + np.log(shares.sum(axis=1))).reshape(counts.shape[:-1])

    def posterior(self, counts: Table) -> Table:
        """Return the probability of each residue in a column with these counts."""
        rows, shares = counts.reshape(-1, GAP), self._components(counts)[1]
        totals = rows.sum(axis=1, keepdims=True) + self.parameters.sum(axis=1)
        shares /= shares.sum(axis=1, keepdims=True) * totals
        found = shares @ self.parameters + shares.sum(axis=1, keepdims=True) * rows
        return found.reshape(counts.shape)

    def _components(self, counts: np.ndarray) -> tuple[Table, Table]:
        """Return the best component's log probability, and each one's share of it."""
        rows = np.array(counts, np.float64, order="C").reshape(-1, GAP)
        joint = np.empty((len(rows), len(self.weights)))
        _marginals(rows, *self._lanes, joint)
        most = joint.max(axis=1)
        return most, np.exp(joint - most[:, None])

    @cached_property
    def _lanes(self) -> tuple[Floats, Table]:
        priors, normalisers = as_lanes(self.parameters)
        return priors, normalisers + np.log(self.weights)

    def bild(self, counts: Table) -> Table:
        """Return the log odds that the residues share a column, against unrelated."""
        odds = self.log_probability(counts) - counts @ np.log(self.mean)
        return np.where(counts.sum(axis=-1) > 1, odds, 0.0)

    def delta_bild(self, first: Table, second: Table) -> Table:
        """Return the log odds that two groups' residues differ in distribution."""
        return self.bild(first) + self.bild(second) - self.bild(first + second)


@cache
def bundled_mixture() -> Mixture:
    """Return the mixture that `training.mixture` wrote into the package."""
    return Mixture.read(BUNDLED)


@kernel
def _marginals(counts: Table, priors: Floats, normalisers: Table, found: Table) -> None:
    for row in range(len(counts)):
        lanes = load_twenty(counts, row * GAP)
        for prior in range(len(priors)):
            found[row, prior] = marginal(lanes, priors, normalisers, prior)

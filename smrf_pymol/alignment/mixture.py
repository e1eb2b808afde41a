"""Dirichlet mixtures of column compositions, and the BILD scores built on them."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.special import gammaln

from ..arrays import Table
from .alphabet import AMINO_ACIDS, GAP

BUNDLED = Path(__file__).parents[1] / "data" / "mixture.tsv"
#: Counts from 0 to 10 million, 3% apart.
_FINEST, _STEP, _KNOTS = 1e-3, 1 / 32, 740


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
        table = counts.reshape(-1, counts.shape[-1])
        # Most counts are zero, and add nothing.
        columns, residues = np.nonzero(table)
        alphas = self.parameters.T
        terms = gammaln(alphas[residues] + table[columns, residues, None])
        terms -= self._log_gammas[residues]
        joint = self._log_scales - gammaln(self._sizes + table.sum(1, keepdims=True))
        sizes = np.bincount(columns, minlength=len(table))
        filled = sizes > 0
        joint[filled] += np.add.reduceat(terms, (sizes.cumsum() - sizes)[filled])
        most = joint.max(axis=1)
        total = most + np.log(np.exp(joint - most[:, None]).sum(axis=1))
        return total.reshape(counts.shape[:-1])

    def posterior(self, counts: Table) -> Table:
        """Return the probability of each residue in a column with these counts."""
        # Alignment asks thousands of times, so the log-gammas are interpolated.
        rows = counts.reshape(-1, GAP)
        steps = np.minimum(np.log1p(rows / _FINEST) / _STEP, _KNOTS - 1.001)
        below = steps.astype(np.int32)
        knots = below + _KNOTS * np.arange(GAP, dtype=np.int32)
        steps -= below
        picks = csr_array(
            (
                np.concatenate([1 - steps, steps], axis=1).ravel(),
                np.concatenate([knots, knots + 1], axis=1).ravel(),
                np.arange(len(rows) + 1, dtype=np.int32) * 2 * GAP,
            ),
            (len(rows), GAP * _KNOTS),
        )
        totals = rows.sum(axis=1, keepdims=True) + self._sizes
        joint = picks @ self._rising + self._log_scales - gammaln(totals)
        shares = np.exp(joint - joint.max(axis=1, keepdims=True))
        shares /= shares.sum(axis=1, keepdims=True) * totals
        found = shares @ self.parameters + shares.sum(axis=1, keepdims=True) * rows
        return found.reshape(counts.shape)

    @cached_property
    def _sizes(self) -> Table:
        return self.parameters.sum(axis=1)

    @cached_property
    def _log_scales(self) -> Table:
        return np.log(self.weights) + gammaln(self._sizes)

    @cached_property
    def _log_gammas(self) -> Table:
        return gammaln(self.parameters.T)

    @cached_property
    def _rising(self) -> Table:
        """Residues and knots by components: the log of the rising factorial."""
        counts = _FINEST * np.expm1(_STEP * np.arange(_KNOTS))[:, None]
        return np.vstack([gammaln(a + counts) - gammaln(a) for a in self.parameters.T])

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

"""The rows and columns of an alignment that are modelled, with their weights."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..compute import Workers, kernel
from ..errors import InputError
from ..options import Options
from .alphabet import GAP, Codes
from .model import Alignment
from .weights import row_weights, sampled_weights


@dataclass(frozen=True, eq=False)
class Sample:
    """Weighted sequences of one protein, or of the proteins of a complex.

    Attributes
    ----------
    rows
        The rows of the alignment that were kept.
    states
        Columns by kept rows, with unknown residues read as gaps.
    weights
        Proteins by kept rows; zero where a row lacks the protein.
    effective_rows
        For each protein, the number of rows after discounting close relatives.
    """

    rows: NDArray[np.int64]
    states: Codes
    weights: NDArray[np.float32]
    effective_rows: tuple[float, ...]

    def paired_rows(self) -> NDArray[np.int64]:
        """Return, for each two proteins, the number of rows that hold both."""
        present = (self.weights > 0).astype(np.int64)
        return present @ present.T


def take_sample(
    alignment: Alignment,
    columns: NDArray[np.int64],
    proteins: list[NDArray[np.int64]],
    options: Options,
    workers: Workers,
) -> Sample:
    """Cut an alignment to `columns`, leave out fragments and weigh the rest.

    Each of `proteins` lists the places in `columns` by which that protein's rows are
    judged, so a domain is weighed by its own sequence and not by its neighbours'.
    """
    states = np.empty((len(columns), alignment.rows), np.uint8)
    workers.run(_transpose, alignment.rows, alignment.codes, columns, states)
    weights = np.zeros((len(proteins), alignment.rows), np.float32)
    effective = []
    for protein, places in enumerate(proteins):
        residues = np.zeros(alignment.rows, np.int16)
        for place in places:
            residues += states[place] != GAP
        present = residues >= max(options.min_row_coverage * len(places), 1)
        own = states[places].compress(present, axis=1)
        if (own == own[:, :1]).all():
            which, other = "the protein", ""
            if len(proteins) > 1:
                which = f"the chain of {len(places):,} residues"
                other = "select the other chains, "
            raise InputError(
                f"{int(present.sum()):,} of its {alignment.rows:,} rows cover "
                f"{options.min_row_coverage:.0%} of {which}, and no two of them "
                f"differ; search for more homologues, {other}or lower min_row_coverage."
            )
        chosen = row_weights(own, options.weights, options.seed, workers)
        weights[protein, present] = chosen
        if options.weights in ("henikoff", "none"):
            chosen = sampled_weights(own, options.seed)
        effective.append(float(chosen.sum()))
    kept = weights.any(axis=0)
    if not kept.all():
        states, weights = states.compress(kept, axis=1), weights.compress(kept, axis=1)
    return Sample(np.flatnonzero(kept), states, weights, tuple(effective))


@kernel
def _transpose(
    start: int, stop: int, codes: Codes, columns: NDArray[np.int64], states: Codes
) -> None:
    for first in range(start, stop, 64):
        for place in range(len(columns)):
            for row in range(first, min(first + 64, stop)):
                states[place, row] = min(codes[row, columns[place]], GAP)

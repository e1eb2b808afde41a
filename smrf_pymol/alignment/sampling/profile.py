"""A profile hidden Markov model, estimated from weighted paths."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Indices, Table
from ...compute import kernel
from ..alphabet import GAP, Codes
from ..mixture import bundled_mixture
from ..weights import Weights
from .paths import Columns, Paths

#: The transitions out of a column's match, insert and delete states, in HMMER's order.
MM, MI, MD, IM, II, DM, DD = range(7)
#: In a table of counts, the transitions are followed by the paths' first and last
#: columns, and then by the residues.
ENTRY, EXIT, RESIDUES = 7, 8, 9

_STATES = (slice(MM, IM), slice(IM, DM), slice(DM, ENTRY))
#: Pseudocounts: either gap opens once in 40 columns, and is 4 or 5 long.
_PRIOR = np.array([19, 0.5, 0.5, 0.8, 3.2, 1, 3])


@dataclass(frozen=True, eq=False)
class Profile:
    """The probabilities of a family's residues and gaps, column by column.

    A path may start and end at any column. The residues before and after it cost
    nothing, and like inserted ones are drawn from the `background`.

    Attributes
    ----------
    emissions
        Columns by the 20 amino acids.
    transitions
        Columns by `MM`, `MI`, `MD`, `IM`, `II`, `DM`, `DD`: from a column to the next,
        given that the path goes on. An insert state lies after its column.
    entries
        The probability that a path starts at each column.
    exits
        The probability that a path ends at each column, if it has a residue there.
    background
        The frequencies of the amino acids in unrelated sequences.
    """

    emissions: Table
    transitions: Table
    entries: Table
    exits: Table
    background: Table

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self.emissions)

    @classmethod
    def estimate(cls, paths: Paths, weights: Weights) -> "Profile":
        """Return the posterior mean, given weighted paths."""
        return cls.from_counts(count(paths, weights))

    @classmethod
    def from_counts(cls, counts: Table) -> "Profile":
        """Return the posterior mean, given a table that `count` made."""
        mixture, width = bundled_mixture(), len(counts)
        transitions = np.empty((width, ENTRY))
        for state in _STATES:
            transitions[:, state] = _shares(counts[:, state] + _PRIOR[state])
        paths = counts[:, ENTRY].sum() + 1
        anywhere = 0.05 * paths / width
        entries = counts[:, ENTRY] + anywhere
        entries[0] += 1
        ended = counts[:, EXIT] + anywhere
        exits = ended / (ended + counts[:, _STATES[0]].sum(axis=1) + 0.1 * paths + 1)
        exits[-1] = 1
        emissions = mixture.posterior(counts[:, RESIDUES:])
        return cls(emissions, transitions, _shares(entries), exits, mixture.mean)


def count(paths: Paths, weights: Weights) -> Table:
    """Return, by column, the weight of each transition, entry, exit and residue."""
    counts = np.zeros((paths.width, RESIDUES + GAP))
    sequences, weights = paths.sequences, np.array(weights, np.float64)
    _count(sequences.codes, sequences.offsets, paths.columns, weights, counts)
    return counts


def _shares(counts: Table) -> Table:
    return counts / counts.sum(axis=-1, keepdims=True)


@kernel
def _count(
    codes: Codes, offsets: Indices, columns: Columns, weights: Weights, counts: Table
) -> None:
    for row in range(len(weights)):
        weight, last, inserted = weights[row], -1, 0
        for place in range(offsets[row], offsets[row + 1]):
            column = columns[place]
            if column < 0:
                inserted += 1
                continue
            if codes[place] < GAP:
                counts[column, RESIDUES + codes[place]] += weight
            if last < 0:
                counts[column, ENTRY] += weight
            elif column > last + 1:
                # The model has no insertion beside a deletion: count the deletion.
                counts[last, MD] += weight
                for skipped in range(last + 1, column - 1):
                    counts[skipped, DD] += weight
                counts[column - 1, DM] += weight
            elif inserted:
                counts[last, MI] += weight
                counts[last, II] += weight * (inserted - 1)
                counts[last, IM] += weight
            else:
                counts[last, MM] += weight
            last, inserted = column, 0
        if last >= 0:
            counts[last, EXIT] += weight

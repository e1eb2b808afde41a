"""Align a chain to one sequence.

Biopython's aligner cannot make gaps cheap at chosen places without calling back into
Python. That matters here: residues beside an unresolved loop often fit on either side
of it, and only the break in the chain says which is right.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from Bio.Align import substitution_matrices
from numpy.typing import NDArray

from ..alignment.alphabet import AMINO_ACIDS, GAP, UNKNOWN, Codes
from ..compute import kernel

#: Scores are kept in quarters of a BLOSUM62 unit.
_SCALE = 4
#: What the first residue of a gap costs, and each further one.
_GAP = _OPEN, _EXTEND = 12 * _SCALE, _SCALE
#: Unresolved residues are cheaper, but not free, or stray ends would match anywhere.
_GAP_AT_BREAK = 9 * _SCALE, 1

# A cell of the traceback holds its best source, and whether each gap is extended.
_START, _PAIR, _SKIP_OTHER, _SKIP_CHAIN = range(4)
_EXTENDS_OTHER, _EXTENDS_CHAIN = 4, 8


class Pairing(NamedTuple):
    """A local alignment. `places` gives each chain residue's partner, or -1."""

    places: NDArray[np.int64]
    score: int


def align(chain: Codes, breaks: NDArray[np.bool_], other: Codes) -> Pairing:
    """Align by BLOSUM62. `breaks` marks the residues that follow a break."""
    places = np.full(len(chain), -1)
    # Points that are hardly ever bonded are not a backbone, and show no real breaks.
    breaks = np.append(breaks, False) & (breaks.mean() < 0.5)
    score = _align(_SCALE * _blosum62()[chain], breaks, other.copy(), places)
    return Pairing(places, score // _SCALE)


def identity(left: Codes, right: Codes) -> tuple[int, int]:
    """Return how many paired residues are identical, and how many are of known type."""
    known = (left < GAP) & (right < GAP)
    return int((left == right)[known].sum()), int(known.sum())


@cache
def _blosum62() -> NDArray[np.int64]:
    """Return the scores by code; an unknown residue scores nothing with any other."""
    matrix = substitution_matrices.load("BLOSUM62")
    scores = np.zeros((UNKNOWN + 1, UNKNOWN + 1), np.int64)
    scores[:GAP, :GAP] = [[matrix[a, b] for b in AMINO_ACIDS] for a in AMINO_ACIDS]
    return scores


@kernel
def _align(
    scores: NDArray[np.int64],
    breaks: NDArray[np.bool_],
    other: Codes,
    places: NDArray[np.int64],
) -> int:
    """Run the Smith-Waterman-Gotoh recursion, fill `places` and return the score."""
    trace = np.zeros((len(scores) + 1, len(other) + 1), np.uint8)
    above = np.zeros(len(other) + 1, np.int64)
    chain_gaps = np.zeros(len(other) + 1, np.int64)
    best = best_i = best_j = 0
    for i in range(1, len(scores) + 1):
        opening, extending = _GAP_AT_BREAK if breaks[i] else _GAP
        diagonal = left = other_gap = 0
        for j in range(1, len(other) + 1):
            flags = _EXTENDS_OTHER * (other_gap - extending > left - opening)
            flags += _EXTENDS_CHAIN * (chain_gaps[j] - _EXTEND > above[j] - _OPEN)
            other_gap = max(other_gap - extending, left - opening)
            chain_gaps[j] = max(chain_gaps[j] - _EXTEND, above[j] - _OPEN)
            value, source = 0, _START
            if diagonal + scores[i - 1, other[j - 1]] > value:
                value, source = diagonal + scores[i - 1, other[j - 1]], _PAIR
            if other_gap > value:
                value, source = other_gap, _SKIP_OTHER
            if chain_gaps[j] > value:
                value, source = chain_gaps[j], _SKIP_CHAIN
            trace[i, j] = source + flags
            diagonal, above[j], left = above[j], value, value
            if value > best:
                best, best_i, best_j = value, i, j

    i, j = best_i, best_j
    source = trace[i, j] & 3
    while source != _START:
        extended = False
        if source == _PAIR:
            i, j = i - 1, j - 1
            places[i] = j
        elif source == _SKIP_OTHER:
            extended, j = trace[i, j] & _EXTENDS_OTHER != 0, j - 1
        else:
            extended, i = trace[i, j] & _EXTENDS_CHAIN != 0, i - 1
        if not extended:
            source = trace[i, j] & 3
    return best

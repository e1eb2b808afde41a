"""Align a chain to one sequence.

Biopython's aligner cannot make gaps cheap at chosen places without calling back into
Python. That matters here: residues beside an unresolved loop often fit on either side
of it, and only the break in the chain says which is right.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..alignment.alphabet import GAP, Codes
from ..alignment.columns import BLOSUM62
from ..compute import kernel

#: From this identity on, a row places a chain's residues as well as a profile does.
CLOSE_IDENTITY = 0.8
#: Sequences this alike are copies of one protein. Paralogues fall below it.
COPY_IDENTITY = 0.95
_LEAST_PIECE = 10

#: Scores are kept in quarters of a BLOSUM62 unit.
_SCALE = 4
#: By code. A gap or an unknown residue scores nothing with any other.
_SCORES = _SCALE * np.pad(BLOSUM62, (0, 2)).astype(np.int64)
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
    score = _align(_SCORES[chain], breaks, other.copy(), places)
    return Pairing(places, score // _SCALE)


def align_pieces(chain: Codes, breaks: NDArray[np.bool_], other: Codes) -> Pairing:
    """Align a chain, and then what is left of it, for as long as that matches closely.

    This finds the far side of a fused domain, the moved part of a circular permutant,
    and further copies in one chain, which then share their partners.
    """
    places, score = align(chain, breaks, other)
    if score and (chain == other[places])[places >= 0].mean() > CLOSE_IDENTITY:
        places = _trimmed(chain, other, places)
    pending = _unplaced(places, 0, len(chain)) if score else []
    while pending:
        run = pending.pop()
        piece, gain = align(chain[run], breaks[run], other)
        piece = _trimmed(chain[run], other, piece)
        residues, partners = run.start + np.flatnonzero(piece >= 0), piece[piece >= 0]
        same = chain[residues] == other[partners]
        significant = is_significant(gain, len(chain) * len(other))
        if not significant or len(same) < _LEAST_PIECE or same.mean() < CLOSE_IDENTITY:
            continue
        rivals = np.flatnonzero(np.isin(places, partners))
        contested = np.isin(partners, places)
        agreeing = (chain[rivals] == other[places[rivals]]).mean() if len(rivals) else 1
        if contested.mean() > 0.5:
            # A repeat counts only if it is a copy, and not merely a similar domain.
            owners = dict(
                zip(places[rivals].tolist(), chain[rivals].tolist(), strict=True)
            )
            twins = [owners[partner] for partner in partners[contested].tolist()]
            if (chain[residues[contested]] == twins).mean() < COPY_IDENTITY:
                continue
        elif contested.any() and same[contested].mean() > agreeing:
            places[rivals], score = -1, score + gain
        else:
            residues, partners = residues[~contested], partners[~contested]
            score += gain
        places[residues] = partners
        pending += _unplaced(places, run.start, run.stop)
    return Pairing(places, score)


def is_significant(score: int, search_space: int) -> bool:
    """Say whether chance gives this score less than once in a hundred searches."""
    # Karlin-Altschul statistics of gapped BLOSUM62.
    return 0.267 * score > math.log(0.041 * max(search_space, 1) / 0.01)


def _trimmed(
    chain: Codes, other: Codes, places: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Drop the ends that mostly differ: chance joins a tag or a fused domain so."""
    agreement = np.where((places >= 0) & (chain == other[places]), 1.0, -0.6)
    agreement[(places < 0) | (chain >= GAP) | (other[places] >= GAP)] = 0
    # Each gap counts against what lies beyond it.
    paired = np.flatnonzero(places >= 0)
    agreement[paired[1:]] -= np.diff(paired) > 1
    sums = np.concatenate([[0], agreement.cumsum()])
    stop = int((sums - np.minimum.accumulate(sums)).argmax())
    start = int(sums[: stop + 1].argmin())
    return np.where(np.isin(np.arange(len(places)), range(start, stop)), places, -1)


def _unplaced(places: NDArray[np.int64], start: int, stop: int) -> list[slice]:
    """Return the runs of residues without a partner that are worth aligning."""
    bounds = [start - 1, *(start + np.flatnonzero(places[start:stop] >= 0)), stop]
    return [slice(a + 1, b) for a, b in pairwise(bounds) if b - a > _LEAST_PIECE]


def identity(left: Codes, right: Codes) -> tuple[int, int]:
    """Return how many paired residues are identical, and how many are of known type."""
    known = (left < GAP) & (right < GAP)
    return int((left == right)[known].sum()), int(known.sum())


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

"""Find the row of an alignment that is most like a chain."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..alignment.alphabet import GAP, Codes
from ..alignment.model import Alignment
from ..compute import Workers, kernel
from ..errors import InputError
from .pairwise import CLOSE_IDENTITY, align_pieces, identity, is_significant

#: Rows that share the most words with the chain are aligned to it.
_CANDIDATES = 8
_WORD_MASK = 2**20 - 1  # Four residues of five bits.


class RowHit(NamedTuple):
    """A chain aligned to one row.

    Attributes
    ----------
    row
        Its number, from 0.
    columns
        For each residue of the chain, its column in the alignment, or -1.
    score, identical, compared
        The alignment's score, and its counts over the columns.
    related
        Whether the score is beyond chance.
    close
        Whether the row is the protein itself or a close homologue.
    """

    row: int
    columns: NDArray[np.int64]
    score: int
    identical: int
    compared: int
    related: bool
    close: bool

    @property
    def identity(self) -> float:
        """The share of the compared residues that are identical."""
        return self.identical / max(self.compared, 1)


def align_to_row(
    chain: Codes, breaks: NDArray[np.bool_], alignment: Alignment, row: int
) -> RowHit:
    """Align a chain to a row, insertions included."""
    residues, row_columns = alignment.sequence(row)
    places, score = align_pieces(chain, breaks, residues)
    columns = np.append(row_columns, -1)[places]
    mapped = columns >= 0
    identical, compared = identity(chain[mapped], alignment.codes[row, columns[mapped]])
    related = is_significant(score, len(chain) * len(residues) * alignment.rows)
    shorter = int(min((chain < GAP).sum(), (alignment.codes[row] < GAP).sum()))
    close = identical >= CLOSE_IDENTITY * compared and 2 * compared >= shorter > 0
    return RowHit(row, columns, score, identical, compared, related, related and close)


def best_row(
    chain: Codes, breaks: NDArray[np.bool_], alignment: Alignment, workers: Workers
) -> RowHit:
    """Return the chain's best row.

    The first row wins if it is nearly as good, for search tools put their query there
    and align everything else to it.
    """
    words = np.zeros(_WORD_MASK + 1, np.uint8)
    if len(chain) >= 4:
        windows = np.lib.stride_tricks.sliding_window_view(chain, 4)
        words[windows @ 32 ** np.arange(3, -1, -1)] = 1
    shared = np.empty(alignment.rows, np.int64)
    workers.run(_count_words, alignment.rows, alignment.codes, words, shared)
    rows = {0, *np.argsort(-shared, kind="stable")[:_CANDIDATES].tolist()}
    hits = [align_to_row(chain, breaks, alignment, row) for row in sorted(rows)]
    best = max(hits, key=lambda hit: (hit.score, hit.compared))
    return hits[0] if hits[0].close and hits[0].score >= 0.9 * best.score else best


def named_row(alignment: Alignment, query: str) -> int:
    """Return the first row of this name or header, or else the row of this number."""
    for row, header in enumerate(alignment.headers):
        if query in (header, alignment.name(row)):
            return row
    if query.isdecimal() and 1 <= int(query) <= alignment.rows:
        return int(query) - 1
    raise InputError(
        f"no row is named {query!r}; give query a name such as {alignment.name(0)!r} "
        f"or a number from 1 to {alignment.rows:,}, or leave it out."
    )


@kernel
def _count_words(
    start: int, stop: int, codes: Codes, words: Codes, shared: NDArray[np.int64]
) -> None:
    for row in range(start, stop):
        word, count = _WORD_MASK, 0
        for column in range(codes.shape[1]):
            if codes[row, column] < GAP:
                word = (word << 5 | codes[row, column]) & _WORD_MASK
                count += words[word]
        shared[row] = count

"""Look for each chain of a structure in an alignment."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..alignment.alphabet import GAP, Codes
from ..alignment.model import Alignment
from ..compute import Workers
from ..errors import InputError
from .model import Structure, gaps_before
from .profile import Profile
from .rows import RowHit, align_to_row, best_row, named_row

MOST_COLUMNS = 10_000

#: A second protein has at least this many columns. Less is a piece of the first.
LEAST_PARTNER = 30


@dataclass(eq=False)
class ChainHit:
    """A chain's best row, and its columns if the alignment describes it.

    `chains` are all those with the same sequence and breaks.
    """

    codes: Codes
    breaks: NDArray[np.bool_]
    chains: list[int]
    best: RowHit
    columns: NDArray[np.int64] | None = None
    by_profile: bool = False
    score: int = 0

    def rank(self) -> tuple[bool, bool, int]:
        """Order hits so that the protein which the search started from comes first."""
        by_row = self.columns is not None and not self.by_profile
        return by_row and self.best.row == 0, self.columns is not None, self.score


def search_chains(
    structure: Structure, alignment: Alignment, query: str | None, workers: Workers
) -> list[ChainHit]:
    """Look for every distinct chain in the alignment. The best comes first."""
    row = None if query is None else named_row(alignment, query)
    hits: dict[bytes, ChainHit] = {}
    for number, chain in enumerate(structure.chains):
        codes, breaks = structure.codes[chain], gaps_before(structure.alpha[chain])
        key = codes.tobytes() + breaks.tobytes()
        if key not in hits:
            if row is None:
                best = best_row(codes, breaks, alignment, workers)
            else:
                best = align_to_row(codes, breaks, alignment, row)
            accepted = best.close if row is None else best.related and best.compared > 0
            columns = best.columns if accepted else None
            hits[key] = ChainHit(codes, breaks, [], best, columns, score=best.score)
        hits[key].chains.append(number)
    if row is None:
        _search_profile(alignment, list(hits.values()))
    return sorted(hits.values(), key=ChainHit.rank, reverse=True)


def is_orphan(hit: ChainHit, alignment: Alignment) -> bool:
    """Say whether a protein has columns, in which no row differs from its own."""
    if hit.columns is None or len(hit.codes) < LEAST_PARTNER:
        return False
    codes = alignment.codes
    columns = (codes[:, column] for column in hit.columns[hit.columns >= 0])
    return not any(((c != c[hit.best.row]) & (c < GAP)).any() for c in columns)


def _search_profile(alignment: Alignment, hits: list[ChainHit]) -> None:
    """Place the chains that have no close row, if there is room for them."""
    strangers = [hit for hit in hits if hit.columns is None]
    if not strangers or not (alignment.codes < GAP).any():
        return
    profile = Profile(alignment)
    free = profile.columns
    for columns in (h.columns[h.columns >= 0] for h in hits if h.columns is not None):
        free = free[(free < columns.min()) | (free > columns.max())]
        if len(free) < LEAST_PARTNER:
            return
    check_width(len(profile.columns))
    pairings = profile.align([hit.codes for hit in strangers])
    for hit, pairing in zip(strangers, pairings, strict=True):
        if pairing is not None:
            hit.columns, hit.score = pairing
            hit.by_profile = True


def check_width(columns: int) -> None:
    """Refuse more columns than can be modelled."""
    if columns > MOST_COLUMNS:
        raise InputError(
            f"has {columns:,} columns to model, over the limit of {MOST_COLUMNS:,}; "
            "cut it to the domains of interest."
        )

"""Decide by sequence which chains an alignment describes, and in which columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..alignment.alphabet import GAP
from ..alignment.model import Alignment
from ..compute import Workers
from ..errors import InputError
from .model import Structure
from .pairwise import COPY_IDENTITY, align, identity
from .rows import align_to_row
from .search import LEAST_PARTNER, ChainHit, check_width, is_orphan, search_chains


@dataclass(frozen=True, eq=False)
class Protein:
    """One protein of the alignment, and the chains that are copies of it.

    Attributes
    ----------
    chains
        Numbers into `Structure.chains`.
    row, row_name
        The row that is most like it, from 0.
    identity
        To that row, over the columns.
    by_profile
        Whether the family's profile placed the residues, because no row is close.
    """

    chains: tuple[int, ...]
    row: int
    row_name: str
    identity: float
    by_profile: bool


@dataclass(frozen=True, eq=False)
class Match:
    """How a structure maps to an alignment.

    Attributes
    ----------
    proteins
        More than one if the alignment pairs several proteins.
    columns
        The alignment's columns that are modelled, in order. They are the nodes.
    nodes
        For each residue of the structure, its node, or -1.
    protein_of_node
        For each node, its protein, or the nearest one's if no residue maps to it.
    """

    proteins: tuple[Protein, ...]
    columns: NDArray[np.int64]
    nodes: NDArray[np.int64]
    protein_of_node: NDArray[np.int64]

    def residue_of_node(self) -> NDArray[np.int64]:
        """Return the first residue that maps to each node, or -1."""
        residues = np.full(len(self.columns), -1)
        mapped = np.flatnonzero(self.nodes >= 0)
        nodes, first = np.unique(self.nodes[mapped], return_index=True)
        residues[nodes] = mapped[first]
        return residues


def choose_alignment(
    structure: Structure,
    alignments: Sequence[Alignment],
    query: str | None,
    workers: Workers,
) -> tuple[int, Match]:
    """Return the number of the alignment that fits best, and its match."""
    searches = {}
    for number, alignment in enumerate(alignments):
        try:
            searches[number] = search_chains(structure, alignment, query, workers)
        except InputError:
            if not searches and number == len(alignments) - 1:
                raise
    # A designed binder has no family, but its target can be analysed.
    with_family = {
        number: kept
        for number, hits in searches.items()
        if (kept := [h for h in hits if not is_orphan(h, alignments[number])])
        and kept[0].columns is not None
    }
    searches = with_family or searches
    chosen = max(searches, key=lambda n: (searches[n][0].rank(), alignments[n].rows))
    hits, alignment = searches[chosen], alignments[chosen]
    if hits[0].columns is None:
        best = hits[0].best
        raise InputError(
            f"does not match {structure.name}: the best is "
            f"{best.identity:.0%} identity over {best.compared} "
            f"residues (row {best.row + 1}, chain "
            f"{structure.chain_name(hits[0].chains[0])}); give an alignment of this "
            "protein's family."
        )
    return chosen, _assemble(structure, alignment, hits)


def _assemble(
    structure: Structure, alignment: Alignment, hits: list[ChainHit]
) -> Match:
    """Take the best chain, its copies, and proteins that use other columns."""
    owner = np.full(alignment.columns + 1, -1)  # The last entry answers for column -1.
    residue_columns = np.full(len(structure), -1)
    leaders: list[ChainHit] = []
    members: list[list[int]] = []
    for hit in hits:
        protein = next((n for n, h in enumerate(leaders) if _is_copy(hit, h)), None)
        if protein is not None:
            columns = _columns_of_copy(hit, leaders[protein], alignment)
        elif piece := _as_piece(hit, leaders, alignment, owner):
            protein, columns = piece
        elif hit.columns is not None and _is_unclaimed(hit.columns, owner):
            protein, columns = len(leaders), hit.columns
            leaders.append(hit)
            members.append([])
        else:
            continue
        columns = np.where(np.isin(owner[columns], (-1, protein)), columns, -1)
        owner[columns[columns >= 0]] = protein
        members[protein] += hit.chains
        for chain in hit.chains:
            residue_columns[structure.chains[chain]] = columns

    owned = np.flatnonzero(owner >= 0)
    modelled = np.union1d(owned, _query_columns(alignment, leaders))
    check_width(len(modelled))
    nearest = np.searchsorted((owned[1:] + owned[:-1]) / 2, modelled)
    order = np.argsort([min(chains) for chains in members])
    return Match(
        proteins=tuple(
            Protein(
                chains=tuple(sorted(chains)),
                row=hit.best.row,
                row_name=alignment.name(hit.best.row),
                identity=hit.best.identity,
                by_profile=hit.by_profile,
            )
            for hit, chains in ((leaders[n], members[n]) for n in order)
        ),
        columns=modelled,
        nodes=np.where(residue_columns < 0, -1, modelled.searchsorted(residue_columns)),
        protein_of_node=np.argsort(order)[owner[owned[nearest]]],
    )


def _is_copy(hit: ChainHit, leader: ChainHit) -> bool:
    places = align(hit.codes, hit.breaks, leader.codes).places
    paired = places >= 0
    identical, compared = identity(hit.codes[paired], leader.codes[places[paired]])
    shorter = min(len(hit.codes), len(leader.codes))
    return identical >= COPY_IDENTITY * compared and compared >= max(shorter / 2, 10)


def _columns_of_copy(
    hit: ChainHit, leader: ChainHit, alignment: Alignment
) -> NDArray[np.int64]:
    """Place a copy's residues the way its leader's were, so that the two agree."""
    if not leader.by_profile:
        return align_to_row(hit.codes, hit.breaks, alignment, leader.best.row).columns
    assert leader.columns is not None
    places = align(hit.codes, hit.breaks, leader.codes).places
    return np.append(leader.columns, -1)[places]


def _as_piece(
    hit: ChainHit,
    leaders: list[ChainHit],
    alignment: Alignment,
    owner: NDArray[np.int64],
) -> tuple[int, NDArray[np.int64]] | None:
    """Place a short chain that was cut from a protein, as chymotrypsin's first is."""
    for protein, leader in enumerate(leaders if len(hit.codes) < LEAST_PARTNER else []):
        found = align_to_row(hit.codes, hit.breaks, alignment, leader.best.row)
        whole = found.identical >= max(0.9 * len(hit.codes), 6)
        if whole and np.isin(owner[found.columns], (-1, protein)).all():
            return protein, found.columns
    return None


def _is_unclaimed(columns: NDArray[np.int64], owner: NDArray[np.int64]) -> bool:
    return bool(np.mean(owner[columns[columns >= 0]] < 0) >= 0.9)


def _query_columns(alignment: Alignment, leaders: list[ChainHit]) -> NDArray[np.int64]:
    """Return all columns if they are those of one sequence, else the matched rows'."""
    if any(GAP not in row for row in alignment.codes[[0, -1]]):
        return np.arange(alignment.columns)
    rows = [hit.best.row for hit in leaders if not hit.by_profile]
    return np.flatnonzero((alignment.codes[rows] != GAP).any(axis=0))

"""The edges of a field: the structure's contacts, or the user's own list."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from .alignment.sample import Sample
from .edge_list import MOST_EDGES, read_edge_list
from .errors import InputError
from .options import Options
from .structure.contacts import Contacts, find_contacts, given_contacts
from .structure.matching import Match
from .structure.model import Structure
from .words import counted


def choose_edges(
    structure: Structure,
    match: Match,
    sample: Sample,
    doubtful: NDArray[np.bool_],
    options: Options,
) -> tuple[Contacts, list[str]]:
    """Return the edges, and any note on them for the user."""
    if options.graph:
        return _given_graph(structure, match, options)
    return _contacts(structure, match, sample, doubtful, options), []


def _contacts(
    structure: Structure,
    match: Match,
    sample: Sample,
    doubtful: NDArray[np.bool_],
    options: Options,
) -> Contacts:
    contacts = find_contacts(
        structure,
        np.where(doubtful, -1, match.nodes),
        options.cutoff,
        match.protein_of_node,
        # The query alone says nothing about how two proteins vary together.
        may_touch=sample.paired_rows() > 1,
    )
    if len(contacts.edges) > MOST_EDGES:
        raise InputError(
            f"{structure.name} has {len(contacts.edges):,} contacts, over the limit of "
            f"{MOST_EDGES:,}; lower cutoff, or select fewer residues."
        )
    if len(contacts.edges) == 0 and doubtful.any():
        raise InputError(
            f"{structure.name} has no contacts left, as its B-factors were read as "
            f"pLDDT, and {counted(int(doubtful.sum()), 'residue')} fell under "
            f"{options.min_plddt:g}; lower min_plddt, or give predicted=no if it is no "
            "prediction."
        )
    if len(contacts.edges) == 0:
        raise InputError(
            f"{structure.name} has no contacts among its matched residues; select more "
            "of it, or raise cutoff."
        )
    return contacts


def _given_graph(
    structure: Structure, match: Match, options: Options
) -> tuple[Contacts, list[str]]:
    """Return the user's edges, and a note on them."""
    path = Path(str(options.graph))
    edges = read_edge_list(path, len(match.columns))
    kept = (match.residue_of_node() >= 0)[edges].all(axis=1)
    if not kept.any():
        raise InputError(
            f"{path.name}: no edge joins two residues of {structure.name}; number the "
            "columns as residues.tsv does."
        )
    note = f"Took the edges from {path.name}."
    if lost := int((~kept).sum()):
        note += f" Left out {counted(lost, 'edge')} whose residues are not resolved."
    return given_contacts(structure, match.nodes, edges[kept], options.cutoff), [note]

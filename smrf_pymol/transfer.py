"""Carry an analysis over to another structure of the same protein, without a refit."""

from dataclasses import replace

import numpy as np

from .arrays import Indices, Mask, Table
from .errors import InputError
from .hierarchy.covariation import Covariation
from .lineage import Member
from .mrf.field import Field
from .mrf.graph import Graph
from .result import Analysis
from .sites.prediction import Prediction
from .structure.contacts import given_contacts
from .structure.model import Structure, gaps_before
from .structure.pairwise import COPY_IDENTITY, align_pieces, identity
from .words import counted, listed

#: In angstroms; PDB files round to a thousandth.
_SAME_PLACE = 0.01
_LEAST_OVERLAP = 10


def transferred(analysis: Analysis, structure: Structure) -> Analysis:
    """Return the analysis as it applies to `structure`, matched by sequence.

    Scores stay as they were found. Distances and mutation effects are the new
    structure's, and pairs that it lacks are left out.
    """
    saved, old = analysis.structure, analysis.match
    known = {saved.residues[chain.start][:3] for chain in saved.chains}
    added = [
        c for c in structure.chains if structure.residues[c.start][:3] not in known
    ]
    is_same = _holds(structure, saved)
    if is_same and not added:
        return analysis.renamed(structure.name)
    partners = _partners(analysis, structure)
    if is_same and all((partners[chain] < 0).all() for chain in added):
        return analysis.renamed(structure.name)
    nodes = np.append(old.nodes, -1)[partners]
    owners = np.append(old.protein_of_node, -1)[nodes]
    proteins = []
    for number, protein in enumerate(old.proteins):
        chains = np.unique(structure.chain_of[owners == number]).tolist()
        if not chains:
            raise InputError(
                f"{structure.name} lacks the protein that was analysed as chain "
                f"{analysis.chain_names(number)[0]} of {saved.name}; load "
                "onto a structure that has it, or run smrf on this one."
            )
        proteins.append(replace(protein, chains=tuple(chains)))
    match = replace(old, proteins=tuple(proteins), nodes=nodes)
    resolved = match.residue_of_node() >= 0
    kept = _kept_edges(analysis, structure, nodes, resolved)
    if not kept.any():
        raise InputError(
            f"{structure.name} has none of the analysed contacts; run smrf on it."
        )
    edges = analysis.contacts.edges[kept]
    names = [name for n in range(len(proteins)) for name in analysis.chain_names(n)]
    note = (
        f"The scores were found on chain{'s' * (len(names) > 1)} {listed(names)} of "
        f"{saved.name}, and mapped by sequence."
    )
    if lost := int((~kept).sum()):
        note += f" Left out {counted(lost, 'pair')} that this structure lacks."
    member, covariation = analysis.member, analysis.covariation
    return replace(
        analysis,
        structure=structure,
        source=replace(analysis.source, notes=(*analysis.source.notes, note)),
        match=match,
        doubtful=np.append(analysis.doubtful, False)[partners],
        contacts=given_contacts(structure, nodes, edges, analysis.options.cutoff),
        field=_with_edges(analysis, kept),
        pair_scores=analysis.pair_scores[kept],
        pair_z=analysis.pair_z[kept],
        column_scores=_masked(dict(analysis.column_scores), resolved),
        prediction=_on_nodes(analysis.prediction, resolved),
        member=member and Member(member.subgroups, structure, match),
        covariation=covariation and Covariation(*(part[kept] for part in covariation)),
    )


def _holds(structure: Structure, saved: Structure) -> bool:
    """Say whether the saved residues are all there, at most moved as one body."""
    places = {residue: number for number, residue in enumerate(structure.residues)}
    if not all(residue in places for residue in saved.residues):
        return False
    here = structure.beta[[places[residue] for residue in saved.residues]]
    radii = [np.linalg.norm(p - p.mean(axis=0), axis=1) for p in (here, saved.beta)]
    return bool(np.abs(radii[0] - radii[1]).max() < _SAME_PLACE)


def _partners(analysis: Analysis, structure: Structure) -> Indices:
    """Return, for each residue, the analysed residue that it repeats, or -1."""
    saved = analysis.structure
    analysed = {
        saved.codes[saved.chains[chain]].tobytes(): saved.chains[chain]
        for protein in analysis.match.proteins
        for chain in reversed(protein.chains)
    }
    partners = np.full(len(structure), -1)
    best = 0.0
    for chain in structure.chains:
        codes, breaks = structure.codes[chain], gaps_before(structure.alpha[chain])
        # Copies differ in what is resolved, so each fills in what the last lacked.
        for other in sorted(analysed.values(), key=lambda s: s.start - s.stop):
            theirs = saved.codes[other]
            places = align_pieces(codes, breaks, theirs).places
            same, compared = identity(codes[places >= 0], theirs[places[places >= 0]])
            shorter = min(len(codes), len(theirs))
            if compared < max(shorter / 2, min(_LEAST_OVERLAP, len(theirs))):
                continue
            best = max(best, same / compared)
            if same >= COPY_IDENTITY * compared:
                new = (partners[chain] < 0) & (places >= 0)
                partners[chain][new] = other.start + places[new]
    if (partners < 0).all():
        alike = f" ({best:.0%} identical)" if best else ""
        raise InputError(
            f"{structure.name} is not the protein that was analysed, {saved.name}"
            f"{alike}; load onto a structure of that protein, or run smrf on this one."
        )
    return partners


def _kept_edges(
    analysis: Analysis, structure: Structure, nodes: Indices, resolved: Mask
) -> Mask:
    """Say which pairs have both residues here. One between copies needs its partner."""
    edges, cutoff = analysis.contacts.edges, analysis.options.cutoff
    kept: Mask = resolved[edges[:, 0]] & resolved[edges[:, 1]]
    if (between := np.flatnonzero(kept & analysis.between_chains())).size:
        contacts = given_contacts(structure, nodes, edges[between], cutoff)
        first = contacts.first()
        chains = structure.chain_of[contacts.residues[first]]
        touching = contacts.distances[first] <= cutoff
        kept[between] = touching | (chains[:, 0] != chains[:, 1])
    return kept


def _with_edges(analysis: Analysis, kept: Mask) -> Field:
    """Drop edges, but keep what they add at the analysed sequence in the nodes."""
    field, sequence = analysis.field, analysis.mutations.wild_type
    dropped = np.flatnonzero(~kept)
    first, second = field.graph.edges[dropped].T
    v = field.v.copy()
    np.add.at(v, first, field.w[dropped, :, sequence[second]])
    np.add.at(v, second, field.w[dropped, sequence[first]])
    graph = Graph(field.graph.nodes, field.graph.edges[kept])
    return replace(field, graph=graph, v=v, w=field.w[kept])


def _on_nodes(prediction: Prediction, resolved: Mask) -> Prediction:
    sites = (
        site._replace(nodes=tuple(node for node in site.nodes if resolved[node]))
        for site in prediction.sites
    )
    return replace(
        prediction,
        scores=_masked(dict(prediction.scores), resolved),
        sites=tuple(site for site in sites if site.nodes),
    )


def _masked(scores: dict[str, Table], resolved: Mask) -> dict[str, Table]:
    return {name: np.where(resolved, values, np.nan) for name, values in scores.items()}

"""An analysis in a dozen lines, for the console."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ..result import Analysis
from ..scales import DEFAULT_SCORE, DEFAULT_TOP

_MOST_LISTED = 12


def summary(analysis: Analysis) -> list[str]:
    """Return what was read, what was found, and what to try next."""
    source, name = analysis.source, analysis.structure.name
    edges, between = analysis.ranked_edges(), analysis.between_chains()
    lines = [
        f"Read {source.name} ({source.format}): {source.rows:,} rows, "
        f"{max(analysis.effective_rows):,.0f} effective.",
        *(_matched(analysis, number) for number in range(len(analysis.match.proteins))),
        *notes(analysis),
        f"Fitted {analysis.field.graph.nodes:,} columns on {len(between):,} contacts"
        + (f", {between.sum():,} of them between chains." if between.any() else "."),
        top_residues(analysis, DEFAULT_SCORE, DEFAULT_TOP),
    ]
    for title, chosen in ("Top pairs", ~between), ("Between chains", between):
        if chosen[edges].any():
            lines.append(f"{title} (Z): {_pairs(analysis, edges[chosen[edges]][:5])}")
    return [
        *lines,
        f"Next: smrf_color {name}, conservation | smrf_edges {name}, top=40 | "
        f"smrf_save {name}, results/ | smrf_clear {name}",
    ]


def notes(analysis: Analysis) -> list[str]:
    """Return what was decided for the user, and what was left out."""
    source, options, structure = analysis.source, analysis.options, analysis.structure
    lines = list(source.notes)
    if source.alignments > 1:
        lines.append(
            f"The file holds {source.alignments} alignments; number "
            f"{source.number + 1} fits best. Select a chain to use another."
        )
    if left_out := source.rows - analysis.rows_used:
        lines.append(
            f"Left out {_counted(left_out, 'row')} covering under "
            f"{options.min_row_coverage:.0%} of the protein."
        )
    if thin := analysis.thin_residues():
        lines.append(
            f"Not scored: {_counted(thin, 'residue')} that under "
            f"{options.min_column_coverage:.0%} of the rows cover."
        )
    if doubtful := int((analysis.doubtful & (analysis.match.nodes >= 0)).sum()):
        lines.append(
            f"Read B-factors as pLDDT: no contacts for {_counted(doubtful, 'residue')} "
            f"under {options.min_plddt:g} (predicted=no overrides this)."
        )
    matched = {chain for protein in analysis.match.proteins for chain in protein.chains}
    others = [chain for chain in range(len(structure.chains)) if chain not in matched]
    if others:
        names = list(dict.fromkeys(map(structure.chain_name, others)))
        lines.append(f"Not scored: {_chains(names)}, a different protein.")
    return lines


def warnings(analysis: Analysis) -> list[str]:
    """Return the reasons to distrust the result."""
    lines = []
    match, names = analysis.match, analysis.chain_names
    sizes = np.bincount(match.protein_of_node[match.residue_of_node() >= 0])
    for number, effective in enumerate(analysis.effective_rows):
        if effective < sizes[number]:
            lines.append(
                f"only {effective:,.0f} effective sequences for the {sizes[number]:,} "
                f"residues of {_chains(names(number))}. Below one per residue, "
                "coevolution scores are unreliable; a deeper alignment would help."
            )
    for a, b in combinations(range(len(sizes)), 2):
        paired = analysis.paired_rows[a, b]
        if paired < min(sizes[a], sizes[b]):
            lines.append(
                f"chains {names(a)[0]} and {names(b)[0]} are paired in only "
                f"{_counted(paired, 'row')}, so edges between them are "
                + ("unreliable." if paired > 1 else "left out.")
            )
    if not analysis.field.converged:
        lines.append("the fit did not converge; raise lambda_v, lambda_w or tolerance.")
    return lines


def top_residues(analysis: Analysis, score: str, count: int) -> str:
    """Return a line that names the best residues by a score."""
    residues = analysis.match.residue_of_node()[analysis.top_nodes(score, count)]
    several = len(analysis.match.proteins) > 1
    listed = _listed([_name(analysis, residue, several) for residue in residues])
    return f"Top residues by {score}: {listed or 'none shown'}"


def drawn_edges(analysis: Analysis, edges: NDArray[np.int64]) -> str:
    """Return a line that counts edges and names the strongest."""
    strongest = f"; strongest (Z): {_pairs(analysis, edges[:5])}" if len(edges) else "."
    return f"Drew {_counted(len(edges), 'edge')}{strongest}"


def _matched(analysis: Analysis, number: int) -> str:
    protein = analysis.match.proteins[number]
    row = f"row {protein.row + 1:,} ({protein.row_name[:40]})"
    chains = _chains(analysis.chain_names(number))
    covered = f"{analysis.chain_coverage(number):.0%} of the chain covered"
    if protein.by_profile:
        return (
            f"No row is {chains}, so it was aligned to the family's profile: "
            f"{covered}; {row} is {protein.identity:.0%} identical."
        )
    return f"Matched {chains} to {row}: {protein.identity:.0%} identical, {covered}."


def _pairs(analysis: Analysis, edges: NDArray[np.int64]) -> str:
    contacts = analysis.contacts
    chains = analysis.between_chains() | (len(analysis.match.proteins) > 1)
    return ", ".join(
        "-".join(_name(analysis, residue, chains[edge]) for residue in residues)
        + f" {analysis.pair_z[edge]:.1f}"
        for edge, residues in zip(
            edges, contacts.residues[contacts.first()[edges]], strict=True
        )
    )


def _name(analysis: Analysis, residue: int, with_chain: bool) -> str:
    structure = analysis.structure
    chain = (
        f"{structure.chain_name(structure.chain_of[residue])}/" if with_chain else ""
    )
    return chain + structure.label(residue)


def _chains(names: Sequence[str]) -> str:
    return f"chain{'s' * (len(names) > 1)} {_listed(names)}"


def _listed(names: Sequence[str]) -> str:
    rest = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {rest} more" if rest > 0 else "")


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * int(count != 1)}"

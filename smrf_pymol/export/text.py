"""An analysis in a dozen lines, for the console."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ..result import Analysis
from ..scales import DEFAULT_SCORE, DEFAULT_TOP
from ..words import counted, listed
from . import subgroup_text

UNFINISHED = "The search for subgroups has not finished."


def summary(analysis: Analysis) -> list[str]:
    """Return what was read, and what was found."""
    source = analysis.source
    edges, between = analysis.ranked_edges(), analysis.between_chains()
    lines = [
        f"Read {source.name} ({source.format}): {source.rows:,} rows, "
        f"{max(analysis.effective_rows):,.0f} effective.",
        *(_matched(analysis, number) for number in range(len(analysis.match.proteins))),
        *notes(analysis),
        f"Fitted {analysis.field.graph.nodes:,} columns on {len(between):,} contacts"
        + (f", {between.sum():,} of them between chains." if between.any() else "."),
        top_residues(analysis, DEFAULT_SCORE, DEFAULT_TOP),
        _sites(analysis),
    ]
    for title, chosen in ("Top pairs", ~between), ("Between chains", between):
        if chosen[edges].any():
            lines.append(f"{title} (Z): {_pairs(analysis, edges[chosen[edges]][:5])}")
    if analysis.member:
        lines.append(subgroup_text.lineage(analysis.member))
    return lines


def next_steps(analysis: Analysis, named: bool) -> str:
    """Return commands to try. Only if `named` do they name the object."""
    name, member = analysis.structure.name, analysis.member
    steps = [["smrf_why"], ["smrf_color", "nw"], ["smrf_edges", "top=40"]]
    if member and len(member.subgroups.hierarchy) > 1:
        steps.append(["smrf_lineage"])
    steps += [["smrf_save", f"{name}_" * named + "results/"], ["smrf_clear"]]
    typed = (f"{verb} {', '.join([name] * named + rest)}" for verb, *rest in steps)
    return f"Next: {' | '.join(map(str.rstrip, typed))}"


def notes(analysis: Analysis) -> list[str]:
    """Return what was decided for the user, and what was left out."""
    source, options, structure = analysis.source, analysis.options, analysis.structure
    lines = [" ".join(source.notes)] if source.notes else []
    if options.hierarchy and not analysis.member:
        lines.append(UNFINISHED)
    if analysis.member:
        lines += analysis.member.subgroups.notes
        reached = analysis.match.protein_of_node[analysis.member.subgroups.numbers - 1]
        if len(set(reached)) < len(analysis.match.proteins):
            chains = _chains(analysis.chain_names(reached[0]))
            lines.append(
                f"Too few rows are paired, so the subgroups are of {chains} alone."
            )
    if source.alignments > 1:
        lines.append(
            f"The file holds {source.alignments} alignments; number "
            f"{source.number + 1} fits best. Select a chain to use another."
        )
    if left_out := source.rows - analysis.rows_used:
        lines.append(
            f"Left out {counted(left_out, 'row')} covering under "
            f"{options.min_row_coverage:.0%} of the protein."
        )
    if thin := analysis.thin_residues():
        lines.append(
            f"Not scored: {counted(thin, 'residue')} that under "
            f"{options.min_column_coverage:.0%} of the rows cover."
        )
    doubtful = int((analysis.doubtful & (analysis.match.nodes >= 0)).sum())
    if doubtful and not options.graph:
        lines.append(
            f"Read B-factors as pLDDT: no contacts for {counted(doubtful, 'residue')} "
            f"under {options.min_plddt:g} (predicted=no overrides this)."
        )
    matched = {chain for protein in analysis.match.proteins for chain in protein.chains}
    others = [chain for chain in range(len(structure.chains)) if chain not in matched]
    if others:
        names = list(dict.fromkeys(map(structure.chain_name, others)))
        lines.append(f"Not scored: {_chains(names)}, with no family in this alignment.")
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
                f"{counted(paired, 'row')}, so edges between them are "
                + ("unreliable." if paired > 1 else "left out.")
            )
    if not analysis.field.converged:
        lines.append("the fit did not converge; raise lambda_v, lambda_w or tolerance.")
    return lines


def top_residues(analysis: Analysis, score: str, count: int) -> str:
    """Return a line that names the best residues by a score."""
    residues, values = analysis.match.residue_of_node(), analysis.node_scores(score)
    digits = (
        0 if score == "specificity" else 2 if score in analysis.prediction.scores else 1
    )
    names = [
        f"{analysis.residue_name(residues[node])} {values[node]:.{digits}f}"
        for node in analysis.top_nodes(score, count)
    ]
    return (
        f"Top residues by {score}{weakness(analysis, score)}: {listed(names) or 'none'}"
    )


def weakness(analysis: Analysis, score: str) -> str:
    """Return the words that follow a weak predictor's name wherever it is shown."""
    return " (a weak predictor)" * (score in analysis.prediction.weak)


def _sites(analysis: Analysis) -> str:
    residues, sites = analysis.match.residue_of_node(), []
    for number, site in enumerate(analysis.prediction.sites[:3], 1):
        names = [analysis.residue_name(residues[node]) for node in site.nodes]
        sites.append(f"site{number}: {listed(names, 6)}")
    return f"Sites in 3D: {' | '.join(sites) or 'none stands out'}"


def drawn_edges(analysis: Analysis, edges: NDArray[np.int64]) -> str:
    """Return a line that counts edges and names the strongest."""
    strongest = f"; strongest (Z): {_pairs(analysis, edges[:5])}" if len(edges) else "."
    return f"Drew {counted(len(edges), 'edge')}{strongest}"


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
    between = analysis.between_chains()
    return ", ".join(
        "-".join(analysis.residue_name(residue, between[edge]) for residue in residues)
        + f" {analysis.pair_z[edge]:.1f}"
        for edge, residues in zip(
            edges, contacts.residues[contacts.first()[edges]], strict=True
        )
    )


def _chains(names: Sequence[str]) -> str:
    return f"chain{'s' * (len(names) > 1)} {listed(names)}"

"""The folder of tables of an analysis."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path

import numpy as np

from ..alignment.columns import coverage
from ..result import Analysis
from ..scales import SCALES
from . import site_tables, text
from .folder import SUMMARY, staging, write_files
from .subgroup_tables import subgroup_files, subgroup_record
from .tsv import Row, to_tsv


def save_tables(analysis: Analysis, folder: Path) -> list[Path]:
    """Write the folder of tables, all or none, and return their paths."""
    with staging(folder, summary_record(analysis)) as stage:
        names = write_files(stage, table_files(analysis))
    return [folder / name for name in (SUMMARY, *names)]


def table_files(analysis: Analysis) -> Iterator[tuple[str, str]]:
    """Yield the name and text of each file but the summary."""
    edges = np.argsort(-analysis.pair_z, kind="stable")
    yield "residues.tsv", to_tsv(residue_rows(analysis))
    yield "pairs.tsv", to_tsv(pair_rows(analysis, edges))
    yield "mutations.tsv", to_tsv(site_tables.mutation_rows(analysis))
    if analysis.member:
        yield from subgroup_files(
            analysis.member.subgroups, analysis.member, analysis.options.threads
        )


def residue_rows(analysis: Analysis) -> list[Row]:
    """Return a row for each residue of the chains that the alignment describes."""
    structure, match = analysis.structure, analysis.match
    scores = {name: analysis.scores(name).tolist() for name in SCALES}
    covered = coverage(analysis.field.counts).tolist()
    sites = enumerate(analysis.prediction.sites, 1)
    site_of = {node: number for number, site in sites for node in site.nodes}
    rows: dict[object, Row] = {}
    for chain in sorted(c for protein in match.proteins for c in protein.chains):
        for n in range(len(structure))[structure.chains[chain]]:
            residue, node = structure.residues[n], int(match.nodes[n])
            row = {
                "chain": residue.chain,
                "resi": residue.resi,
                "resn": residue.resn,
                "column": node + 1 if node >= 0 else None,
                **{name: values[n] for name, values in scores.items()},
                "coverage": covered[node] if node >= 0 else None,
                "thin": int(analysis.thin[node]) if node >= 0 else None,
                "low_plddt": int(analysis.doubtful[n]),
                "segi": residue.segi,
                "site_number": site_of.get(node),
                "why": site_tables.reasons(analysis, node) if node >= 0 else None,
            }
            rows.setdefault(residue.key, row)
    return list(rows.values())


def pair_rows(analysis: Analysis, edges: Iterable[int]) -> list[Row]:
    """Return a row for each edge, with the first residues at which it occurs."""
    contacts, residues = analysis.contacts, analysis.structure.residues
    first, between = contacts.first(), analysis.between_chains()
    kinds = analysis.edge_kinds()
    rows = []
    for edge in edges:
        i, j = (residues[n] for n in contacts.residues[first[edge]])
        rows.append(
            {
                "chain_i": i.chain,
                "resi_i": i.resi,
                "chain_j": j.chain,
                "resi_j": j.resi,
                "column_i": int(contacts.edges[edge, 0]) + 1,
                "column_j": int(contacts.edges[edge, 1]) + 1,
                "distance": round(float(contacts.distances[first[edge]]), 3),
                "score": float(analysis.pair_scores[edge]),
                "z": float(analysis.pair_z[edge]),
                "resn_i": i.resn,
                "resn_j": j.resn,
                "between_chains": int(between[edge]),
                "subgroups": str(kinds[edge]),
                "segi_i": i.segi,
                "segi_j": j.segi,
            }
        )
    return rows


def summary_record(analysis: Analysis) -> Row:
    """Return what was analysed, with which options, and how the fit ended."""
    structure, source, field = analysis.structure, analysis.source, analysis.field
    member = analysis.member
    return {
        "options": asdict(analysis.options),
        "seed": analysis.options.seed,
        "structure": {"name": structure.name, "sha256": structure.checksum()},
        "alignment": {
            "name": source.name,
            "sha256": source.checksum,
            "format": source.format,
            "number_in_file": source.number + 1,
            "columns": source.columns,
        },
        "proteins": [
            {
                "chains": analysis.chain_names(number),
                "row": protein.row + 1,
                "row_name": protein.row_name,
                "identity": protein.identity,
                "coverage": analysis.chain_coverage(number),
                "aligned_to": "profile" if protein.by_profile else "row",
                "sequences": int(analysis.paired_rows[number, number]),
                "effective_sequences": analysis.effective_rows[number],
            }
            for number, protein in enumerate(analysis.match.proteins)
        ],
        "sequences": source.rows,
        "sequences_used": analysis.rows_used,
        "sequences_left_out": source.rows - analysis.rows_used,
        "effective_sequences": max(analysis.effective_rows),
        "columns": field.graph.nodes,
        "thin_columns": analysis.thin_residues(),
        "low_plddt_residues": int(analysis.doubtful.sum()),
        "edges": len(field.graph.edges),
        "edges_between_chains": int(analysis.between_chains().sum()),
        "lambda_v": field.lambda_v,
        "lambda_w": field.lambda_w,
        "objective": field.objective,
        "evaluations": field.evaluations,
        "converged": field.converged,
        "weak_scores": analysis.prediction.weak,
        "hierarchy": member and subgroup_record(member.subgroups, member),
        "notes": text.notes(analysis),
        "warnings": text.warnings(analysis),
    }

"""The files that describe a hierarchy."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..alignment.file import AlignmentFile
from ..arrays import Indices
from ..hierarchy import Pattern
from ..hierarchy.newick import newick
from ..hierarchy.sisters import kept_columns
from ..lineage import Member
from ..options import HIERARCHY_OPTIONS, Options
from ..subgroups import Subgroups
from .contrast import contrast_page
from .folder import staging, write_files
from .hmmer import hmm_text
from .subgroup_alignments import subgroup_alignments, template_rows
from .tsv import Row, to_tsv


def save_subgroups(
    subgroups: Subgroups, source: AlignmentFile, options: Options, folder: Path
) -> None:
    """Write the folder of a hierarchy that has no structure."""
    hierarchy = subgroups.hierarchy
    summary = {
        "options": {name: getattr(options, name) for name in HIERARCHY_OPTIONS},
        "seed": options.seed,
        "alignment": {"name": source.name, "sha256": source.checksum},
        "sequences": subgroups.alignment.rows,
        "effective_sequences": float(hierarchy.weights.sum()),
        "hierarchy": subgroup_record(subgroups, None),
        "notes": [*subgroups.alignment.notes, *subgroups.notes],
    }
    columns = zip(
        subgroups.numbers.tolist(), hierarchy.specificity.tolist(), strict=True
    )
    rows = [{"column": number, "specificity": value} for number, value in columns]
    with staging(folder, summary) as stage:
        write_files(stage, subgroup_files(subgroups, None, options.threads))
        write_files(stage, [("columns.tsv", to_tsv(rows))])
        # With a structure they are left to smrf_save, as calibrating them is slow.
        if len(hierarchy):
            write_files(stage, [("profiles.hmm", hmm_text(subgroups, options.threads))])


def subgroup_files(
    subgroups: Subgroups, member: Member | None, threads: int
) -> Iterator[tuple[str, str]]:
    """Yield the name and text of each file. `member` adds the structure's numbers."""
    hierarchy, alignment = subgroups.hierarchy, subgroups.alignment
    nodes = subgroups.node_of_rows().tolist()
    sequences = [
        {
            "row": row + 1,
            "name": alignment.name(row),
            "node": node if node >= 0 else None,
        }
        for row, node in enumerate(nodes)
    ]
    yield "sequences.tsv", to_tsv(sequences)
    node_columns = ("node", "parent", "size", "pattern", "support")
    yield "nodes.tsv", to_tsv(node_rows(subgroups, member), node_columns)
    if not len(hierarchy):
        return
    yield "patterns.tsv", to_tsv(pattern_rows(subgroups, member), ("node", "column"))
    labels = [f"node{n} {name}".strip() for n, name in enumerate(subgroups.names)]
    yield "tree.nwk", newick(hierarchy.parents, labels).rstrip() + "\n"
    node, row = (member.node, member.row) if member else (nodes[0], 0)
    yield "contrast.html", contrast_page(subgroups, max(node, 0), row, member)
    if len(hierarchy) > 1:
        yield "templates.tsv", to_tsv(template_rows(subgroups))
        for node, text in subgroup_alignments(subgroups, threads):
            yield f"subgroups/node{node}.a3m", text


def node_rows(subgroups: Subgroups, member: Member | None) -> list[Row]:
    """Return a row for each node. A pattern reads ``171:D 203:ST``, best first."""
    hierarchy, check = subgroups.hierarchy, subgroups.phylum_check
    lineage = hierarchy.lineage(member.node) if member else []
    rows = []
    for node, pattern in enumerate(hierarchy.patterns):
        row = {
            "node": node,
            "parent": int(hierarchy.parents[node]) if node else None,
            "size": int(hierarchy.sizes[node]),
            "pattern": _pattern_cell(subgroups, pattern),
            "support": float(hierarchy.support[node]),
            "kept": _pattern_cell(subgroups, kept_columns(hierarchy, node)),
            "name": subgroups.names[node],
            "phyla": int(check.phyla[node]) if check else None,
            "gained": len(subgroups.realignment.gained(node)),
            "inserted": _inserted_cell(subgroups, node),
        }
        if member:
            row["in_lineage"] = int(node in lineage)
            row["cluster_p"] = member.level(node).cluster.p
        rows.append(row)
    return rows


def pattern_rows(subgroups: Subgroups, member: Member | None) -> list[Row]:
    """Return a row for each column of each node's pattern, and each that it keeps.

    A column that the root lacks has the role ``inserted``. Its ``column`` is then the
    root's last before it, and ``insertion`` counts on from there.
    """
    hierarchy, check, rows = subgroups.hierarchy, subgroups.phylum_check, []
    for node, pattern in enumerate(hierarchy.patterns):
        crossing = check.cross_phylum[node].astype(int).tolist() if check else None
        for role, found, across in (
            ("pattern", pattern, crossing),
            ("kept", kept_columns(hierarchy, node), None),
            ("inserted", subgroups.realignment.layers[node].pattern, None),
        ):
            columns, steps = found.columns, np.zeros_like(found.columns)
            if role == "inserted":
                anchors, steps = subgroups.realignment.anchors(node)
                columns, steps = anchors[columns], steps[columns]
            cells: list[Row] = [{}] * len(columns)
            if member:
                own = role == "inserted"
                residues = member.inserted(node) if own else member.residues[columns]
                cells = [_residue_cells(member, residue) for residue in residues]
            rows += [
                {
                    "node": node,
                    "role": role,
                    "column": column,
                    "insertion": int(steps[n]) or None,
                    **cells[n],
                    "residues": found.residues[n],
                    "score": float(found.scores[n]),
                    "support": float(found.support[n]),
                    "foreground": float(found.foreground[n]),
                    "background": float(found.background[n]),
                    "cross_phylum": across[n] if across else None,
                }
                for n, column in enumerate(subgroups.numbers_of(columns).tolist())
            ]
    return rows


def _residue_cells(member: Member, number: int) -> Row:
    residue = member.structure.residues[number]
    keys = ("chain", "resi", "resn")
    return {key: getattr(residue, key) if number >= 0 else None for key in keys}


def _pattern_cell(subgroups: Subgroups, pattern: Pattern) -> str:
    columns = zip(subgroups.numbers[pattern.columns], pattern.residues, strict=True)
    return " ".join(f"{column}:{letters}" for column, letters in columns)


def _inserted_cell(subgroups: Subgroups, node: int) -> str:
    pattern = subgroups.realignment.layers[node].pattern
    names = subgroups.column_names(node)
    columns = zip(pattern.columns, pattern.residues, strict=True)
    return " ".join(f"{names[column]}:{letters}" for column, letters in columns)


def subgroup_record(subgroups: Subgroups, member: Member | None) -> Row:
    """Return the hierarchy's part of the summary."""
    hierarchy = subgroups.hierarchy
    record = {
        "nodes": len(hierarchy),
        "min_size": hierarchy.min_size,
        "rejected": int((hierarchy.nodes < 0).sum()),
        "columns": len(subgroups.columns),
        "phyla_checked": subgroups.phylum_check is not None,
        "specificity_columns": subgroups.numbers[_outstanding(subgroups)].tolist(),
    }
    return record | ({"lineage": hierarchy.lineage(member.node)} if member else {})


def _outstanding(subgroups: Subgroups) -> Indices:
    """Return the columns whose specificity is over two deviations above the mean."""
    values = np.nan_to_num(subgroups.hierarchy.specificity)
    return np.flatnonzero(values > values.mean() + 2 * values.std())

"""Describe an alignment file, and how each chain of a structure matches it."""

from collections.abc import Sequence
from pathlib import Path

from ..alignment.alphabet import GAP
from ..alignment.formats import Unaligned, is_nucleotide, read_family
from ..alignment.model import Alignment
from ..alignment.taxonomy import read_taxonomy
from ..compute import Workers
from ..structure.model import Structure
from ..structure.search import search_chains
from .tsv import Row

_UNALIGNED = (
    "The sequences are not aligned, so no chain is matched; smrf run, smrf hierarchy "
    "and smrf align will align them."
)


def describe(path: Path, structure: Structure | None) -> Row:
    """Describe a file's first alignment; if it has several, list them all too."""
    alignments = read_family(path)
    if isinstance(alignments, Unaligned):
        return {"file": path.name, **_describe_unaligned(alignments)}
    described = [_describe(alignment) for alignment in alignments]
    result = {"file": path.name, **described[0]}
    if len(alignments) > 1:
        result["alignments"] = described
    if structure is not None:
        result["chains"] = _chains(structure, alignments)
    return result


def _describe(alignment: Alignment) -> Row:
    organisms = {read_taxonomy(header).organism for header in alignment.headers}
    return {
        "format": alignment.format,
        "sequences": alignment.rows,
        "aligned": True,
        "columns": alignment.columns,
        "query_columns": int((alignment.codes[0] != GAP).sum()),
        "first_row": alignment.name(0),
        "segments": alignment.segments,
        "inserted_residues": len(alignment.insertions.codes),
        "organisms": len(organisms - {None}),
        "nucleotides": is_nucleotide(alignment),
        "notes": alignment.notes,
    }


def _describe_unaligned(sequences: Unaligned) -> Row:
    lengths = [len(row) for row in sequences.letters]
    return {
        "format": sequences.format,
        "sequences": len(lengths),
        "aligned": False,
        "columns": None,
        "shortest": min(lengths),
        "longest": max(lengths),
        "notes": (*sequences.notes, _UNALIGNED),
    }


def _chains(structure: Structure, alignments: Sequence[Alignment]) -> list[Row]:
    with Workers() as workers:
        hits = [
            (number, hit)
            for number, alignment in enumerate(alignments)
            for hit in search_chains(structure, alignment, None, workers)
        ]
    rows: dict[int, Row] = {}
    for number, hit in sorted(hits, key=lambda pair: pair[1].rank(), reverse=True):
        mapped = 0 if hit.columns is None else int((hit.columns >= 0).sum())
        for chain in set(hit.chains) - rows.keys():
            rows[chain] = {
                "chain": structure.residues[structure.chains[chain].start].chain,
                "residues": len(hit.codes),
                "matches": hit.columns is not None,
                "aligned_to": ("profile" if hit.by_profile else "row")
                if mapped
                else None,
                "alignment": number + 1,
                "row": hit.best.row + 1,
                "row_name": alignments[number].name(hit.best.row),
                "identity": round(hit.best.identity, 4),
                "identical": hit.best.identical,
                "compared": hit.best.compared,
                "coverage": round(mapped / len(hit.codes), 4),
            }
    return [rows[chain] for chain in sorted(rows)]

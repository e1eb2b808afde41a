"""How an alignment matches a structure, in lines to read before a run."""

import numpy as np

from ..alignment.file import AlignmentFile
from ..compute import Workers
from ..errors import InputError
from ..structure.matching import choose_alignment
from ..structure.model import Structure
from ..words import counted, listed
from .tsv import Row


def match_rows(
    structure: Structure, file: AlignmentFile, query: str | None
) -> list[Row]:
    """Return a row for each protein of the structure that a run would score."""
    try:
        with Workers() as workers:
            number, match = choose_alignment(structure, file.alignments, query, workers)
    except InputError as error:
        raise InputError(f"{file.name}: {error}") from None
    alignment, rows = file.alignments[number], []
    for protein in match.proteins:
        own = np.isin(structure.chain_of, protein.chains)
        rows.append(
            {
                "chains": list(
                    dict.fromkeys(map(structure.chain_name, protein.chains))
                ),
                "row": protein.row + 1,
                "row_name": protein.row_name,
                "identity": protein.identity,
                "coverage": float(np.mean(match.nodes[own] >= 0)),
                "aligned_to": "profile" if protein.by_profile else "row",
                "format": alignment.format,
                "sequences": alignment.rows,
            }
        )
    return rows


def match_lines(rows: list[Row]) -> list[str]:
    """Return a line on the file, and one for each of `match_rows`."""
    lines = [f"{counted(rows[0]['sequences'], 'sequence')} ({rows[0]['format']})."]
    for row in rows:
        chains = f"Chain{'s' * (len(row['chains']) > 1)} {listed(row['chains'])}"
        fit = "the family's profile; nearest is " * (row["aligned_to"] == "profile")
        lines.append(
            f"{chains}: {row['coverage']:.0%} covered by {fit}row {row['row']:,} "
            f"({row['row_name'][:40]}), {row['identity']:.0%} identical."
        )
    return lines

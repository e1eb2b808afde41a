"""The amino-acid combinations that a pair of residues favours."""

from collections.abc import Sequence

import numpy as np

from ..alignment.alphabet import AMINO_ACIDS, GAP
from ..arrays import Table
from ..result import Analysis
from .tsv import Row


def couplings(analysis: Analysis, edge: int) -> Table:
    """Return the log odds that each combination adds to those of its two residues."""
    table = analysis.field.w[edge, :GAP, :GAP].astype(float)
    table -= table.mean(axis=0)
    centred: Table = table - table.mean(axis=1, keepdims=True)
    return centred


def ends(analysis: Analysis, edge: int) -> list[int]:
    """Return the first two residues at which an edge occurs."""
    contacts = analysis.contacts
    pair: list[int] = contacts.residues[contacts.edge_of.searchsorted(edge)].tolist()
    return pair


def combination_rows(analysis: Analysis, edge: int) -> list[Row]:
    """Return a row for each of the 400 combinations, the most favoured first."""
    table = couplings(analysis, edge)
    own = tuple(analysis.structure.codes[ends(analysis, edge)].tolist())
    order = np.argsort(-table, axis=None, kind="stable").tolist()
    return [
        {
            "first": AMINO_ACIDS[a],
            "second": AMINO_ACIDS[b],
            "coupling": float(table[a, b]),
            "in_structure": (a, b) == own,
        }
        for a, b in (divmod(place, GAP) for place in order)
    ]


def favoured(rows: Sequence[Row], count: int) -> str:
    """Return the first of `combination_rows`, as in ``D-K +0.8, K-D +0.5``."""
    return ", ".join(
        f"{row['first']}-{row['second']} {row['coupling']:+.1f}" for row in rows[:count]
    )


def describe_pair(analysis: Analysis, edge: int, rows: Sequence[Row]) -> list[str]:
    """Return lines on an edge and its `combination_rows`."""
    between = bool(analysis.between_chains()[edge])
    name = "-".join(analysis.residue_name(n, between) for n in ends(analysis, edge))
    distance = analysis.contacts.distances[analysis.contacts.first()[edge]]
    return [
        f"{name}: Z-score {analysis.pair_z[edge]:.1f}, {distance:.1f} A apart.",
        f"Favoured (log odds): {favoured(rows, 5)}",
        f"Avoided: {favoured(rows[::-1], 3)}",
    ]

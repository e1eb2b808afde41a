"""Reasons, mutants and energies in lines for the console."""

from collections.abc import Sequence
from itertools import groupby

from ..result import Analysis
from .text import weakness
from .tsv import Row

#: Longer lists are cut. The commands return them whole.
_MOST_LINES = 40


def reasons(analysis: Analysis, rows: Sequence[Row], score: str) -> list[str]:
    """Return a line for each row of `site_tables.reason_rows`."""
    name = score + weakness(analysis, score)
    lines = [
        f"{row['residue']}: {name} {row[score]:.2f}, rank {row['rank']}: {row['why']}"
        if row["rank"]
        else f"{row['residue']}: not scored, as {row['why']}"
        for row in rows
    ]
    return _cut(list(dict.fromkeys(lines)))


def mutants(rows: Sequence[Row]) -> list[str]:
    """Return a line for each mutant, or one for all 19 at a residue."""
    lines = []
    for residue, grouped in groupby(rows, lambda row: row["mutation"][:-1]):
        group = list(grouped)
        caveat = " (few rows cover it)" * group[0]["thin"]
        if len(group) < 19:
            lines += [
                f"{row['mutation']}: {row['effect']:+.1f}, worse than "
                f"{row['worse_than']:.0%} of single substitutions{caveat}"
                for row in group
            ]
        else:
            best = sorted(group, key=lambda row: -row["effect"])
            effects = (f"{row['mutation'][-1]}{row['effect']:+.1f}" for row in best)
            lines.append(f"{residue}: {' '.join(effects)}{caveat}")
    return _cut(lines)


def energies(rows: Sequence[Row]) -> list[str]:
    """Return a line for each sequence."""
    return _cut(
        [
            f"{row['name']}: energy {row['energy']:.1f}, {row['excess']:+.1f} against "
            f"the structure's sequence ({row['identity']:.0%} identical)"
            for row in rows
        ]
    )


def _cut(lines: list[str]) -> list[str]:
    rest = len(lines) - _MOST_LINES
    more = [f"... and {rest:,} more, which the Python function returns."] * (rest > 0)
    return lines[:_MOST_LINES] + more

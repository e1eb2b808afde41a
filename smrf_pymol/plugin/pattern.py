"""Show the pattern of one subgroup on a structure."""

import numpy as np

from ..hierarchy.sisters import kept_columns
from ..lineage import Member
from . import look, palette
from .selections import ResidueKey
from .state import Record

_LABELLED = 6
PATTERN, KEPT = palette.LEVELS[1:3]


def pattern_residues(member: Member, node: int) -> tuple[list[int], list[int]]:
    """Return the first residues of a node's pattern, and of its kept columns."""
    hierarchy = member.subgroups.hierarchy
    pattern, kept = (
        [residue for residue in member.residues[found.columns].tolist() if residue >= 0]
        for found in (hierarchy.patterns[node], kept_columns(hierarchy, node))
    )
    return pattern, kept


def paint_pattern(record: Record, member: Member, node: int) -> None:
    """Colour a node's pattern on a plain protein, and show it as sticks."""
    residues, places = member.structure.residues, member.places
    pattern, kept = pattern_residues(member, node)
    size = member.subgroups.hierarchy.sizes[node]
    title = f"Pattern of {member.subgroups.title(node)}: {size:,} rows"
    marked: dict[ResidueKey, int] = {}
    legend = []
    for chosen, colour, text in (
        (pattern, PATTERN, title),
        (kept, KEPT, "Kept here, but changed in sister subgroups"),
    ):
        copies = np.flatnonzero(np.isin(places, places[chosen]))
        marked |= {residues[n].key: colour for n in copies}
        legend += [(text, [colour])] * (bool(chosen) or colour == PATTERN)
    plain = {
        residues[n].key: palette.PLAIN for n in np.flatnonzero(places >= 0).tolist()
    }
    look.paint(record, plain | marked, palette.UNSCORED)
    look.show_sticks(record, marked)
    record.erase("top")
    record.select("top", "pattern", marked)
    record.data.update(legend=legend, labelled=pattern[:_LABELLED] + kept[:1])

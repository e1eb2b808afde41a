"""Show the levels of a lineage on a structure."""

import numpy as np

from ..lineage import Level, Member
from . import look, palette
from .selections import ResidueKey
from .state import Record

#: The best residues of each level get a label.
_LABELLED = 3


def select_lineage(record: Record, member: Member, node: int) -> None:
    """Make a named selection of each level's pattern residues."""
    record.erase("lineage")
    for level in member.subgroups.hierarchy.lineage(node):
        record.select("lineage", f"node{level}", _keys(member, level))


def paint_lineage(record: Record, member: Member, node: int) -> list[Level]:
    """Give each level's pattern residues a colour; the deepest wins where they meet."""
    residues, levels = member.structure.residues, member.levels(node)
    colours = {
        residues[n].key: palette.PLAIN for n in np.flatnonzero(member.places >= 0)
    }
    sticks: set[ResidueKey] = set()
    labelled: list[int] = []
    legend = []
    for depth, level in enumerate(levels):
        colour = palette.LEVELS[depth % len(palette.LEVELS)]
        keys = _keys(member, level.node)
        colours |= dict.fromkeys(keys, colour)
        sticks |= keys
        labelled += level.residues[:_LABELLED] + level.kept[:1] + level.inserted[:1]
        size = member.subgroups.hierarchy.sizes[level.node]
        title = member.subgroups.title(level.node).replace("n", "N", 1)
        legend.append((f"{title}: {size:,} rows", [colour]))
    look.paint(record, colours, palette.UNSCORED)
    look.show_sticks(record, sticks)
    record.erase("top")
    select_lineage(record, member, node)
    record.data["legend"] = legend
    record.data["labelled"] = list(dict.fromkeys(reversed(labelled)))
    return levels


def _keys(member: Member, node: int) -> set[ResidueKey]:
    return {member.structure.residues[residue].key for residue in member.marked(node)}

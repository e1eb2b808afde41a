"""A hierarchy in lines for the console."""

import math
from collections.abc import Sequence
from typing import Any

from ..hierarchy import Pattern
from ..lineage import Level, Member
from ..subgroups import Subgroups
from ..words import counted

_SHOWN = 5
_INSERTED_SHOWN = 3


def overview(subgroups: Subgroups) -> str:
    """Return a line on the size of the hierarchy."""
    hierarchy = subgroups.hierarchy
    if not len(hierarchy):
        return "Hierarchy: none, as the rows share too little to be one family."
    rejected = int((hierarchy.nodes < 0).sum())
    return (
        f"Hierarchy: {counted(len(hierarchy) - 1, 'subgroup')}"
        + (f"; {counted(rejected, 'row')} rejected as unrelated" if rejected else "")
        + "."
    )


def lineage(member: Member) -> str:
    """Return the overview, and the nodes that hold a structure."""
    subgroups = member.subgroups
    if len(subgroups.hierarchy) < 2:
        return overview(subgroups)
    if member.node <= 0:
        return f"{overview(subgroups)} {member.structure.name} is in none of them."
    steps = (
        f"{subgroups.title(node)}, {subgroups.hierarchy.sizes[node]:,} rows"
        for node in subgroups.hierarchy.lineage(member.node)[1:]
    )
    return f"{overview(subgroups)} Lineage: {' > '.join(steps)}."


def tree(subgroups: Subgroups, member: Member | None) -> list[str]:
    """Return a line for each node, indented by its depth."""
    hierarchy, check = subgroups.hierarchy, subgroups.phylum_check
    marked = hierarchy.lineage(member.node) if member else []
    lines = [overview(subgroups)]
    for node, depth in enumerate(hierarchy.depths.tolist()):
        facts = [counted(hierarchy.sizes[node], "row")]
        if node and not math.isnan(hierarchy.support[node]):
            facts.append(f"support {hierarchy.support[node]:.0%}")
        if check and check.phyla[node] == 1:
            facts.append("one phylum")
        lines.append(
            f"{'*' if node in marked else ' '} {'|  ' * depth}{subgroups.title(node)}: "
            f"{', '.join(facts)}; {_pattern(subgroups, node, member)}"
            + _insertions(subgroups, node, member)
        )
    key = ["* marks the lineage"] * bool(marked)
    key.append("patterns are by " + ("residue number" if member else "column"))
    key += ["no phyla are known, so patterns were not checked across them"] * (
        not check
    )
    return [*lines, f"({'; '.join(key)}.)"] if len(hierarchy) else lines


def levels(member: Member, shown: Sequence[Level]) -> list[str]:
    """Return a line on each level's residues, and a key to their marks."""
    lines = []
    for level in shown:
        labels = [
            ("{}" if matches else "({})").format(member.label(residue))
            + "?" * (support < 0.5)
            for residue, matches, support in zip(
                level.residues, level.matches, level.support, strict=True
            )
        ]
        shared = len(labels) - len(level.inserted)
        lines.append(
            f"{member.subgroups.title(level.node)}: "
            f"{' '.join(labels[:shared]) or 'no residues'}"
            f"; 3D clustering p = {level.cluster.p:.1g}"
        )
        if level.inserted:
            lines.append(
                f"    in the subgroup's insertions: {' '.join(labels[shared:])}"
            )
        if level.kept:
            kept = " ".join(map(member.label, level.kept))
            lines.append(f"    kept here, but changed in sister subgroups: {kept}")
    return [*lines, "Best first. (): unlike the pattern. ?: in under half of the runs."]


def _pattern(subgroups: Subgroups, node: int, member: Member | None) -> str:
    pattern = subgroups.hierarchy.patterns[node]
    places = (member.residues if member else subgroups.numbers)[pattern.columns]
    return " ".join(_words(pattern, places.tolist(), member)[:_SHOWN]) or "no pattern"


def _insertions(subgroups: Subgroups, node: int, member: Member | None) -> str:
    """Return the end of a node's line: its new columns, and their best pattern."""
    pattern = subgroups.realignment.layers[node].pattern
    if member:
        places = member.inserted(node).tolist()
    else:
        names = subgroups.column_names(node)
        places = [names[column] for column in pattern.columns]
    words = " ".join(_words(pattern, places, member)[:_INSERTED_SHOWN])
    gained = len(subgroups.realignment.gained(node))
    facts = [f"gains {counted(gained, 'column')}"] * bool(gained)
    facts += [f"in insertions {words}"] * bool(words)
    return "".join(f"; {fact}" for fact in facts)


def _words(pattern: Pattern, places: list[Any], member: Member | None) -> list[str]:
    """Spell a pattern, given its columns' names, or with a `member` their residues."""
    words = []
    for place, letters in zip(places, pattern.residues, strict=True):
        shown = letters if len(letters) == 1 else f"[{letters}]"
        if member is None:
            words.append(f"{shown}{place}")
        elif place >= 0:
            words.append(
                member.prefix(place) + shown + member.structure.residues[place].resi
            )
    return words

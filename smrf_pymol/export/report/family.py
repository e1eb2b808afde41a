"""The report's section on subgroups."""

from ...lineage import Level, Member
from ...result import Analysis
from ...words import counted
from .. import subgroup_text
from ..contrast import CONTRAST_KEY, pattern_tables
from ..page import Html, table, tag
from ..text import UNFINISHED
from .parts import figure, number
from .sections import Section

#: Of a larger tree, the lineage and its nodes' children are shown first.
_MOST_NODES = 60
_PATTERN_SHOWN = 6


def subgroups(analysis: Analysis, picture: Html | None) -> Section:
    """Return the protein's lineage, the tree, and the contrast alignments."""
    heading, member = tag("h2", "Subgroups of the family"), analysis.member
    if member is None:
        skipped = "They were not looked for (hierarchy=0)."
        return [
            heading,
            tag("p", UNFINISHED if analysis.options.hierarchy else skipped),
        ]
    family = member.subgroups
    if not len(family.hierarchy):
        return [heading, tag("p", subgroup_text.overview(family))]
    node, name = max(member.node, 0), member.structure.name
    opening = "No subgroups were found. These residues mark the whole family."
    if found := len(family.hierarchy) - 1:
        opening = (
            f"The family has {counted(found, 'subgroup')}. Each has a pattern: the "
            "residues that set it apart from its closest relatives. "
        ) + (
            f"These are the levels that hold {name}, with their best residues."
            if node
            else f"{name} lies in no subgroup."
        )
    words = tag(
        "div",
        tag("p", opening),
        *(_level(member, level) for level in member.levels(node)),
        class_="list",
    )
    caption = "Each level's pattern has its own colour."
    return [
        heading,
        tag("div", figure(picture, caption), words, class_="beside"),
        *(_trees(member) if found else ()),
        tag("h3", "Contrast alignments"),
        tag("p", f"Only each pattern's columns are shown. {CONTRAST_KEY}"),
        *(
            tag(
                "div",
                tag("b", _title(member, level.node)),
                *pattern_tables(level, member),
                class_="level",
            )
            for level in family.contrasts(node, member.row)
        ),
    ]


def _title(member: Member, node: int) -> str:
    return member.subgroups.title(node).replace("n", "N", 1)


def _level(member: Member, level: Level) -> Html:
    pairs = zip(level.residues, level.matches, strict=True)
    own = [member.label(n) for n, fits in pairs if fits and n not in level.inserted]
    words = ", ".join(own[:8]) or "none in this protein"
    if level.inserted:
        words += (
            f". In its insertions: {', '.join(map(member.label, level.inserted[:5]))}"
        )
    if level.kept:
        kept = ", ".join(map(member.label, level.kept))
        words += f". Changed in its sisters: {kept}"
    return tag("p", tag("b", f"{_title(member, level.node)}: "), words)


def _trees(member: Member) -> Section:
    hierarchy = member.subgroups.hierarchy
    nodes = list(range(len(hierarchy)))
    key = tag(
        "p",
        "The protein's lineage is shaded. Support is the share of searches that found "
        "the subgroup. Patterns give the subgroup's residues, at this protein's "
        "residue numbers.",
    )
    if len(nodes) <= _MOST_NODES:
        return [tag("h3", "The tree"), key, _tree(member, nodes)]
    above = {-1, 0, *hierarchy.lineage(member.node)}
    near = [node for node in nodes if hierarchy.parents[node] in above]
    whole = tag("summary", f"The whole tree of {len(nodes):,} nodes")
    return [
        tag("h3", "The tree around the lineage"),
        key,
        _tree(member, near),
        tag("details", whole, _tree(member, nodes)),
    ]


def _tree(member: Member, nodes: list[int]) -> Html:
    """Return a table whose first column draws the branches."""
    hierarchy = member.subgroups.hierarchy
    lineage = hierarchy.lineage(member.node)
    last = set({hierarchy.parents[node]: node for node in nodes}.values())
    rows = []
    for node in nodes:
        lines = ["" if n in last else "through" for n in hierarchy.lineage(node)[1:-1]]
        lines += ["last" if node in last else "fork"] * (node > 0)
        branch = tag(
            "div",
            *(tag("i", class_=line) for line in lines),
            tag("b" if node in lineage else "span", _title(member, node)),
            class_="branch",
        )
        support = number(hierarchy.support[node], ".0%") if node else ""
        rows.append(
            [branch, f"{hierarchy.sizes[node]:,}", support, _pattern(member, node)]
        )
    headings = ["Subgroup", "Sequences", "Support", "Best of its pattern"]
    return tag("div", table(headings, rows), class_="tree")


def _pattern(member: Member, node: int) -> str:
    pattern, residues = (
        member.subgroups.hierarchy.patterns[node],
        member.structure.residues,
    )
    words = [
        member.prefix(n)
        + (f"[{letters}]" if letters[1:] else letters)
        + residues[n].resi
        for n, letters in zip(
            member.residues[pattern.columns], pattern.residues, strict=True
        )
        if n >= 0
    ]
    return " ".join(words[:_PATTERN_SHOWN])

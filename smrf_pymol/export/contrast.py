"""Contrast alignments as a web page, after Neuwald & Altschul's figures."""

from collections.abc import Sequence

import numpy as np

from ..alignment.alphabet import AMINO_ACIDS, decode
from ..hierarchy.display import ContrastAlignment, Side
from ..lineage import Member
from ..subgroups import Subgroups
from .page import PAGE_MARK as PAGE_MARK
from .page import Html, page, tag

_BLOCK, _NARROW_BLOCK = 90, 30
_TALLEST_BAR = 36
#: Matching residues are coloured by their chemistry.
_COLOURS = {
    "DE": "#ff9d94",
    "KR": "#8fe3f0",
    "AVILMC": "#fff08a",
    "FWY": "#f0c070",
    "STNQ": "#e2c4f2",
    "H": "#9db8ff",
    "G": "#a5e2a0",
    "P": "#c8c8c8",
}
CONTRAST_STYLE = """
.contrast { font: 13px/15px monospace; margin: 1em 0; break-inside: avoid }
.contrast td { min-width: 11px; padding: 0; text-align: center; vertical-align: bottom }
.contrast th { width: 22em; min-width: 22em; font-weight: normal; text-align: left;
  vertical-align: bottom; color: #555 }
.bar { background: #c62828; margin: 0 2px } .other { color: #999 }
.high { color: #c62828 }
.ruler td { text-align: left; font-size: 11px; color: #555 }
.narrow td { min-width: 17px }
.narrow .ruler span { writing-mode: vertical-rl; rotate: 180deg; padding-top: 3px }
.side > * { border-top: 2px solid #777 }
""" + "".join(
    f".{group} {{ background: {colour} }}\n" for group, colour in _COLOURS.items()
)
CONTRAST_KEY = (
    "Bars mark the columns that set each subgroup (the foreground) apart from "
    "the rest of its parent (the background). Each side shows its commonest residues, "
    "and below them their weighted frequencies in tenths: 8 means 80 to 90%."
)
_CLASS = {letter: group for group in _COLOURS for letter in group}

type _Line = tuple[str, str, list[str]]


def contrast_page(
    subgroups: Subgroups, node: int, row: int, member: Member | None
) -> str:
    """Return a page with one contrast alignment for each level down to `node`."""
    ticks = [str(number) for number in subgroups.numbers]
    if member:
        residues = member.structure.residues
        ticks = [residues[n].resi if n >= 0 else "" for n in member.residues]
    unit = f"residue of {member.structure.name}" if member else "column"
    parts = [tag("h1", "Contrast alignments"), tag("p", CONTRAST_KEY)]
    for level in subgroups.contrasts(node, row):
        parts.append(tag("h2", subgroups.title(level.node).replace("n", "N", 1)))
        lines = _lines(level, subgroups)
        for start in range(0, len(ticks), _BLOCK):
            columns = range(len(ticks))[start : start + _BLOCK]
            ruler = [
                tag("td", ticks[n], colspan=min(10, columns.stop - n))
                for n in columns[::10]
            ]
            parts.append(_table(unit, ruler, lines, columns, "contrast"))
    return page("Contrast alignments", parts, CONTRAST_STYLE)


def pattern_tables(level: ContrastAlignment, member: Member) -> list[Html]:
    """Return a level's contrast alignment, cut down to the columns of its pattern."""
    lines, tables = _lines(level, member.subgroups), []
    pattern = sorted(level.pattern.columns.tolist())
    for start in range(0, len(pattern), _NARROW_BLOCK):
        columns = pattern[start : start + _NARROW_BLOCK]
        names = [member.label(n) if n >= 0 else "" for n in member.residues[columns]]
        ruler = [tag("td", tag("span", name)) for name in names]
        tables.append(_table("residue", ruler, lines, columns, "contrast narrow"))
    return tables


def _table(
    unit: str, ruler: list[Html], lines: list[_Line], columns: Sequence[int], kind: str
) -> Html:
    rows = [tag("tr", tag("th", unit), *ruler, class_="ruler")]
    for style, title, cells in lines:
        shown = Html("".join([cells[column] for column in columns]))
        rows.append(tag("tr", tag("th", title), shown, class_=style))
    return tag("table", Html("\n".join(rows)), class_=kind)


def _lines(level: ContrastAlignment, subgroups: Subgroups) -> list[_Line]:
    sets = dict(
        zip(level.pattern.columns.tolist(), level.pattern.residues, strict=True)
    )

    def letters(text: str) -> list[str]:
        return [
            _cell(letter, _CLASS[letter] if letter in sets[column] else "")
            if column in sets
            else _cell(letter, "other")
            for column, letter in enumerate(text)
        ]

    heights = np.ceil(_TALLEST_BAR * level.heights / (level.heights.max() or 1))
    bars = [
        f'<div class="bar" style="height:{h:.0f}px"></div>' * bool(h) for h in heights
    ]
    lines: list[_Line] = [
        ("", "", [_cell(bar) for bar in bars]),
        ("", "pattern", [_cell("&bull;" * (n in sets)) for n in range(len(bars))]),
    ]
    for row, codes in zip(subgroups.rows[level.rows], level.codes, strict=True):
        lines.append(("", subgroups.alignment.name(row)[:34], letters(decode(codes))))
    sides: list[tuple[str, Side]] = [("foreground", level.foreground)]
    sides += [("background", level.background)] if level.node else []
    for title, side in sides:
        residues, tenths = _commonest(side)
        heading = f"{title}: {side.rows:,}, weight {side.weight:,.0f}"
        for rank, text in enumerate(residues):
            lines.append(
                ("" if rank else "side", "" if rank else heading, letters(text))
            )
        for text in tenths:
            shades = ("high" if d >= "7" else "" if d >= "5" else "other" for d in text)
            lines.append(("", "", list(map(_cell, text, shades))))
    return lines


def _commonest(side: Side) -> tuple[list[str], list[str]]:
    """Return lines of the three commonest residues over 10%, and of their tenths."""
    order = np.argsort(-side.frequencies, axis=1, kind="stable")[:, :3]
    shares = np.nan_to_num(np.take_along_axis(side.frequencies, order, axis=1))
    residues, tenths = (
        ["".join(line) for line in np.where(shares >= 0.1, table, " ").T]
        for table in (
            np.array(list(AMINO_ACIDS))[order],
            np.minimum(shares * 10, 9).astype(int).astype(str),
        )
    )
    return residues, tenths


def _cell(content: str, kind: str = "") -> str:
    return f'<td class="{kind}">{content}</td>' if kind else f"<td>{content}</td>"

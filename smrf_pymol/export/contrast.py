"""Contrast alignments as a web page, after Neuwald & Altschul's figures."""

from html import escape

import numpy as np

from ..alignment.alphabet import AMINO_ACIDS, decode
from ..hierarchy.display import ContrastAlignment, Side
from ..lineage import Member
from ..subgroups import Subgroups

PAGE_MARK = '<meta name="generator" content="smrf_pymol">'

_BLOCK = 90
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
_STYLE = """
body { font: 15px sans-serif; margin: 2em; color: #222 }
h2 { font-size: 17px; margin: 2em 0 .2em }
table { border-collapse: collapse; font: 13px/15px monospace; margin: 1em 0 }
td { min-width: 11px; padding: 0; text-align: center; vertical-align: bottom }
th { width: 22em; min-width: 22em; font-weight: normal; text-align: left; color: #555 }
.bar { background: #c62828; margin: 0 2px } .other { color: #999 }
.high { color: #c62828 }
.ruler td { text-align: left; font-size: 11px; color: #555 }
.side > * { border-top: 1px solid #ccc }
""" + "".join(
    f".{group} {{ background: {colour} }}\n" for group, colour in _COLOURS.items()
)
_CLASS = {letter: group for group in _COLOURS for letter in group}

_Line = tuple[str, str, list[str]]


def contrast_page(
    subgroups: Subgroups, node: int, row: int, member: Member | None
) -> str:
    """Return a page with one contrast alignment for each level down to `node`."""
    ticks = [str(number) for number in subgroups.numbers]
    if member:
        residues = member.structure.residues
        ticks = [residues[n].resi if n >= 0 else "" for n in member.residues]
    unit = escape(f"residue of {member.structure.name}") if member else "column"
    parts = [
        '<!doctype html>\n<html lang="en"><meta charset="utf-8">',
        f"{PAGE_MARK}<title>Contrast alignments</title><style>{_STYLE}</style>",
        "<h1>Contrast alignments</h1><p>Bars and dots mark the columns that set each "
        "subgroup (the foreground) apart from the rest of its parent (the background). "
        "Digits are weighted frequencies in tenths: 8 means 80 to 90%.</p>",
    ]
    for level in subgroups.contrasts(node, row):
        parts.append(
            f"<h2>{escape(subgroups.title(level.node).replace('n', 'N', 1))}</h2>"
        )
        lines = _lines(level, subgroups)
        for start in range(0, len(ticks), _BLOCK):
            block = slice(start, start + _BLOCK)
            ruler = "".join(
                f'<td colspan="{len(ticks[block][n : n + 10])}">{escape(tick)}</td>'
                for n, tick in enumerate(ticks[block])
                if n % 10 == 0
            )
            parts.append(f'<table><tr class="ruler"><th>{unit}</th>{ruler}</tr>')
            parts += [
                f'<tr class="{kind}"><th>{escape(title)}</th>'
                f"{''.join(cells[block])}</tr>"
                for kind, title, cells in lines
            ]
            parts.append("</table>")
    return "\n".join([*parts, "</html>\n"])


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

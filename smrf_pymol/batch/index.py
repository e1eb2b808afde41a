"""A batch's summary table and index page."""

from collections.abc import Sequence
from html import escape
from pathlib import Path
from urllib.parse import quote

from ..export.folder import check_file, save_file
from ..export.tsv import Row, to_tsv
from ..version import __version__
from ..words import counted
from .entries import INDEX, TABLE

COLUMNS = (
    *("name", "status", "folder", "chains", "columns", "sequences"),
    *("effective_sequences", "identity", "subgroups", "top_sites", "top_pairs"),
    *("message", "structure", "alignment"),
)
#: The text by which each file is known as a batch's own.
_MARKS = {
    INDEX: '<meta name="generator" content="smrf_pymol batch',
    TABLE: "\t".join(COLUMNS[:4]),
}
_LINKS = ("residues.tsv", "pairs.tsv", "mutations.tsv", "summary.json", "session.pse")
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #1c1c1c; background: #fff;
       max-width: 78rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.5rem; margin: 0 } h2 { font-size: 1.15rem; margin: 0 0 .3rem }
a { color: #1f5fc9 } p { margin: .25rem 0 }
section { border-top: 1px solid #ddd; margin-top: 1rem; padding-top: 1rem }
.pictures { display: flex; flex-wrap: wrap; gap: .5rem }
img { width: 25rem; max-width: 100%; aspect-ratio: 4/3; object-fit: contain }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1rem;
     margin: .4rem 0 } dt { color: #555 } dd { margin: 0 }
.failed { background: #fdf0ee; border: 0; border-left: 4px solid #b3261e;
          padding: .7rem 1rem } .failed dt { color: inherit; font-weight: 600;
          max-width: 20rem }
.warning { color: #7a4b00 } .files a { margin-right: .8rem }
"""


def check_index(folder: Path) -> None:
    """Refuse a folder in which the index or the table would replace a user's file."""
    for name, mark in _MARKS.items():
        check_file(folder / name, mark)


def save_index(folder: Path, rows: Sequence[Row]) -> None:
    """Write the summary table and the index page."""
    table = to_tsv([{column: row[column] for column in COLUMNS} for row in rows])
    save_file(folder / TABLE, table, _MARKS[TABLE])
    save_file(folder / INDEX, _page(folder.resolve().name, rows), _MARKS[INDEX])


def _page(title: str, rows: Sequence[Row]) -> str:
    done = [row for row in rows if row["status"] == "ok"]
    others = [row for row in rows if row["status"] != "ok"]
    parts = [
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
        f'{_MARKS[INDEX]} {__version__}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title>',
        f"<style>{_STYLE}</style></head><body><h1>{escape(title)}</h1>",
        f"<p>Results for {len(done):,} of {counted(len(rows), 'protein')}. "
        f'<a href="{TABLE}">{TABLE}</a> has a row for each.</p>',
    ]
    if others:
        reasons = _definitions([(row["name"], row["message"]) for row in others])
        parts.append(f'<section class="failed"><h2>No results</h2>{reasons}</section>')
    return "\n".join([*parts, *map(_section, done), "</body></html>\n"])


def _section(row: Row) -> str:
    name, folder = escape(row["name"]), quote(row["folder"], safe="")
    family = (
        f"{counted(row['sequences'], 'sequence')} ({row['effective_sequences']:,.0f} "
        f"effective), {counted(row['columns'], 'column')}"
    )
    if row["subgroups"] is not None:
        family += f", {counted(row['subgroups'], 'subgroup')}"
    facts = [
        ("Structure", f"{Path(row['structure']).name} ({row['chains']})"),
        ("Alignment", f"{Path(row['alignment']).name}: {family}"),
        ("Top sites", row["top_sites"].replace(" ", ", ")),
        ("Top pairs", row["top_pairs"].replace(" ", ", ")),
    ]
    pictures = "".join(
        f'<a href="{folder}/{quote(file)}"><img src="{folder}/{quote(file)}" '
        f'loading="lazy" alt="{name}: {escape(file)}"></a>'
        for file in row["pictures"]
    )
    links = " ".join(f'<a href="{folder}/{file}">{file}</a>' for file in _LINKS)
    warning = row["message"] and f'<p class="warning">{escape(row["message"])}</p>'
    return (
        f"<section><h2>{name}</h2>{_definitions(facts)}{warning}"
        f'<div class="pictures">{pictures}</div><p class="files">{links}</p></section>'
    )


def _definitions(pairs: Sequence[tuple[str, str]]) -> str:
    items = (f"<dt>{escape(term)}</dt><dd>{escape(text)}</dd>" for term, text in pairs)
    return f"<dl>{''.join(items)}</dl>"

"""A batch's summary table and index page."""

from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from ..export.folder import check_file, save_file
from ..export.page import Html, page, tag
from ..export.tsv import Row, to_tsv
from ..words import counted
from .entries import INDEX, TABLE

COLUMNS = (
    *("name", "status", "folder", "chains", "columns", "sequences"),
    *("effective_sequences", "identity", "subgroups", "top_sites", "top_pairs"),
    *("message", "structure", "alignment"),
)
#: The text by which each file is known as a batch's own.
_MARKS = {
    INDEX: '<main class="smrf_pymol-batch">',
    TABLE: "\t".join(COLUMNS[:4]),
}
_LINKS = ("residues.tsv", "pairs.tsv", "mutations.tsv", "summary.json", "session.pse")
_STYLE = """
main { max-width: 78rem; margin: auto; overflow-wrap: anywhere }
h1 { font-size: 1.5rem; margin: 0 } h2 { font-size: 1.15rem; margin: 0 0 .3rem }
p { margin: .25rem 0 }
section { border-top: 1px solid #ddd; margin-top: 1rem; padding-top: 1rem }
.pictures { display: flex; flex-wrap: wrap; gap: .5rem }
img { width: 25rem; aspect-ratio: 4/3; object-fit: contain }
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
    count = f"Results for {len(done):,} of {counted(len(rows), 'protein')}. "
    parts = [
        tag("h1", title),
        tag("p", count, tag("a", TABLE, href=TABLE), " has a row for each."),
    ]
    if others:
        reasons = _definitions([(row["name"], row["message"]) for row in others])
        parts.append(tag("section", tag("h2", "No results"), reasons, class_="failed"))
    main = tag("main", *parts, *map(_section, done), class_="smrf_pymol-batch")
    return page(title, [main], _STYLE)


def _section(row: Row) -> Html:
    def address(file: str) -> str:
        return f"{quote(row['folder'], safe='')}/{quote(file)}"

    def picture(file: str) -> Html:
        alt = f"{row['name']}: {file}"
        image = tag("img", src=address(file), loading="lazy", alt=alt)
        return tag("a", image, href=address(file))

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
    links = (tag("a", file, href=address(file)) for file in _LINKS)
    return tag(
        "section",
        tag("h2", row["name"]),
        _definitions(facts),
        tag("p", row["message"], class_="warning") if row["message"] else None,
        tag("div", *map(picture, row["pictures"]), class_="pictures"),
        tag("p", *links, class_="files"),
    )


def _definitions(pairs: Sequence[tuple[str, str]]) -> Html:
    items = ((tag("dt", term), tag("dd", text)) for term, text in pairs)
    return tag("dl", *(part for item in items for part in item))

"""Web pages that need no other file, and in which users' text stays text."""

from base64 import b64encode
from collections.abc import Iterable
from html import escape

#: Every page holds this, by which it is known as one that may be replaced.
PAGE_MARK = '<meta name="generator" content="smrf_pymol">'

#: The browser then runs no script and fetches nothing, whatever the page holds.
_POLICY = "default-src 'none'; img-src 'self' file: data:; style-src 'unsafe-inline'"
_STYLE = """
* { box-sizing: border-box; print-color-adjust: exact }
body { font: 15px/1.5 system-ui, sans-serif; color: #222; background: #fff;
  margin: 2em; overflow-wrap: break-word }
h1, h2, h3 { line-height: 1.2; break-after: avoid }
a { color: #1f5fc9 } img { max-width: 100% }
table { border-collapse: collapse } tr, figure { break-inside: avoid }
.data { width: 100%; font-size: .9em; font-variant-numeric: tabular-nums }
.data th, .data td { padding: .2em .6em; text-align: left }
.data th { border-bottom: 1.5px solid #444; vertical-align: bottom }
.data td { border-bottom: 1px solid #e6e6e6 }
"""


class Html(str):
    """Markup. Any other value is escaped when it is put in a page."""


def join(parts: Iterable[object]) -> Html:
    """Return the parts as markup, one after another. None is left out."""
    return Html(
        "".join(
            part if isinstance(part, Html) else escape(str(part))
            for part in parts
            if part is not None
        )
    )


def tag(name: str, /, *content: object, **attributes: object) -> Html:
    """Return an element. Write ``class_`` for ``class``; empty values are left out."""
    given = "".join(
        f' {key.rstrip("_")}="{escape(str(value))}"'
        for key, value in attributes.items()
        if value
    )
    end = "" if name in ("img", "br") else f"</{name}>"
    return Html(f"<{name}{given}>{join(content)}{end}")


def table(headings: Iterable[object], rows: Iterable[Iterable[object]]) -> Html:
    """Return a table of data. Its headings repeat on each printed page."""
    head = tag("tr", *(tag("th", heading) for heading in headings))
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("table", tag("thead", head), tag("tbody", *body), class_="data")


def image(content: bytes, kind: str, description: str) -> Html:
    """Return an embedded image. `kind` is ``png`` or ``svg+xml``."""
    source = f"data:image/{kind};base64,{b64encode(content).decode()}"
    return tag("img", src=source, alt=description)


def page(title: str, body: Iterable[object], style: str = "") -> str:
    """Return a whole page."""
    lines = [
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">',
        PAGE_MARK,
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        '<link rel="icon" href="data:,">',
        tag("title", title),
        f"<style>{_STYLE}{style}</style></head><body>",
        *(join([part]) for part in body),
        "</body></html>\n",
    ]
    return "\n".join(lines)

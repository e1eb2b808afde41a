"""One page that explains an analysis to a reader without PyMOL."""

from collections.abc import Mapping

from ...result import Analysis
from .. import text
from ..contrast import CONTRAST_STYLE
from ..page import Html, image, page, tag
from . import family, methods, sections
from .ruler import Ruler
from .style import STYLE


def report_page(analysis: Analysis, pictures: Mapping[str, bytes]) -> str:
    """Return the page. `pictures` are PNG images of any of the `figure` views.

    Those of ``sites``, ``edges`` and ``lineage`` are shown.
    """
    name, ruler = analysis.structure.name, Ruler(analysis)
    shown = {
        view: image(png, "png", f"The {view} of {name} in 3D")
        for view, png in pictures.items()
    }
    parts = {
        "Sites": sections.sites(analysis, shown.get("sites")),
        "Scores": sections.scores(analysis, ruler),
        "Pairs": sections.pairs(analysis, ruler, shown.get("edges")),
        "Subgroups": family.subgroups(analysis, shown.get("lineage")),
        "Mutations": sections.mutations(analysis, ruler),
        "Alignment": sections.alignment(analysis, ruler),
        "Methods": methods.methods(analysis),
    }
    title = f"Which residues of {name} matter"
    links = (tag("a", part, href=f"#{part.lower()}") for part in parts)
    body = [
        tag("h1", title),
        tag("p", f"From its structure and {analysis.source.name}", class_="lead"),
        _facts(analysis),
        *(
            tag("p", tag("b", "Warning: "), warning, class_="warning")
            for warning in text.warnings(analysis)
        ),
        tag("nav", *links),
        *(tag("section", *content, id=part.lower()) for part, content in parts.items()),
    ]
    return page(title, body, STYLE + CONTRAST_STYLE)


def _facts(analysis: Analysis) -> Html:
    resolved = analysis.match.residue_of_node() >= 0
    facts = {
        "residues scored": (resolved & ~analysis.thin).sum(),
        "sequences": analysis.rows_used,
        "effective sequences": max(analysis.effective_rows),
        "contacts": len(analysis.pair_z),
    }
    if analysis.member:
        facts["subgroups"] = max(len(analysis.member.subgroups.hierarchy) - 1, 0)
    items = (tag("li", tag("b", f"{n:,.0f}"), what) for what, n in facts.items())
    return tag("ul", *items, class_="facts")

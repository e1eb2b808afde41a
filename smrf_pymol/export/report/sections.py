"""The report's sections on the field and the sites."""

import numpy as np
from numpy.typing import NDArray

from ...alignment.columns import coverage
from ...result import LEAST_SEPARATION, Analysis
from ...scales import DEFAULT_TOP, SCALES
from ...words import listed
from .. import text
from ..page import Html, table, tag
from . import plots
from .parts import figure, meter, number, plot
from .ruler import Ruler

_RANKED, _MOST_SITES = 15, 5
#: Each track's colour, the range that it always shows, and how to read it.
_TRACKS = {
    "site": ("#a82a6e", (0, 1), "the chance of being catalytic or binding a ligand"),
    "conservation": ("#4d5d73", (0, 2), "how little the family varies there"),
    "nw": ("#1f5fc9", (0, 2), "how much the residue's neighbours constrain it"),
    "specificity": ("#009e73", (0, 100), "how well it tells the top subgroups apart"),
    "sensitivity": ("#d55e00", (0, 10), "the mean harm of its 19 substitutions"),
}

type Section = list[Html | None]


def sites(analysis: Analysis, picture: Html | None) -> Section:
    """Return the best residues, in space and by rank."""
    residues = analysis.match.residue_of_node()
    groups = [
        tag(
            "p",
            tag("b", f"Site {n}: "),
            listed([analysis.residue_name(residues[node]) for node in site.nodes], 20),
        )
        for n, site in enumerate(analysis.prediction.sites[:_MOST_SITES], 1)
    ]
    words = tag(
        "div",
        tag(
            "p",
            "Each residue has a predicted probability of taking part in catalysis or "
            "of binding a ligand. It comes from the family's sequences and the "
            "protein's shape; bound ligands are not looked at. The likeliest residues "
            "that lie together form sites.",
        ),
        *groups or [tag("p", tag("b", "No site stands out."))],
        class_="list",
    )
    columns = {"catalytic": ".2f", "binding": ".2f", "conservation": ".1f"}
    site = analysis.node_scores("site")
    rows = (
        [
            rank,
            tag("b", analysis.residue_name(residues[node])),
            meter(f"{site[node]:.2f}", site[node]),
            *(number(analysis.node_scores(s)[node], f) for s, f in columns.items()),
            "; ".join(r.text for r in analysis.prediction.reasons(node, count=2)),
        ]
        for rank, node in enumerate(analysis.top_nodes("site", _RANKED), 1)
    )
    headings = ["", "Residue", "Probability", "Catalytic", "Binding"]
    return [
        tag("h2", "Functional sites"),
        tag(
            "div",
            figure(picture, "The likeliest residues are shown as sticks."),
            words,
            class_="beside",
        ),
        table(
            [
                *headings,
                "Conservation\N{NO-BREAK SPACE}(Z)",
                "What moved its probability most",
            ],
            rows,
        ),
    ]


def scores(analysis: Analysis, ruler: Ruler) -> Section:
    """Return the tracks along the sequence, and the table behind them."""
    residues, shown, meanings = analysis.match.residue_of_node(), [], []
    values = {name: analysis.node_scores(name) for name in _TRACKS}
    values = {name: row for name, row in values.items() if not np.isnan(row).all()}
    for name, row in values.items():
        colour, span, meaning = _TRACKS[name]
        best = analysis.top_nodes(name, DEFAULT_TOP * (name == "site")).tolist()
        labels = {node: analysis.structure.label(residues[node]) for node in best}
        shown.append(plots.Track(SCALES[name].title, row, colour, span, labels))
        meanings.append(f"{SCALES[name].title.split(' (')[0]} is {meaning}.")
    caption = " ".join(meanings) + (
        " Z-scores are relative to this protein, so some are always high. Grey means "
        "not scored, never low."
    )
    rows = (
        [analysis.residue_name(residues[n]), *(number(v[n]) for v in values.values())]
        for n in np.flatnonzero(residues >= 0)
    )
    return [
        tag("h2", "Scores along the sequence"),
        figure(plot(plots.tracks(ruler, shown), "Scores by residue"), caption)
        if shown
        else None,
        tag(
            "details",
            tag("summary", "Every residue's scores"),
            table(["Residue", *(track.title for track in shown)], rows),
        ),
    ]


def pairs(analysis: Analysis, ruler: Ruler, picture: Html | None) -> Section:
    """Return the contact map, and the best pairs within and between chains."""
    edges = analysis.ranked_edges()
    edges = edges[analysis.pair_z[edges] > 0]
    between = analysis.between_chains()[edges]
    parts: Section = [
        tag("h2", "Coevolving pairs"),
        tag(
            "p",
            "A high Z-score marks two residues that change together across the "
            "family. Only the pairs on the map were fitted, so these are not "
            "predictions of contacts. The ranking leaves out residues that are under "
            f"{LEAST_SEPARATION} apart in the sequence.",
        ),
        tag(
            "div",
            figure(picture, "The strongest pairs on the structure."),
            figure(
                plot(plots.contact_map(analysis, ruler), "Contact map"),
                "The contact map. Pairs with a Z-score under 1 are grey.",
            ),
            class_="beside",
        ),
    ]
    for title, chosen in ("Within chains", ~between), ("Between chains", between):
        if chosen.any():
            parts.append(tag("h3", title) if between.any() else None)
            parts.append(_pair_table(analysis, edges[chosen][:_RANKED]))
    return parts


def _pair_table(analysis: Analysis, edges: NDArray[np.int64]) -> Html:
    contacts, z = analysis.contacts, analysis.pair_z
    first, between = contacts.first(), analysis.between_chains()
    kinds = analysis.edge_kinds()
    family = any(kinds[edges])
    words = {"within": "within subgroups", "between": "only between subgroups", "": ""}
    rows = (
        [
            rank,
            *(
                tag("b", analysis.residue_name(residue, between[edge]))
                for residue in contacts.residues[first[edge]]
            ),
            meter(f"{z[edge]:.1f}", z[edge] / max(z.max(), 1)),
            f"{contacts.distances[first[edge]]:.1f}",
            *[words[kinds[edge]]] * family,
        ]
        for rank, edge in enumerate(edges, 1)
    )
    headings = ["", "Residue", "Partner", "Z-score", "Cβ distance (Å)"]
    return table(headings + ["They covary"] * family, rows)


def mutations(analysis: Analysis, ruler: Ruler) -> Section:
    """Return the map of all single substitutions."""
    return [
        tag("h2", "Effects of mutations"),
        tag(
            "p",
            "The predicted effect of putting each amino acid at each position: the "
            "change in the sequence's log probability, scaled by burial. Darker is "
            "more harmful. A dot marks the protein's own residue, and grey is not "
            "scored.",
        ),
        *(
            tag("figure", plot(svg, "Effects of substitutions"))
            for svg in plots.mutation_maps(analysis, ruler)
        ),
    ]


def alignment(analysis: Analysis, ruler: Ruler) -> Section:
    """Return how well the alignment covers the protein, and what was left out."""
    covered = 100 * coverage(analysis.field.counts)
    track = plots.Track("Sequences with a residue (%)", covered, "#8da0b8", (0, 100))
    rows = (
        [
            listed(analysis.chain_names(n)),
            f"{protein.row_name[:60]} (row {protein.row + 1:,})",
            f"{protein.identity:.0%}",
            f"{analysis.chain_coverage(n):.0%}",
            "the family's profile" if protein.by_profile else "that sequence",
            f"{analysis.effective_rows[n]:,.0f}",
        ]
        for n, protein in enumerate(analysis.match.proteins)
    )
    headings = ["Chains", "Closest sequence", "Identical", "Covered", "Aligned to"]
    return [
        tag("h2", "The alignment"),
        figure(
            plot(plots.tracks(ruler, [track]), "Coverage by residue"),
            "Sequences are weighted. A position that under "
            f"{analysis.options.min_column_coverage:.0%} of them cover is not scored.",
        ),
        table([*headings, "Effective sequences"], rows),
        tag("ul", *(tag("li", note) for note in text.notes(analysis))),
    ]

"""What the summary table and the index say about a finished entry."""

from collections.abc import Sequence

from ..export.text import warnings
from ..export.tsv import Row
from ..plugin.views import lacks
from ..result import Analysis
from ..scales import DEFAULT_SCORE, DEFAULT_TOP

_PAIRS = 5


def findings(analysis: Analysis, views: Sequence[str], asked: bool) -> Row:
    """Return an entry's main results. A missing view is noted if it was `asked` for."""
    proteins, contacts = range(len(analysis.match.proteins)), analysis.contacts
    nodes = analysis.top_nodes(DEFAULT_SCORE, DEFAULT_TOP)
    sites = analysis.match.residue_of_node()[nodes]
    edges, between = analysis.ranked_edges()[:_PAIRS], analysis.between_chains()
    pairs = [
        "-".join(analysis.residue_name(residue, between[edge]) for residue in ends)
        for edge, ends in zip(
            edges, contacts.residues[contacts.first()[edges]], strict=True
        )
    ]
    missing = {view: reason for view in views if (reason := lacks(analysis, view))}
    member, remarks = analysis.member, warnings(analysis)
    if (count := analysis.source.alignments) > 1:
        remarks.append(
            f"only one of the file's {count} alignments was used; for another, add an "
            "entry that names its chain."
        )
    return {
        "chains": " ".join(name for n in proteins for name in analysis.chain_names(n)),
        "columns": int(analysis.field.graph.nodes),
        "sequences": int(analysis.source.rows),
        "effective_sequences": round(float(max(analysis.effective_rows)), 1),
        "identity": round(min(float(p.identity) for p in analysis.match.proteins), 3),
        "subgroups": member and max(len(member.subgroups.hierarchy) - 1, 0),
        "top_sites": " ".join(map(analysis.residue_name, sites)),
        "top_pairs": " ".join(pairs),
        "message": " ".join(
            line[0].upper() + line[1:]
            for line in [*remarks, *(missing.values() if asked else ())]
        ),
        "pictures": [f"{view}.png" for view in views if view not in missing],
    }

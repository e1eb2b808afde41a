"""The report's methods: a paragraph to adapt for a paper, and every option."""

from dataclasses import asdict
from pathlib import PureWindowsPath

from ...options import FILE_OPTIONS
from ...result import Analysis
from ...version import __version__
from ...words import counted
from ..page import table, tag
from .sections import Section

_FIELD_PAPER = (
    "Jeong C-S, Kim D (2016). Structure-based Markov random field model for "
    "representing evolutionary constraints on functional sites. BMC Bioinformatics "
    "17, 99."
)
_HIERARCHY_PAPER = (
    "Neuwald AF, Altschul SF (2016). Inference of functionally-relevant "
    "N-acetyltransferase residues based on statistical correlations. PLoS Comput Biol."
)
_WEIGHTS = {
    "sampled": "weighted by the number of others that agree at randomly drawn columns",
    "identity": "weighted by the number of others that are 80% identical",
    "henikoff": "given position-based weights",
    "none": "not weighted",
}


def methods(analysis: Analysis) -> Section:
    """Return what was done, with which options, to which inputs."""
    options = {k: v for k, v in asdict(analysis.options).items() if v is not None}
    # A file's folder is no business of the page's readers. This kind of path splits at
    # either slash, wherever the analysis was made.
    for name in options.keys() & FILE_OPTIONS:
        options[name] = PureWindowsPath(options[name]).name
    typed = ", ".join(
        f"{name}={int(value) if isinstance(value, bool) else value}"
        for name, value in options.items()
    )
    structure, source = analysis.structure, analysis.source
    inputs = [
        [f"{source.name} ({source.format})", tag("code", source.checksum)],
        [
            f"{structure.name} (its residues and coordinates)",
            tag("code", structure.checksum()),
        ],
    ]
    papers = [_FIELD_PAPER] + [_HIERARCHY_PAPER] * bool(analysis.member)
    return [
        tag("h2", "Methods"),
        tag("p", _field(analysis), _hierarchy(analysis)),
        tag("h3", "Options"),
        tag("p", tag("code", typed)),
        table(["Input", "SHA-256"], inputs),
        tag("h3", "References"),
        tag("ol", *(tag("li", paper) for paper in papers)),
    ]


def _field(analysis: Analysis) -> str:
    options, source, field = analysis.options, analysis.source, analysis.field
    graph = (
        "that the user gave"
        if options.graph
        else f"whose Cβ atoms (Cα for glycine) lie within {options.cutoff:g} Å"  # noqa: RUF001
    )
    return (
        f"{analysis.structure.name} was analysed with smrf_pymol {__version__}. Of the "
        f"{source.rows:,} sequences in {source.name}, the {analysis.rows_used:,} that "
        f"cover at least {options.min_row_coverage:.0%} of the protein were kept, and "
        f"were {_WEIGHTS[options.weights]} ({max(analysis.effective_rows):,.0f} "
        "effective sequences). A Markov random field [1] with 21 states at each of "
        f"{field.graph.nodes:,} columns, and couplings on the {len(field.w):,} pairs "
        f"of residues {graph}, was fitted by maximum pseudolikelihood with L2 "
        f"penalties of {field.lambda_v:.3g} on nodes and {field.lambda_w:.3g} on "
        "edges. "
        + "The fit did not converge. "
        * (not field.converged)
        + "A pair's score is the Frobenius norm of its couplings less the average "
        "product. A residue's constraint (nw) is the Kullback-Leibler divergence of "
        "its column's frequencies from those of its node's own terms, and its "
        "conservation is their Jensen-Shannon divergence from the BLOSUM62 background, "
        "times the share of sequences without a gap. All three are Z-scores. Site "
        "probabilities come from smrf_pymol's logistic regressions on conservation, "
        "coevolution, residue type, burial and pockets. A mutation's effect is the "
        "change in the field's log probability and in the mean BLOSUM62 score against "
        "the column, scaled by burial."
    )


def _hierarchy(analysis: Analysis) -> str:
    if analysis.member is None:
        return ""
    options, subgroups = analysis.options, analysis.member.subgroups
    realigned = " Each was then realigned, with columns of its own." * options.realign
    if subgroups.given:
        return f" The user's own subgroups got patterns after [2].{realigned}"
    return (
        " Subgroups were found under the model of Bayesian partitioning with pattern "
        f"selection [2], as the consensus of {counted(options.runs, 'run')} of "
        f"smrf_pymol's own search (seed {options.seed}), with at least "
        f"{subgroups.hierarchy.min_size:,} sequences in each, at most "
        f"{counted(options.height, 'level')}, and patterns of {options.least_columns} "
        f"to {options.most_columns} columns.{realigned}"
    )

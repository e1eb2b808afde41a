"""The one pipeline, from a structure and an alignment to an `Analysis`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from .alignment.columns import conservation_scores, coverage
from .alignment.file import AlignmentFile
from .alignment.sample import Sample, take_sample
from .arrays import Table
from .compute import Workers, announcing_compilation
from .errors import InputError
from .lineage import Member
from .mrf.field import Field, fit_field
from .mrf.graph import Graph
from .mrf.objective import Problem
from .mrf.scores import node_scores, pair_scores, z_scores
from .options import Options
from .progress import Progress, silent
from .result import Analysis, Source
from .sites.prediction import predict_sites
from .structure.confidence import plddt
from .structure.contacts import Contacts
from .structure.matching import Match, choose_alignment
from .structure.model import Structure
from .structure.search import check_width
from .subgroups import Subgroups, filled_columns, find_subgroups
from .topology import choose_edges


def analyze(
    structure: Structure,
    alignment: AlignmentFile,
    options: Options,
    progress: Progress = silent,
    before_hierarchy: Callable[[Analysis], None] = lambda _: None,
) -> Analysis:
    """Match the two inputs, fit and score the field, and find the subgroups.

    If subgroups are sought, `before_hierarchy` first gets the analysis without them.

    Raises
    ------
    InputError
        If the inputs do not belong together or hold too little to fit.
    """
    with Workers(options.threads) as workers, announcing_compilation(progress):
        progress("Matching the alignment to the structure", 0)
        with _blaming(alignment.name):
            number, match = choose_alignment(
                structure, alignment.alignments, options.query, workers
            )
            chosen = alignment.alignments[number]
            resolved = match.residue_of_node() >= 0
            proteins = [
                np.flatnonzero(resolved & (match.protein_of_node == protein))
                for protein in range(len(match.proteins))
            ]
            progress("Weighing the rows", 0)
            sample = take_sample(chosen, match.columns, proteins, options, workers)

        confidence = plddt(structure, options.predicted)
        doubtful = np.zeros(len(structure), bool)
        if confidence is not None:
            doubtful = confidence < options.min_plddt
        contacts, notes = choose_edges(structure, match, sample, doubtful, options)
        field = _fit(sample, match, contacts, options, workers, progress)

        pairs = pair_scores(field)
        thin = coverage(field.counts) < max(options.min_column_coverage, 1e-9)
        raw = node_scores(field, pairs) | conservation_scores(field.counts)
        scores: dict[str, Table] = {
            name: z_scores(np.where(resolved & ~thin, values, np.nan))
            for name, values in raw.items()
        }
        pair_z = z_scores(pairs)
        prediction = predict_sites(structure, match, field, pair_z, scores, doubtful)
        scores["specificity"] = np.full(len(thin), np.nan)
        analysis = Analysis(
            structure=structure,
            options=options,
            source=Source(
                name=alignment.name,
                checksum=alignment.checksum,
                format=chosen.format,
                number=number,
                alignments=len(alignment.alignments),
                rows=chosen.rows,
                columns=chosen.columns,
                notes=(*chosen.notes, *notes),
            ),
            match=match,
            rows_used=len(sample.rows),
            paired_rows=sample.paired_rows(),
            effective_rows=sample.effective_rows,
            doubtful=doubtful,
            thin=thin,
            contacts=contacts,
            field=field,
            pair_scores=pairs,
            pair_z=pair_z,
            column_scores=scores,
            prediction=prediction,
            member=None,
            covariation=None,
        )
        if not options.hierarchy:
            return analysis
        before_hierarchy(analysis)
        rows, nodes = _part_for_hierarchy(sample, proteins, thin)
        subgroups = find_subgroups(
            chosen, rows, match.columns[nodes], nodes + 1, options, workers, progress
        )
        edges = match.columns[contacts.edges]
        covariation = subgroups.covariation(edges, options.seed, workers, progress)
    specificity = np.full(len(thin), np.nan)
    specificity[nodes] = subgroups.hierarchy.specificity
    return replace(
        analysis,
        column_scores=scores | {"specificity": np.where(resolved, specificity, np.nan)},
        member=Member(subgroups, structure, match),
        covariation=covariation,
    )


def analyze_family(
    alignment: AlignmentFile, options: Options, progress: Progress = silent
) -> Subgroups:
    """Find the hierarchy of a file's first alignment, without a structure."""
    first = alignment.alignments[0]
    columns = filled_columns(first, options.min_column_coverage)
    if len(columns) == 0:
        raise InputError(
            f"{alignment.name}: no column is {options.min_column_coverage:.0%} filled; "
            "lower min_column_coverage."
        )
    with _blaming(alignment.name):
        check_width(len(columns))
    with Workers(options.threads) as workers, announcing_compilation(progress):
        rows = np.arange(first.rows)
        return find_subgroups(
            first, rows, columns, columns + 1, options, workers, progress
        )


def _part_for_hierarchy(
    sample: Sample, proteins: list[NDArray[np.int64]], thin: NDArray[np.bool_]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the rows and nodes in which to look for subgroups.

    The chains of a cleaved protein, or of a complex whose rows are paired, count
    together. Otherwise the largest protein stands alone.
    """
    present = sample.weights > 0
    if present.all(axis=0).mean() < 0.8:
        largest = int(np.argmax([len(nodes) for nodes in proteins]))
        proteins, present = [proteins[largest]], present[[largest]]
    nodes = np.unique(np.concatenate([np.arange(n[0], n[-1] + 1) for n in proteins]))
    if not thin[nodes].all():
        nodes = nodes[~thin[nodes]]
    return sample.rows[present.any(axis=0)], nodes


@contextmanager
def _blaming(file_name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{file_name}: {error}") from None


def _fit(
    sample: Sample,
    match: Match,
    contacts: Contacts,
    options: Options,
    workers: Workers,
    progress: Progress,
) -> Field:
    graph = Graph(len(match.columns), contacts.edges)
    # Columns without edges do not count, or a domain of a long protein would be
    # penalised less than the same domain alone.
    lambda_w = options.lambda_w * float(graph.degrees[graph.degrees > 0].mean())
    problem = Problem(
        states=sample.states,
        weights=sample.weights,
        segments=match.protein_of_node,
        graph=graph,
        lambda_v=lambda_w if options.lambda_v is None else options.lambda_v,
        lambda_w=lambda_w,
    )
    return fit_field(problem, options.tolerance, workers, progress)

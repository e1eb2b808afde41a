"""Coevolution scores of a fitted field, for its edges and for its nodes."""

import numpy as np

from ..alignment.alphabet import GAP
from ..alignment.columns import frequencies, kl_divergence
from ..arrays import Table
from .field import Field
from .graph import Graph

#: The Z-score above which the ``fc`` score counts a pair as coevolving.
COEVOLVING_Z = 3


def z_scores(values: Table) -> Table:
    """Standardise the values that are not NaN; zeros if they do not vary."""
    known = values[~np.isnan(values)]
    if len(known) == 0 or np.ptp(known) < 1e-12:
        return values * 0
    return (values - known.mean()) / known.std()


def pair_scores(field: Field) -> Table:
    """Return each table's norm over the amino acids, less the average product."""
    tables = field.w[:, :GAP, :GAP]
    norms = np.sqrt(np.einsum("eab,eab->e", tables, tables), dtype=np.float64)
    means = _mean_over_edges(field.graph, norms)
    return norms - means[field.graph.edges].prod(axis=1) / norms.mean()


def node_scores(field: Field, pairs: Table) -> dict[str, Table]:
    """Return ``nw``, ``ew`` and ``fc``; NaN for a node without edges."""
    preferences = frequencies(np.exp(field.v, dtype=np.float64))
    nw = kl_divergence(frequencies(field.counts), preferences)
    coevolving = (z_scores(pairs) > COEVOLVING_Z).astype(np.float64)
    return {
        "nw": np.where(field.graph.degrees > 0, nw, np.nan),
        "ew": _mean_over_edges(field.graph, pairs),
        "fc": _mean_over_edges(field.graph, coevolving),
    }


def _mean_over_edges(graph: Graph, values: Table) -> Table:
    sums = np.bincount(graph.edges.ravel(), values.repeat(2), graph.nodes)
    return sums / np.where(graph.degrees > 0, graph.degrees, np.nan)

"""Whether a pattern is conserved across phyla, and so is not just recent descent."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..alignment.alphabet import GAP, Codes
from ..alignment.taxonomy import read_taxonomy
from ..arrays import Indices, Mask
from .model import Hierarchy
from .residue_sets import HOLDS
from .tables import read_values


class PhylumCheck(NamedTuple):
    """The outcome for each node.

    Attributes
    ----------
    phyla
        The number of phyla in each subtree. A node with one may reflect only descent.
    cross_phylum
        For each node's pattern columns: whether at least half of the weight matches in
        each of two phyla or more.
    """

    phyla: Indices
    cross_phylum: tuple[Mask, ...]


def phyla_of_headers(headers: Sequence[str]) -> list[str]:
    """Return each row's phylum; empty where its header states none."""
    return [
        (read_taxonomy(header).phylum or "") if "{" in header else ""
        for header in headers
    ]


def read_phyla(path: Path, headers: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return each row's phylum from a table of names and phyla, and notes on it."""
    return read_values(path, headers, ("phylum",))


def check_phyla(
    hierarchy: Hierarchy, codes: Codes, phyla: Sequence[str]
) -> PhylumCheck | None:
    """Make the cross-phylum check, or return None if no row has a phylum."""
    numbers = {name: i for i, name in enumerate(dict.fromkeys(filter(None, phyla)))}
    if not numbers:
        return None
    of_row = np.array([numbers.get(name, -1) for name in phyla])
    counts, crossing = [], []
    for node, pattern in enumerate(hierarchy.patterns):
        rows = hierarchy.members(node)
        rows = rows[of_row[rows] >= 0]
        phylum, weights = of_row[rows], hierarchy.weights[rows]
        counts.append(len(np.unique(phylum)))
        conserving = []
        for column, chosen in zip(pattern.columns, pattern.sets, strict=True):
            residues = np.minimum(codes[rows, column], GAP)
            present = np.bincount(phylum, weights * (residues < GAP))
            matching = np.bincount(
                phylum, weights * np.append(HOLDS[chosen], 0)[residues]
            )
            conserving.append(np.sum((present > 0) & (2 * matching >= present)))
        crossing.append(np.array(conserving) >= 2)
    return PhylumCheck(np.array(counts, np.int64), tuple(crossing))

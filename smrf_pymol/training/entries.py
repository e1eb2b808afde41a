"""Reading a folder of proteins with known sites.

The folder has an ``index.tsv`` with the columns ``id``, ``chain`` and
``protein_group``. Each ``id`` is a folder with ``structure.pdb.gz``, ``alignment.*``
and a ``sites.tsv`` with the columns ``chain``, ``resi`` and ``kind``.
"""

import csv
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from ..alignment.file import AlignmentFile
from ..analysis import analyze
from ..arrays import Indices, Mask, Table
from ..errors import InputError
from ..mrf.field import Field
from ..options import Options
from ..plugin.commands import EXAMPLE_ALIGNMENT
from ..plugin.headless import read_structure_file
from ..result import Analysis
from ..sites.features import Description
from ..sites.prediction import descriptions
from ..structure.matching import Match
from ..structure.model import Structure
from ..structure.profile import Profile

#: The kinds in ``sites.tsv`` that make up each label.
LABELS = {
    "catalytic": ("catalytic",),
    "ligand": ("ligand",),
    "binding": ("ligand", "metal"),
    "allosteric": ("allosteric",),
    "site": ("catalytic", "ligand", "metal"),
}


@dataclass(frozen=True, eq=False)
class Entry:
    """One labelled chain.

    Attributes
    ----------
    name, group
        Entries of one protein have the same group.
    description
        The features of its most complete copy.
    in_chain
        For each residue of the structure, whether it is in the labelled chain.
    nodes, labels
        For each residue of that chain, its node or -1, and each of `LABELS`.
    """

    name: str
    group: str
    description: Description
    in_chain: Mask
    nodes: Indices
    labels: dict[str, Mask]

    def targets(self, label: str) -> Mask:
        """Return a label for each residue of the described body."""
        positive = self.nodes[self.labels[label] & (self.nodes >= 0)]
        return np.isin(self.description.body.nodes, positive)

    def on_chain(self, values: Table) -> Table:
        """Move values from the body to the labelled chain; NaN where not scored."""
        nodes, scored = self.description.body.nodes, self.description.evidence.scored
        by_node = np.full(max(nodes.max(), self.nodes.max()) + 2, np.nan)
        by_node[nodes[scored]] = values[scored]
        return by_node[self.nodes]


def read_tsv(path: Path, *columns: str) -> list[dict[str, str]]:
    """Return the rows of a tab-separated table whose header has these `columns`."""
    with Path(path).open(newline="", encoding="utf-8") as stream:
        reader = csv.DictReader(stream, delimiter="\t")
        if not set(columns) <= set(reader.fieldnames or ()):
            raise InputError(f"{path}: needs the columns {', '.join(columns)}.")
        return list(reader)


def entry_files(folder: Path) -> tuple[Path, Path]:
    """Return the paths of an entry's structure and alignment."""
    alignment = next(folder.glob("alignment.*"), folder / "alignment.a3m")
    return folder / "structure.pdb.gz", alignment


def analyse_entry(folder: Path, **options: Any) -> Analysis:
    """Analyse an entry, without the hierarchy."""
    structure, alignment = entry_files(folder)
    return analyze(
        read_structure_file(structure),
        AlignmentFile.read(alignment),
        Options(hierarchy=False, **options),
    )


def read_entries(folder: Path) -> Iterator[tuple[Entry, Analysis]]:
    """Analyse each entry of a folder, except those of the bundled example's family."""
    index = read_tsv(folder / "index.tsv", "id", "chain", "protein_group")
    if not index:
        raise InputError(f"{folder / 'index.tsv'}: lists no entries; add some.")
    for row in index:
        analysis = analyse_entry(folder / row["id"])
        if not in_example_family(analysis.structure):
            sites = read_tsv(folder / row["id"] / "sites.tsv", "chain", "resi", "kind")
            yield make_entry(row, sites, analysis), analysis


def make_entry(
    row: dict[str, str], sites: list[dict[str, str]], analysis: Analysis
) -> Entry:
    """Join a row of the index, the rows of its sites, and its analysis."""
    structure, match = analysis.structure, analysis.match
    in_chain = np.array([r.chain == row["chain"] for r in structure.residues])
    numbers = np.array([r.resi for r in structure.residues])[in_chain]
    own = [site for site in sites if site["chain"] == row["chain"]]
    labels = {
        label: np.isin(numbers, [s["resi"] for s in own if s["kind"] in kinds])
        for label, kinds in LABELS.items()
    }
    description = next(descriptions(*site_inputs(analysis)))
    nodes = match.nodes[in_chain]
    return Entry(row["id"], row["protein_group"], description, in_chain, nodes, labels)


def site_inputs(
    analysis: Analysis,
) -> tuple[Structure, Match, Field, Table, Mapping[str, Table], Mask]:
    """Return the parts of an analysis that the predictors take, in their order."""
    return (
        analysis.structure,
        analysis.match,
        analysis.field,
        analysis.pair_z,
        analysis.column_scores,
        analysis.doubtful,
    )


def in_example_family(structure: Structure) -> bool:
    """Return whether the profile of the bundled alignment finds any of the chains."""
    chains = [structure.codes[chain] for chain in structure.chains]
    return any(hit is not None for hit in _example_profile().align(chains))


@cache
def _example_profile() -> Profile:
    return Profile(AlignmentFile.read(EXAMPLE_ALIGNMENT).alignments[0])

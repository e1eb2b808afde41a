"""The result of an analysis, from which all pictures and tables are made."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .arrays import Table
from .errors import InputError
from .hierarchy.covariation import Covariation
from .lineage import Member
from .mrf.field import Field
from .options import Options
from .sites.mutations import MutationModel, mutation_model
from .sites.prediction import Prediction
from .structure.contacts import Contacts
from .structure.matching import Match
from .structure.model import Structure

#: Residues closer in sequence than this touch in any fold, so are not shown by default.
LEAST_SEPARATION = 6


@dataclass(frozen=True)
class Source:
    """The alignment that was used: `number`, from 0, of the file's `alignments`."""

    name: str
    checksum: str
    format: str
    number: int
    alignments: int
    rows: int
    columns: int
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Analysis:
    """Everything that was found about one structure. NaN means "not scored".

    Attributes
    ----------
    structure, options, source
        The inputs.
    match
        Which residue has which column. The modelled columns are the field's nodes.
    rows_used, paired_rows, effective_rows
        Rows in all; for each two proteins; and for each protein, after weighting.
    doubtful
        For each residue, whether its pLDDT is too low for it to make contacts.
    thin
        For each node, whether too few rows cover it for a score.
    contacts, field
        The graph, and the model fitted on it.
    pair_scores, pair_z
        For each edge.
    column_scores
        For each node, by the score's name.
    prediction
        The functional sites, and the reasons for them.
    member, covariation
        The family's subgroups, and how much of each edge they explain. None without
        the hierarchy, and while its search has not finished.
    """

    structure: Structure
    options: Options
    source: Source
    match: Match
    rows_used: int
    paired_rows: NDArray[np.int64]
    effective_rows: tuple[float, ...]
    doubtful: NDArray[np.bool_]
    thin: NDArray[np.bool_]
    contacts: Contacts
    field: Field
    pair_scores: Table
    pair_z: Table
    column_scores: Mapping[str, Table]
    prediction: Prediction
    member: Member | None
    covariation: Covariation | None

    def __repr__(self) -> str:
        return f"<Analysis of {self.structure.name} with {self.source.name}>"

    def renamed(self, name: str) -> "Analysis":
        """Return the analysis of the same structure under another name."""
        if name == self.structure.name:
            return self
        structure = replace(self.structure, name=name)
        member = self.member and replace(self.member, structure=structure)
        return replace(self, structure=structure, member=member)

    @cached_property
    def mutations(self) -> MutationModel:
        """The predicted effects of substitutions."""
        return mutation_model(
            self.structure, self.match, self.field, self.thin, self.doubtful
        )

    def node_scores(self, name: str) -> Table:
        """Return any of the scores in `SCALES` for each node."""
        if name == "sensitivity":
            return self.mutations.sensitivity()
        return {**self.column_scores, **self.prediction.scores}[name]

    def family(self) -> Member:
        """Return `member`, or say why there is none."""
        if self.member is None:
            name = self.structure.name
            raise InputError(
                f"The search for subgroups of {name} has not finished; let smrf run to "
                "its end."
                if self.options.hierarchy
                else f"{name} was analysed with hierarchy=0; run smrf with hierarchy=1."
            )
        return self.member

    def residue_name(self, residue: int, with_chain: bool = False) -> str:
        """Return a residue's label, after its chain's if there are several proteins."""
        needed = with_chain or len(self.match.proteins) > 1
        prefix = self.structure.chain_prefix(residue) if needed else ""
        return prefix + self.structure.label(residue)

    def scores(self, name: str) -> Table:
        """Return a score for each of ``structure.residues``."""
        return np.append(self.node_scores(name), np.nan)[self.match.nodes]

    def top_nodes(self, name: str, count: int) -> NDArray[np.int64]:
        """Return the nodes with the highest score, best first."""
        values = self.node_scores(name)
        order = np.argsort(-values, kind="stable")
        return order[~np.isnan(values[order])][:count]

    def between_chains(self) -> NDArray[np.bool_]:
        """Return, for each edge, whether it occurs only between chains."""
        chains = self.structure.chain_of[self.contacts.residues[self.contacts.first()]]
        return chains[:, 0] != chains[:, 1]

    def edge_kinds(self) -> NDArray[np.str_]:
        """Return whether each edge covaries ``within`` subgroups or only ``between``.

        It is empty where neither is clear, and without the hierarchy.
        """
        if self.covariation is None:
            return np.full(len(self.pair_z), "")
        kinds = [self.covariation.holds_within, self.covariation.reflects_subgroups]
        return np.select(kinds, ["within", "between"], "")

    def ranked_edges(self, separation: int = LEAST_SEPARATION) -> NDArray[np.int64]:
        """Return edges, best first, without near neighbours or thin columns."""
        edges = self.contacts.edges
        apart = self.between_chains() | (edges[:, 1] - edges[:, 0] >= separation)
        order = np.argsort(-self.pair_z, kind="stable")
        return order[(apart & ~self.thin[edges].any(axis=1))[order]]

    def chain_names(self, protein: int) -> list[str]:
        """Return the names of a protein's copies."""
        chains = self.match.proteins[protein].chains
        return list(dict.fromkeys(map(self.structure.chain_name, chains)))

    def chain_coverage(self, protein: int) -> float:
        """Return the share of a protein's residues that have a column."""
        own = np.isin(self.structure.chain_of, self.match.proteins[protein].chains)
        return float(np.mean(self.match.nodes[own] >= 0))

    def thin_residues(self) -> int:
        """Return the number of thin columns that have a residue in the structure."""
        return int((self.thin & (self.match.residue_of_node() >= 0)).sum())

"""The rows and lines that explain sites and mutations."""

from collections.abc import Iterable, Sequence

import numpy as np

from ..alignment.alphabet import AMINO_ACIDS, LETTERS, Codes
from ..result import Analysis
from ..sites.mutations import sequence_energies
from ..substitutions import Substitution
from .tsv import Row


def reasons(analysis: Analysis, node: int, score: str = "site") -> str:
    """Return what raised (+) and lowered (-) a node's score most, in log odds."""
    found = analysis.prediction.reasons(node, score)
    return "; ".join(f"{reason.text} ({reason.log_odds:+.1f})" for reason in found)


def reason_rows(analysis: Analysis, residues: Iterable[int], score: str) -> list[Row]:
    """Return each residue's score, its rank in the protein, and the reasons."""
    values, rows = analysis.node_scores(score), []
    for number in residues:
        residue, node = (
            analysis.structure.residues[number],
            analysis.match.nodes[number],
        )
        scored = node >= 0 and not np.isnan(values[node])
        unscored = "too few rows cover it" if node >= 0 else "the alignment lacks it"
        rows.append(
            {
                "chain": residue.chain,
                "resi": residue.resi,
                "residue": analysis.residue_name(number),
                score: float(values[node]) if scored else None,
                "rank": int((values > values[node]).sum()) + 1 if scored else None,
                "why": reasons(analysis, node, score) if scored else unscored,
            }
        )
    return rows


def every_substitution(analysis: Analysis, nodes: Iterable[int]) -> list[Substitution]:
    """Return the 19 substitutions of each node that has a residue of known type."""
    residues, model = analysis.match.residue_of_node(), analysis.mutations
    return [
        Substitution(int(residues[node]), code)
        for node in nodes
        if not np.isnan(model.effects[node, 0])
        for code in range(len(AMINO_ACIDS))
        if code != model.wild_type[node]
    ]


def mutation_rows(analysis: Analysis) -> list[Row]:
    """Return the effect of every single substitution."""
    structure, nodes = analysis.structure, analysis.match.nodes.tolist()
    effects, thin = analysis.mutations.effects.tolist(), analysis.thin.tolist()
    return [
        {
            "chain": structure.residues[residue].chain,
            "resi": structure.residues[residue].resi,
            "wt": LETTERS[structure.codes[residue]],
            "mut": AMINO_ACIDS[code],
            "effect": effects[nodes[residue]][code],
            "thin": int(thin[nodes[residue]]),
        }
        for residue, code in every_substitution(analysis, range(len(effects)))
    ]


def mutant_rows(
    analysis: Analysis, mutants: Iterable[Sequence[Substitution]]
) -> list[Row]:
    """Return each mutant's effect, and the share of single ones that are milder."""
    model, nodes = analysis.mutations, analysis.match.nodes
    singles = np.sort(model.effects[np.nan_to_num(model.effects) != 0])
    rows = []
    for mutant in mutants:
        effect = model.effect({int(nodes[residue]): code for residue, code in mutant})
        names = (analysis.residue_name(r) + AMINO_ACIDS[code] for r, code in mutant)
        rows.append(
            {
                "mutation": "+".join(names),
                "effect": effect,
                "worse_than": 1
                - float(singles.searchsorted(effect, "right") / len(singles)),
                "thin": any(analysis.thin[nodes[residue]] for residue, _ in mutant),
            }
        )
    return rows


def energy_rows(analysis: Analysis, names: Sequence[str], rows: Codes) -> list[Row]:
    """Return each sequence's energy, and its excess over the structure's own."""
    wild_type = analysis.mutations.wild_type
    own, *energies = sequence_energies(analysis.field, np.vstack([wild_type, rows]))
    identities = (rows == wild_type).mean(axis=1).tolist()
    return [
        {
            "name": name,
            "energy": float(energy),
            "excess": float(energy - own),
            "identity": identity,
        }
        for name, energy, identity in zip(names, energies, identities, strict=True)
    ]

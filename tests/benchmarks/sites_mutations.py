"""Predicted against measured effects of substitutions. Part of sites.py."""

import numpy as np
from datasets import DATA
from scipy.stats import spearmanr

from smrf_pymol.alignment.alphabet import encode
from smrf_pymol.sites.mutations import mutation_model, sequence_energies
from smrf_pymol.training.entries import analyse_entry, read_tsv


def correlations(row):
    """Return Spearman's rho of independent columns, the field, and the effects."""
    folder = DATA / "dms" / row["id"]
    found, table = analyse_entry(folder), read_tsv(folder / "effects.tsv")
    structure, match, field = found.structure, found.match, found.field
    model = mutation_model(structure, match, field, found.thin, found.doubtful)
    node_of = dict(
        zip((r.key[1:] for r in structure.residues), match.nodes, strict=True)
    )
    nodes = np.array([node_of[line["chain"], line["resi"]] for line in table])
    codes = encode("".join(line["mut"] for line in table))
    sign = -1 if "HIGHER = worse" in row["effect_meaning"] else 1
    measured = [sign * float(line["effect"]) for line in table]

    logs = np.log1p(field.counts)
    mutants = np.tile(model.wild_type, (len(table), 1))
    mutants[np.arange(len(table)), nodes] = codes
    energies = sequence_energies(field, mutants)
    gains = sequence_energies(field, model.wild_type[None]) - energies
    predictions = (
        logs[nodes, codes] - logs[nodes, model.wild_type[nodes]],
        gains,
        gains * model.burial[nodes],
        model.effects[nodes, codes],
    )
    return [spearmanr(values, measured).statistic for values in predictions]


def report():
    print(f"\n{'Mutations, Spearman':<26}independent    field  x burial  + BLOSUM62")
    index = read_tsv(DATA / "dms" / "index.tsv")
    results = {row["id"]: correlations(row) for row in index}
    results["mean (target 0.62)"] = np.mean(list(results.values()), axis=0)
    for name, values in results.items():
        print(f"{name:<26}" + "".join(f"{value:>10.3f}" for value in values))

"""The predictors on coarse models and non-enzymes, and their time. Part of sites.py."""

import timeit
from functools import partial

import numpy as np
from datasets import DATA
from sites_atoms import with_atoms

from smrf_pymol.alignment.file import AlignmentFile
from smrf_pymol.analysis import analyze
from smrf_pymol.sites.prediction import predict_sites
from smrf_pymol.training.entries import entry_files, site_inputs
from smrf_pymol.training.fitting import fit_predictors, folds
from smrf_pymol.training.metrics import average_precision, measure

MODELS = {"backbone": ("N", "CA", "C", "O"), "C-alpha": ("CA",)}
#: Model-labelled.
NON_ENZYMES = {
    "1a6mA_misc": "myoglobin",
    "1dlwA_psicov": "truncated haemoglobin",
    "1c52A_psicov": "cytochrome c552",
    "1cznA_psicov": "flavodoxin",
    "1h98A_psicov": "ferredoxin",
    "2arcA_psicov": "AraC",
}
TIMED = ("1a6mA_misc", "1aqlA_pfam", "1qwnA_csa300")


def coarse_models(entries, analyses):
    print("\nWith fewer atoms and the same field: catalytic AP, ligand AP")
    analysis_of = dict(zip(entries, analyses, strict=True))
    fitted = [(fit_predictors(seen), unseen) for seen, unseen in folds(entries)]
    for title, names in MODELS.items():
        scores = {"catalytic": {}, "binding": {}}
        for predictors, unseen in fitted:
            for entry in unseen:
                structure, *rest = site_inputs(analysis_of[entry])
                found = predict_sites(with_atoms(structure, names), *rest, predictors)
                for name, by_entry in scores.items():
                    by_entry[entry.name] = found.scores[name][
                        entry.description.body.nodes
                    ]
        means = (
            measure(entries, scores[name], label, average_precision).mean()
            for name, label in (("catalytic", "catalytic"), ("binding", "ligand"))
        )
        print(f"  {title:<10}", *(f"{mean:.3f}" for mean in means))


def best_time(function, *arguments):
    return 1e3 * min(timeit.repeat(partial(function, *arguments), number=1, repeat=7))


def report(entries, analyses, scores):
    coarse_models(entries, analyses)
    print("Highest catalytic probability")
    best = {e.name: np.nanmax(e.on_chain(scores["catalytic"][e.name])) for e in entries}
    enzymes = [best[e.name] for e in entries if e.labels["catalytic"].any()]
    print(f"  {'median enzyme':<22}{np.median(enzymes):.2f}")
    for name, protein in NON_ENZYMES.items():
        print(f"  {protein:<22}{best[name]:.2f}")
    print("Milliseconds: prediction, whole analysis")
    for entry, analysis in zip(entries, analyses, strict=True):
        if entry.name in TIMED:
            file = AlignmentFile.read(entry_files(DATA / "sites" / entry.name)[1])
            own = best_time(predict_sites, *site_inputs(analysis))
            whole = best_time(analyze, analysis.structure, file, analysis.options)
            size = f"{len(entry.nodes)} residues, {analysis.source.rows} rows"
            print(f"  {size:<26}{own:>5.0f}{whole:>6.0f}")

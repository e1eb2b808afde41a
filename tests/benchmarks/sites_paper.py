"""The evaluation of Jeong & Kim 2016, repeated on other proteins. Part of sites.py."""

from collections import defaultdict
from dataclasses import replace
from functools import partial

import numpy as np
from datasets import DATA
from scipy.stats import wilcoxon

from smrf_pymol.alignment.file import AlignmentFile
from smrf_pymol.alignment.model import Insertions
from smrf_pymol.analysis import analyze
from smrf_pymol.sites.prediction import predict_sites
from smrf_pymol.training.entries import entry_files, site_inputs
from smrf_pymol.training.fitting import fit_predictors, folds
from smrf_pymol.training.metrics import (
    auc,
    average_precision,
    by_protein,
    chain_scores,
    measure,
    top_precision,
)

DEPTHS = (0.1, 0.25, 0.5, 1, 2, 5)


def plain(entries, name):
    """Return one of the analysis's own Z-scores for every entry."""
    return {entry.name: entry.description.evidence.scores[name] for entry in entries}


def pairs(entries, analyses):
    print("\nFig. 2, share of pairs with a functional residue: top L/10, L/2, L; all")
    paper = {
        "catalytic": "0.065-0.072; 0.045-0.049",
        "allosteric": "0.063-0.083; 0.059-0.062",
    }
    for label, theirs in paper.items():
        shares = defaultdict(list)
        for entry, analysis in zip(entries, analyses, strict=True):
            if entry.labels[label].any():
                ranked = analysis.contacts.edges[np.argsort(-analysis.pair_z)]
                hits = np.isin(ranked, entry.nodes[entry.labels[label]]).any(axis=1)
                for rank in (0.1, 0.5, 1, len(hits)):
                    top = hits[: round(rank * len(entry.nodes))]
                    shares[min(rank, 2)].append((entry.group, top.mean()))
        means = (f"{by_protein(values).mean():.3f}" for values in shares.values())
        print(f"  {label:<11}", *means, f" paper: {theirs}")


def residues(entries):
    print("Fig. 3, share of functional residues among the best: nw, ew, fc; all")
    paper = {
        ("catalytic", 0.01): "0.284 0.056 0.030; 0.036",
        ("catalytic", 0.05): "nw over 5.8 times chance",
        ("allosteric", 0.01): "nw 0.052-0.061, 1.5 to 3 times chance",
        ("allosteric", 0.05): "the same",
    }
    for (label, share), theirs in paper.items():
        top = partial(top_precision, share=share)
        means = [
            measure(entries, plain(entries, n), label, top) for n in ("nw", "ew", "fc")
        ]
        means.append(
            measure(entries, plain(entries, "nw"), label, lambda _, y: y.mean())
        )
        shown = (f"{values.mean():.3f}" for values in means)
        print(f"  {label:<11}{share:.0%}", *shown, f" paper: {theirs}")


def compare(title, entries, label, before, after):
    old, new = (measure(entries, scores, label, auc) for scores in (before, after))
    print(
        f"  {title:<26}{old.mean():.3f} to {new.mean():.3f}, higher in "
        f"{np.mean(new > old):.0%} of {len(new)}, p {wilcoxon(new, old).pvalue:.1g}"
    )


def combinations(entries, scores):
    print("Fig. 4, AUC of ew and of nw. Paper: 0.663 to 0.733, higher in 64%")
    compare("any site", entries, "site", plain(entries, "ew"), plain(entries, "nw"))
    print(
        "Tables 1-3, AUC on adding nw. Paper: higher in 85% (InterPro), all sets gain"
    )
    kinds = ("binding", "catalytic", "allosteric")
    for kind in kinds:
        for name in ("kld", "jsd"):
            before, after = plain(entries, name), scores[f"{kind}_{name}"]
            compare(f"{kind}, {name}", entries, kind, before, after)
    print("Table 4, weights of nw and kld, and the intercept")
    models = fit_predictors(entries).models
    for kind in kinds:
        model = models[f"{kind}_kld"]
        print(
            f"  {kind:<11}", *(f"{x:6.2f}" for x in (*model.weights, model.intercept))
        )


def with_rows(analysis, file, count):
    """Repeat an analysis with the protein's own row and others drawn at random."""
    whole, own = file.alignments[0], analysis.match.proteins[0].row
    others = np.random.default_rng(0).permutation(np.delete(np.arange(whole.rows), own))
    rows = [own, *others[: count - 1]]
    part = replace(
        whole,
        codes=whole.codes[rows],
        headers=[whole.headers[row] for row in rows],
        insertions=Insertions.none(len(rows)),
    )
    return analyze(
        analysis.structure, replace(file, alignments=(part,)), analysis.options
    )


def depth(entries, analyses):
    analysis_of = dict(zip(entries, analyses, strict=True))
    figures = defaultdict(lambda: defaultdict(list))
    for seen, unseen in folds(entries):
        predictors = fit_predictors(seen)
        for entry in unseen:
            analysis, labels = analysis_of[entry], entry.labels["catalytic"]
            if not labels.any() or analysis.source.rows <= DEPTHS[-1] * len(labels):
                continue
            file = AlignmentFile.read(entry_files(DATA / "sites" / entry.name)[1])
            for ratio in DEPTHS:
                part = with_rows(analysis, file, round(ratio * len(labels)))
                predicted = predict_sites(*site_inputs(part), predictors)
                nodes = part.match.nodes[entry.in_chain]
                nw = chain_scores(part.column_scores["nw"], nodes)
                catalytic = chain_scores(predicted.scores["catalytic"], nodes)
                for title, value in {
                    "nw, top L/20": top_precision(nw, labels, 0.05),
                    "nw, top L/10": top_precision(nw, labels, 0.1),
                    "catalytic, AP": average_precision(catalytic, labels),
                }.items():
                    figures[title][ratio].append((entry.group, value))
    print("Fig. 6, catalytic residues by depth. Paper: a marked fall below 1 L")
    print(f"  {'rows / L':<14}", *(f"{ratio:>5}" for ratio in DEPTHS))
    for title, by_ratio in figures.items():
        means = [by_protein(values) for values in by_ratio.values()]
        shown = (f"{values.mean():.3f}" for values in means)
        print(f"  {title:<14}", *shown, f" {len(means[0])} proteins")


def report(entries, analyses, scores):
    pairs(entries, analyses)
    residues(entries)
    combinations(entries, scores)
    depth(entries, analyses)

"""Accuracy of the site predictors and of the mutation effects.

    python tests/benchmarks/sites.py

Predictions are cross-validated by protein, and figures are means over proteins. A
residue without a score ranks last. Rewrites docs/images/calibration.png.
"""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

import sites_mutations
import sites_paper
import sites_robustness
from datasets import DATA
from sites_calibration import plot_calibration

from smrf_pymol.sites.features import GROUPS, group_of
from smrf_pymol.training.entries import read_entries
from smrf_pymol.training.fitting import cross_validate
from smrf_pymol.training.metrics import auc, average_precision, measure, top_precision

SPLITS = 5
PLOT = Path(__file__).resolve().parents[2] / "docs" / "images" / "calibration.png"


def top_rounded_down(scores, labels):
    return top_precision(scores, labels, len(scores) // 100 / len(scores))


#: The title, score, label, metric and target of each figure.
FIGURES = [
    ("catalytic, AP", "catalytic", "catalytic", average_precision, 0.67),
    ("catalytic, top 1%", "catalytic", "catalytic", top_precision, 0.63),
    ("  L/100 rounded down", "catalytic", "catalytic", top_rounded_down, None),
    ("catalytic, AUC", "catalytic", "catalytic", auc, None),
    ("ligand, AP", "binding", "ligand", average_precision, 0.50),
    ("ligand, top 1%", "binding", "ligand", top_precision, None),
    ("ligand, AUC", "binding", "ligand", auc, None),
    ("allosteric, AP", "allosteric", "allosteric", average_precision, None),
    ("allosteric, AUC", "allosteric", "allosteric", auc, 0.70),
    ("site, AP", "site", "site", average_precision, None),
    ("site, AUC", "site", "site", auc, None),
]


def headline(entries, splits):
    print(f"Mean of {SPLITS} five-fold splits, with its standard error over proteins")
    print(" " * 22 + "proteins  conservation     nw  predictor        splits  target")
    for title, score, label, metric, target in FIGURES:
        values = np.array([measure(entries, s[score], label, metric) for s in splits])
        conservation, nw = (
            measure(entries, sites_paper.plain(entries, name), label, metric).mean()
            for name in ("conservation", "nw")
        )
        proteins, means = values.mean(axis=0), values.mean(axis=1)
        error = proteins.std(ddof=1) / np.sqrt(len(proteins))
        print(
            f"{title:<22}{len(proteins):>8}{conservation:>14.3f}{nw:>7.3f}"
            f"  {means.mean():.3f} ±{error:.3f}  {means.min():.3f}-{means.max():.3f}",
            f"  {target:.2f}" if target else "",
        )


def ablation(entries, full):
    sequence = {"protein", "conservation", "type"}
    everything = {"protein", *GROUPS}
    pockets = {"pocket", "conserved pocket", "second pass"}
    variants = {f"without {group}": everything - {group} for group in GROUPS}
    variants["without pockets, second pass"] = everything - pockets
    variants["conservation and type"] = sequence
    variants["the same with coevolution"] = sequence | {"coevolution"}
    shown = [figure for figure in FIGURES if figure[-1]]

    def show(title, scores):
        means = (measure(entries, scores[s], *how).mean() for _, s, *how, _ in shown)
        print(f"{title:<30}" + "".join(f"{m:>19.3f}" for m in means), flush=True)

    print(f"\n{'Ablation, first split':<30}" + "".join(f"{f[0]:>19}" for f in shown))
    show("all features", full)
    for title, kept in variants.items():
        show(title, cross_validate(entries, lambda name, k=kept: group_of(name) in k))


def main():
    entries, analyses = zip(*read_entries(DATA / "sites"), strict=True)
    splits = [cross_validate(entries, seed=seed) for seed in range(SPLITS)]
    headline(entries, splits)
    sites_mutations.report()
    sites_paper.report(entries, analyses, splits[0])
    plot_calibration(entries, splits[0], PLOT)
    sites_robustness.report(entries, analyses, splits[0])
    ablation(entries, splits[0])


if __name__ == "__main__":
    main()

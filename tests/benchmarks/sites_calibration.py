"""Predicted probabilities against observed shares. Part of sites.py."""

import numpy as np
from matplotlib.figure import Figure

BINS = [0, 0.02, 0.1, 0.2, 0.35, 0.5, 0.65, 0.8, 1.01]
LEAST_IN_BIN = 20
#: The labels that a protein needs for its unlabelled residues to count against a score.
NEEDS = {
    "catalytic": ["catalytic"],
    "binding": ["binding"],
    "allosteric": ["allosteric"],
    "site": ["catalytic", "ligand"],
}


def plot_calibration(entries, scores, path):
    print("\nCalibration: residues expected and labelled, and the mean error of a bin")
    figure = Figure(figsize=(9, 2.7), layout="constrained")
    panels = figure.subplots(1, len(NEEDS), sharey=True)
    for panel, (name, needs) in zip(panels, NEEDS.items(), strict=True):
        used = [e for e in entries if all(e.labels[label].any() for label in needs)]
        predicted = np.concatenate([e.on_chain(scores[name][e.name]) for e in used])
        labels = np.concatenate([e.labels[name] for e in used])[~np.isnan(predicted)]
        predicted = predicted[~np.isnan(predicted)]
        counts, expected, found = (
            np.histogram(predicted, BINS, weights=weights)[0]
            for weights in (None, predicted, labels.astype(float))
        )
        full = counts >= LEAST_IN_BIN
        x, y = expected[full] / counts[full], found[full] / counts[full]
        error = np.abs(x - y).mean()
        print(f"  {name:<11}{expected.sum():>6.0f}{found.sum():>6.0f}{error:>7.3f}")
        panel.plot([0, 1], [0, 1], color="0.7", linewidth=1)
        panel.errorbar(x, y, np.sqrt(y * (1 - y) / counts[full]), marker="o", ms=4)
        weak = " (weak)" * (name == "allosteric")
        title = f"{name}{weak}, {len({e.group for e in used})} proteins"
        panel.set_title(title, fontsize=10)
        panel.set(xlabel="predicted probability", xlim=(0, 1), ylim=(0, 1))
    panels[0].set_ylabel("share labelled")
    path.parent.mkdir(exist_ok=True)
    figure.savefig(path, dpi=100)

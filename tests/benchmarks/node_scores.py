"""How well each score of the field ranks catalytic residues, and how settled nw is.

    python tests/benchmarks/node_scores.py

A residue without a score counts as ranked last.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.stats import mannwhitneyu

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from datasets import DATA, analyse_entry, read_tsv
from helpers import correlation


def auc(analysis, score, catalytic):
    values = np.nan_to_num(analysis.scores(score), nan=-1e9)
    known = np.array([r.key[1:] in catalytic for r in analysis.structure.residues])
    wins = mannwhitneyu(values[known], values[~known], method="asymptotic").statistic
    return wins / known.sum() / (~known).sum()


if __name__ == "__main__":
    aucs, agreement = defaultdict(list), []
    for entry in read_tsv(DATA / "sites" / "index.tsv"):
        folder = DATA / "sites" / entry["id"]
        sites = read_tsv(folder / "sites.tsv")
        labels = {(s["chain"], s["resi"]) for s in sites if s["kind"] == "catalytic"}
        if not labels:
            continue
        default = analyse_entry(folder)
        for name in ("nw", "ew", "fc", "kld", "jsd", "conservation"):
            aucs[name].append(auc(default, name, labels))
        paper = analyse_entry(folder, weights="henikoff", lambda_v=0.01)
        aucs["nw, the paper's setting"].append(auc(paper, "nw", labels))
        tight = analyse_entry(folder, tolerance=default.options.tolerance / 10)
        agreement.append(correlation(default.scores("nw"), tight.scores("nw")))
    print(f"Mean AUC for catalytic residues, {len(agreement)} entries")
    for name, values in aucs.items():
        print(f"  {name:<26}{np.mean(values):.3f}")
    print(f"nw against a ten times tighter tolerance: r >= {min(agreement):.5f}")

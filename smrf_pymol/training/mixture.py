"""Fit the bundled Dirichlet mixture to the columns of a folder of alignments.

Run ``python -m smrf_pymol.training.mixture FOLDER``. Every file below the folder
whose name starts with ``alignment.`` is read. A fifth of the proteins is left out of
the fit, and the score on their columns is written into the file's first lines.
"""

import argparse
import zlib
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array
from scipy.special import digamma, gammaln, log_softmax, logsumexp

from ..alignment.alphabet import GAP, STATES
from ..alignment.formats import read_alignments
from ..alignment.mixture import BUNDLED, Mixture
from ..alignment.weights import sampled_weights
from ..arrays import Indices, Table

_COMPONENTS = 32
_LEAST_WEIGHT = 20
_MOST_DRAWN = 300


def column_tables(folder: Path) -> tuple[Table, Table]:
    """Return the weighted counts of the columns to fit, and of those left out.

    Folders whose names begin with the same four letters, as the entries of one
    structure do, fall on the same side.
    """
    sides: tuple[list[Table], list[Table]] = [], []
    for path in sorted(folder.rglob("alignment.*")):
        states = np.minimum(read_alignments(path)[0].codes, GAP).T
        weights = sampled_weights(states)
        counts = np.array([np.bincount(column, weights, STATES) for column in states])
        present = counts[:, :GAP].sum(axis=1)
        left_out = zlib.crc32(path.parent.name[:4].lower().encode()) % 5 == 0
        usable = (present >= _LEAST_WEIGHT) & (present > counts[:, GAP])
        sides[left_out].append(counts[usable, :GAP].astype(np.float64))
    return np.vstack(sides[0]), np.vstack(sides[1])


def drawn(counts: Table, depths: Indices | int, random: np.random.Generator) -> Indices:
    """Draw residues from each column, but no more than its weight."""
    totals = counts.sum(axis=1)
    sizes = np.minimum(depths, totals).astype(np.int64)
    return random.multinomial(sizes, counts / totals[:, None])


def fit(counts: Indices, components: int, random: np.random.Generator) -> Mixture:
    """Maximise the likelihood of whole-number counts."""
    # Each count, and each total, selects one entry of a small table of log-gammas.
    padded = np.column_stack([counts, counts.sum(axis=1)])
    steps = np.arange(padded.max() + 1)[:, None, None]
    columns, places = np.nonzero(padded)
    selector = csr_array(
        (
            np.where(places < GAP, 1.0, -1.0),
            (columns, padded[columns, places] * STATES + places),
        ),
        (len(counts), steps.size * STATES),
    )

    def loss(point: Table) -> tuple[float, Table]:
        logs = point.reshape(STATES, components)
        alpha = np.exp(logs[:GAP])
        full = np.vstack([alpha, alpha.sum(axis=0)])
        table = (gammaln(full + steps) - gammaln(full)).reshape(-1, components)
        joint = selector @ table + log_softmax(logs[GAP])
        totals = logsumexp(joint, axis=1)
        shares = np.exp(joint - totals[:, None])
        uses = (selector.T @ shares).reshape(-1, STATES, components)
        slopes = (uses * (digamma(full + steps) - digamma(full))).sum(axis=0)
        by_weight = shares.sum(axis=0) - len(counts) * np.exp(log_softmax(logs[GAP]))
        gradient = np.vstack([(slopes[:GAP] + slopes[GAP]) * alpha, by_weight])
        return -totals.mean(), -gradient.ravel() / len(counts)

    seeds = counts[random.choice(len(counts), components, replace=False)] + 0.5
    start = np.log(10 * seeds / seeds.sum(axis=1)[:, None]).T
    best = minimize(
        loss,
        np.append(start, np.zeros(components)),
        jac=True,
        method="L-BFGS-B",
        bounds=[(-9, 6)] * (STATES * components),
        options={"maxiter": 400},
    ).x.reshape(STATES, components)
    order = np.argsort(-best[GAP])
    return Mixture(np.exp(log_softmax(best[GAP]))[order], np.exp(best[:GAP]).T[order])


def scores(mixture: Mixture, counts: Table) -> str:
    """Return a mixture's nats a residue, on columns drawn to several depths."""
    random = np.random.default_rng(0)
    tables = {f"{n} drawn": drawn(counts, n, random) for n in (3, 10, 30)}
    return ", ".join(
        f"{name} {-mixture.log_probability(table).sum() / table.sum():.4f}"
        for name, table in (tables | {"whole": counts}).items()
    )


def main() -> None:
    """Fit the mixture, write it, and print its score."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default=BUNDLED)
    parser.add_argument("--compare", type=Path, help="another mixture to score")
    arguments = parser.parse_args()
    training, unseen = column_tables(arguments.folder)
    random = np.random.default_rng(0)
    depths = np.geomspace(10, _MOST_DRAWN, len(training)).astype(np.int64)
    counts = drawn(training, random.permutation(depths), random)
    mixture = fit(counts, _COMPONENTS, random)
    summary = (
        f"# Written by smrf_pymol.training.mixture from {len(training)} columns.\n"
        f"# Nats a residue on {len(unseen)} others: {scores(mixture, unseen)}\n"
    )
    arguments.output.write_text(summary + mixture.text(), "utf-8")
    print(summary, end="")
    if arguments.compare:
        print(arguments.compare.name, scores(Mixture.read(arguments.compare), unseen))


if __name__ == "__main__":
    main()

"""Accuracy and time of the aligner on balifam1000.

Run ``python tests/benchmarks/aligning.py [SEED]``. The score is the share of the
reference's pairs of residues, in its upper-case columns, that share a column. Every
other set, from the first, was used to choose the settings. "refined" is what
``smrf align`` writes, "family" leaves out the columns of lookalikes, and "sampled" is
what sweeps of single sequences would then make of the family.
"""

import gzip
import sys
import time
from pathlib import Path

import numpy as np
from Bio.SeqIO.FastaIO import SimpleFastaParser

from smrf_pymol.alignment.alphabet import encode
from smrf_pymol.alignment.sampling import Paths, Sequences, best_paths, refine
from smrf_pymol.alignment.sampling.family import align_family
from smrf_pymol.alignment.sampling.hmmer import first_profile
from smrf_pymol.alignment.sampling.similarity import flat_weights, identities
from smrf_pymol.compute import Workers

SETS = Path(__file__).resolve().parents[3] / "shared" / "data" / "msa"


def load(folder):
    """Return the sequences, and each reference row's column of each residue."""
    with gzip.open(folder / "sequences.fasta.gz", "rt") as stream:
        names, letters = zip(*SimpleFastaParser(stream), strict=True)
    with (folder / "reference.afa").open() as stream:
        reference = {
            names.index(name): np.array(
                [j if c.isupper() else -1 for j, c in enumerate(row) if c.isalpha()]
            )
            for name, row in SimpleFastaParser(stream)
        }
    return Sequences.of([encode(row) for row in letters]), reference


def sum_of_pairs(paths, reference):
    def pairs(keys):
        counts = np.unique(keys, return_counts=True)[1]
        return (counts * (counts - 1)).sum()

    true = np.concatenate(list(reference.values()))
    found = np.concatenate([paths[row] for row in reference])
    both = (true >= 0) & (found >= 0)
    return pairs((true * paths.width + found)[both]) / pairs(true[true >= 0])


def sampled(paths, workers, seed):
    rows = np.flatnonzero(paths.placed())
    members = paths.take(rows)
    weights = flat_weights(identities(members))
    members, _ = refine(
        members, weights, workers, seed=seed, sweeps=3, blocks=5, filled=0.15
    )
    columns = paths.columns.copy()
    columns[paths.sequences.places(rows)] = members.columns
    return Paths(paths.sequences, columns, members.width)


def measure(folder, workers, seed):
    sequences, reference = load(folder)
    shuffled = sequences.take(np.random.default_rng(seed).permutation(len(sequences)))
    profile = first_profile(shuffled, (), workers, lambda: None)
    start, _ = best_paths(profile, sequences, workers)
    merged = align_family(sequences, workers, lookalikes=True, seed=seed, moves=0)
    wall, cpu = time.perf_counter(), time.process_time()
    final = align_family(sequences, workers, lookalikes=True, seed=seed)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    own = final.paths.keeping(np.arange(final.width))
    stages = start, merged.paths, final.paths, own, sampled(own, workers, seed)
    scores = [sum_of_pairs(paths, reference) for paths in stages]
    return [*scores, (~own.placed()).sum(), wall, cpu]


def show(name, figures):
    print(f"{name:10}", *(f"{x:8.3f}" for x in figures[:5]), end=" ")
    print(*(f"{x:8.1f}" for x in figures[5:]), flush=True)


if __name__ == "__main__":
    seed, table = int(sys.argv[1]) if sys.argv[1:] else 0, []
    titles = "HMMER", "merged", "refined", "family", "sampled", "aside", "wall", "CPU"
    print(" " * 10, *(f"{title:>8}" for title in titles))
    with Workers(2) as workers:
        for folder in sorted(SETS.iterdir()):
            table.append(measure(folder, workers, seed))
            show(folder.name, table[-1])
    for name, rows in ("tuned on", table[::2]), ("others", table[1::2]), ("all", table):
        show(name, np.mean(rows, axis=0))

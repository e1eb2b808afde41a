"""Set the fit's kernel against the rate at which this machine loads and stores.

    python tests/benchmarks/kernel.py [ENTRY]

The limit is measured in the first-level cache, with the kernel's own vectors, on one
thread. For AVX2 alone, here or in any benchmark, set

    NUMBA_CPU_NAME=haswell NUMBA_CPU_FEATURES=+avx2,+fma,+popcnt,+bmi,+bmi2
"""

import sys
import timeit
from pathlib import Path

import numpy as np
from numba import njit
from pymol import cmd

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from datasets import DATA, entry_files

from smrf_pymol import smrf
from smrf_pymol.alignment.alphabet import GAP
from smrf_pymol.alignment.formats import read_alignments
from smrf_pymol.compute import Workers
from smrf_pymol.lanes import STRIDE, aligned_rows, load, store
from smrf_pymol.mrf.bundles import BUNDLE, Bundles
from smrf_pymol.mrf.objective import Objective, Problem

ROWS, TIMES = 128, 20_000


@njit
def loading(rows):
    a = b = c = d = load(rows, 0)
    for step in range(0, ROWS * TIMES, 4):
        at = step % ROWS * STRIDE
        a, b = a + load(rows, at), b + load(rows, at + STRIDE)
        c, d = c + load(rows, at + 2 * STRIDE), d + load(rows, at + 3 * STRIDE)
    store(rows, 0, a + b + c + d)


@njit
def storing(rows):
    a = load(rows, 0)
    for step in range(ROWS * TIMES):
        store(rows, step % ROWS * STRIDE, a)


def best(call):
    return min(timeit.repeat(call, number=1, repeat=15))


if __name__ == "__main__":
    structure, alignment = entry_files(DATA / [*sys.argv, "sites/1pzpA_misc"][1])
    cmd.load(str(structure), "model1")
    analysis = smrf("model1", alignment, hierarchy=0)
    graph, codes = analysis.field.graph, read_alignments(alignment)[0].codes
    states = np.minimum(codes[:, analysis.match.columns], GAP).T.copy()
    weights, segments = np.ones((1, len(codes)), "f"), np.zeros(graph.nodes, np.int64)
    with Workers(1) as workers:
        objective = Objective(Problem(states, weights, segments, graph, 1, 1), workers)
        parameters, gradient = graph.zeros(), graph.zeros()
        spent = best(lambda: objective(parameters, gradient))
        bundles = Bundles.of(states, workers).bounds[:, -1] // BUNDLE @ graph.degrees
    # A row takes a factor from each neighbour, and is stored, read and stored again.
    loads = len(codes) * graph.degrees.sum() + 2 * states.size + 5 * bundles
    stores = 2 * states.size + bundles
    rows = njit(lambda: aligned_rows(ROWS))()
    a_load, a_store = (
        best(lambda f=f: f(rows)) / ROWS / TIMES for f in (loading, storing)
    )
    limit = loads * a_load + stores * a_store
    print(f"A load takes {a_load * 1e9:.2f} ns, and a store {a_store * 1e9:.2f} ns.")
    print(f"{loads:,} loads and {stores:,} stores would take {limit * 1e3:.1f} ms.")
    print(
        f"An evaluation takes {spent * 1e3:.1f} ms: {spent / limit:.1f} times as long."
    )

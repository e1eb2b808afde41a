"""Time and peak memory of the hierarchy search, with its kernels already compiled.

Run ``python tests/benchmarks/hierarchy_speed.py [ALIGNMENT ...]``. It searches two
planted alignments, and then each one that is named, on all cores.
"""

import resource
import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from hierarchy.planted import plant, recovery

from smrf_pymol.alignment.formats import read_alignments
from smrf_pymol.compute import Workers
from smrf_pymol.hierarchy import Settings, find_hierarchy


def measure(name, codes, settings, truth=None):
    calls = []
    with Workers() as workers:
        cpu = time.process_time()
        found = find_hierarchy(
            codes, settings, workers, lambda *_: calls.append(time.perf_counter())
        )
        cpu = time.process_time() - cpu
    unit = 1e6 if sys.platform == "darwin" else 1e3
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / unit
    line = (
        f"{name}, {len(codes):,} x {codes.shape[1]}, {settings.runs} runs: "
        f"{calls[-1] - calls[0]:.2f} s ({cpu:.2f} s CPU, {workers.threads} threads), "
        f"peak so far {peak:.0f} MB, longest silence {np.diff(calls).max():.2f} s, "
        f"{len(found)} nodes"
    )
    if truth:
        recovered = recovery(truth, found) > 0.8
        line += f", {recovered.sum()} of {len(recovered)} planted subtrees"
    print(line, flush=True)


def main():
    small = plant(rows=3000, columns=200)
    measure("warming up", small.codes, Settings())
    measure("planted", small.codes, Settings(), small)
    large = plant((6, 5, 3), rows=200_000)
    measure("planted", large.codes, Settings(runs=1), large)
    measure("planted", large.codes, Settings(), large)
    for path in map(Path, sys.argv[1:]):
        measure(path.parent.name, read_alignments(path)[0].codes, Settings())


if __name__ == "__main__":
    main()

"""Time and peak memory of the hierarchy search, with its kernels already compiled.

Run ``python tests/benchmarks/hierarchy_speed.py [ALIGNMENT ...]``. It searches two
planted alignments, and then each one that is named, on all cores. Each is timed
again with its subgroups realigned; the planted ones get insertions and gaps for that.
"""

import resource
import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from hierarchy.planted import family_with_loops, plant, recovery

from smrf_pymol.alignment.file import AlignmentFile
from smrf_pymol.alignment.formats import read_alignments
from smrf_pymol.analysis import analyze_family
from smrf_pymol.compute import Workers
from smrf_pymol.hierarchy import Settings, find_hierarchy
from smrf_pymol.options import Options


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


def measure_realignment(name, alignment, **options):
    """Time the whole hierarchy, and the part of it that aligns the subgroups."""
    starts, cpu = {}, time.process_time()
    file = AlignmentFile(name, "", (alignment,))
    found = analyze_family(
        file,
        Options(**options),
        lambda at, _: starts.setdefault(at, time.perf_counter()),
    )
    end, cpu = time.perf_counter(), time.process_time() - cpu
    nodes = range(len(found.hierarchy))
    print(
        f"{name}, {alignment.rows:,} x {alignment.columns}, with realignment: "
        f"{end - min(starts.values()):.2f} s ({cpu:.2f} s CPU), of which realigning "
        f"{end - starts['Aligning the subgroups']:.2f} s; "
        f"{sum(len(found.realignment.gained(n)) > 0 for n in nodes)} of {len(nodes)} "
        "nodes gain columns",
        flush=True,
    )


def main():
    small = plant(rows=3000, columns=200)
    measure("warming up", small.codes, Settings())
    measure("planted", small.codes, Settings(), small)
    large = plant((6, 5, 3), rows=200_000)
    measure("planted", large.codes, Settings(runs=1), large)
    measure("planted", large.codes, Settings(), large)
    random = np.random.default_rng(0)
    for name in "warming up", "planted":
        measure_realignment(name, family_with_loops(small, random))
    measure_realignment("planted", family_with_loops(large, random), runs=1)
    for path in map(Path, sys.argv[1:]):
        alignment = read_alignments(path)[0]
        measure(path.parent.name, alignment.codes, Settings())
        measure_realignment(path.parent.name, alignment)


if __name__ == "__main__":
    main()

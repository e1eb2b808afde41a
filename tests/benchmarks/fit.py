"""Time the whole warm ``smrf`` call beside PMRF's ``build``, on the same edges.

    python tests/benchmarks/fit.py [--pmrf PATH] [ENTRY ...]

An entry is a folder of the data sets, such as ``large/1aqlA_pfam``. Our time covers
reading the compressed file, matching, weights, the fit, all scores and drawing. PMRF
gets a plain file that is already cut to the query's columns, and the list of edges.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from pymol import cmd

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from datasets import DATA, entry_files
from helpers import write_fasta

from smrf_pymol import smrf
from smrf_pymol.alignment.alphabet import decode
from smrf_pymol.alignment.formats import read_alignments

ENTRIES = [
    "sites/1a6mA_misc",
    "large/1aqlA_pfam",
    "sites/1pzpA_misc",
    "large/1jokA_misc",
]


def median_seconds(call, repeats):
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def time_pmrf(program, alignment, analysis):
    codes = read_alignments(alignment)[0].codes[:, analysis.match.columns]
    with tempfile.TemporaryDirectory() as folder:
        write_fasta(Path(folder, "in.afa"), map(decode, codes))
        np.savetxt(Path(folder, "in.edge"), analysis.contacts.edges + 1, "%d")
        command = [program, "build", "in.afa", "--edge", "in.edge", "-o", "out.mrf"]
        return median_seconds(
            lambda: subprocess.run(
                command, cwd=folder, check=True, capture_output=True
            ),
            3 if codes.size < 500_000 else 1,
        )


def measure(entry, pmrf):
    structure, alignment = entry_files(DATA / entry)
    cmd.reinitialize()
    cmd.load(str(structure), "model1")
    analysis = smrf("model1", alignment, hierarchy=0)
    ours = median_seconds(lambda: smrf("model1", alignment, hierarchy=0), 5)
    size = f"{analysis.source.rows:,} x {analysis.field.graph.nodes}"
    cells = [entry, size, analysis.field.evaluations, f"{ours:.2f}"]
    if pmrf:
        theirs = time_pmrf(pmrf.resolve(), alignment, analysis)
        cells += [f"{theirs:.1f}", f"{theirs / ours:.1f}"]
    return cells


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pmrf", type=Path, help="the program of PMRF 0.4.1")
    parser.add_argument("entries", nargs="*", default=ENTRIES)
    given = parser.parse_args()
    print("entry", "size", "evaluations", "smrf s", "PMRF s", "ratio", sep="\t")
    for name in given.entries:
        print(*measure(name, given.pmrf), sep="\t", flush=True)

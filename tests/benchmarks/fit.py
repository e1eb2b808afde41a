"""Time the whole warm ``smrf`` call beside PMRF and GREMLIN_CPP, on the same edges.

    python tests/benchmarks/fit.py [--pmrf PATH] [--gremlin PATH] [ENTRY ...]

An entry is a folder of the data sets, such as ``large/1aqlA_pfam``. Our time covers
reading the compressed file, matching, weights, the fit, all scores and drawing. A peer
gets a plain file that is already cut to the query's columns, the list of edges, and
all cores. Our calls alternate with its runs, as the machine's pace drifts.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import timeit
from functools import partial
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


#: Each peer's arguments, and the number of its first column.
PEERS = {
    "pmrf": ("build in.afa --edge in.edge -o out", 1),
    "gremlin": ("-i in.afa -pair_i in.edge -gap_cutoff 1 -o out", 0),
}


def seconds(call, repeats):
    return timeit.repeat(call, "gc.enable()", number=1, repeat=repeats)


def time_peer(name, program, codes, edges):
    arguments, first = PEERS[name]
    with tempfile.TemporaryDirectory() as folder:
        write_fasta(Path(folder, "in.afa"), map(decode, codes))
        np.savetxt(Path(folder, "in.edge"), edges + first, "%d")
        command = [program.resolve(), *arguments.split()]
        run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
        return seconds(lambda: run(command), 1)


def measure(entry, programs):
    structure, alignment = entry_files(DATA / entry)
    cmd.reinitialize()
    cmd.load(str(structure), "model1")
    call = partial(smrf, "model1", alignment, hierarchy=0)
    analysis = call()
    codes = read_alignments(alignment)[0].codes[:, analysis.match.columns]
    ours, theirs = seconds(call, 3), {name: [] for name in programs}
    for _ in range(5 if codes.size < 500_000 else 1):
        for name, program in programs.items():
            theirs[name] += time_peer(name, program, codes, analysis.contacts.edges)
            ours += seconds(call, 3)
    own, *peers = map(statistics.median, (ours, *theirs.values()))
    size = f"{analysis.source.rows:,} x {analysis.field.graph.nodes}"
    cells = [entry, size, analysis.field.evaluations, f"{own:.2f}"]
    if peers:
        cells += [*(f"{peer:.1f}" for peer in peers), f"{min(peers) / own:.1f}"]
    return cells


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pmrf", type=Path, help="the program of PMRF 0.4.1")
    parser.add_argument("--gremlin", type=Path, help="GREMLIN_CPP, built with OpenMP")
    parser.add_argument("entries", nargs="*", default=ENTRIES)
    given = parser.parse_args()
    found = {name: path for name in PEERS if (path := getattr(given, name))}
    print("entry", "size", "evaluations", "smrf", *found, "ratio", sep="\t")
    for name in given.entries:
        print(*measure(name, found), sep="\t", flush=True)

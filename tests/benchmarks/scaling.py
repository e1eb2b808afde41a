"""Show how the time and memory of ``smrf`` grow with columns and with rows.

    python tests/benchmarks/scaling.py [--hierarchy] [ROWSxDOMAINS ...]

The protein is a chain of trypsin domains (223 residues each), each with an alphabet of
its own so that none is a copy. Rows are those of the example, with a tenth of their
residues redrawn from the column. Each size is measured in a new process.
"""

import argparse
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from Bio.SeqUtils import seq3
from pymol import cmd

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from smrf_pymol import smrf
from smrf_pymol.alignment.alphabet import GAP, LETTERS
from smrf_pymol.alignment.formats import read_alignments
from smrf_pymol.plugin.commands import EXAMPLE_ALIGNMENT, EXAMPLE_STRUCTURE

SIZES = [
    *("3000x1", "3000x2", "3000x4", "3000x8", "3000x14"),
    *("10000x1", "100000x1", "1000000x1"),
]


def write_inputs(folder, rows, domains):
    rng = np.random.default_rng(0)
    family = read_alignments(EXAMPLE_ALIGNMENT)[0].codes
    family = np.minimum(family[:, family[0] != GAP], GAP)
    letters = np.frombuffer(LETTERS.encode(), np.uint8)
    alphabets = [letters[[*rng.permutation(GAP), GAP]] for _ in range(domains)]
    query = np.concatenate([own[family[0]] for own in alphabets]).tobytes().decode()
    width = family.shape[1]
    with (folder / "family.a3m").open("wb") as file:
        file.write(f">query\n{query}\n".encode())
        for first in range(1, rows, 10_000):
            count, parts = min(10_000, rows - first), []
            for own in alphabets:
                sources = rng.integers(len(family), size=(count, width))
                sources = np.where(
                    rng.random(sources.shape) < 0.1, sources, sources[:, :1]
                )
                parts.append(own[family[sources, np.arange(width)]])
            for number, row in enumerate(np.hstack(parts), first):
                file.write(b">s%d\n%s\n" % (number, row.tobytes()))

    cmd.load(str(EXAMPLE_STRUCTURE), "trypsin")
    cmd.remove("not (chain E and polymer and name N+CA+C+O+CB)")
    order = {}
    cmd.iterate("guide", "_ = order.setdefault(resi, len(order))", space=locals())
    names = [seq3(letter).upper() for letter in query]
    for domain in range(domains):
        cmd.create(f"part{domain}", "trypsin")
        cmd.translate([60 * domain, 0, 0], f"part{domain}", camera=0)
        change = "n = order[resi] + domain * width; resi, resn = str(n + 1), names[n]"
        cmd.alter(f"part{domain}", change, space=locals())
    cmd.create("long", "part*")
    cmd.save(str(folder / "long.pdb"), "long")
    cmd.reinitialize()


def measure(folder, hierarchy):
    cmd.load(str(EXAMPLE_STRUCTURE), "warm")
    smrf("warm", EXAMPLE_ALIGNMENT, hierarchy=hierarchy)
    cmd.load(str(folder / "long.pdb"))
    start = time.perf_counter()
    analysis = smrf("long", folder / "family.a3m", hierarchy=hierarchy)
    seconds, field = time.perf_counter() - start, analysis.field
    cells = analysis.source.rows * field.graph.nodes
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
    print(
        f"{analysis.source.rows:,} x {field.graph.nodes:,}",
        f"{field.evaluations}\t{seconds:.1f}\t{seconds / cells * 1e6:.2f}\t{peak:,.0f}",
        sep="\t",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hierarchy", action="store_true")
    parser.add_argument("--measure", type=Path, help=argparse.SUPPRESS)
    parser.add_argument("sizes", nargs="*", default=SIZES)
    given = parser.parse_args()
    if given.measure:
        measure(given.measure, given.hierarchy)
        sys.exit()
    print("size", "evaluations", "s", "s a million cells", "MB", sep="\t", flush=True)
    for size in given.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            write_inputs(Path(scratch), *map(int, size.split("x")))
            again = [sys.executable, __file__, "--measure", scratch]
            subprocess.run(again + ["--hierarchy"] * given.hierarchy, check=True)

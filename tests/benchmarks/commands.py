"""Time every command, in PyMOL and from the shell, on small and large input.

    python tests/benchmarks/commands.py [ENTRY ...]

Typed commands are timed warm; the Python functions are the same code. Shell commands
include the start of Python. The first run is timed with an empty compile cache.
"""

import io
import os
import subprocess
import sys
import tempfile
import timeit
from contextlib import redirect_stdout
from pathlib import Path

from pymol import cmd

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from datasets import DATA, entry_files

from smrf_pymol import smrf

ENTRIES = [
    "sites/1a6mA_misc",
    "large/1aqlA_pfam",
    "large/1qwnA_csa300",
    "large/2jwtA_deep",
]
TYPED = [
    "smrf model1, {alignment}, hierarchy=0",
    "smrf model1, {alignment}",
    "smrf_color nw",
    "smrf_edges top=100",
    "smrf_why",
    "smrf_mutate resi 20-29",
    "smrf_tree",
    "smrf_lineage",
    "smrf_save {folder}/tables",
]
SHELL = [
    "inspect {alignment} {structure}",
    "hierarchy {alignment} -o {folder}/tree",
    "run {structure} {alignment} -o {folder}/run --no-image",
    "run {structure} {alignment} -o {folder}/run",
]


def seconds(call, repeats=3):
    with redirect_stdout(io.StringIO()):
        return min(timeit.repeat(call, number=1, repeat=repeats))


def shell(words, **environment):
    command = [sys.executable, "-m", "smrf_pymol", *words]
    environment |= {"PYTHONPATH": str(Path(__file__).resolve().parents[2])}
    subprocess.run(
        command, check=True, capture_output=True, env=os.environ | environment
    )


def measure(entry, folder):
    structure, alignment = entry_files(DATA / entry)
    names = {"structure": structure, "alignment": alignment, "folder": folder}
    cmd.reinitialize()
    cmd.load(str(structure), "model1")
    smrf("model1", alignment)
    for line in TYPED:
        yield line, seconds(lambda line=line: cmd.do(line.format(**names), echo=0))
    for line in SHELL:
        words = [word.format(**names) for word in line.split()]
        yield f"$ smrf {line}", seconds(lambda words=words: shell(words), 1)


if __name__ == "__main__":
    entries = sys.argv[1:] or ENTRIES
    with tempfile.TemporaryDirectory() as scratch:
        columns = [dict(measure(entry, scratch)) for entry in entries]
        print("seconds", *entries, sep="\t")
        for title in columns[0]:
            print(title, *(f"{column[title]:.3f}" for column in columns), sep="\t")
        demo = ["demo", "--no-image", "-o", f"{scratch}/demo"]
        for title in ("first run", "second run"):
            spent = seconds(lambda: shell(demo, NUMBA_CACHE_DIR=f"{scratch}/cache"), 1)
            print(f"$ smrf demo --no-image, {title}", f"{spent:.1f}", sep="\t")

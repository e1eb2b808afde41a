"""Time every feature through every interface, on small and large input.

    python tests/benchmarks/commands.py [ENTRY ...]

Commands are timed warm, as typed and as Python functions; shell commands include the
start of Python. Then come the first run, with an empty compile cache, and the window.
"""

import io
import os
import subprocess
import sys
import tempfile
import timeit
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from pymol import cmd

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from datasets import DATA, entry_files
from helpers import write_fasta

import smrf_pymol
from smrf_pymol.alignment.alphabet import decode
from smrf_pymol.alignment.formats import read_alignments

ROOT = Path(__file__).resolve().parents[2]
ENTRIES = [
    "sites/1l8sA_pfam",
    "sites/1tph1_pfam",
    "sites/1deuA_pfam",
    "sites/1ybvA_pfam",
    "sites/1myrA_pfam",
    "large/2jwtA_deep",
]
TYPED = [
    "smrf model1, {sequences}, hierarchy=0",
    "smrf model1, {alignment}, hierarchy=0",
    "smrf model1, {alignment}, realign=0",
    "smrf model1, {alignment}",
    "smrf_color nw",
    "smrf_edges top=100",
    "smrf_why",
    "smrf_mutate resn LEU",
    "smrf_tree",
    "smrf_lineage",
    "smrf_classify {sequences}",
    "smrf_save {folder}/tables",
    "smrf_save {folder}/a.smrf",
    "smrf_load model1, {folder}/a.smrf",
    "smrf_figure {folder}/a.png",
    "smrf_report {folder}/a.html",
]
SHELL = [
    "inspect {alignment} {structure}",
    "align {sequences} -o {folder}/a.a3m",
    "hierarchy {alignment} -o {folder}/tree",
    "run {structure} {alignment} -o {folder}/run --no-image",
    "run {structure} {alignment} -o {folder}/run",
]
#: The rows that are given back unaligned.
UNALIGNED = 1000


def seconds(call, repeats=1):
    with redirect_stdout(io.StringIO()):
        return min(timeit.repeat(call, "gc.enable()", number=1, repeat=repeats))


def python(*arguments, **environment):
    # An installed package has its bytecode.
    environment |= {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": ""}
    command, environment = [sys.executable, *arguments], os.environ | environment
    done = subprocess.run(command, check=True, capture_output=True, env=environment)
    return done.stdout.decode()


def as_function(line):
    name, _, rest = line.partition(" ")
    words = [word.strip() for word in rest.split(",") if word]
    named = dict(word.split("=") for word in words if "=" in word)
    return partial(
        getattr(smrf_pymol, name), *words[: len(words) - len(named)], **named
    )


def measure(entry, folder):
    structure, alignment = entry_files(DATA / entry)
    family = read_alignments(alignment)[0]
    rows = (decode(family.sequence(n)[0]) for n in range(min(family.rows, UNALIGNED)))
    names = {"structure": structure, "alignment": alignment, "folder": folder}
    names["sequences"] = write_fasta(folder / "unaligned.fasta", rows)
    cmd.reinitialize()
    cmd.load(str(structure), "model1")
    for line in TYPED:
        function = as_function(line.format(**names))
        typed = partial(cmd.do, line.format(**names), echo=0)
        repeats = 3 if seconds(function) < 1 else 1
        yield line, f"{seconds(typed, repeats):.2f} / {seconds(function, repeats):.2f}"
    for line in SHELL:
        words = [word.format(**names) for word in line.split()]
        spent = seconds(partial(python, "-m", "smrf_pymol", *words))
        yield f"$ smrf {line}", f"{spent:.1f}"


if __name__ == "__main__":
    entries = sys.argv[1:] or ENTRIES
    python("-m", "smrf_pymol", "--version")
    columns = []
    for entry in entries:
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(dict(measure(entry, Path(scratch))))
    print("seconds, typed / Python", *entries, sep="\t")
    for title in columns[0]:
        print(title, *(column[title] for column in columns), sep="\t", flush=True)
    with tempfile.TemporaryDirectory() as scratch:
        words = "-m", "smrf_pymol", "demo", "--no-image", "-o", f"{scratch}/demo"
        demo = partial(python, *words, NUMBA_CACHE_DIR=f"{scratch}/cache")
        for title, repeats in ("first run", 1), ("later runs", 3):
            print(f"$ smrf demo --no-image, {title}\t{seconds(demo, repeats):.1f}")
    print(python(str(Path(__file__).with_name("window.py"))))

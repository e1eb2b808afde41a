"""Time every kind of click in the window, with 1,014 residues and 204 subgroups.

    python tests/benchmarks/window.py [clicks | first]

The structure is 1QWN from ../shared/data; its family is synthetic, with a planted tree.
A time runs from the click until the scene is changed and the window is repainted.
PyMOL's own drawing of the next frame depends on the graphics card, and is left out.
Then the example runs with an empty compile cache, to see how long the window stalls.
"""

import os
import resource
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from driving import (
    click,
    click_heading,
    click_node,
    in_pymol,
    main_window,
    open_window,
    pause,
    pick,
    wait_for,
)

REPEATS = 9


def write_family(sequence, folder):
    from helpers import write_fasta
    from hierarchy.planted import plant

    from smrf_pymol.alignment.alphabet import decode

    tree = plant((7, 7, 3), 2500, len(sequence), junk=0, leaves_only=True)

    def newick(node):
        parts = [newick(child) for child in np.flatnonzero(tree.parents == node)]
        parts += [f"row{row + 1}" for row in np.flatnonzero(tree.nodes == node)]
        return f"({','.join(parts)})"

    (groups := folder / "groups.nwk").write_text(f"{newick(0)};")
    return write_fasta(
        folder / "family.fa", [*map(decode, tree.codes), sequence]
    ), groups


def actions(window):
    """Yield each action's page, its name, and a function of the repeat's number."""
    from pymol import cmd

    residues, pairs, tree, mutations = (
        window.pages[title] for title in ("Residues", "Pairs", "Hierarchy", "Mutations")
    )
    scores = ["nw", "sensitivity", "conservation", "specificity", "site"]

    def slide(value):
        pairs.slider.setValue(value)
        wait_until_idle()

    def pick_atom(n):
        cmd.select("sele", f"resi {100 + 50 * n}")
        window.link.look()

    def on_map(n):
        x, y = pairs.map._points[pairs.analysis.ranked_edges()[n]]
        click(pairs.map, (pairs.map._left + y, pairs.map._top + x))

    yield residues, "residue", lambda n: click(residues.table, (30, 5 + 20 * n))
    yield residues, "track", lambda n: click(residues.track, (60 + 45 * n, 20))
    yield residues, "site", lambda n: click(residues.sites, (30, 5))
    yield residues, "whole protein", lambda n: click(window.whole)
    yield residues, "sort", lambda n: click_heading(residues.table, n % 5)
    yield residues, "score", lambda n: pick(residues.score, scores[n % len(scores)])
    yield residues, "palette", lambda n: pick(residues.ramp, ["magma", "red"][n % 2])
    yield residues, "atom in 3D", pick_atom
    yield pairs, "slider, strong pairs", lambda n: slide(25 + n)
    yield pairs, "slider, most pairs", lambda n: slide(pairs.slider.minimum() + n % 2)
    yield pairs, "pair", lambda n: click(pairs.table, (30, 5 + 20 * n))
    yield pairs, "contact map", on_map
    yield tree, "node", lambda n: click_node(tree, 3 + 22 * n)
    yield tree, "contrast column", lambda n: click(tree.contrast, (130 + 20 * n, 60))
    yield tree, "all columns", lambda n: tree.everything.toggle()
    yield mutations, "mutation", lambda n: click(mutations.map, (200, 40 + 30 * n))
    yield mutations, "tab", lambda n: window.tabs.setCurrentIndex(1 + n % 5)


def wait_until_idle():
    from pymol.Qt import QtWidgets

    for _ in range(2):
        QtWidgets.QApplication.processEvents()


def measure():
    from datasets import DATA, entry_files
    from helpers import sequence_of
    from pymol import cmd

    from smrf_pymol import smrf

    window = open_window()
    main_window().pymolwidget.setUpdatesEnabled(False)
    cmd.load(str(entry_files(DATA / "large/1qwnA_csa300")[0]), "protein")
    with tempfile.TemporaryDirectory() as folder:
        family, groups = write_family(sequence_of(cmd, "protein"), Path(folder))
        smrf("protein", family, groups=groups, min_size=3, tolerance=1e-3)
    wait_for(lambda: window.link.analysis)
    pause(1)
    analysis = window.link.analysis
    nodes = len(analysis.member.subgroups.hierarchy)
    print(f"| {len(analysis.structure)} residues, {nodes} nodes")
    print("| ms\tmedian\tworst\tCPU median\tCPU worst")
    for page, name, action in actions(window):
        window.tabs.setCurrentWidget(page.parent())
        wall, cpu = [], []
        for n in range(REPEATS):
            pause(0.05)
            start = time.perf_counter(), time.process_time()
            action(n)
            wait_until_idle()
            wall.append(1000 * (time.perf_counter() - start[0]))
            cpu.append(1000 * (time.process_time() - start[1]))
        figures = median(wall), max(wall), median(cpu), max(cpu)
        print(f"| {name:22}", *(f"{value:.0f}" for value in figures), sep="\t")


def first_run():
    """Time the start, and the longest that a click on Cancel could have to wait."""

    def timed(call):
        start = time.perf_counter(), time.process_time()
        call()
        return time.perf_counter() - start[0], time.process_time() - start[1]

    def say(name, wall, cpu):
        print(f"| {name}: {1000 * wall:.0f} ms, {1000 * cpu:.0f} ms of CPU")

    def load():
        from smrf_pymol.gui import startup

        startup.__init_plugin__()

    say("loading the plugin", *timed(load))
    say("opening the window", *timed(lambda: (open_window(), wait_until_idle())))
    window = open_window()
    main_window().pymolwidget.setUpdatesEnabled(False)
    click(window.pages["Run"].example)
    waits = []
    while window.runner.job:
        waits.append((*timed(lambda: pause(0.005)), window.status.stage.text()))
    for wall, cpu, stage in sorted(waits)[:-4:-1]:
        say(f"stall in a first run ({stage})", wall, cpu)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"| peak memory: {peak / 1024:.0f} MB")


def report(function):
    done = in_pymol(__file__, function)
    if done.returncode or "Error" in done.stdout:
        sys.exit(done.stdout)
    print(*(n[2:] for n in done.stdout.splitlines() if n.startswith("| ")), sep="\n")


if __name__ == "__main__":
    if sys.argv[1:] != ["first"]:
        report("measure")
    if sys.argv[1:] != ["clicks"]:
        with tempfile.TemporaryDirectory() as cache:
            os.environ["NUMBA_CACHE_DIR"] = cache
            report("first_run")

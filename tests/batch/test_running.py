"""Whole batches, in real worker processes."""

import json
import os
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path
from urllib.parse import unquote

import psutil
import pytest
from batching import (
    ENVIRONMENT,
    PATIENCE,
    batch_process,
    cluster,
    gone,
    tables,
    wait_until,
    write_manifest,
)
from datasets import read_tsv
from helpers import snapshot, trypsin_rows, write_fasta
from pymol import CmdException

from smrf_pymol import smrf_batch
from smrf_pymol.batch import task
from smrf_pymol.batch.processes import Pool, python_executable
from smrf_pymol.batch.workspace import workspace
from smrf_pymol.cli import main
from smrf_pymol.progress import COMPILING

PAIR = ("3tgi.pdb.gz", "family.a3m")
QUICK = {"image": 0, "hierarchy": 0}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], []
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [unquote(v) for k, v in attributes if k in ("href", "src")]

    def handle_data(self, data):
        self.text.append(data)


def test_failing_entries_are_reported_and_the_rest_go_on(files, capfd):
    odd = ["<script>$HOME #1", "=1+1", 'a"); cmd.quit(']
    Path("junk.pdb").write_text("not a structure\n")
    Path("out/mine").mkdir(parents=True)
    Path("out/mine/residues.tsv").write_text("mine")
    rows = [
        (odd[0], *PAIR, "E", "7", "sites edges lineage"),
        ("missing", PAIR[0], "none.a3m"),
        ("<b>junk", "junk.pdb", PAIR[1]),
        ("../outside", *PAIR),
        ("option", *PAIR, "", "near"),
        ("mine", *PAIR),
        (odd[1], *PAIR),
        (odd[2], *PAIR),
    ]
    titles = "name", "structure", "alignment", "chain", "cutoff", "views"
    write_manifest(files / "list.tsv", rows, titles)
    before = set(files.iterdir())
    options = "--no-hierarchy --cutoff 9 --image-width 200 --views nw --jobs 1 -q"
    assert main(["batch", "list.tsv", "-o", "out", *options.split()]) == 1
    printed = capfd.readouterr()
    assert not printed.out
    assert printed.err.splitlines()[-1].startswith("smrf: 5 of 8 proteins failed")
    assert set(files.iterdir()) == before
    assert Path("out/mine/residues.tsv").read_text() == "mine"

    summary = read_tsv(files / "out" / "summary.tsv")
    causes = ["no such file", "no atoms", "slash", "cutoff cannot", "not from smrf"]
    for row, cause in zip(summary[1:6], causes, strict=True):
        assert row["status"] == "failed"
        assert cause in row["message"]
        assert row["message"] in printed.err
    assert summary[6]["name"] == "'=1+1"
    assert "S195" in summary[0]["top_sites"]
    assert "lineage needs the hierarchy" in summary[0]["message"]
    folders = {"_script_$HOME #1": 7, "=1+1": 9, "a_); cmd.quit(": 9}
    listing = {path.name for path in Path("out").iterdir()}
    assert listing == {*folders, "mine", "index.html", "summary.tsv"}
    for name, cutoff in folders.items():
        record = json.loads(Path("out", name, "summary.json").read_text())
        assert record["options"]["cutoff"] == cutoff
        pictures = {path.stem for path in Path("out", name).glob("*.png")}
        assert pictures == ({"sites", "edges"} if cutoff == 7 else {"nw"})

    page = Page(files / "out" / "index.html")
    assert not page.tags & {"script", "b"}
    assert {*odd, "<b>junk"} <= set(page.text)
    assert "=1+1/nw.png" in page.links
    assert all(Path("out", link).is_file() for link in page.links if link != "data:,")


@pytest.fixture
def rerun(files):
    """Give a function that runs one entry, and returns whether it was skipped."""
    pool = Pool()
    (files / "scratch").mkdir()

    def run(**options):
        paths = (str(files / name) for name in (*PAIR, "entry", "scratch"))
        outcome = pool.run(task.Task(*paths, QUICK | options))
        assert "error" not in outcome
        return "reused" in outcome

    yield run
    pool.release()


def test_a_rerun_notices_what_changed(files, rerun, monkeypatch):
    assert not rerun(image=1, views="nw", image_width=100)
    assert [rerun(), rerun(), rerun(cutoff="8.0", threads=1)] == [False, True, True]
    assert Path("entry/nw.png").exists()
    Path("family.a3m").touch()
    assert rerun()
    write_fasta(files / "family.a3m", trypsin_rows()[:41])
    assert [rerun(), rerun(seed=1)] == [False, False]
    assert not Path("entry/nw.png").exists()
    for name in ("pairs.tsv", "summary.json"):
        Path("entry", name).unlink()
        assert not rerun(seed=1)
        assert Path("entry", name).exists()
    monkeypatch.setattr(task, "__version__", "99")
    assert [rerun(seed=1), rerun(seed=1)] == [False, True]
    assert not list(Path("entry").glob("*edited*"))

    Path("entry/notes.txt").write_text("my notes")
    Path("entry/session.pse").write_text("my work")
    assert [rerun(seed=1), rerun()] == [True, False]
    assert Path("entry/notes.txt").read_text() == "my notes"
    assert [f.read_text() for f in Path("entry").glob("session.*.pse")] == ["my work"]
    Path("entry/session.pse").write_text("more work")
    with Path("entry/summary.json").open("a") as summary:
        summary.write("\n")  # As if smrf_save had written the tables anew.
    assert not rerun()
    assert sorted(f.read_text() for f in Path("entry").glob("*edited*")) == [
        "more work",
        "my work",
    ]


def test_a_batch_says_once_that_it_compiles(files, cmd, monkeypatch, capsys):
    script = f"print({COMPILING!r}); input()"
    monkeypatch.setattr("smrf_pymol.batch.processes._START", script)
    write_manifest(files / "list.tsv", [("a", *PAIR), ("b", *PAIR)])
    with pytest.raises(CmdException, match="2 of 2 proteins failed"):
        smrf_batch("list.tsv", "out", _self=cmd)
    assert capsys.readouterr().err.count(f" {COMPILING} ...") == 1


def test_an_options_file_is_an_input_too(files):
    def fingerprint(edges):
        Path("edges.txt").write_text(edges)
        return task.Task(*PAIR, "", "", {"graph": "edges.txt"}).fingerprint()

    assert fingerprint("1 2") == fingerprint("1 2") != fingerprint("1 3")


def test_the_command_leaves_the_scene_alone(files, trypsin, analysis):
    before = snapshot(trypsin)
    Path("in").mkdir()
    for name, new in zip(PAIR, ("x.pdb.gz", "x.a3m"), strict=True):
        shutil.copy(name, Path("in", new))
    with Path("in/x.a3m").open("a") as file:
        file.write("\0>partner\nMKVLEW\n")
    (row,) = smrf_batch("in", "in/out", _self=trypsin, **QUICK)
    assert "Only one of the file's 2 alignments" in row["message"]
    assert (row["name"], row["status"], row["sequences"]) == ("x", "ok", 40)
    assert smrf_batch("in", "in/out", _self=trypsin, **QUICK)[0]["reused"]
    assert snapshot(trypsin) == before
    trypsin.load("in/out/x/session.pse")
    assert trypsin.count_atoms("smrf_x_.top") > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"folder": ""}, "needs a manifest and a folder"),
        ({"manifest": "none.csv"}, "cannot be read"),
        ({"folder": "list.tsv"}, "names a file"),
        ({"folder": "."}, "index.html exists and is not from smrf"),
        ({"jobs": "many"}, "jobs cannot be"),
        ({"cutof": 7}, "did you mean cutoff"),
        ({"views": "site+curent"}, "views cannot be"),
        ({"low": 3}, "make low the lower"),
        ({"scheduler": "none.json"}, "No Dask scheduler answers"),
    ],
)
def test_a_batch_that_cannot_start_writes_nothing(files, cmd, arguments, message):
    write_manifest(files / "list.tsv", [("a", *PAIR)])
    Path("index.html").write_text("mine")
    before = set(files.iterdir())
    with pytest.raises(CmdException, match=message):
        smrf_batch(**{"manifest": "list.tsv", "folder": "out"} | arguments, _self=cmd)
    assert set(files.iterdir()) == before


def test_a_second_batch_is_kept_out(files, cmd):
    write_manifest(files / "list.tsv", [("a", *PAIR)])
    with workspace(files / "out") as scratch:
        with pytest.raises(CmdException, match="Another batch"):
            smrf_batch("list.tsv", "out", _self=cmd)
        assert scratch.is_dir()


def test_a_script_in_pymol_runs_once_and_fails_visibly(files):
    write_manifest(files / "list.tsv", [("a", *PAIR), ("b", "none.pdb", PAIR[1])])
    Path("script.py").write_text(
        "from smrf_pymol import smrf_batch\n"
        "print('started')\nsmrf_batch('list.tsv', 'out', image=0, hierarchy=0)\n"
    )
    command = [sys.executable, "-m", "pymol", "-cqky", "script.py"]
    done = subprocess.run(command, capture_output=True, text=True, env=ENVIRONMENT)
    assert done.returncode == 1
    assert done.stdout.count("started") == 1
    assert Path("out/a/residues.tsv").exists()


def test_a_bundled_pymol_is_not_taken_for_python(monkeypatch):
    monkeypatch.setattr(sys, "executable", "/Applications/PyMOL.app/MacOS/PyMOL")
    command = [python_executable(), "-c", "import numba; print(1 + 1)"]
    assert subprocess.check_output(command, text=True) == "2\n"


#: Stops a worker for good just before its entry's folder appears, if a file asks it to.
#: What a test then kills does not depend on how fast the machine is.
HOLD = """
import os, sys, threading

def hold(event, arguments):
    if event == "os.rename" and os.path.exists(mark := f"{arguments[1]}.hold"):
        with open(mark, "w") as file:
            file.write(str(os.getpid()))
        os.replace(mark, f"{arguments[1]}.held")
        threading.Event().wait()

sys.addaudithook(hold)
"""


def test_killed_workers_batches_and_dask_workers(files, cmd, monkeypatch):
    rows = [(f"entry{n}", *PAIR, 6 + n / 2) for n in range(3)]
    titles = "name", "structure", "alignment", "cutoff"
    manifest = write_manifest(files / "list.tsv", rows, titles)
    Path("sitecustomize.py").write_text(HOLD)
    folders = os.pathsep.join([str(files), ENVIRONMENT["PYTHONPATH"]])
    monkeypatch.setitem(ENVIRONMENT, "PYTHONPATH", folders)
    for entry in map(Path, ("local/entry0", "local/entry2", "dask/entry1")):
        entry.parent.mkdir(exist_ok=True)
        entry.with_suffix(".hold").touch()

    def held(entry):
        wait_until(Path(f"{entry}.held").exists)
        return psutil.Process(int(Path(f"{entry}.held").read_text()))

    with batch_process(manifest, "local", "--jobs", "1") as batch:
        held("local/entry0").kill()
        assert "entry0 failed: The worker died" in next(
            line for line in batch.stdout if "entry0" in line
        )
        worker = held("local/entry2")
        batch.kill()
        wait_until(lambda: gone([worker]))
    resumed = smrf_batch(manifest, "local", jobs=1, _self=cmd, **QUICK)
    assert [row["reused"] for row in resumed] == [False, True, False]

    with (
        cluster(files) as (address, workers),
        batch_process(manifest, "dask", "--scheduler", address) as batch,
    ):
        orphan = held("dask/entry1")
        lost, left = sorted(workers, key=lambda w: orphan not in w.children(True))
        lost.kill()
        _, errors = batch.communicate(timeout=PATIENCE)
        assert batch.returncode == 0, errors
        wait_until(lambda: gone([orphan, *left.children()]))
    assert len(tables(files / "local")) == 10
    assert tables(files / "local") == tables(files / "dask")
    assert not list(files.rglob(".smrf-*"))

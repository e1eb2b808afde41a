"""The shell command."""

import json
import shutil
import struct
import subprocess
import sys

import pytest
from datasets import read_tsv

from smrf_pymol.cli import main
from smrf_pymol.plugin.commands import EXAMPLE_ALIGNMENT, EXAMPLE_STRUCTURE


@pytest.fixture
def files(family, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(family, "family.a3m")
    shutil.copy(EXAMPLE_STRUCTURE, "_my model (1).PDB.gz")
    shutil.copy(EXAMPLE_STRUCTURE, "3tgi.pdb.gz")
    (tmp_path / "cut.pdb.gz").write_bytes(EXAMPLE_STRUCTURE.read_bytes()[:900])
    (tmp_path / "text.pdb").write_text("not a structure\n")
    (tmp_path / "script.pml").write_text("print('ran')\n")
    return tmp_path


def test_demo_writes_a_picture_tables_and_a_session(tmp_path, cmd):
    command = [sys.executable, "-m", "smrf_pymol", "demo", "-o", tmp_path]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "S195" in done.stdout
    image = (tmp_path / "picture.png").read_bytes()
    assert struct.unpack(">4s12xII", image[:24]) == (b"\x89PNG", 1600, 1200)
    assert len(image) > 100_000, "a blank picture is far smaller"
    assert len(read_tsv(tmp_path / "residues.tsv")) == 223
    cmd.load(str(tmp_path / "session.pse"))
    assert cmd.count_atoms("smrf_3tgi.edges") > 0


def test_run_takes_the_options_of_the_pymol_command(files, capfd):
    options = "-o out --chain E --no-hierarchy --no-image --seed 4 --cutoff 7 -q"
    assert main(["run", "_my model (1).PDB.gz", "family.a3m", *options.split()]) == 0
    assert not capfd.readouterr().out
    summary = json.loads((files / "out" / "summary.json").read_text())
    assert (summary["seed"], summary["options"]["cutoff"]) == (4, 7)
    assert summary["options"]["hierarchy"] is False
    assert not (files / "out" / "picture.png").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("run family.a3m 3tgi.pdb.gz -o out", "not a structure file"),
        ("run script.pml family.a3m -o out", "not a structure file"),
        ("run none.pdb family.a3m -o out", "no such file"),
        ("run text.pdb family.a3m -o out", "no atoms"),
        ("run cut.pdb.gz family.a3m -o out", "no atoms"),
        ("run 3tgi.pdb.gz none.a3m -o out", "none.a3m"),
        ("run 3tgi.pdb.gz family.a3m -o out --chain Q", "choose from 'E', 'I'"),
        ("run 3tgi.pdb.gz family.a3m -o out --chain I", "does not match"),
        ("run 3tgi.pdb.gz family.a3m -o out --seed x", "seed cannot be 'x'"),
        ("run 3tgi.pdb.gz family.a3m -o family.a3m", "names a file"),
        ("run 3tgi.pdb.gz family.a3m", "required: -o"),
        ("inspect 3tgi.pdb.gz family.a3m", "not a structure file"),
        ("hierarchy none.a3m -o out", "none.a3m"),
        ("hierarchy family.a3m -o out --runs 0", "runs cannot be '0'"),
        ("", "required"),
    ],
)
def test_failures_exit_with_one_line(files, capfd, arguments, message):
    listing = sorted(files.iterdir())
    with pytest.raises(SystemExit) as caught:
        sys.exit(main(arguments.split()))
    printed = capfd.readouterr()
    assert caught.value.code
    assert not printed.out
    assert printed.err.count("\n") == 1
    assert message in printed.err
    assert sorted(files.iterdir()) == listing


def test_hierarchy_needs_no_structure(files, capfd):
    command = "hierarchy family.a3m -o out --min-size 20 --runs 2 --seed 1"
    assert main(command.split()) == 0
    nodes, rows = (read_tsv(files / "out" / f"{n}.tsv") for n in ("nodes", "sequences"))
    assert [row["name"] for row in rows] == [f"row{n}" for n in range(1, 369)]
    assert nodes[0]["parent"] == ""
    assert len(nodes) > 2
    assert all(int(node["size"]) >= 20 for node in nodes)
    assert len(read_tsv(files / "out" / "columns.tsv")) > 200
    assert f"Hierarchy: {len(nodes) - 1} subgroups" in capfd.readouterr().out


def test_inspect_prints_only_json(capfd):
    assert main(["inspect", str(EXAMPLE_ALIGNMENT), str(EXAMPLE_STRUCTURE)]) == 0
    found = json.loads(capfd.readouterr().out)
    assert [found[key] for key in ("format", "sequences", "columns")] == [
        "fasta",
        1470,
        832,
    ]
    enzyme, inhibitor = found["chains"]
    assert [enzyme[key] for key in ("chain", "row", "identity", "coverage")] == [
        "E",
        1,
        1,
        1,
    ]
    assert (inhibitor["chain"], inhibitor["matches"]) == ("I", False)


def test_inspect_gives_the_counts_of_real_files(shared_data, capfd):
    for entry in read_tsv(shared_data / "formats" / "index.tsv"):
        if entry["sequences"]:
            assert main(["inspect", str(shared_data / "formats" / entry["file"])]) == 0
            found = json.loads(capfd.readouterr().out)
            blocks = found.get("alignments", [found])
            for ours, theirs in ("sequences",) * 2, ("columns", "alignment_columns"):
                assert ",".join(str(block[ours]) for block in blocks) == entry[theirs]


@pytest.mark.parametrize("command", ["hierarchy", "classify"])
def test_using_the_first_of_several_alignments_is_said(
    command, family, tmp_path, capsys
):
    both = tmp_path / "both.a3m"
    both.write_text(family.read_text() + "\0>other\nMKVLW\n>kin\nMKILW\n")
    files = [str(both), *[str(family)] * (command == "classify")]
    assert main([command, *files, "-o", str(tmp_path / "out"), "--runs", "1"]) == 0
    assert "used the first of the file's 2 alignments" in capsys.readouterr().out

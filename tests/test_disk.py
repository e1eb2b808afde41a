"""A path that the system refuses is neither missing nor free."""

import errno
import os
import shutil
from pathlib import Path

import pytest
from pymol import CmdException

import smrf_pymol
from smrf_pymol import disk
from smrf_pymol.cli import main
from smrf_pymol.plugin.commands import EXAMPLE_STRUCTURE


@pytest.fixture
def locked(family, tmp_path, monkeypatch):
    """A working folder in which nothing under ``locked/`` may be seen, even by root."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(family, "in.a3m")
    shutil.copy(EXAMPLE_STRUCTURE, "in.pdb.gz")
    Path("locked").mkdir()
    Path("batch.csv").write_text("name,structure,alignment\na,in.pdb.gz,locked/a.a3m\n")

    def guarded(path, stat=os.stat, **more):
        if not isinstance(path, int) and Path(os.path.realpath(path)).match("locked/*"):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return stat(path, **more)

    monkeypatch.setattr(os, "stat", guarded)


def test_files_folders_and_nothing_are_told_apart(tmp_path):
    (file := tmp_path / "file").touch()
    for path in file, tmp_path, tmp_path / "none", file / "inside", tmp_path / "a\0":
        found = disk.exists(path), disk.is_file(path), disk.is_dir(path)
        assert found == (path.exists(), path.is_file(), path.is_dir())


@pytest.mark.parametrize(
    "line",
    [
        "run locked/a.pdb in.a3m -o out",
        "run in.pdb.gz in.a3m -o locked/out",
        "align in.a3m -o locked/a.a3m",
        "hierarchy in.a3m -o locked/out",
        "classify in.a3m in.a3m -o locked/a.tsv",
        "batch locked/inputs -o out",
    ],
)
def test_the_shell_names_the_cause_before_any_work(locked, line, capfd, monkeypatch):
    monkeypatch.setattr("smrf_pymol.compute.Workers.run", None)
    assert main(line.split()) == 1
    (message,) = capfd.readouterr().err.splitlines()
    assert "locked" in message
    assert "Permission denied" in message


def test_a_batch_names_the_cause_for_its_entry(locked):
    assert main(["batch", "batch.csv", "-o", "out"]) == 1
    assert "Permission denied" in Path("out/summary.tsv").read_text()


@pytest.mark.parametrize(
    ("command", "name"),
    [("smrf_save", "a.smrf"), ("smrf_figure", "a.png"), ("smrf_report", "a.html")],
)
def test_a_link_to_a_forbidden_file_stays(analysis, trypsin, locked, command, name):
    Path(name).symlink_to(Path("locked", name))
    with pytest.raises(CmdException, match="Permission denied"):
        getattr(smrf_pymol, command)("3tgi", name, _self=trypsin)
    assert Path(name).readlink() == Path("locked", name)

"""Each way of getting the plugin into PyMOL, in a process of its own."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pymol
import pytest
from driving import in_pymol, menu_items, needs_window, open_window, run_example

import smrf_pymol
from smrf_pymol.dependencies import REQUIREMENTS
from smrf_pymol.progress import COMPILING

ROOT = Path(__file__).resolve().parents[1]
STARTUP = Path(pymol.__file__).parents[1] / "pmg_tk/startup/smrf_pymol_startup"


def run(folder, script, **environment):
    (folder / "script.py").write_text(script)
    home = {"HOME": str(folder), "USERPROFILE": str(folder)}
    done = subprocess.run(
        [sys.executable, "script.py"],
        cwd=folder,
        env=os.environ | home | environment,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout + done.stderr


def test_importing_registers_the_commands_with_only_the_standard_library(tmp_path):
    script = """
import json, sys
from pymol import cmd
before = set(sys.modules)
import smrf_pymol.gui.command, smrf_pymol.gui.startup
added = {name.partition(".")[0] for name in set(sys.modules) - before}
cmd.fragment("ala", "mine")
completed = cmd._parser.complete("smrf mi")
print(json.dumps([sorted(added - sys.stdlib_module_names), completed]))
"""
    output = run(tmp_path, script, PYTHONPATH=str(ROOT))
    added, completed = json.loads(output.splitlines()[-1])
    assert added == ["smrf_pymol"]
    assert completed.startswith("smrf mine")


WITHOUT_PYMOL = """
import sys
sys.modules |= dict.fromkeys(["pymol", "pymol2", "chempy"])
from smrf_pymol.cli import main
"""


def test_the_shell_says_how_to_install_pymol(tmp_path):
    script = WITHOUT_PYMOL + "assert main(['demo']) == 1"
    (message,) = run(tmp_path, script, PYTHONPATH=str(ROOT)).splitlines()
    assert f"{sys.executable} has no PyMOL" in message
    assert "-c conda-forge pymol-open-source" in message


def test_the_shell_needs_pymol_only_for_structures(tmp_path, family):
    shutil.copy(family, tmp_path / "in.a3m")
    script = """
assert main("inspect in.a3m".split()) == 0
assert main("align in.a3m -o out.a3m".split()) == 0
assert main("hierarchy in.a3m -o tree".split()) == 0
assert main("classify in.a3m in.a3m -o hits.tsv".split()) == 0
"""
    assert "Wrote hits.tsv" in run(
        tmp_path, WITHOUT_PYMOL + script, PYTHONPATH=str(ROOT)
    )


def test_only_the_first_run_says_that_it_compiles(tmp_path):
    script = """
import numpy as np
from smrf_pymol.alignment.weights import identity_weights
from smrf_pymol.compute import Workers, announcing_compilation
with Workers(1) as workers, announcing_compilation(print):
    identity_weights(np.zeros((3, 3), np.uint8), workers)
"""
    environment = {"PYTHONPATH": str(ROOT), "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    counts = [run(tmp_path, script, **environment).count(COMPILING) for _ in range(2)]
    assert counts == [1, 0]


def test_plugin_manager_installs_a_zip_of_the_repository(tmp_path):
    source = tmp_path / "source" / "smrf_pymol-main"
    skipped = shutil.ignore_patterns("__pycache__")
    shutil.copytree(ROOT / "smrf_pymol", source / "smrf_pymol", ignore=skipped)
    shutil.copy(ROOT / "__init__.py", source)
    shutil.make_archive(tmp_path / "smrf_pymol-main", "zip", source.parent)
    script = """
import os
from pymol import cmd, plugins
from pymol.plugins import installation, legacysupport
plugins.initialize(-2)
os.mkdir(folder := os.path.abspath("startup"))
plugins.set_startup_path([folder], autosave=False)
legacysupport.get_tk_focused = lambda: None
legacysupport.tkMessageBox.showinfo = lambda *message, **_: print(*message)
installation.installPluginFromFile("smrf_pymol-main.zip", None, folder)
import smrf_pymol
print("loaded from", smrf_pymol.__file__, "smrf_demo" in cmd.keyword)
"""
    output = run(tmp_path, script)
    assert re.search(r"loaded from .*startup.smrf_pymol-main.* True", output), output


def test_the_metadata_agree():
    header = (ROOT / "__init__.py").read_text().splitlines()[0]
    assert header == f"# Version: {smrf_pymol.__version__}"
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    listed = {line.partition(">=")[0] for line in project["dependencies"]}
    assert listed == set(REQUIREMENTS.values())
    oldest = runpy.run_path(ROOT / "__init__.py")["OLDEST_PYTHON"]
    assert project["requires-python"] == ">={}.{}".format(*oldest)


def test_plugin_manager_names_a_python_that_is_too_old(monkeypatch):
    start = runpy.run_path(ROOT / "__init__.py")["__init_plugin__"]
    monkeypatch.setattr(sys, "version_info", (3, 10, 4))
    with pytest.raises(RuntimeError, match=r"3\.13 .* has 3\.10; .* conda-forge"):
        start()


def run_from_the_menu():
    assert len(menu_items()) == 1
    assert STARTUP.parents[2] in Path(smrf_pymol.__file__).parents
    window = open_window()
    run_example(window)
    print(window.pages["Run"].summary.toPlainText(), file=sys.__stdout__)


@needs_window
@pytest.mark.skipif(not STARTUP.exists(), reason="needs the package installed by pip")
def test_after_pip_the_window_loads_the_plugin_and_its_menu_runs_the_example():
    done = in_pymol(__file__, "run_from_the_menu", installed=True)
    assert done.returncode == 0, done.stdout
    assert "Matched chain E" in done.stdout

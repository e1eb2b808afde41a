"""Each way of getting the plugin into PyMOL, in a process of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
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


def test_the_shell_says_how_to_install_pymol(tmp_path):
    script = """
import sys
sys.modules["pymol"] = sys.modules["pymol2"] = None
from smrf_pymol.cli import main
assert main(["demo"]) == 1
print(sys.executable)
"""
    output = run(tmp_path, script, PYTHONPATH=str(ROOT))
    python, message = output.splitlines()
    assert python in message
    assert message.endswith("-m pip install pymol-open-source")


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
    listed = re.search(
        r"\ndependencies = \[(.*?)\]", (ROOT / "pyproject.toml").read_text(), re.S
    )
    assert set(re.findall(r'"([\w-]+)', listed[1])) == set(REQUIREMENTS.values())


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

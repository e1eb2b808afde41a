"""Each way of getting the plugin into PyMOL, in a process of its own."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from driving import needs_window

import smrf_pymol
from smrf_pymol.dependencies import REQUIREMENTS
from smrf_pymol.progress import COMPILING

ROOT = Path(__file__).resolve().parents[1]


def run(folder, script, *program, **environment):
    (folder / "script.py").write_text(script)
    home = {"HOME": str(folder), "USERPROFILE": str(folder)}
    done = subprocess.run(
        [*(program or [sys.executable]), "script.py"],
        cwd=folder,
        env=os.environ | home | environment,
        capture_output=True,
        text=True,
        timeout=300,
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


@needs_window
def test_after_pip_the_window_loads_the_plugin_and_its_menu_runs_the_example(tmp_path):
    script = """
import pymol.gui
from pymol import cmd
from pymol.Qt import QtCore, QtWidgets

def click():
    main = pymol.gui.get_qtwindow()
    actions = main.menudict["PluginQt"].actions()
    next(action for action in actions if action.text() == "SMRF").trigger()
    buttons = main.findChildren(QtWidgets.QPushButton)
    next(button for button in buttons if button.text() == "Try the example").click()
    timer.start(500)

def check():
    console = pymol.gui.get_qtwindow().browser.toPlainText()
    if "Next:" in console or "Error" in console:
        open("console.txt", "w").write(console)
        cmd.quit()

timer = QtCore.QTimer()
timer.timeout.connect(check)
QtCore.QTimer.singleShot(2000, click)
"""
    screen = ["xvfb-run", "-a", "-s", "-screen 0 1280x900x24"]
    run(tmp_path, script, *screen, sys.executable, "-m", "pymol", "-q")
    assert "Matched chain E" in (tmp_path / "console.txt").read_text()

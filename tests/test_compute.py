"""Compiling kernels where the cache is awkward, or shared."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import smrf_pymol

SCRIPT = """
import numpy as np
from smrf_pymol.alignment.weights import identity_weights
from smrf_pymol.compute import Workers, announcing_compilation
with Workers(1) as workers, announcing_compilation(lambda *_: print("compiling")):
    print(identity_weights(np.zeros((3, 4), np.uint8), workers).sum())
"""


@pytest.fixture
def package(tmp_path):
    source, skipped = Path(smrf_pymol.__file__).parent, shutil.ignore_patterns("__py*")
    return shutil.copytree(source, tmp_path / "smrf_pymol", ignore=skipped)


def test_an_upgrade_that_spares_a_kernels_own_file_still_renews_it(tmp_path, package):
    def compiles():
        command = [sys.executable, "-c", SCRIPT]
        return b"compiling" in subprocess.check_output(command, cwd=tmp_path)

    assert [compiles(), compiles()] == [True, False]
    with (package / "alignment" / "alphabet.py").open("a") as file:
        file.write("# A newer version\n")
    assert compiles()


@pytest.mark.parametrize("writable_home", [True, False])
def test_two_first_runs_at_once_in_a_read_only_package(
    tmp_path, package, writable_home
):
    home = tmp_path / "home"
    # Permissions do not stop an administrator, but a file in a folder's place does.
    for module in package.rglob("__init__.py"):
        module.with_name("__pycache__").touch()
    home.mkdir() if writable_home else home.touch()
    places = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"], str(home))

    def start():
        return subprocess.Popen(
            [sys.executable, "-c", SCRIPT],
            cwd=tmp_path,
            env=os.environ | places | {"NUMBA_CACHE_DIR": ""},
            stdout=subprocess.PIPE,
            text=True,
        )

    for process in start(), start():
        assert process.communicate()[0].split()[-1] == "1.0"
    later = start().communicate()[0].split()
    assert later == (["1.0"] if writable_home else ["compiling", "1.0"])


def test_a_whole_analysis_needs_one_version_of_each_kernel(tmp_path):
    """Two processes that cache different versions at once may mix them up."""
    script = f"""
import sys, smrf_pymol
from numba.core.dispatcher import Dispatcher
smrf_pymol.smrf_demo()
smrf_pymol.smrf_save({str(tmp_path / "tables")!r})
modules = [m for name, m in sys.modules.items() if name.startswith("smrf_pymol")]
kernels = [k for m in modules for k in vars(m).values() if isinstance(k, Dispatcher)]
assert len(kernels) > 20
print([kernel for kernel in kernels if len(kernel.signatures) > 1])
"""
    root = Path(smrf_pymol.__file__).parents[1]
    done = subprocess.run([sys.executable, "-c", script], cwd=root, capture_output=True)
    assert done.stdout.splitlines()[-1:] == [b"[]"], done.stderr

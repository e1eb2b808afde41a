"""Runs the tests of in_pymol.py inside PyMOL's own window, under Xvfb."""

import re
import sys
from pathlib import Path

import pytest
from driving import in_pymol, needs_window
from pymol import CmdException

from smrf_pymol.gui.command import smrf_gui


def inside(*options):
    sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
    tests = str(Path(__file__).with_name("in_pymol.py"))
    return pytest.main([tests, "-v", "--capture=sys", "-pno:cacheprovider", *options])


@needs_window
def test_the_window_in_pymol():
    done = in_pymol(__file__, "inside")
    assert done.returncode == 0, done.stdout
    assert re.search(r"= \d+ passed", done.stdout)


def test_without_a_window_the_command_says_so(cmd):
    with pytest.raises(CmdException, match="needs PyMOL's Qt window"):
        smrf_gui(_self=cmd)

# Version: 0.1.0
# Description: Shows which residues of a protein matter, and why
# License: MIT
"""Lets PyMOL's Plugin Manager install this repository as a plugin."""

import importlib.util
import sys
from pathlib import Path

OLDEST_PYTHON = 3, 13


def __init_plugin__(app: object = None) -> None:
    # Unlike pip, Plugin Manager does not look at the version.
    if sys.version_info < OLDEST_PYTHON:
        raise RuntimeError(
            "smrf_pymol needs Python {}.{} or later, and this PyMOL has {}.{}; use "
            "conda-forge's PyMOL.".format(*OLDEST_PYTHON, *sys.version_info[:2])
        )
    # The package must have its usual name: scripts import it by that name, and numba's
    # cache remembers it.
    if "smrf_pymol" not in sys.modules:
        spec = importlib.util.spec_from_file_location(
            "smrf_pymol", Path(__file__).parent / "smrf_pymol" / "__init__.py"
        )
        sys.modules["smrf_pymol"] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    importlib.import_module("smrf_pymol.gui.startup").__init_plugin__(app)

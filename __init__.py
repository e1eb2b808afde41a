# Version: 0.1.0
# Description: Shows which residues of a protein matter, and why
# License: MIT
"""Lets PyMOL's Plugin Manager install this repository as a plugin."""

import importlib.util
import sys
from pathlib import Path


def __init_plugin__(app: object = None) -> None:
    # The package must have its usual name: scripts import it by that name, and numba's
    # cache remembers it.
    if "smrf_pymol" not in sys.modules:
        spec = importlib.util.spec_from_file_location(
            "smrf_pymol", Path(__file__).parent / "smrf_pymol" / "__init__.py"
        )
        sys.modules["smrf_pymol"] = module = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(module)
    importlib.import_module("smrf_pymol.gui.startup").__init_plugin__(app)

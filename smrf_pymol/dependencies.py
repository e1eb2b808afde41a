"""Say how to install what is missing. Plugin Manager installs no dependencies."""

import sys
from importlib.util import find_spec

from .errors import InputError

#: The requirement that provides each module.
REQUIREMENTS = {
    "Bio": "biopython",
    "matplotlib": "matplotlib",
    "numba": "numba",
    "numpy": "numpy",
    "pyhmmer": "pyhmmer",
    "scipy": "scipy",
    "tqdm": "tqdm",
}


def require_dependencies() -> None:
    """Raise an `InputError` that names every library which is not installed."""
    missing = [name for module, name in REQUIREMENTS.items() if not find_spec(module)]
    if missing:
        raise InputError(
            f"smrf needs {', '.join(missing)}. In a terminal, run: {_pip(*missing)}"
        )


def explain_import_error(error: ImportError) -> str:
    """Return one line about a library that is absent or fails to load."""
    cause = str(error).strip().partition("\n")[0]
    if "libGL" in cause:
        return f"PyMOL cannot load ({cause}). Install OpenGL: sudo apt install libgl1"
    if (error.name or "").startswith(("pymol", "chempy")):
        # PyPI has no PyMOL for the newest Pythons, so this cannot be a pip command.
        return (
            f"{sys.executable} has no PyMOL. Install smrf_pymol with PyMOL's own "
            "Python, or into: conda create -n smrf -c conda-forge pymol-open-source pip"
        )
    command = _pip("--upgrade", *REQUIREMENTS.values())
    return f"A library failed to load ({cause}). In a terminal, run: {command}"


def _pip(*arguments: str) -> str:
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"{python} -m pip install {' '.join(arguments)}"

"""Show which residues of a protein matter, and why, in PyMOL.

Importing this package adds its commands to PyMOL. Each command is also a function here.
"""

from .plugin.commands import (
    smrf,
    smrf_clear,
    smrf_color,
    smrf_demo,
    smrf_edges,
    smrf_save,
)
from .plugin.registration import register
from .version import __version__

__all__ = [
    "__version__",
    "register",
    "smrf",
    "smrf_clear",
    "smrf_color",
    "smrf_demo",
    "smrf_edges",
    "smrf_save",
]

register()

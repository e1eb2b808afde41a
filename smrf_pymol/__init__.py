"""Show which residues of a protein matter, and why, in PyMOL.

Importing this package adds its commands to PyMOL. Each command is also a function here.
"""

from .plugin.commands import (
    smrf,
    smrf_clear,
    smrf_color,
    smrf_demo,
    smrf_edges,
)
from .plugin.family_commands import smrf_contrast, smrf_lineage, smrf_tree
from .plugin.load_command import smrf_load
from .plugin.registration import register
from .plugin.save_command import smrf_save
from .plugin.site_commands import smrf_energy, smrf_mutate, smrf_why
from .version import __version__

__all__ = [
    "__version__",
    "register",
    "smrf",
    "smrf_clear",
    "smrf_color",
    "smrf_contrast",
    "smrf_demo",
    "smrf_edges",
    "smrf_energy",
    "smrf_lineage",
    "smrf_load",
    "smrf_mutate",
    "smrf_save",
    "smrf_tree",
    "smrf_why",
]

register()

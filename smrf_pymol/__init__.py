"""Show which residues of a protein matter, and why, in PyMOL.

Importing this package adds its commands to PyMOL. Each command is also a function here.
"""

from .batch.command import smrf_batch
from .gui.command import smrf_gui
from .plugin.classify_command import smrf_classify
from .plugin.commands import (
    smrf,
    smrf_clear,
    smrf_color,
    smrf_demo,
    smrf_edges,
)
from .plugin.family_commands import smrf_contrast, smrf_lineage, smrf_tree
from .plugin.figure_command import smrf_figure
from .plugin.focus_commands import smrf_focus, smrf_match, smrf_pair, smrf_pattern
from .plugin.load_command import smrf_load
from .plugin.registration import register
from .plugin.report_command import smrf_report
from .plugin.save_command import smrf_save
from .plugin.site_commands import smrf_energy, smrf_mutate, smrf_why
from .version import __version__

__all__ = [
    "__version__",
    "register",
    "smrf",
    "smrf_batch",
    "smrf_classify",
    "smrf_clear",
    "smrf_color",
    "smrf_contrast",
    "smrf_demo",
    "smrf_edges",
    "smrf_energy",
    "smrf_figure",
    "smrf_focus",
    "smrf_gui",
    "smrf_lineage",
    "smrf_load",
    "smrf_match",
    "smrf_mutate",
    "smrf_pair",
    "smrf_pattern",
    "smrf_report",
    "smrf_save",
    "smrf_tree",
    "smrf_why",
]

register()

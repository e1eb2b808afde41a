"""The words by which a later save knows a file as one that it may replace."""

from ..version import __version__

MARK = "Written by smrf_pymol"
CREDIT = f"{MARK} {__version__}"

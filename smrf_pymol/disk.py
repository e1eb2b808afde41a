"""Ask what lies at a user's path.

From Python 3.14, `Path.exists` and its kin take a forbidden path for a free one. These
raise the `OSError`, so that nothing is replaced unseen or falsely called missing.
"""

import stat
from pathlib import Path


def exists(path: Path) -> bool:
    """Say whether anything is there."""
    return _mode(path) != 0


def is_file(path: Path) -> bool:
    """Say whether a regular file is there."""
    return stat.S_ISREG(_mode(path))


def is_dir(path: Path) -> bool:
    """Say whether a folder is there."""
    return stat.S_ISDIR(_mode(path))


def _mode(path: Path) -> int:
    try:
        return path.stat().st_mode
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return 0

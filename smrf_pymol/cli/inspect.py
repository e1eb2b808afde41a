"""``smrf inspect``."""

import argparse
import json
from pathlib import Path

from ._arguments import Commands


def add_to(commands: Commands) -> None:
    """Declare the subcommand."""
    inspect = commands.add_parser("inspect", help="describe an alignment as JSON")
    inspect.add_argument("alignment", type=Path)
    inspect.add_argument(
        "structure", type=Path, nargs="?", help="also match each chain of this file"
    )
    inspect.set_defaults(action=_inspect)


def _inspect(given: argparse.Namespace) -> None:
    from ..export.inspection import describe

    structure = None
    if given.structure:  # Only this needs PyMOL.
        from ..plugin.headless import read_structure_file

        structure = read_structure_file(given.structure)
    print(json.dumps(describe(given.alignment, structure), indent=2))

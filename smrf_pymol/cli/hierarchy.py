"""``smrf hierarchy``."""

import argparse
from pathlib import Path

from ..options import HIERARCHY_OPTIONS, Options
from ._arguments import Commands, add_options, given_options


def add_to(commands: Commands) -> None:
    """Declare the subcommand."""
    hierarchy = commands.add_parser("hierarchy", help="find subgroups; no structure")
    hierarchy.add_argument("alignment", type=Path)
    hierarchy.add_argument(
        "-o", "--output", type=Path, required=True, help="the folder"
    )
    hierarchy.set_defaults(action=_hierarchy)
    add_options(hierarchy, HIERARCHY_OPTIONS)


def _hierarchy(given: argparse.Namespace) -> None:
    from ..export.folder import SUMMARY, check_folder
    from ..export.subgroup_tables import save_subgroups
    from ..export.subgroup_text import tree
    from ..plugin.console import Console
    from ._family import find_family

    options = Options.parse(given_options(given))
    check_folder(given.output, [SUMMARY, "nodes.tsv", "sequences.tsv"])
    with Console(given.quiet) as console:
        source, subgroups = find_family(given.alignment, options, console)
    save_subgroups(subgroups, source, options, given.output)
    console.say(*subgroups.alignment.notes, *subgroups.notes, *tree(subgroups, None))
    console.say(f"Wrote the tables to {given.output}")

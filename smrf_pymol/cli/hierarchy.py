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
    from ..alignment.file import AlignmentFile
    from ..analysis import analyze_family
    from ..export.folder import SUMMARY, check_folder
    from ..export.subgroup_tables import save_subgroups
    from ..export.subgroup_text import tree
    from ..plugin.console import Console

    options = Options.parse(given_options(given))
    check_folder(given.output, [SUMMARY, "nodes.tsv", "sequences.tsv"])
    with Console(given.quiet) as console:
        source = AlignmentFile.read(given.alignment, options, console.progress)
        subgroups = analyze_family(source, options, console.progress)
    save_subgroups(subgroups, source, options, given.output)
    if len(source.alignments) > 1:
        console.warn(
            f"used the first of the file's {len(source.alignments)} alignments."
        )
    console.say(*subgroups.alignment.notes, *subgroups.notes, *tree(subgroups, None))
    console.say(f"Wrote the tables to {given.output}")

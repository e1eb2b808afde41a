"""``smrf classify``."""

import argparse
from pathlib import Path

from ..options import HIERARCHY_OPTIONS, Options
from ._arguments import Commands, add_options, given_options


def add_to(commands: Commands) -> None:
    """Declare the subcommand."""
    parser = commands.add_parser(
        "classify", help="find a family's members in a file, and their subgroups"
    )
    parser.add_argument("alignment", type=Path, help="the family")
    parser.add_argument("sequences", type=Path, help="the file to search")
    parser.add_argument(
        "-o", "--output", type=Path, required=True, help="a folder, or a .tsv file"
    )
    parser.set_defaults(action=_classify)
    add_options(parser, HIERARCHY_OPTIONS)


def _classify(given: argparse.Namespace) -> None:
    from itertools import chain

    from ..alignment.formats.streaming import stream_sequences
    from ..export.classified import classify_pieces, output_paths, writing
    from ..export.subgroup_text import overview
    from ..plugin.console import Console
    from ._family import find_family

    options = Options.parse(given_options(given))
    rest = stream_sequences(given.sequences)
    # A file that cannot be read is refused before the search for subgroups.
    pieces = chain([next(rest)], rest)
    inputs = given.alignment, given.sequences
    with Console(given.quiet) as console, writing(given.output, inputs) as write:
        _, subgroups = find_family(given.alignment, options, console)
        tally = classify_pieces(
            subgroups, pieces, write, options.threads, console.progress
        )
    console.say(*subgroups.alignment.notes, *subgroups.notes, overview(subgroups))
    console.say(*tally.lines(), "Wrote {} and {}".format(*output_paths(given.output)))

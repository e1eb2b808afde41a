"""``smrf run`` and ``smrf demo``."""

import argparse
from pathlib import Path

from ..options import describe_options
from ..plugin.commands import EXAMPLE_ALIGNMENT, EXAMPLE_STRUCTURE
from ._arguments import Commands, add_options, given_options

_PICTURE = {"picture.png": {"view": "sites", "edges": True}}


def add_to(commands: Commands) -> None:
    """Declare the subcommands."""
    demo = commands.add_parser("demo", help="analyse the bundled example, trypsin")
    demo.set_defaults(structure=EXAMPLE_STRUCTURE, alignment=EXAMPLE_ALIGNMENT)
    demo.add_argument(
        "-o", "--output", type=Path, default="smrf-demo", help="(default: smrf-demo)"
    )
    _add_analysis_arguments(demo)

    run = commands.add_parser("run", help="write tables, a picture and a PyMOL session")
    run.add_argument("structure", type=Path, help="a PDB or mmCIF file")
    run.add_argument("alignment", type=Path, help="an alignment in any common format")
    run.add_argument("-o", "--output", type=Path, required=True, help="the folder")
    _add_analysis_arguments(run)


def _add_analysis_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_run)
    parser.add_argument("--chain", help="analyse only these chains, as in A or A,B")
    parser.add_argument("--no-image", action="store_true", help="skip the picture")
    add_options(parser, describe_options())


def _run(given: argparse.Namespace) -> None:
    from ..plugin.headless import run

    run(
        given.structure,
        given.alignment,
        given.output,
        chains=given.chain,
        pictures={} if given.no_image else _PICTURE,
        quiet=given.quiet,
        options=given_options(given),
    )

"""``smrf batch``."""

import argparse
import io
import sys
from pathlib import Path

from ..batch.settings import NAMES, describe_picture_options
from ..options import describe_options
from ._arguments import Commands, add_options

_SWITCHES = {
    "image": "draw pictures (default: yes)",
    "labels": "label the best residues (default: yes)",
    "legend": "add a legend (default: yes)",
    "closeup": "fill the picture with the labelled residues",
    "edges": "add the edges to the views of scores",
}


def add_to(commands: Commands) -> None:
    """Declare the subcommand."""
    parser = commands.add_parser(
        "batch",
        help="analyse many proteins, each as run does",
        description="Options hold wherever the manifest has no value of its own.",
    )
    parser.set_defaults(action=_run)
    parser.add_argument(
        "manifest",
        type=Path,
        help="a table with the columns name, structure and alignment; or a folder of "
        "files to pair",
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help="the folder")
    parser.add_argument(
        "-j", "--jobs", default=0, help="most proteins at once (default: one per core)"
    )
    parser.add_argument(
        "--scheduler", default="", help="a Dask cluster's address or scheduler file"
    )
    parser.add_argument("--chain", help="analyse only these chains, as in A or A,B")
    add_options(parser, describe_options())
    pictures = parser.add_argument_group("pictures")
    for name, description in describe_picture_options().items():
        pictures.add_argument(
            f"--{name.replace('_', '-')}",
            action=argparse.BooleanOptionalAction if name in _SWITCHES else "store",
            help=_SWITCHES.get(name, description),
        )


def _run(given: argparse.Namespace) -> None:
    from ..batch.running import run_batch
    from ..plugin.console import Console

    # A name that the terminal cannot show must not stop the batch.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    run_batch(
        given.manifest,
        given.output,
        jobs=given.jobs,
        scheduler=given.scheduler,
        defaults={name: getattr(given, name) for name in NAMES},
        console=Console(given.quiet),
    )

"""Give a subcommand the options that `Options` declares."""

import argparse
from collections.abc import Collection
from dataclasses import fields
from typing import Any

from ..options import Options, describe_options

#: What ``add_subparsers`` returns; argparse has no public name for its type.
type Commands = Any


def add_options(parser: argparse.ArgumentParser, names: Collection[str]) -> None:
    """Add ``--quiet`` and the named options."""
    parser.add_argument("-q", "--quiet", action="store_true", help="print no summary")
    descriptions = describe_options()
    for option in (option for option in fields(Options) if option.name in names):
        switch = isinstance(option.default, bool)
        parser.add_argument(
            f"--{option.name.replace('_', '-')}",
            action=argparse.BooleanOptionalAction if switch else "store",
            help=descriptions[option.name].replace("%", "%%"),
        )


def given_options(given: argparse.Namespace) -> dict[str, object]:
    """Return every option's value as typed; None if it was left out."""
    return {name: getattr(given, name, None) for name in describe_options()}

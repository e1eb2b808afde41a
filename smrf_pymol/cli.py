"""The ``smrf`` shell command. It drives a headless PyMOL, the only structure reader."""

import argparse
import json
import sys
from collections.abc import Collection, Sequence
from dataclasses import fields
from pathlib import Path
from typing import NoReturn

from .dependencies import explain_import_error, require_dependencies
from .errors import InputError
from .options import HIERARCHY_OPTIONS, Options, describe_options
from .plugin.commands import EXAMPLE_ALIGNMENT, EXAMPLE_STRUCTURE
from .version import __version__


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"smrf: {message}; see '{self.prog} --help'.\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    given = _parser().parse_args(arguments)
    try:
        require_dependencies()
        given.action(given)
    except InputError as error:
        message = str(error)
    except ImportError as error:
        message = explain_import_error(error)
    except KeyboardInterrupt:
        message = "interrupted."
    else:
        return 0
    print(f"smrf: {message}", file=sys.stderr)
    return 1


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="smrf", description="Show which residues of a protein matter, and why."
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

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

    hierarchy = commands.add_parser("hierarchy", help="find subgroups; no structure")
    hierarchy.add_argument("alignment", type=Path)
    hierarchy.add_argument(
        "-o", "--output", type=Path, required=True, help="the folder"
    )
    hierarchy.set_defaults(action=_hierarchy)
    _add_options(hierarchy, HIERARCHY_OPTIONS)

    inspect = commands.add_parser("inspect", help="describe an alignment as JSON")
    inspect.add_argument("alignment", type=Path)
    inspect.add_argument(
        "structure", type=Path, nargs="?", help="also match each chain of this file"
    )
    inspect.set_defaults(action=_inspect)
    return parser


def _add_analysis_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_run)
    parser.add_argument("--chain", help="analyse only these chains, as in A or A,B")
    parser.add_argument("--no-image", action="store_true", help="skip the picture")
    _add_options(parser, describe_options())


def _add_options(parser: argparse.ArgumentParser, names: Collection[str]) -> None:
    parser.add_argument("-q", "--quiet", action="store_true", help="print no summary")
    descriptions = describe_options()
    for option in (option for option in fields(Options) if option.name in names):
        switch = isinstance(option.default, bool)
        parser.add_argument(
            f"--{option.name.replace('_', '-')}",
            action=argparse.BooleanOptionalAction if switch else "store",
            help=descriptions[option.name].replace("%", "%%"),
        )


def _options(given: argparse.Namespace) -> dict[str, object]:
    return {name: getattr(given, name, None) for name in describe_options()}


def _run(given: argparse.Namespace) -> None:
    from .plugin.headless import run

    run(
        given.structure,
        given.alignment,
        given.output,
        chains=given.chain,
        image=not given.no_image,
        quiet=given.quiet,
        options=_options(given),
    )


def _hierarchy(given: argparse.Namespace) -> None:
    from .alignment.file import AlignmentFile
    from .analysis import analyze_family
    from .export.folder import SUMMARY, check_folder
    from .export.subgroup_tables import save_subgroups
    from .export.subgroup_text import tree
    from .plugin.console import Console

    options = Options.parse(_options(given))
    check_folder(given.output, [SUMMARY, "nodes.tsv", "sequences.tsv"])
    with Console(given.quiet) as console:
        source = AlignmentFile.read(given.alignment)
        subgroups = analyze_family(source, options, console.progress)
    save_subgroups(subgroups, source, options, given.output)
    if len(source.alignments) > 1:
        console.warn(
            f"used the first of the file's {len(source.alignments)} alignments."
        )
    console.say(*subgroups.alignment.notes, *subgroups.notes, *tree(subgroups, None))
    console.say(f"Wrote the tables to {given.output}")


def _inspect(given: argparse.Namespace) -> None:
    from .export.inspection import describe
    from .plugin.headless import read_structure_file

    structure = given.structure and read_structure_file(given.structure)
    print(json.dumps(describe(given.alignment, structure), indent=2))

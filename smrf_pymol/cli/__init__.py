"""The ``smrf`` shell command. It drives a headless PyMOL, the only structure reader.

Each public module here declares its subcommands in ``add_to``, and imports its
libraries only when one of them runs.
"""

import argparse
import gc
import importlib
import os
import pkgutil
import sys
from collections.abc import Sequence
from typing import NoReturn

from ..dependencies import explain_import_error, require_dependencies
from ..errors import InputError, explain_path_error
from ..version import __version__


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"smrf: {message}; see '{self.prog} --help'.\n")


def start() -> NoReturn:
    """Be the whole process, and spare it the work that a short life does not need."""
    # Our own threads do the heavy work. The library's would only spin beside them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(50_000)
    status = main()
    gc.freeze()
    sys.exit(status)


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
    except OSError as error:
        message = explain_path_error(error)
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
    for module in pkgutil.iter_modules(__path__):
        if not module.name.startswith("_"):
            importlib.import_module(f".{module.name}", __name__).add_to(commands)
    return parser

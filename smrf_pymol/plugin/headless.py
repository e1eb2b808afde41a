"""Whole jobs on files, each in a PyMOL of its own with no window."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..export.folder import SUMMARY, check_folder, staging, write_files
from ..export.tables import summary_record, table_files
from ..options import Options
from ..result import Analysis
from ..structure.model import Structure
from ..words import listed
from . import Cmd
from .atoms import read_structure
from .commands import smrf
from .console import Console
from .loading import load_structure
from .picture import present
from .private import private_pymol
from .selections import select_residues
from .state import Record
from .views import lacks

SESSION = "session.pse"


def run(
    structure: Path,
    alignment: Path,
    folder: Path,
    *,
    chains: str | None,
    pictures: Mapping[str, Mapping[str, Any]],
    quiet: bool,
    options: Mapping[str, Any],
) -> Analysis:
    """Analyse a structure file, and write its tables, session and pictures.

    `pictures` gives the arguments of `draw_figure` for each file name. A view of which
    the analysis has nothing to show is left out.
    """
    from pymol.exporting import get_psestr

    threads = Options.parse(options).threads
    check_folder(folder, [SUMMARY, "residues.tsv", "pairs.tsv", SESSION, *pictures])
    with private_pymol() as cmd:
        name = load_structure(cmd, structure)
        selection = name if chains is None else _select_chains(cmd, name, chains)
        analysis = smrf(selection, alignment, quiet=quiet, _self=cmd, **options)
        present(record := Record.find(cmd, name))
        # PyMOL's save command would expand a $NAME in the folder's path.
        files = {SESSION: get_psestr("", 0, 1, cmd)}
        for file, arguments in pictures.items():
            # Without pictures, matplotlib can stay out.
            from .figure import draw_figure

            if not lacks(analysis, arguments["view"]):
                files[file] = draw_figure(record, threads=threads, **arguments)
    with staging(folder, summary_record(analysis)) as stage:
        write_files(stage, [*table_files(analysis), *files.items()])
    Console(quiet).say(
        f"Wrote tables, {listed(list(files))} to {folder}",
        f"For the next steps, open {folder / SESSION} in PyMOL.",
    )
    return analysis


def read_structure_file(path: Path) -> Structure:
    """Return the protein in a PDB or mmCIF file."""
    with private_pymol() as cmd:
        return read_structure(cmd, load_structure(cmd, path), Options.state)


def _select_chains(cmd: Cmd, name: str, chains: str) -> str:
    residues = read_structure(cmd, name, Options.state).residues
    known = list(dict.fromkeys(residue.chain for residue in residues))
    wanted = [chain.strip() for chain in chains.replace("+", ",").split(",")]
    for chain in set(wanted) - set(known):
        raise InputError(
            f"{name} has no protein chain {chain!r}; "
            f"choose from {', '.join(map(repr, known))}."
        )
    select_residues(
        cmd, "_chains", name, [r.key for r in residues if r.chain in wanted]
    )
    return "_chains"

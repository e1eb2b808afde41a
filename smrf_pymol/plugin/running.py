"""Analyse an object and draw the result, while the user may be changing the scene."""

from pathlib import Path

from ..alignment.file import AlignmentFile
from ..analysis import analyze
from ..errors import InputError
from ..export import text
from ..options import Options
from ..result import Analysis
from . import Cmd
from .anchors import following
from .atoms import read_structure
from .console import Console
from .scene import add_hierarchy, show_analysis
from .state import Record

#: A longer name, such as ColabFold's, would bury the commands that it is part of.
_LONGEST_NAME = 16


def run_analysis(
    cmd: Cmd, obj: str, path: Path, options: Options, console: Console
) -> Analysis:
    """Do the work of ``smrf``.

    Under a watcher the field is drawn as soon as it is fitted, and stays if the search
    for subgroups is cancelled. Otherwise the scene changes only once all went well.
    """
    structure = read_structure(cmd, obj, options.state)
    early: list[Record] = []

    def as_now(analysis: Analysis) -> Analysis:
        name = present_name()
        if name is None:
            raise InputError(
                f"{structure.name} was deleted or edited while smrf ran; run it again."
            )
        return analysis.renamed(name)

    def draw_field(analysis: Analysis) -> None:
        if console.watcher:
            early.append(show_analysis(cmd, as_now(analysis)))
            console.watcher.drawn()

    with following(cmd, structure.name) as present_name:
        console.progress(f"Reading {path.name}", 0)
        chains = [structure.codes[chain] for chain in structure.chains]
        family = AlignmentFile.read(path, options, console.progress, chains)
        found = analyze(structure, family, options, console.progress, draw_field)
        analysis = as_now(found)
    if early and early[0].object():
        add_hierarchy(early[0], analysis)
    else:
        show_analysis(cmd, analysis)
    if console.watcher:
        console.watcher.drawn()
    return analysis


def announce(cmd: Cmd, analysis: Analysis, console: Console) -> None:
    """Say what was found, what to try next, and what limits the results."""
    is_short = len(analysis.structure.name) <= _LONGEST_NAME
    named = is_short or len(Record.matching(cmd, "")) > 1
    console.say(*text.summary(analysis), text.next_steps(analysis, named))
    console.warn(*text.warnings(analysis))

"""The hierarchy of an alignment file, for the subcommands that take no structure."""

from pathlib import Path

from ..alignment.file import AlignmentFile
from ..analysis import analyze_family
from ..options import Options
from ..plugin.console import Console
from ..subgroups import Subgroups


def find_family(
    path: Path, options: Options, console: Console
) -> tuple[AlignmentFile, Subgroups]:
    """Read a file and find the subgroups of its first alignment."""
    source = AlignmentFile.read(path, options, console.progress)
    subgroups = analyze_family(source, options, console.progress)
    if len(source.alignments) > 1:
        console.warn(
            f"used the first of the file's {len(source.alignments)} alignments."
        )
    return source, subgroups

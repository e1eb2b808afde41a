"""``smrf align``."""

import argparse
from pathlib import Path

from .. import disk
from ..errors import InputError
from ..options import Options
from ._arguments import Commands, add_options, given_options

#: Suffixes that would promise something other than plain a3m.
_MISLEADING = (
    *(".gz", ".bz2", ".xz", ".zip", ".sto", ".stk", ".stockholm", ".aln", ".clustal"),
    *(".phy", ".phylip", ".nex", ".nexus", ".msf", ".pir", ".cma", ".csv", ".json"),
)


def add_to(commands: Commands) -> None:
    """Declare the subcommand."""
    align = commands.add_parser("align", help="align unaligned homologues")
    align.add_argument("sequences", type=Path, help="FASTA, or an alignment to redo")
    align.add_argument("-o", "--output", type=Path, required=True, help="the a3m file")
    align.set_defaults(action=_align)
    add_options(align, ("seed", "threads"))


def _align(given: argparse.Namespace) -> None:
    from ..alignment.aligning import align_sequences
    from ..alignment.formats import read_unaligned
    from ..alignment.writing import a3m_records, respelled
    from ..export.folder import save_file
    from ..plugin.console import Console

    options, output = Options.parse(given_options(given)), given.output
    sequences = read_unaligned(given.sequences)
    replaces = _check_output(output, given.sequences)
    with Console(given.quiet) as console:
        alignment = align_sequences(
            given.sequences.name, sequences, options, console.progress, lookalikes=True
        )
    records = map(respelled, a3m_records(alignment), sequences.letters)
    save_file(output, "".join(records), mark=">" if replaces else "")
    console.say(*alignment.notes, f"Wrote the alignment to {output}")


def _check_output(output: Path, source: Path) -> bool:
    """Refuse a bad place for the result, and say whether it holds something."""
    if output.suffix.lower() in _MISLEADING:
        raise InputError(
            f"The alignment is written as plain a3m, not as {output.suffix}; give a "
            "name such as family.a3m"
        )
    try:
        if disk.is_dir(output):
            raise InputError(f"{output} is a folder; give a file, such as family.a3m")
        if output.exists() and output.samefile(source):
            raise InputError(f"{output} is the input; choose another name.")
        return output.exists() and output.stat().st_size > 0
    except OSError as error:
        raise InputError(
            f"Cannot write to {output} ({error.strerror}); choose another name."
        ) from None

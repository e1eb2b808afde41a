"""The command that places proteins in a hierarchy. It imports its libraries late."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..options import expand_path, unquote
from . import Cmd
from .calling import command, without_object
from .console import Console
from .selections import is_selection
from .state import Record

if TYPE_CHECKING:
    from ..alignment.formats.streaming import Piece
    from ..export.classified import Tally, Writer

#: A shorter word is taken for a mistyped name.
_LEAST_TYPED = 15


@command
def smrf_classify(
    obj: str | Path = "",
    sequences: str | Path = "",
    output: str | Path = "",
    *,
    quiet: Any = 1,
    _self: Cmd = None,
) -> list[dict[str, Any]]:
    """
    DESCRIPTION

        Place new proteins in the family's hierarchy, with a probability for each
        level. Strangers get no node. A large file is searched piece by piece.
        Returns a row for each sequence; beyond 100,000, only for members.

    USAGE

        smrf_classify [ obj, ] sequences [, output ]

    ARGUMENTS

        obj = the analysed object; not needed if there is only one
        sequences = a file of sequences, aligned or not; one typed sequence; or a
            loaded object
        output = a folder or a .tsv file for the table. The members' alignment is
            written beside it, as .a3m

    EXAMPLES

        smrf_classify 3tgi, 4cha
        smrf_classify 3tgi, IVGGYTCGANTVPYQVSLNSGYHFCGGSLINSQWVVSAAHCYKSGIQVRLGEDN
        smrf_classify 3tgi, proteome.fasta.gz, output=hits.tsv
    """
    from ..alignment.formats.streaming import stream_sequences
    from ..export.classified import classify_pieces, output_paths, writing

    obj, sequences = without_object(_self, obj, sequences)
    if not (text := unquote(sequences)):
        raise InputError(
            "smrf_classify needs a file, a sequence or an object, as in: "
            "smrf_classify 3tgi, new.fasta"
        )
    record = Record.find(_self, obj)
    analysis, path = record.analysis(), expand_path(sequences)
    subgroups = analysis.family().subgroups
    target = expand_path(output) if output else None
    is_file = isinstance(sequences, Path) or os.path.isfile(path)  # noqa: PTH113
    with Console(quiet) as console, writing(target, [path] * is_file) as write:
        given = write, analysis.options.threads, console.progress
        if text in _self.get_names("all") or (not is_file and _selects(_self, text)):
            tally = _classify_object(_self, record, text, write)
        elif not is_file and (typed := _typed(text)):
            tally = classify_pieces(subgroups, [typed], *given)
        elif not is_file and not path.suffix and Path(text).name == text:
            raise InputError(
                f"{text} is not a file, a loaded object or a sequence of at least "
                f"{_LEAST_TYPED} residues; check its spelling."
            )
        else:
            tally = classify_pieces(subgroups, stream_sequences(path), *given)
    console.say(*tally.lines())
    if target:
        console.say("Wrote {} and {}".format(*output_paths(target)))
    elif len(tally.rows) < tally.counts.total():
        console.warn(
            f"returned only {len(tally.rows):,} rows, all of members; "
            "give output=hits.tsv for a table of every sequence."
        )
    return tally.rows


def _selects(cmd: Cmd, text: str) -> bool:
    return is_selection(cmd, text) and cmd.count_atoms(text) > 0


def _typed(text: str) -> "Piece | None":
    """Read a pasted sequence, which may have a FASTA header, blanks and numbering."""
    from ..alignment.formats.streaming import Piece, bare, check_protein, encoded

    header, body = "", text
    if text.startswith(">"):
        header, _, body = text[1:].partition("\n")
    letters = re.sub(r"\s|\b\d+\b", "", body)
    stray = re.search(r"[^A-Za-z*-]", letters)
    if stray and re.search(r"[A-Z]{30}", letters):
        raise InputError(
            f"The sequence has {stray[0]!r}, which is no residue; remove it."
        )
    if stray or len(letters) < _LEAST_TYPED:
        return None
    sequences = encoded([bare(letters.encode())])
    try:
        check_protein(sequences)
    except InputError as error:
        raise InputError(f"The sequence {error}.") from None
    return Piece([header.strip() or "sequence"], sequences, 0.0)


def _classify_object(cmd: Cmd, record: Record, obj: str, write: "Writer") -> "Tally":
    """Place a structure just as `smrf_lineage` does."""
    from ..export.classified import classify_member
    from ..options import Options
    from .atoms import read_structure
    from .relatives import as_member

    analysis = record.analysis()
    member = analysis.family()
    subgroups = member.subgroups
    if obj == record.object():
        return classify_member(subgroups, obj, member, write)
    structure = read_structure(cmd, obj, Options.state)
    try:
        member = as_member(analysis, structure)
    except InputError:
        return classify_member(subgroups, obj, None, write)
    return classify_member(subgroups, obj, member, write)

"""The commands on single residues and mutants. Each imports its libraries late."""

from pathlib import Path
from typing import Any

from ..errors import InputError
from ..options import one_of, unquote
from ..scales import DEFAULT_SCORE, DEFAULT_TOP, KINDS
from . import Cmd
from .calling import command, object_and_path, without_object
from .console import Console
from .selections import is_selection
from .state import Record


@command
def smrf_why(
    obj: str = "",
    selection: str = "",
    score: str = DEFAULT_SCORE,
    *,
    quiet: Any = 1,
    _self: Cmd = None,
) -> list[dict[str, Any]]:
    """
    DESCRIPTION

        Say why residues scored as they did. The numbers are log odds that each
        reason adds, compared with the protein's average residue. Returns a row for
        each residue.

    USAGE

        smrf_why [ obj, ] [ selection [, score ]]

    ARGUMENTS

        obj = the object; not needed if only one has been analysed
        selection = the residues (default: the top ten)
        score = site, catalytic, binding or allosteric (default: site)

    EXAMPLES

        smrf_why 3tgi, resi 189
        smrf_why sele, score=catalytic
    """
    from ..export import site_tables, site_text

    obj, selection = _object_and_selection(_self, obj, selection)
    score = one_of([DEFAULT_SCORE, *KINDS])("score", score)
    record = Record.find(_self, obj)
    analysis = record.analysis()
    if selection:
        residues = record.selected(analysis.structure, selection)
    else:
        nodes = analysis.top_nodes(score, DEFAULT_TOP)
        residues = analysis.match.residue_of_node()[nodes].tolist()
    rows = site_tables.reason_rows(analysis, residues, score)
    Console(quiet).say(*site_text.reasons(analysis, rows, score))
    return rows


@command
def smrf_mutate(
    obj: str = "", mutations: Any = "", *more: str, quiet: Any = 1, _self: Cmd = None
) -> list[dict[str, Any]]:
    """
    DESCRIPTION

        Predict the effects of mutations. Lower is worse, and 0 is the structure's
        own residue. In an oligomer, every copy is mutated. The structure is not
        changed. Returns a row for each mutant.

    USAGE

        smrf_mutate [ obj, ] mutations

    ARGUMENTS

        obj = the object; not needed if only one has been analysed
        mutations = mutants in the structure's numbering, or a selection to get
            every substitution of its residues

    EXAMPLES

        smrf_mutate 3tgi, D102N
        smrf_mutate 3tgi, D102N+S195A Asp189Ser E/F184AY
        smrf_mutate 3tgi, resi 189-195
    """
    from ..export import site_tables, site_text
    from ..substitutions import is_mutation, parse_mutants

    words = [mutations] if isinstance(mutations, str) else list(mutations)
    if obj not in _self.get_names() and is_mutation(unquote(obj)):
        obj, words = "", [obj, *words]
    obj, text = _object_and_selection(
        _self, obj, " ".join(filter(None, [*words, *more]))
    )
    if not text:
        raise InputError("smrf_mutate needs mutations, as in: smrf_mutate 3tgi, D102N")
    record = Record.find(_self, obj)
    analysis = record.analysis()
    if is_mutation(text) or not is_selection(_self, text):
        mutants = parse_mutants(analysis, text)
    else:
        residues = record.selected(analysis.structure, text)
        nodes = sorted(set(analysis.match.nodes[residues].tolist()) - {-1})
        mutants = [
            [single] for single in site_tables.every_substitution(analysis, nodes)
        ]
        if not mutants:
            raise InputError(
                f"The alignment lacks the residues of {text}; choose others."
            )
    rows = site_tables.mutant_rows(analysis, mutants)
    Console(quiet).say(*site_text.mutants(rows))
    return rows


@command
def smrf_energy(
    obj: str = "", sequences: str | Path = "", *, quiet: Any = 1, _self: Cmd = None
) -> list[dict[str, Any]]:
    """
    DESCRIPTION

        Score whole sequences, such as designs, by the field's energy. Lower fits
        the family better. Returns a row for each sequence.

    USAGE

        smrf_energy [ obj, ] sequences

    ARGUMENTS

        obj = the object; not needed if only one has been analysed
        sequences = a file of sequences, aligned or not

    EXAMPLE

        smrf_energy 3tgi, designs.fasta
    """
    from ..export import site_tables, site_text
    from ..substitutions import read_variants

    obj, path = object_and_path(_self, obj, sequences)
    if path is None:
        raise InputError("smrf_energy needs a file, as in: smrf_energy 3tgi, my.fasta")
    analysis = Record.find(_self, obj).analysis()
    names, codes = read_variants(analysis, path)
    rows = site_tables.energy_rows(analysis, names, codes)
    Console(quiet).say(*site_text.energies(rows))
    return rows


def _object_and_selection(cmd: Cmd, obj: str, selection: str) -> tuple[str, str]:
    obj, selection = without_object(cmd, obj, selection)
    return obj, unquote(selection)

"""The commands that look at one thing closely. Each imports its libraries late."""

from pathlib import Path
from typing import Any

from ..errors import InputError
from ..options import Options, flag, unquote
from ..words import counted, listed
from . import Cmd
from .calling import command, object_and_path, without_object
from .console import Console
from .state import Record


@command
def smrf_match(
    obj: str = "",
    alignment: str | Path = "",
    query: Any = None,
    state: Any = None,
    *,
    quiet: Any = 1,
    _self: Cmd = None,
) -> list[dict[str, Any]]:
    """
    DESCRIPTION

        Say which chains an alignment describes, and how well, without analysing
        them. Returns a row for each protein that smrf would score; none if
        the sequences are yet to be aligned.

    USAGE

        smrf_match obj, alignment [, query [, state ]]

    ARGUMENTS

        They are those of smrf.
    """
    from ..alignment.file import AlignmentFile
    from ..alignment.formats import Unaligned, read_family
    from ..export.match_text import match_lines, match_rows
    from .atoms import read_structure

    name, path = object_and_path(_self, obj, alignment)
    if not name or path is None:
        raise InputError(
            "smrf_match needs an object and an alignment, as in: "
            "smrf_match 3tgi, trypsins.a3m"
        )
    options = Options.parse({"query": query, "state": state})
    structure = read_structure(_self, name, options.state)
    if isinstance(found := read_family(path), Unaligned):
        count = counted(len(found.letters), "unaligned sequence")
        Console(quiet).say(f"{count}. The run will align them, and then match them.")
        return []
    rows = match_rows(structure, AlignmentFile.of(path, found), options.query)
    Console(quiet).say(*match_lines(rows))
    return rows


@command
def smrf_focus(
    obj: str = "",
    selection: str = "",
    zoom: Any = 1,
    *,
    quiet: Any = 1,
    _self: Cmd = None,
) -> list[str]:
    """
    DESCRIPTION

        Show residues as bright, labelled sticks and zoom to them. With no
        selection, go back to the whole protein. Returns the residues' names.

    USAGE

        smrf_focus [ obj, ] [ selection [, zoom ]]

    ARGUMENTS

        obj = the object; not needed if only one has been analysed
        selection = the residues
        zoom = 0 leaves the camera where it is (default: 1)

    EXAMPLE

        smrf_focus 3tgi, resi 57+102+195
    """
    from .scene import show_focus

    obj, selection = without_object(_self, obj, selection)
    record = Record.find(_self, obj)
    analysis = record.analysis()
    structure = analysis.structure
    residues = record.selected(structure, unquote(selection)) if selection else []
    show_focus(record, structure, residues, flag("zoom", zoom))
    names = list(dict.fromkeys(map(analysis.residue_name, residues)))
    Console(quiet).say(f"In focus: {listed(names) or 'the whole protein'}")
    return names


@command
def smrf_pair(
    obj: str = "",
    selection: str = "",
    zoom: Any = 1,
    *,
    quiet: Any = 1,
    _self: Cmd = None,
) -> list[dict[str, Any]]:
    """
    DESCRIPTION

        Focus on two residues in contact, and say which combinations of amino
        acids the family favours there. Returns a row for each of the 400, best
        first, with the log odds that it adds.

    USAGE

        smrf_pair [ obj, ] selection [, zoom ]

    ARGUMENTS

        selection = the two residues
        The others are those of smrf_focus.

    EXAMPLE

        smrf_pair 3tgi, chain E and resi 189+226
    """
    import numpy as np

    from ..export.combinations import combination_rows, describe_pair
    from .scene import show_focus

    obj, selection = without_object(_self, obj, selection)
    if not selection:
        raise InputError("smrf_pair needs two residues, as in: smrf_pair resi 189+226")
    record = Record.find(_self, obj)
    analysis = record.analysis()
    contacts = analysis.contacts
    chosen = record.selected(analysis.structure, unquote(selection))
    inside = np.isin(contacts.residues, chosen).all(axis=1)
    edges = np.unique(contacts.edge_of[inside])
    if len(edges) != 1:
        raise InputError(
            f"{selection} holds {len(edges) or 'no'} contacts; select two residues "
            "that touch, such as those that smrf_edges lists."
        )
    show_focus(
        record,
        analysis.structure,
        contacts.residues[inside][0].tolist(),
        flag("zoom", zoom),
    )
    rows = combination_rows(analysis, edges[0])
    Console(quiet).say(*describe_pair(analysis, edges[0], rows))
    return rows


@command
def smrf_pattern(
    obj: str = "", node: Any = None, zoom: Any = 1, *, quiet: Any = 1, _self: Cmd = None
) -> list[str]:
    """
    DESCRIPTION

        Paint the residues that set one subgroup apart. smrf_lineage paints those
        of its ancestors too. Returns the pattern's residues, best first.

    USAGE

        smrf_pattern [ obj ] [, node [, zoom ]]

    ARGUMENTS

        obj = the object; not needed if only one has been analysed
        node = a number or name from smrf_tree (default: the protein's own subgroup)
        zoom = 0 stays in a close-up of smrf_focus (default: 1)

    EXAMPLE

        smrf_pattern 3tgi, node=7
    """
    from .pattern import pattern_residues
    from .relatives import find_node
    from .scene import show_pattern

    if node is None and obj != "":
        obj, node = without_object(_self, obj, node)
    record = Record.find(_self, unquote(obj))
    member = record.analysis().family()
    number = find_node(member, node)
    show_pattern(record, member, number, flag("zoom", zoom))
    names = list(map(member.label, pattern_residues(member, number)[0]))
    title = member.subgroups.title(number)
    Console(quiet).say(f"Pattern of {title}: {' '.join(names) or 'no residues'}")
    return names

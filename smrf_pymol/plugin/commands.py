"""The public commands.

This module loads when PyMOL starts, so each command imports its libraries when called.
"""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError
from ..options import Options, describe_options, expand_path, unquote
from ..scales import DEFAULT_PALETTE, DEFAULT_TOP, PALETTES, SCALES, Colouring
from . import Cmd
from .anchors import following
from .calling import command
from .console import Console
from .selections import is_selection
from .state import Record

if TYPE_CHECKING:
    from ..result import Analysis

_EXAMPLE = Path(__file__).parent.parent / "data" / "example"
EXAMPLE_STRUCTURE = _EXAMPLE / "3tgi.pdb.gz"
EXAMPLE_ALIGNMENT = _EXAMPLE / "s1a_proteases.fasta.gz"


@command
def smrf(
    obj: str = "",
    alignment: str | Path = "",
    *,
    quiet: Any = 1,
    _self: Cmd = None,
    **options: Any,
) -> "Analysis":
    """
    DESCRIPTION

        Find the residues of a protein that matter, from its structure and an
        alignment of its family. Colours the residues, shows the best as labelled
        sticks, draws the strongest coevolving contacts, and finds the family's
        subgroups. Returns the Analysis.

    USAGE

        smrf obj, alignment [, option=value ... ]

    ARGUMENTS

        obj = an object, or a selection within one
        alignment = a file in any common format, plain or compressed

    OPTIONS

    {options}

    EXAMPLES

        smrf 3tgi, trypsins.a3m
        smrf 4hhb and chain B, globins.sto, weights=identity

    SEE ALSO

        smrf_color, smrf_edges, smrf_why, smrf_mutate, smrf_tree, smrf_lineage,
        smrf_save, smrf_clear, smrf_demo
    """
    from .running import announce, run_analysis

    settings = Options.parse(options)
    obj = unquote(obj)
    if not obj or not alignment:
        raise InputError(
            "smrf needs an object and an alignment, with a comma between them, "
            "as in: smrf 3tgi, trypsins.a3m"
        )
    path = expand_path(alignment)
    if str(path) in _self.get_names() and not is_selection(_self, obj):
        raise InputError(f"The object comes first; type: smrf {path}, {obj}")

    with Console(quiet) as console:
        analysis = run_analysis(_self, obj, path, settings, console)
    announce(_self, analysis, console)
    return analysis


smrf.__doc__ = textwrap.dedent(smrf.__doc__ or "").format(
    options="\n".join(f"    {key} = {text}" for key, text in describe_options().items())
)


@command
def smrf_color(
    obj: str = "",
    score: str = "",
    top: Any = DEFAULT_TOP,
    *,
    palette: str = DEFAULT_PALETTE,
    low: Any = None,
    high: Any = None,
    quiet: Any = 1,
    _self: Cmd = None,
) -> dict[tuple[str, str], float]:
    """
    DESCRIPTION

        Colour an analysed protein by another score, without refitting. Residues
        that have no score are grey. Returns the scores by (chain, resi).

    USAGE

        smrf_color [ obj, ] score [, top ] [, palette= ] [, low= ] [, high= ]

    ARGUMENTS

        obj = the object; not needed if only one has been analysed
        score = {scores}
        top = how many of the best residues to show as sticks (default: {top})
        palette = {palettes}
        low, high = the scores of the palest and the deepest colour

    EXAMPLE

        smrf_color 3tgi, conservation, top=5
    """
    from ..export import text
    from .scene import show_score

    obj = unquote(obj)
    if obj and obj not in _self.get_names():
        if not score and (obj.lower() in SCALES or not is_selection(_self, obj)):
            obj, score = "", obj
        elif obj.lower() in SCALES:
            obj, score, top = "", obj, score
    colouring = Colouring.parse(
        score=score, top=top, palette=palette, low=low, high=high
    )
    name = colouring.score
    record = Record.find(_self, obj)
    analysis = record.analysis()
    if name == "specificity" and not analysis.family().subgroups.differ():
        raise InputError(
            "No column tells subgroups of this family apart; try a lower min_size, "
            "or other groups."
        )
    show_score(record, analysis, colouring)
    Console(quiet).say(text.top_residues(analysis, name, colouring.top))
    scored = zip(analysis.structure.residues, analysis.scores(name), strict=True)
    return {(r.chain, r.resi): float(value) for r, value in scored if value == value}


smrf_color.__doc__ = (smrf_color.__doc__ or "").format(
    scores=textwrap.fill(", ".join(SCALES), 72, subsequent_indent=" " * 12),
    top=DEFAULT_TOP,
    palettes=", ".join(PALETTES),
)


@command
def smrf_edges(
    obj: str = "",
    top: Any = None,
    zmin: Any = None,
    around: str = "",
    separation: Any = None,
    subgroups: Any = None,
    *,
    quiet: Any = 1,
    _self: Cmd = None,
) -> list[dict[str, Any]]:
    """
    DESCRIPTION

        Choose the coevolution edges to draw. Also redraws edges and labels after
        the object has moved. Returns the drawn edges as rows of pairs.tsv.

    USAGE

        smrf_edges [ obj ] [, top [, zmin [, around [, separation [, subgroups ]]]]]

    ARGUMENTS

        obj = the object; not needed if only one has been analysed
        top = draw this many of the strongest edges
        zmin = draw only edges with at least this Z-score
        around = draw only edges that touch this selection
        separation = least distance in sequence within a chain (default: 6)
        subgroups = "within" for edges that hold within the family's subgroups, or
            "between" for those that merely reflect the split into subgroups

        With none of these, the last choice is drawn again.

    EXAMPLES

        smrf_edges 3tgi, top=40
        smrf_edges 3tgi, zmin=0, around=resi 189
    """
    from ..export import tables, text
    from .edges import EdgeChoice
    from .scene import show_edges

    record = Record.find(_self, unquote(obj))
    analysis = record.analysis()
    choice = EdgeChoice.parse(
        record, analysis, top, zmin, around, separation, subgroups
    )
    edges = show_edges(record, analysis, choice)
    Console(quiet).say(text.drawn_edges(analysis, edges))
    return tables.pair_rows(analysis, edges)


@command
def smrf_clear(obj: str = "", *, quiet: Any = 1, _self: Cmd = None) -> list[str]:
    """
    DESCRIPTION

        Remove what smrf drew, and bring back the earlier look. Returns the names
        of the objects that were cleared.

    USAGE

        smrf_clear [ obj ]

    ARGUMENTS

        obj = the object, or "all"; not needed if only one has been analysed
    """
    from .scene import clear

    names = clear(_self, unquote(obj))
    Console(quiet).say(f"Cleared {', '.join(names) or 'nothing'}.")
    return names


@command
def smrf_demo(*, quiet: Any = 1, _self: Cmd = None) -> "Analysis":
    """
    DESCRIPTION

        Load rat trypsin (3TGI) and analyse it with the bundled alignment of 1,470
        S1A proteases (Halabi et al. 2009). Returns the Analysis.

    USAGE

        smrf_demo
    """
    from .picture import present

    name = _self.get_unused_name("3tgi", 0)
    _self.load(str(EXAMPLE_STRUCTURE), name, zoom=0)
    # By the time that a run ends, the name may belong to an object of the user's.
    with following(_self, name) as present_name:
        try:
            analysis = smrf(name, EXAMPLE_ALIGNMENT, quiet=quiet, _self=_self)
        except BaseException:
            if name := present_name():
                _self.delete(name)
            raise
    present(Record.find(_self, analysis.structure.name))
    return analysis

"""Draw one view of an analysis on a copy of the user's object."""

import numpy as np

from ..errors import InputError
from ..lineage import Member
from ..result import Analysis
from . import Cmd, look, palette
from .edges import EdgeChoice
from .figure_options import FigureOptions
from .picture import matched, tidy
from .private import copy_objects
from .relatives import find_node
from .scene import annotate, show_analysis, show_edges, show_lineage, show_score
from .state import Record


def copy_scene(record: Record, cmd: Cmd) -> Record:
    """Copy the user's whole scene to another PyMOL, and return the record there."""
    copy_objects(record.cmd, cmd)
    copy = Record(cmd, record.anchor)
    copy.keep(record.result())
    for other in Record.every(cmd):
        other.erase("legend")
    return copy


def draw_view(record: Record, cmd: Cmd, view: str, options: FigureOptions) -> Record:
    """Copy the object to another PyMOL, draw a view, and return the record there."""
    result = record.result()
    if isinstance(result, Member) and view != "lineage":
        raise InputError(
            f"{record.object()} has no scores of its own; give view=lineage, or first "
            f"run: smrf {record.object()}, alignment"
        )
    _copy_plain(record, cmd)
    if isinstance(result, Member) or view == "lineage":
        member = result if isinstance(result, Member) else result.family()
        show_lineage(cmd, None, member, find_node(member, options.node))
        copy = Record.every(cmd)[0]
    else:
        if view == "specificity" and not result.family().subgroups.differ():
            raise InputError(
                "No column tells subgroups of this family apart; choose another view."
            )
        copy, choice = show_analysis(cmd, result), EdgeChoice(**record.data["edges"])
        if view == "edges":
            _show_pairs(copy, result, choice, options.top)
        else:
            show_score(copy, result, options.colouring(view))
            show_edges(copy, result, choice if options.edges else EdgeChoice(top=0))
    tidy(copy)
    _mark_bare_residues(copy)
    return copy


def _copy_plain(record: Record, cmd: Cmd) -> None:
    """Copy the object under its analysed name, as a cartoon with its ligands."""
    structure = record.result().structure
    copy_objects(record.cmd, cmd, f"%{record.object()}")
    (name,) = cmd.get_object_list("all")
    if name != structure.name:
        cmd.set_name(name, structure.name)
    cmd.enable(structure.name)
    cmd.unset_deep()
    states = {residue.state for residue in structure.residues}
    cmd.set("state", min(states), structure.name)
    cmd.set("all_states", len(states) > 1, structure.name)
    cmd.set("cartoon_trace_atoms", set(structure.atom_names) == {"CA"}, structure.name)
    cmd.cartoon("automatic")
    cmd.show_as("cartoon")
    cmd.show("sticks", "organic")
    cmd.show("spheres", "inorganic")


def _show_pairs(
    record: Record, analysis: Analysis, choice: EdgeChoice, top: int
) -> None:
    """Show edges on a plain protein, and label the ends of the strongest."""
    residues, contacts = analysis.structure.residues, analysis.contacts
    ends = contacts.residues[contacts.first()[choice.edges(analysis)]]
    labelled = list(dict.fromkeys(ends[: (top + 1) // 2].ravel().tolist()))
    plain = {residues[n].key: palette.PLAIN for n in np.flatnonzero(matched(record))}
    look.paint(record, plain, palette.UNSCORED)
    look.show_sticks(record, ())
    record.data.update(labelled=labelled, legend=[])
    if not len(show_edges(record, analysis, choice)):
        record.data["legend"] = [("No coevolving contact stands out", [palette.PLAIN])]
        annotate(record)


def _mark_bare_residues(record: Record) -> None:
    """Show a ball for the residues whose sticks the cartoon hides, as glycine's."""
    bare = f"{record.anchor} and name CA and rep sticks and not neighbor name CB"
    record.cmd.show("spheres", bare)

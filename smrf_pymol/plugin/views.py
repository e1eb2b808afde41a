"""Draw one view of an analysis on a copy of the user's object."""

from collections import defaultdict

import numpy as np

from ..errors import InputError
from ..lineage import Member
from ..result import Analysis
from ..words import listed
from . import Cmd, look, palette
from .edges import EdgeChoice
from .figure_options import FigureOptions
from .picture import tidy
from .private import copy_objects
from .relatives import find_node
from .scene import annotate, show_analysis, show_edges, show_lineage, show_score
from .selections import ResidueKey
from .state import Record

#: Sticks and balls are thickened in a view that is higher than this, in angstroms.
_NEAR = 50
#: With fewer pixels to an angstrom, outlines would swamp the colours.
_OUTLINED = 18
#: For the proteins under the edges.
_TINTS = (0xD9C69A, 0xA9C7A0, 0xDDB0B8, 0xBDB2D6)


def copy_scene(record: Record, cmd: Cmd) -> Record:
    """Copy the user's whole scene to another PyMOL, and return the record there."""
    copy_objects(record.cmd, cmd)
    copy = Record(cmd, record.anchor)
    copy.keep(record.result())
    for other in Record.every(cmd):
        other.erase("legend")
    return copy


def draw_view(
    record: Record,
    cmd: Cmd,
    view: str,
    options: FigureOptions,
    choice: EdgeChoice | None,
) -> Record:
    """Copy the object to another PyMOL, draw a view, and return the record there."""
    result = record.result()
    if isinstance(result, Member) and view != "lineage":
        raise InputError(
            f"{record.object()} has no scores of its own; give view=lineage, or first "
            f"run: smrf {record.object()}, alignment"
        )
    if isinstance(result, Analysis) and (reason := lacks(result, view)):
        raise InputError(reason)
    _copy_plain(record, cmd)
    if isinstance(result, Member) or view == "lineage":
        member = result if isinstance(result, Member) else result.family()
        show_lineage(cmd, None, member, find_node(member, options.node))
        copy = Record.every(cmd)[0]
        _thin_out(copy, member)
    else:
        copy = show_analysis(cmd, result)
        choice = choice or EdgeChoice(**record.data["edges"])
        if view == "edges":
            _show_pairs(copy, result, choice, options.top)
        else:
            show_score(copy, result, options.colouring(view))
            show_edges(copy, result, choice if options.edges else EdgeChoice(top=0))
    tidy(copy)
    if view == "edges":
        # Most edges are buried.
        cmd.set("cartoon_transparency", 0.45, copy.object())
    _mark_bare_residues(copy)
    return copy


def lacks(analysis: Analysis, view: str) -> str:
    """Return why an analysis has nothing to show in a view, or an empty text."""
    if view not in ("lineage", "specificity"):
        return ""
    if analysis.member is None:
        return f"The view {view} needs the hierarchy; run smrf again with hierarchy=1."
    subgroups = analysis.member.subgroups
    if not (len(subgroups.hierarchy) if view == "lineage" else subgroups.differ()):
        return f"The view {view} needs subgroups, and there are none; lower min_size."
    return ""


def suit_distance(record: Record, height: float, pixels: int) -> None:
    """Outline a near protein; make the sticks and edges of a distant one stand out."""
    cmd, name = record.cmd, record.object()
    cmd.set("ray_trace_mode", int(pixels / height >= _OUTLINED))
    factor = float(np.clip(height / _NEAR, 1, 2.5))
    for setting in ("stick_radius", "sphere_scale", "cartoon_loop_radius"):
        cmd.set(setting, factor * cmd.get_setting_float(setting, name), name)
    for edges in edge_objects(record):
        cmd.set("sphere_scale", factor, edges)
        ends: dict[float, list[str]] = defaultdict(list)
        for first, second, radius in cmd.get_bond("stick_radius", f"%{edges}")[0][1]:
            ends[radius] += [str(first), str(second)]
        for radius, atoms in ends.items():
            bonds = f"%{edges} and index {'+'.join(atoms)}"
            cmd.set_bond("stick_radius", factor * radius, bonds)


def edge_objects(record: Record) -> set[str]:
    """Return the names of the objects that hold the drawn edges."""
    objects = record.cmd.get_names_of_type("object:molecule")
    return set(record.data["drawn"].get("edges", ())).intersection(objects)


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
    colours: dict[ResidueKey, int] = {}
    legend = []
    for number, protein in enumerate(analysis.match.proteins):
        tint = int(palette.colours((_TINTS[number % len(_TINTS)],), 0))
        for chain in protein.chains:
            colours |= {r.key: tint for r in residues[analysis.structure.chains[chain]]}
        legend.append((f"Chain {listed(analysis.chain_names(number), 4)}", [tint]))
    look.paint(record, colours, palette.UNSCORED)
    look.show_sticks(record, ())
    record.data.update(labelled=labelled, legend=legend if len(legend) > 1 else [])
    if not len(show_edges(record, analysis, choice)):
        record.data["legend"] = [("No coevolving contact stands out", [palette.PLAIN])]
        annotate(record)


def _thin_out(record: Record, member: Member) -> None:
    """Keep the sticks of a lineage's labelled residues, and show the rest as balls."""
    record.cmd.show("spheres", f"{record.anchor} and name CA and rep sticks")
    labelled = np.isin(member.places, member.places[record.data["labelled"]])
    residues = member.structure.residues
    look.show_sticks(record, {residues[n].key for n in np.flatnonzero(labelled)})


def _mark_bare_residues(record: Record) -> None:
    """Show a ball for the residues whose sticks the cartoon hides, as glycine's."""
    bare = f"{record.anchor} and name CA and rep sticks and not neighbor name CB"
    record.cmd.show("spheres", bare)

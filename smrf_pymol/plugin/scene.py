"""Put an analysis into the scene, change what is shown of it, and take it out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..errors import InputError
from ..export.text import weakness
from ..lineage import Level, Member
from ..result import Analysis
from ..scales import PALETTES, Colouring
from ..structure.model import Structure
from ..words import listed
from . import Cmd, look, palette
from .console import Console
from .edges import STRONG, WEAK, EdgeChoice, draw_edges
from .focus import draw_focus, set_focus
from .labels import draw_labels
from .legend import Entry, draw_legend, show_legend
from .levels import paint_lineage, select_lineage
from .pattern import paint_pattern
from .selections import ResidueKey
from .state import Record

#: Sites beyond this many get no named selection.
_MOST_SITES = 9
_MOST_FOCUS_LABELS = 20


def show_analysis(cmd: Cmd, analysis: Analysis) -> Record:
    """Draw a new analysis in place of the object's last one."""
    with _in_one_frame(cmd):
        # A run that was cancelled since it last reported must not draw.
        Console(quiet=True).progress("Drawing", 0)
        record = _replace_record(cmd, analysis)
        for number, site in enumerate(analysis.prediction.sites[:_MOST_SITES], 1):
            record.select("sites", f"site{number}", _keys(analysis, site.nodes))
        if analysis.member:
            select_lineage(record, analysis.member, analysis.member.node)
        _paint(record, analysis, Colouring())
        show_edges(record, analysis, EdgeChoice())
    return record


def add_hierarchy(record: Record, analysis: Analysis) -> None:
    """Complete an analysis whose field is drawn, and leave what is shown as it is."""
    record.keep(analysis)
    with _in_one_frame(record.cmd):
        select_lineage(record, analysis.family(), analysis.family().node)


def show_lineage(
    cmd: Cmd, record: Record | None, member: Member, node: int
) -> list[Level]:
    """Paint each level of a lineage. Without a record, `member` is a relative."""
    with _in_one_frame(cmd):
        record = record or _replace_record(cmd, member)
        levels = paint_lineage(record, member, node)
        record.data["node"] = node
        set_focus(record, member.structure, [], zoom=False)
        # The edges would compete with the levels' colours.
        record.erase("edges")
        annotate(record)
    return levels


def show_pattern(record: Record, member: Member, node: int, zoom: bool) -> None:
    """Paint the pattern of one node. With `zoom`, leave a close-up."""
    with _in_one_frame(record.cmd):
        paint_pattern(record, member, node)
        record.data["node"] = node
        record.erase("edges")
        show_focus(
            record, member.structure, [], zoom and bool(record.data.get("focus"))
        )


def show_focus(
    record: Record, structure: Structure, residues: list[int], zoom: bool
) -> None:
    """Single out residues, and zoom to them; with none, to the whole protein."""
    with _in_one_frame(record.cmd):
        set_focus(record, structure, residues, zoom)
        if is_left_behind(record, "edges"):
            show_edges(record, record.analysis(), None)
        else:
            _annotate(record, structure, lazily=False)


def show_score(record: Record, analysis: Analysis, colouring: Colouring) -> None:
    """Colour by a score, and single out the best residues."""
    with _in_one_frame(record.cmd):
        _paint(record, analysis, colouring)
        if _is_current(record, "edges"):
            _annotate(record, analysis.structure, lazily=True)
        else:
            show_edges(record, analysis, None)


def show_edges(
    record: Record, analysis: Analysis, choice: EdgeChoice | None
) -> NDArray[np.int64]:
    """Draw the chosen edges, or the last choice again, and return them."""
    is_new, choice = bool(choice), choice or EdgeChoice(**record.data["edges"])
    edges = choice.edges(analysis)
    record.data["edges"] = asdict(choice)
    with _in_one_frame(record.cmd):
        draw_edges(record, analysis, edges)
        _note_drawn(record, "edges")
        _annotate(record, analysis.structure, lazily=is_new)
    return edges


def annotate(record: Record) -> None:
    """Draw the labels, for the present view, the focus and the legend."""
    _annotate(record, record.result().structure, lazily=False)


def _annotate(record: Record, structure: Structure, lazily: bool) -> None:
    """Done `lazily`, it keeps labels whose residues and view are as they were."""
    cmd = record.cmd
    focused = record.data.get("focus", [])
    labelled = focused[:_MOST_FOCUS_LABELS] or record.data["labelled"]
    seen = list(labelled), cmd.get_view()
    if not (lazily and _is_current(record, "labels", *seen)):
        draw_labels(record, structure, labelled)
        _note_drawn(record, "labels", *seen)
    draw_focus(record, structure, focused)
    entries = [Entry(*entry) for entry in record.data["legend"]]
    if "edges" in record.data["drawn"]:
        title = "Coevolving contacts (Z-score)"
        entries.append(Entry.ramp(title, palette.EDGES, WEAK, STRONG))
    entries.sort(key=lambda entry: not entry.low)
    keys = [tuple(entry) for entry in entries]
    if not _is_current(record, "legend", keys):
        draw_legend(record, entries)
        _note_drawn(record, "legend", keys)
    show_legend(record)


def clear(cmd: Cmd, obj: str) -> list[str]:
    """Remove analyses, and drawings whose object is gone. Return the objects' names."""
    records = Record.matching(cmd, obj)
    names = [str(record.object()) for record in records]
    if len(names) > 1 and not obj:
        raise InputError(
            f"Several objects are painted; name one of {listed(names)}, or all."
        )
    remove(cmd, *names)
    return names


def remove(cmd: Cmd, *names: str) -> None:
    """Remove the analyses of these objects, and drawings whose object is gone."""
    with _in_one_frame(cmd):
        for record in Record.every(cmd):
            if record.object() in (*names, None):
                look.restore(record)
                record.forget()


def is_left_behind(record: Record, layer: str) -> bool:
    """Return whether the object has moved away from its edges or labels."""
    cmd, names = record.cmd, record.data["drawn"].get(layer, ())
    if set(names).isdisjoint(cmd.get_names()) or record.object() is None:
        return False
    return bool(record.data["drawn_for"][layer][0] != cmd.get_extent(record.anchor))


def _note_drawn(record: Record, layer: str, *inputs: object) -> None:
    """Remember what a layer was drawn for. Drawing it again is slow enough to feel."""
    place = record.cmd.get_extent(record.anchor)
    record.data.setdefault("drawn_for", {})[layer] = [place, *inputs]


def _is_current(record: Record, layer: str, *inputs: object) -> bool:
    """Return whether a layer is there, for these inputs and the object's place."""
    cmd, names = record.cmd, record.data["drawn"].get(layer)
    noted = record.data.get("drawn_for", {}).get(layer)
    return (
        bool(names)
        and set(names) <= set(cmd.get_names())
        and noted == [cmd.get_extent(record.anchor), *inputs]
    )


def _replace_record(cmd: Cmd, result: Analysis | Member) -> Record:
    remove(cmd, result.structure.name)
    return Record.create(cmd, result)


def _paint(record: Record, analysis: Analysis, colouring: Colouring) -> None:
    score, scale, ramp = colouring.score, colouring.scale, PALETTES[colouring.palette]
    values = analysis.scores(score)
    record.data.update(colouring=colouring._asdict(), node=None)
    keys = [residue.key for residue in analysis.structure.residues]
    colours = palette.colours(ramp, (values - scale.low) / (scale.high - scale.low))
    look.paint(record, dict(zip(keys, colours.tolist(), strict=True)), palette.UNSCORED)

    nodes = analysis.top_nodes(score, colouring.top)
    look.show_sticks(record, _keys(analysis, nodes))
    record.erase("top")
    record.select("top", "top", _keys(analysis, nodes))
    record.data["labelled"] = analysis.match.residue_of_node()[nodes].tolist()
    title = scale.title + weakness(analysis, score)
    entries = [Entry.ramp(title, ramp, scale.low, scale.high)]
    if np.isnan(values).any():
        entries.append(Entry("Not scored", [palette.UNSCORED]))
    record.data["legend"] = [tuple(entry) for entry in entries]


def _keys(analysis: Analysis, nodes: ArrayLike) -> set[ResidueKey]:
    """Return the residues of these nodes, in every copy."""
    chosen = np.flatnonzero(np.isin(analysis.match.nodes, nodes))
    return {analysis.structure.residues[residue].key for residue in chosen}


@contextmanager
def _in_one_frame(cmd: Cmd) -> Iterator[None]:
    """Hide half-finished scenes, and keep the user's active selection active.

    PyMOL's lock keeps the user from changing the scene while a worker draws.
    """
    with cmd.lockcm:
        earlier = cmd.get_setting_int("suspend_updates")
        active = cmd.get_names("public_selections", enabled_only=1)
        cmd.set("suspend_updates", 1)
        try:
            yield
        finally:
            for name in set(active) & set(cmd.get_names("public_selections")):
                cmd.enable(name)
            cmd.set("suspend_updates", earlier)

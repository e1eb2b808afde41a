"""Put an analysis into the scene, change what is shown of it, and take it out."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict

import numpy as np
from numpy.typing import NDArray

from ..result import Analysis
from ..scales import DEFAULT_SCORE, DEFAULT_TOP, SCALES
from . import Cmd, look, palette
from .edges import STRONG, WEAK, EdgeChoice, draw_edges
from .labels import draw_labels
from .legend import Entry, draw_legend
from .state import Record


def show_analysis(cmd: Cmd, analysis: Analysis) -> None:
    """Draw a new analysis in place of the object's last one."""
    with _in_one_frame(cmd):
        for record in Record.every(cmd):
            if record.object() in (analysis.structure.name, None):
                _remove(record)
        record = Record.create(cmd, analysis)
        _paint(record, analysis, DEFAULT_SCORE, DEFAULT_TOP)
        show_edges(record, analysis, EdgeChoice())


def show_score(record: Record, analysis: Analysis, score: str, top: int) -> None:
    """Colour by a score, and single out the `top` residues."""
    with _in_one_frame(record.cmd):
        _paint(record, analysis, score, top)
        annotate(record, analysis)


def show_edges(
    record: Record, analysis: Analysis, choice: EdgeChoice | None
) -> NDArray[np.int64]:
    """Draw the chosen edges, or the last choice again, and return them."""
    choice = choice or EdgeChoice(**record.data["edges"])
    edges = choice.edges(analysis)
    record.data["edges"] = asdict(choice)
    with _in_one_frame(record.cmd):
        draw_edges(record, analysis, edges)
        annotate(record, analysis)
    return edges


def annotate(record: Record, analysis: Analysis, in_front: bool = False) -> None:
    """Draw the labels, for the present view, and the legend."""
    draw_labels(record, analysis.structure, record.data["labelled"], in_front)
    scale = SCALES[record.data["score"]]
    entries = [Entry.ramp(scale.title, palette.RESIDUES, scale.low, scale.high)]
    if "edges" in record.data["drawn"]:
        title = "Coevolving contacts (Z-score)"
        entries.append(Entry.ramp(title, palette.EDGES, WEAK, STRONG))
    if np.isnan(analysis.scores(record.data["score"])).any():
        entries.append(Entry("Not scored", [palette.UNSCORED]))
    draw_legend(record, entries)


def clear(cmd: Cmd, obj: str) -> list[str]:
    """Remove analyses, and drawings whose object is gone. Return the objects' names."""
    records = Record.matching(cmd, obj)
    if len(records) > 1 and not obj:
        Record.find(cmd, obj)
    names = [str(record.object()) for record in records]
    with _in_one_frame(cmd):
        for record in Record.every(cmd):
            if record.object() in (*names, None):
                _remove(record)
    return names


def _remove(record: Record) -> None:
    look.restore(record)
    record.forget()


def _paint(record: Record, analysis: Analysis, score: str, top: int) -> None:
    scale = SCALES[score]
    keys = [residue.key for residue in analysis.structure.residues]
    fractions = (analysis.scores(score) - scale.low) / (scale.high - scale.low)
    colours = palette.colours(palette.RESIDUES, fractions).tolist()
    look.paint(record, dict(zip(keys, colours, strict=True)), palette.UNSCORED)

    nodes = analysis.top_nodes(score, top)
    best = {keys[n] for n in np.flatnonzero(np.isin(analysis.match.nodes, nodes))}
    look.show_sticks(record, best)
    record.erase("top")
    record.select("top", "top", best)
    record.data["score"] = score
    record.data["labelled"] = analysis.match.residue_of_node()[nodes].tolist()


@contextmanager
def _in_one_frame(cmd: Cmd) -> Iterator[None]:
    """Hide half-finished scenes, and keep the user's active selection active."""
    earlier = cmd.get_setting_int("suspend_updates")
    active = cmd.get_names("public_selections", enabled_only=1)
    cmd.set("suspend_updates", 1)
    try:
        yield
    finally:
        for name in set(active) & set(cmd.get_names("public_selections")):
            cmd.enable(name)
        cmd.set("suspend_updates", earlier)

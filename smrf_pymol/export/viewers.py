"""Scores and subgroups for other viewers: ChimeraX, Jalview, and those of trees."""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np

from ..errors import InputError
from ..hierarchy.newick import newick
from ..result import Analysis
from ..scales import SCALES
from ..subgroups import Subgroups
from .marks import CREDIT, MARK
from .text import weakness

_TRACK_COLOUR = "a82a6e"
_GROUP_COLOURS = ("d55e00", "0072b2", "009e73", "cc79a7", "56b4e9", "e69f00")
_SKIPPED = re.compile(r"Skipped (\d+) annotation row")


def chimerax_attributes(analysis: Analysis, scores: Sequence[str]) -> str:
    """Return residue attributes ``smrf_site``... Unscored residues get none."""
    residues = analysis.structure.residues
    lines = [f"# {CREDIT}", f"# Show one with: color byattribute smrf_{scores[0]}"]
    for score in scores:
        values: dict[str, float] = {}
        for residue, value in zip(residues, analysis.scores(score), strict=True):
            if math.isnan(value):
                continue
            if not re.fullmatch(r"\w*", residue.chain, re.ASCII):
                raise InputError(
                    f"ChimeraX cannot name the chain {residue.chain!r}; rename it with "
                    "alter, and run smrf again."
                )
            place = f"/{residue.chain}" * bool(residue.chain) + f":{residue.resi}"
            if values.setdefault(place, value) != value:
                raise InputError(
                    f"ChimeraX cannot tell apart the residues {place} of several "
                    "segments; give each its own chain, and run smrf again."
                )
        lines += ["", f"# {SCALES[score].title}{weakness(analysis, score)}"]
        lines += [f"attribute: smrf_{score}", "recipient: residues"]
        lines += [f"\t{place}\t{value:.4f}" for place, value in values.items()]
    return "\n".join(lines) + "\n"


def jalview_annotations(analysis: Analysis, scores: Sequence[str]) -> str:
    """Return a track for each score and a group for each subgroup.

    Both are in the file's own columns and rows, so that no sequence needs naming.
    """
    lines = ["JALVIEW_ANNOTATION", f"# {CREDIT}"]
    residues = analysis.match.residue_of_node()
    for score in scores:
        cells = [""] * analysis.source.columns
        values = analysis.node_scores(score)
        for node in np.flatnonzero(~np.isnan(values)):
            name = re.sub(r"[^\w/-]", "_", analysis.residue_name(residues[node]))
            cells[analysis.match.columns[node]] = f"{values[node]:.4f},,{name}"
        title = SCALES[score].title + weakness(analysis, score)
        lines.append(f"BAR_GRAPH\t{score}\t{title}\t{'|'.join(cells)}|")
        lines.append(f"COLOUR\t{score}\t{_TRACK_COLOUR}")
    if analysis.member:
        lines += _groups(analysis.member.subgroups)
    return "\n".join(lines) + "\n"


def _groups(subgroups: Subgroups) -> Iterator[str]:
    # Jalview shows HH-suite's annotation rows, which come first, as sequences.
    skipped = _SKIPPED.search(" ".join(subgroups.alignment.notes))
    first = 1 + int(skipped[1] if skipped else 0)
    for node, label in enumerate(_labels(subgroups)[1:], 1):
        rows = subgroups.rows[subgroups.hierarchy.members(node)] + first
        # Jalview loses rows from a list of ranges, so each is given alone.
        numbers = ",".join(map(str, rows.tolist()))
        colour = _GROUP_COLOURS[(node - 1) % len(_GROUP_COLOURS)]
        yield f"SEQUENCE_GROUP\t{label}\t1\t{subgroups.alignment.columns}\t{numbers}"
        yield f"PROPERTIES\t{label}\toutlineColour={colour}"


def newick_tree(subgroups: Subgroups) -> str:
    """Return the tree of subgroups, with the mark as the root's comment."""
    if not len(subgroups.hierarchy):
        raise InputError("There is no tree, as the rows are unrelated; check them.")
    tree = newick(subgroups.hierarchy.parents, _labels(subgroups))
    return tree.removesuffix(";\n") + f"[{MARK}];\n"


def _labels(subgroups: Subgroups) -> list[str]:
    return [
        " ".join([f"node{node}", *name.split()])
        for node, name in enumerate(subgroups.names)
    ]

"""Find the hierarchy that a command means, and the object's place in it."""

from ..compute import Workers
from ..errors import InputError
from ..lineage import Member
from ..options import Options, number, unquote
from ..result import Analysis
from ..structure.matching import choose_alignment
from ..structure.model import Structure
from ..subgroups import Subgroups
from . import Cmd
from .atoms import read_structure
from .state import Record


def find_member(cmd: Cmd, obj: str, family: str) -> tuple[Record | None, Member]:
    """Return an analysed object's record and place, or no record for a relative.

    A relative is matched by sequence to the alignment of the object `family`.
    """
    obj, family = unquote(obj), unquote(family)
    analysed = [record for record in Record.every(cmd) if record.data["analysed"]]
    own = {record.anchor for record in Record.matching(cmd, obj)}
    if not obj or not analysed or any(record.anchor in own for record in analysed):
        record = Record.find(cmd, obj or family)
        if family and Record.find(cmd, family).anchor != record.anchor:
            raise InputError(
                f"{obj} has an analysis of its own; leave family out, or first run: "
                f"smrf_clear {record.object()}"
            )
        return record, record.analysis().family()

    if not family and len(analysed) > 1:
        raise InputError(
            f"{obj} has not been analysed, and several objects have; say whose "
            f"hierarchy to use, as in: family={analysed[0].object()}"
        )
    analysis = Record.find(cmd, family).analysis()
    return None, as_member(analysis, read_structure(cmd, obj, Options.state))


def as_member(analysis: Analysis, structure: Structure) -> Member:
    """Match another structure to an analysis's family, or refuse a stranger."""
    subgroups = analysis.family().subgroups
    try:
        with Workers() as workers:
            _, match = choose_alignment(structure, [subgroups.alignment], None, workers)
    except InputError as error:
        raise InputError(f"{analysis.source.name}: {error}") from None
    member = Member(subgroups, structure, match)
    if member.residues.max() < 0:
        raise InputError(
            f"{structure.name} lacks the part of the family that was analysed."
        )
    return member


def find_node(member: Member, given: object) -> int:
    """Return the node that a user named or numbered; by default the object's own."""
    subgroups: Subgroups = member.subgroups
    subgroups.require_nodes()
    if given is None:
        return max(member.node, 0)
    text = unquote(given).lower()
    named = [node for node, name in enumerate(subgroups.names) if name.lower() == text]
    if named and text and not text.isdecimal():
        return named[0]
    last = len(subgroups.hierarchy) - 1
    return int(number(0, last, int)("node", text.removeprefix("node")))

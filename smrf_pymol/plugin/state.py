"""What the plugin remembers about each analysed object.

A record is tied to its atoms by a hidden selection, the anchor, and not by a name. The
anchor follows a renamed object, empties when the object is deleted, and is saved in a
``.pse`` file with the record. So results never land on another object.

Results are packed into their records when a session is saved, and unpacked when a
command first needs them.
"""

import base64
from collections.abc import Collection
from copy import deepcopy
from typing import TYPE_CHECKING, Any, cast

from ..errors import InputError
from . import Cmd
from .anchors import PREFIX, new_anchor, object_of
from .console import Console
from .selections import ResidueKey, checked, residues_in, select_residues

if TYPE_CHECKING:
    from ..lineage import Member
    from ..result import Analysis
    from ..structure.model import Structure

#: Of the records in a session. They hold only built-in types, so that the session also
#: opens without the plugin.
FORMAT_VERSION = 1


class Record:
    """One object's drawings, and the changes that were made to its look."""

    def __init__(self, cmd: Cmd, anchor: str) -> None:
        self.cmd = cmd
        self.anchor = anchor
        self.data: dict[str, Any] = _stored(cmd)[anchor]

    @classmethod
    def create(cls, cmd: Cmd, result: "Analysis | Member") -> "Record":
        """Start the record of an analysis, or of a relative of an analysed protein."""
        anchor = new_anchor()
        structure = result.structure
        select_residues(
            cmd, anchor, structure.name, [r.key for r in structure.residues]
        )
        group = _unused_name(cmd, f"smrf_{structure.name.replace('.', '_')}")
        cmd.group(group)
        _stored(cmd)[anchor] = {
            "group": group,
            "analysed": hasattr(result, "field"),
            "drawn": {},  # The names of the drawings of each layer.
            "atoms": {},  # These three log changes of look.
            "object": {},
            "overrides": {},
        }
        record = cls(cmd, anchor)
        _memory(cmd, "records")[anchor] = record.data
        record.keep(result)
        record.data["residues"] = sorted(record._residues())
        return record

    @classmethod
    def every(cls, cmd: Cmd) -> list["Record"]:
        """Return the records of this scene, with those of deleted objects."""
        stored, names = _stored(cmd), cmd.get_names("selections")
        # Loading a session into the scene, with partial=1, replaces the stored ones.
        known = _memory(cmd, "records")
        stored.update(known | stored)
        known.update(stored)
        for memory in (stored, known, _memory(cmd, "results")):
            for anchor in memory.keys() - names:
                del memory[anchor]
        return [cls(cmd, anchor) for anchor in stored]

    @classmethod
    def matching(cls, cmd: Cmd, obj: str) -> list["Record"]:
        """Return the records of the objects in a selection; all, if it is empty."""
        records = {name: r for r in cls.every(cmd) if (name := r.object())}
        if obj in records:
            return [records[obj]]
        objects = (cmd.get_object_list(checked(cmd, obj)) or []) if obj else records
        return [record for name, record in records.items() if name in objects]

    @classmethod
    def find(cls, cmd: Cmd, obj: str) -> "Record":
        """Return the record of the one analysis that the user means."""
        records = [r for r in cls.matching(cmd, obj) if r.data["analysed"]]
        if not records:
            raise InputError(
                f"{obj or 'Nothing'} has {'not ' * bool(obj)}been analysed; first run: "
                f"smrf {obj or 'object'}, alignment"
            )
        if len(records) > 1:
            names = ", ".join(str(record.object()) for record in records)
            raise InputError(f"Several objects are analysed; name one of {names}.")
        return records[0]

    def object(self) -> str | None:
        """Return the object's present name, or None if it was deleted."""
        return object_of(self.cmd, self.anchor)

    def keep(self, result: "Analysis | Member") -> None:
        """Remember what was found about the object."""
        _memory(self.cmd, "results")[self.anchor] = result
        self.data.pop("result", None)
        save_with_sessions(self.cmd)

    def pack(self) -> None:
        """Put the result into `data`, or warn: PyMOL saves the session regardless."""
        name, result = self.object(), _memory(self.cmd, "results").get(self.anchor)
        if name is None:
            self.data.pop("result", None)
        elif result and "result" not in self.data:
            from ..export.stored import to_bytes

            try:
                # As text, since PyMOL's pickle protocol has no bytes.
                self.data["result"] = base64.b64encode(to_bytes(result)).decode()
            except MemoryError:
                Console(quiet=True).warn(
                    f"Out of memory, so the session lacks the analysis of {name}; "
                    "close other programs, and save again."
                )

    def result(self) -> "Analysis | Member":
        """Return what was found about the object, if it still describes it."""
        from ..export.stored import from_bytes

        name, results = self.object(), _memory(self.cmd, "results")
        if name is None:
            raise InputError("The analysed object was deleted; load it and run smrf.")
        if not self._residues() <= set(self.data["residues"]):
            raise InputError(
                f"Residues were renumbered or renamed; run smrf on {name} again."
            )
        if self.anchor not in results:
            if "result" not in self.data:
                raise InputError(
                    f"This session was saved without the analysis of {name}; run "
                    "smrf or smrf_load on it."
                )
            packed = base64.b64decode(self.data["result"])
            results[self.anchor] = from_bytes(
                packed, f"The session's analysis of {name}"
            )
        result: Analysis | Member = results[self.anchor]
        if self.data["analysed"]:
            result = results[self.anchor] = cast("Analysis", result).renamed(name)
        return result

    def analysis(self) -> "Analysis":
        """Return the `result` of a record that `find` gave."""
        return cast("Analysis", self.result())

    def selected(self, structure: "Structure", selection: str) -> list[int]:
        """Return the places in the structure of the residues in a user's selection."""
        chosen = residues_in(
            self.cmd, f"{self.anchor} and {checked(self.cmd, selection)}"
        )
        residues = enumerate(structure.residues)
        if found := [number for number, residue in residues if residue[1:] in chosen]:
            return found
        raise InputError(
            f"{selection} holds no analysed residue; for those near a ligand, use: "
            f"polymer within 5 of ({selection})"
        )

    def _residues(self) -> set[tuple[str, str, str, str]]:
        return residues_in(self.cmd, f"{self.anchor} and name CA")

    def new_name(self, layer: str, suffix: str) -> str:
        """Return a free name for a drawing, and note it as part of a layer.

        PyMOL's panel shows only the part of ``group.suffix`` after the dot.
        """
        name = _unused_name(self.cmd, f"{self.data['group']}.{suffix}")
        self.data["drawn"].setdefault(layer, []).append(name)
        return name

    def select(self, layer: str, suffix: str, residues: Collection[ResidueKey]) -> str:
        """Make a named selection in the object's group, and return its name."""
        name = self.new_name(layer, suffix)
        select_residues(self.cmd, name, str(self.object()), residues)
        self.add_to_group(name)
        return name

    def add_to_group(self, name: str) -> None:
        """Put a drawing in the object's group."""
        self.cmd.group(self.data["group"], name, "add")

    def erase(self, layer: str) -> None:
        """Delete the drawings of one layer."""
        for name in reversed(self.data["drawn"].pop(layer, [])):
            self._delete(name)

    def forget(self) -> None:
        """Delete all drawings and the record itself."""
        for layer in list(self.data["drawn"]):
            self.erase(layer)
        self._delete(self.data["group"])
        self.cmd.delete(self.anchor)
        Record.every(self.cmd)  # Drops what has no anchor.

    def _delete(self, name: str) -> None:
        """Delete exactly this name, and nothing that the user put in our group."""
        if name in self.cmd.get_names("all"):
            if self.cmd.get_type(name) == "object:group":
                self.cmd.group(name, action="empty")
            self.cmd.delete(name)


def save_with_sessions(cmd: Cmd) -> None:
    """Have PyMOL put the results of the saved objects, and no others, in sessions."""
    if _pack_results not in (tasks := cmd._pymol._session_save_tasks):
        tasks.append(_pack_results)


def _pack_results(session: dict[str, Any], _self: Cmd) -> None:
    """Add the results to the copy of the records that PyMOL is about to save."""
    names = {entry[0] for entry in session["names"] if entry}
    if not any(name.startswith(PREFIX) for name in names):
        vars(session["session"]).pop("smrf", None)
        return
    try:
        saved = [record for record in Record.every(_self) if record.anchor in names]
    except InputError:
        return  # Those of a newer release stay as they are.
    for record in saved:
        record.pack()
    records = {record.anchor: record.data for record in saved}
    session["session"].smrf = {"version": FORMAT_VERSION, "records": deepcopy(records)}


def _unused_name(cmd: Cmd, name: str) -> str:
    taken = {other.lower() for other in cmd.get_names("all")}
    name = base = str(cmd.get_legal_name(name))
    number = 1
    while name.lower() in taken:
        name = f"{base}_{(number := number + 1)}"
    return name


def _stored(cmd: Cmd) -> dict[str, Any]:
    state = vars(cmd._pymol.session).setdefault(
        "smrf", {"version": FORMAT_VERSION, "records": {}}
    )
    if state["version"] > FORMAT_VERSION:
        raise InputError("This session comes from a newer smrf_pymol; upgrade yours.")
    records: dict[str, Any] = state["records"]
    return records


def _memory(cmd: Cmd, name: str) -> dict[str, Any]:
    """Return a table by anchor that lasts as long as PyMOL runs, and is not saved."""
    memory: dict[str, Any] = vars(cmd._pymol).setdefault(f"_smrf_{name}", {})
    return memory

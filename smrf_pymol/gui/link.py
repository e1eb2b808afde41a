"""Follow PyMOL's scene, which has no way to announce a change."""

import time
from typing import TYPE_CHECKING, Any

from pymol.Qt import QtCore, QtWidgets

from ..errors import InputError
from ..plugin import Cmd
from ..plugin.selections import read, selection_text
from ..plugin.state import Record
from .parts import Qt

if TYPE_CHECKING:
    from ..result import Analysis

_INTERVAL_MS = 60
#: A selection of more atoms was not made by clicking on residues.
_MOST_PICKED = 2000
#: The parts of a record that say what is shown.
_SHOWN = ("colouring", "edges", "node")


class Link(QtCore.QObject):
    """What the window knows of the scene.

    Attributes
    ----------
    analysed, name, analysis
        The analysed objects; the one that is explored; and its result, or else a
        `problem`.
    shown
        How it is drawn.
    found
        The residues that were last put in focus or clicked.
    """

    objects_changed = QtCore.Signal()
    changed = QtCore.Signal()
    #: An object has come to rest away from its drawings: its name, and its focus.
    moved = QtCore.Signal(str, str)

    def __init__(self, cmd: Cmd, parent: Any) -> None:
        super().__init__(parent)
        self.cmd = cmd
        self.analysed: list[str] = []
        self.name = self.problem = ""
        self.analysis: Analysis | None = None
        self.shown: dict[str, Any] = {}
        self.found: list[int] = []
        self._record: Record | None = None
        self._records: dict[str, Record] = {}
        self._names: set[str] | None = None
        self._focus: list[int] = []
        self._atoms: list[Any] = []
        self._places: dict[str, list[Any]] = {}
        self.timer = QtCore.QTimer(self)
        self.timer.setInterval(_INTERVAL_MS)
        self.timer.timeout.connect(self._poll)

    def look(self, afresh: bool = False, choice: str = "") -> None:
        """Catch up with the scene, unless PyMOL is busy. `choice` names an object."""
        lock = self.cmd.lock_api
        if not lock.acquire(blocking=afresh):
            return
        try:
            before = self.analysis, self.problem, self.shown, self.found
            names = {n for n in self.cmd.get_names("all") if not self._is_drawing(n)}
            is_new = afresh or names != self._names or self._was_replaced()
            if is_new:
                self._names = names
                self._find_analysis(choice)
            self._read_record()
            self._read_pick()
        finally:
            lock.release()
        if is_new:
            self.objects_changed.emit()
        if before != (self.analysis, self.problem, self.shown, self.found):
            self.changed.emit()

    def forget(self) -> None:
        """Make the next `look` a thorough one."""
        self._names = None

    def selection(self, residues: list[int]) -> str:
        """Return residues of the analysis as a selection to type."""
        assert self.analysis
        every = self.analysis.structure.residues
        chains = (every[chain.start].key for chain in self.analysis.structure.chains)
        return selection_text((every[n].key for n in residues), chains)

    def _poll(self) -> None:
        """Look, but so seldom that even a huge scene does not slow PyMOL down."""
        start = time.perf_counter()
        self.look()
        self._notice_moves()
        spent = time.perf_counter() - start
        self.timer.setInterval(min(max(_INTERVAL_MS, int(10_000 * spent)), 1000))

    def _notice_moves(self) -> None:
        """Announce, once, each object that moved and has since been still."""
        lock, dragging = self.cmd.lock_api, QtWidgets.QApplication.mouseButtons()
        if not self.analysis or dragging != Qt.MouseButton.NoButton:
            return
        from ..plugin.scene import is_left_behind

        if not lock.acquire(blocking=False):
            return
        try:
            earlier, self._places = self._places, {}
            for name, record in self._records.items():
                # One state is enough, and a trajectory has thousands.
                place = self.cmd.get_extent(f"?{record.anchor}", 1)
                before, last = earlier.get(record.anchor, [None, None])
                self._places[record.anchor] = [last, place]
                if before != last == place and any(
                    is_left_behind(record, layer) for layer in ("edges", "labels")
                ):
                    focus = set(record.data["drawn"].get("focused", ()))
                    self.moved.emit(name, "".join(focus & {*self.cmd.get_names("all")}))
        finally:
            lock.release()

    def _is_drawing(self, name: str) -> bool:
        return any(
            name.startswith(f"{r.data['group']}.") for r in self._records.values()
        )

    def _was_replaced(self) -> bool:
        """Return whether a session with the same names was loaded."""
        record = self._record
        return record is not None and all(
            other.data is not record.data for other in self._every()
        )

    def _every(self) -> list[Record]:
        try:
            return Record.every(self.cmd)
        except InputError as error:
            self.problem = str(error)
            return []

    def _find_analysis(self, choice: str) -> None:
        """Take the chosen analysis, or a new one, or else keep to the present one."""
        self.problem = ""
        known = {record.anchor for record in self._records.values()}
        present = self._record and self._record.anchor
        named = ((r.object(), r) for r in self._every() if r.data["analysed"])
        self._records = {name: record for name, record in named if name}
        self.analysed = list(self._records)
        ranks = {
            name: (name == choice, record.anchor not in known, record.anchor == present)
            for name, record in reversed(self._records.items())
        }
        self.name = max(ranks, key=ranks.__getitem__, default="")
        self._record, self.analysis = self._records.get(self.name), None
        if not self._record or self._record.anchor != present:
            self.found, self._focus = [], []
        try:
            self.analysis = self._record.analysis() if self._record else None
        except InputError as error:
            self.problem = str(error)

    def _read_record(self) -> None:
        data = self._record.data if self._record else {}
        self.shown = {key: data.get(key) for key in _SHOWN}
        self.shown["has_edges"] = "edges" in data.get("drawn", ())
        if self._focus is not (focus := data.get("focus", self._focus)):
            self._focus = self.found = focus

    def _read_pick(self) -> None:
        """Find the residue or edge that was just added to the active selection."""
        cmd = self.cmd
        active = cmd.get_names("public_selections", enabled_only=1)
        active += {"pk1"} & (self._names or set())
        picked = " or ".join(f"?{name}" for name in active)
        if not self._record or not self.analysis:
            return
        few = picked and cmd.count_atoms(picked) <= _MOST_PICKED
        wanted = "model, (segi, chain, resi), custom"
        atoms = list(dict.fromkeys(read(cmd, picked, wanted))) if few else []
        earlier, self._atoms = set(self._atoms), atoms
        edges = self._record.data["drawn"].get("edges", ())
        contacts, residues = self.analysis.contacts, self.analysis.structure.residues
        for name, key, note in (atom for atom in atoms if atom not in earlier):
            if name in edges:
                self.found = contacts.residues[contacts.first()[int(note)]].tolist()
                return
            if name == self.name:
                own = [n for n, residue in enumerate(residues) if residue.key == key]
                self.found = own[:1] or self.found
                return

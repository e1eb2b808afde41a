"""The page of coevolving pairs."""

from typing import Any

import numpy as np
from pymol.Qt import QtCore, QtWidgets

from ..alignment.alphabet import AMINO_ACIDS
from ..export.combinations import combination_rows, couplings, ends, favoured
from ..plugin import palette
from ..plugin.commands import smrf_edges
from ..plugin.edges import STRONG, WEAK, EdgeChoice
from ..plugin.focus_commands import smrf_pair
from .contact_map import ContactMap
from .heat_map import ORDER, HeatMap, Key, shades
from .page import Page
from .parts import Qt, choose, column, label, menu, panel, row, silenced, stacked, tip
from .plot import BY_CHEMISTRY
from .runner import Runner
from .script import Call
from .table import Column, Table

#: The slider's steps in one unit of Z.
_STEPS = 10
#: The slider stops before this many edges, which hide the protein and slow it down.
_MOST_EDGES = 300
_KINDS = (
    "Within: the pair covaries inside the family's subgroups too. Between: it only "
    "reflects the split into subgroups."
)


class PairsPage(Page):
    """The table's items are the ranked edges."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.slider = QtWidgets.QSlider(Qt.Orientation.Horizontal)
        self.slider.setPageStep(_STEPS // 2)
        self.slider.setToolTip(tip("Draw the pairs with at least this Z-score."))
        # Moves that come faster than PyMOL draws are merged.
        self._pending = QtCore.QTimer(self)
        self._pending.setSingleShot(True)
        self._pending.timeout.connect(self._redraw)
        self.slider.valueChanged.connect(lambda _: self._pending.start(0))
        self.slider.sliderReleased.connect(lambda: self._pending.start(0))
        self.count = label()
        widest = self.fontMetrics().boundingRect(
            "Z \N{GREATER-THAN OR EQUAL TO} 10.0: 300 drawn"
        )
        self.count.setFixedWidth(widest.width() + 4)
        kinds = (
            ("All pairs", ""),
            ("Within subgroups", "within"),
            ("Between subgroups", "between"),
        )
        self.kind = menu(kinds, self._redraw, _KINDS)
        self.kind.setMinimumContentsLength(11)
        self.map = ContactMap(
            lambda e: f"{self._name(e)}: Z {self.analysis.pair_z[e]:.1f}"
        )
        self.map.chosen.connect(self._choose)
        self.table = Table(1)
        self.table.chosen.connect(lambda item: self._choose(int(self._ranked[item])))
        self.combinations, self.key = HeatMap(True, self._describe_combination), Key()
        self.key.show_bounds("avoided", "favoured")
        self.title, self.favoured = label(wrap=True, bold=True), label(wrap=True)
        plots = QtWidgets.QGridLayout()
        cells = label("Contact map", bold=True), self.title, self.map, self.combinations
        for number, widget in enumerate((*cells, self.favoured, self.key)):
            plots.addWidget(widget, *divmod(number, 2))
            plots.setColumnStretch(number % 2, 1)
        plots.setRowStretch(1, 1)
        self.setLayout(
            column(
                row("Threshold", (self.slider, 1), self.count, self.kind),
                (stacked((panel(plots), 48), (self.table, 52)), 1),
            )
        )

    def load(self) -> None:
        analysis, contacts = self.analysis, self.analysis.contacts
        self._edge, self._between = -1, analysis.between_chains()
        residues = analysis.structure.residues
        first = analysis.match.residue_of_node().tolist()
        ticks = [residues[n].resi if n >= 0 else "" for n in first]
        self.map.show_contacts(ticks, contacts.edges, analysis.pair_z)
        self.kind.setEnabled(analysis.member is not None)

    def follow(self, shown: dict[str, Any]) -> None:
        analysis, contacts = self.analysis, self.analysis.contacts
        self._choice = choice = EdgeChoice(**shown["edges"])
        self._ranked = ranked = analysis.ranked_edges(choice.separation)
        z, chosen = analysis.pair_z[ranked], choice.edges(analysis)
        drawn = chosen if shown["has_edges"] else chosen[:0]
        weakest = analysis.pair_z[chosen].min(initial=z.max(initial=0))
        least = (
            np.floor(weakest * _STEPS) / _STEPS if choice.zmin is None else choice.zmin
        )
        with silenced(self.slider):
            lowest = max(z[:_MOST_EDGES].min(initial=np.inf), 0) if len(z) else 0
            self.slider.setRange(
                int(np.ceil(lowest * _STEPS)), int(z.max(initial=0) * _STEPS) + 1
            )
            if not self.slider.isSliderDown() and not self._pending.isActive():
                self.slider.setValue(round(least * _STEPS))
        self.count.setText(
            f"Z \N{GREATER-THAN OR EQUAL TO} {least:.1f}: {len(drawn):,} drawn"
        )
        choose(self.kind, choice.subgroups or "")
        self.map.show_drawn(drawn)
        colours = palette.colours(palette.EDGES, (z - WEAK) / (STRONG - WEAK))
        kinds = analysis.edge_kinds()[ranked]
        self.table.set_columns(
            [
                Column(
                    "Pair",
                    ranked,
                    lambda item: self._name(ranked[item]),
                    "Those with a colour are drawn in 3D.",
                    np.where(np.isin(ranked, drawn), colours, -1),
                ),
                Column("Z-score", z, ".1f", "How strongly the two residues coevolve."),
                Column(
                    "Distance",
                    contacts.distances[contacts.first()[ranked]],
                    ".1f",
                    "Between C-beta atoms, in angstroms.",
                ),
                Column(
                    "Subgroups",
                    np.select([kinds == "within", kinds == "between"], [0, 1], np.nan),
                    lambda item: f"    {kinds[item]}",
                    _KINDS,
                ),
            ]
        )

    def point_at(self, residues: list[int]) -> None:
        """Point at the pair itself, or else at the strongest pair of a residue."""
        analysis = self.analysis
        inside = np.isin(analysis.contacts.edges, analysis.match.nodes[residues])
        exact = np.flatnonzero(inside.all(axis=1) & (len(residues) == 2))
        touching = self._ranked[inside[self._ranked].any(axis=1)]
        self._edge = edge = int(next(iter([*exact, *touching[:1]]), -1))
        self.map.mark(edge)
        self.table.point_at(int(next(iter(np.flatnonzero(self._ranked == edge)), -1)))
        if edge < 0:
            self.title.setText("Combinations")
            self.favoured.setText("Click a pair to see what it favours.")
            self.combinations.clear()
            return
        pair = ends(analysis, edge)
        self._table = table = couplings(analysis, edge)
        down, across = map(analysis.residue_name, pair)
        self.title.setText(f"{down} (rows) with {across}")
        self.favoured.setText(
            f"Favoured: {favoured(combination_rows(analysis, edge), 3)}"
        )
        a, b = analysis.structure.codes[pair].tolist()
        own = {ORDER.index(a): b} if a in ORDER else {}
        bound = max(float(np.abs(table).max()), 0.1)
        self.combinations.show_cells(BY_CHEMISTRY, shades(table[ORDER], bound), own)

    def _name(self, edge: int) -> str:
        analysis, between = self.analysis, bool(self._between[edge])
        names = (analysis.residue_name(n, between) for n in ends(analysis, edge))
        return " \N{EN DASH} ".join(names)

    def _describe_combination(self, number: int, code: int) -> str:
        value = self._table[ORDER[number], code]
        own = self.analysis.structure.codes[ends(self.analysis, self._edge)].tolist()
        return (
            f"{BY_CHEMISTRY[number]} with {AMINO_ACIDS[code]}: {value:+.2f} log odds"
            + ", as in this protein" * (own == [ORDER[number], code])
        )

    def _choose(self, edge: int) -> None:
        self.focus(ends(self.analysis, edge), smrf_pair)

    def _redraw(self) -> None:
        """Draw at once, but echo only where a drag ends."""
        separation = self._choice.separation
        call = Call(
            smrf_edges,
            self.link.name,
            zmin=f"{self.slider.value() / _STEPS:g}",
            separation=None if separation == EdgeChoice.separation else separation,
            subgroups=self.kind.currentData() or None,
        )
        self.runner.call(call, echo=not self.slider.isSliderDown())

"""The page of residues: their colouring, scores, sites and reasons."""

from typing import Any

import numpy as np
from pymol.Qt import QtGui, QtWidgets

from ..export.site_tables import reason_rows
from ..export.text import weakness
from ..plugin import palette
from ..plugin.commands import smrf_color
from ..scales import DEFAULT_SCORE, PALETTES, SCALES, Colouring
from ..words import listed
from .page import Page
from .parts import (
    button,
    choose,
    column,
    fill,
    label,
    menu,
    row,
    silenced,
    tip,
)
from .plot import colour
from .reasons import SHOWN, Reasons
from .runner import Runner
from .table import Column, Table
from .track import Track

#: The scores that the table has beside the one that colours the protein.
_USUAL = ("site", "catalytic", "binding", "conservation")
_MOST_STICKS = 50


class ResiduesPage(Page):
    """Its items are the residues that have a column, in their first copy."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.score = menu(action=self._recolour)
        self.ramp = menu(((name, name) for name in PALETTES), self._recolour, "Palette")
        for number, ramp in enumerate(PALETTES.values()):
            self.ramp.setItemIcon(number, _icon(ramp))
        self.top = QtWidgets.QSpinBox()
        self.top.setRange(0, _MOST_STICKS)
        self.top.setPrefix("top ")
        self.top.setKeyboardTracking(False)
        self.top.setToolTip(tip("How many of the best residues are labelled sticks."))
        self.top.valueChanged.connect(lambda _: self._recolour())
        self.restore = button(
            "The protein shows a subgroup. Colour it by this score again",
            self._recolour,
        )
        self.track, self.table, self.reasons = Track(), Table(1), Reasons()
        self.sites = Table(0, descending=False)
        self.why = label(wrap=True, bold=True)
        for view in self.track, self.table:
            view.chosen.connect(lambda item: self.focus([int(self._residues[item])]))
        self.sites.chosen.connect(lambda site: self.focus(self._sites[site]))
        self.setLayout(
            column(
                row("Colour by", (self.score, 1), self.ramp, self.top),
                self.restore,
                self.track,
                (self.table, 1),
                self.sites,
                self.why,
                self.reasons,
            )
        )

    def load(self) -> None:
        analysis = self.analysis
        first = analysis.match.residue_of_node()
        self._residues = np.sort(first[first >= 0])
        self._names = [analysis.residue_name(n) for n in self._residues.tolist()]
        self._places = {
            node: place
            for place, node in enumerate(analysis.match.nodes[self._residues].tolist())
        }
        scored = (s for s in SCALES if not np.isnan(analysis.node_scores(s)).all())
        fill(self.score, ((SCALES[s].title + weakness(analysis, s), s) for s in scored))
        sites = analysis.prediction.sites
        self._sites = [first[list(site.nodes)].tolist() for site in sites]
        names = [listed(list(map(analysis.residue_name, s)), 30) for s in self._sites]
        order = np.arange(len(sites))
        self.sites.set_columns(
            [
                Column("Sites in 3D", order, lambda site: f"Site {site + 1}"),
                Column(
                    "Score",
                    np.array([site.score for site in sites]),
                    ".1f",
                    "The sum of its residues' probabilities.",
                ),
                Column("Residues, best first", order, lambda site: f"  {names[site]}"),
            ]
        )
        header = self.sites.horizontalHeader()
        for number in range(2):
            header.setSectionResizeMode(number, header.ResizeMode.ResizeToContents)
        self.sites.fit_rows(min(len(sites), 4))
        self.sites.setVisible(bool(sites))
        self._found: list[int] = []

    def follow(self, shown: dict[str, Any]) -> None:
        self._colouring = colouring = Colouring(**shown["colouring"])
        score, scale = colouring.score, colouring.scale
        choose(self.score, score)
        choose(self.ramp, colouring.palette)
        with silenced(self.top):
            self.top.setMaximum(max(_MOST_STICKS, colouring.top))
            self.top.setValue(colouring.top)
        self.restore.setVisible(shown["node"] is not None)
        values = self.analysis.scores(score)[self._residues]
        shares = (values - scale.low) / (scale.high - scale.low)
        colours = palette.colours(PALETTES[colouring.palette], shares)
        self.track.show_scores(self._names, values, colours, scale)
        columns = [
            Column("Residue", self._residues, self._names.__getitem__, "", colours)
        ]
        columns += [
            Column(
                name.capitalize() if len(name) > 3 else name,
                self.analysis.scores(name)[self._residues],
                ".2f",
                SCALES[name].title,
            )
            for name in list(dict.fromkeys([score, *_USUAL]))[: len(_USUAL)]
        ]
        self.table.set_columns(columns)
        self._explain()

    def point_at(self, residues: list[int]) -> None:
        self._found = residues
        nodes = self.analysis.match.nodes[residues].tolist()
        places = [self._places[node] for node in nodes if node >= 0]
        self.track.mark(places)
        if self.table.current not in places:
            self.table.point_at(places[0] if places else -1)
        holding = (
            n for n, site in enumerate(self._sites) if set(site) == set(residues)
        )
        self.sites.point_at(next(holding, -1))
        self._explain()

    def _explain(self) -> None:
        analysis, score, item = self.analysis, self._colouring.score, self.table.current
        if not self._found:
            self.why.setText("Click a residue, here or in 3D, to see why it scored.")
            self.reasons.show_reasons([])
            return
        residue = int(self._residues[item]) if item >= 0 else self._found[0]
        score = score if score in analysis.prediction.contributions else DEFAULT_SCORE
        (found,) = reason_rows(analysis, [residue], score)
        name, node = found["residue"], analysis.match.nodes[residue]
        if found["rank"]:
            self.why.setText(
                f"Why {name} has a {score} probability of {found[score]:.2f} "
                f"(rank {found['rank']:,})"
            )
            self.reasons.show_reasons(analysis.prediction.reasons(node, score, SHOWN))
        else:
            self.why.setText(f"{name} is not scored, as {found['why']}.")
            self.reasons.show_reasons([])

    def _recolour(self) -> None:
        chosen = {"top": self.top.value(), "palette": self.ramp.currentData()}
        score, usual = self.score.currentData(), Colouring()
        if score == self._colouring.score:
            chosen |= {"low": self._colouring.low, "high": self._colouring.high}
        changed = {k: v for k, v in chosen.items() if v != getattr(usual, k)}
        self.call(smrf_color, score, **changed)


def _icon(ramp: tuple[int, ...]) -> Any:
    image = QtGui.QImage(32, 32, QtGui.QImage.Format.Format_RGB32)
    painter = QtGui.QPainter(image)
    for x, shade in enumerate(palette.colours(ramp, np.linspace(0, 1, 32))):
        painter.fillRect(x, 0, 1, 32, colour(shade))
    painter.end()
    return QtGui.QIcon(QtGui.QPixmap.fromImage(image))

"""The page of predicted effects of mutations."""

import numpy as np
from pymol.Qt import QtWidgets

from ..alignment.alphabet import AMINO_ACIDS
from ..export import site_text
from ..plugin.site_commands import smrf_mutate
from .heat_map import HeatMap, Key, shades
from .page import Page
from .parts import button, column, label, row
from .runner import Runner

_HINT = "Click a substitution. A dot marks the protein's own amino acid."


class MutationsPage(Page):
    """A row for each residue whose substitutions can be scored."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.map, self.key = HeatMap(False, self._describe), Key()
        self.map.chosen.connect(self._choose)
        self.typed = QtWidgets.QLineEdit()
        self.typed.setPlaceholderText("Several at once, as in D102N+S195A")
        self.typed.returnPressed.connect(lambda: self._predict(self.typed.text()))
        predict = button("Predict", lambda: self._predict(self.typed.text()))
        self.answer = label(wrap=True, bold=True)
        self.setLayout(
            column(
                self.key,
                (self.map, 1),
                self.answer,
                row("Mutant", (self.typed, 1), predict),
            )
        )

    def load(self) -> None:
        analysis, model = self.analysis, self.analysis.mutations
        nodes = np.flatnonzero(~np.isnan(model.effects[:, 0]))
        residues = analysis.match.residue_of_node()[nodes]
        self._nodes, self._residues = (
            nodes[residues.argsort()],
            np.sort(residues).tolist(),
        )
        self._effects = model.effects[self._nodes]
        self._names = list(map(analysis.residue_name, self._residues))
        bound = max(round(float(np.percentile(-self._effects, 98))), 1)
        self.key.show_bounds(f"harmful, {-bound}", f"+{bound}, better")
        own = dict(enumerate(model.wild_type[self._nodes].tolist()))
        self.map.show_cells(self._names, shades(self._effects, bound), own)
        self.map.mark(None)
        self.answer.setText(_HINT)

    def point_at(self, residues: list[int]) -> None:
        rows = np.flatnonzero(np.isin(self._nodes, self.analysis.match.nodes[residues]))
        if not self.map.marked or self.map.marked[0] not in rows:
            self.map.mark((int(rows[0]), -1) if len(rows) else None)
            self.answer.setText(_HINT)

    def _describe(self, number: int, code: int) -> str:
        effect = self._effects[number, code]
        return f"{self._names[number]}{AMINO_ACIDS[code]}: {effect:+.1f}"

    def _choose(self, item: tuple[int, int]) -> None:
        (number, code), structure = item, self.analysis.structure
        residue = self._residues[number]
        self.map.mark(item)
        self.answer.setText(_HINT)
        self.focus([residue])
        if code not in (-1, structure.codes[residue]):
            chain = structure.residues[residue].chain
            named = len(self.analysis.match.proteins) > 1 and chain.isalnum()
            self._predict(
                f"{chain}/" * named + structure.label(residue) + AMINO_ACIDS[code]
            )

    def _predict(self, mutants: str) -> None:
        if rows := self.call(smrf_mutate, mutants.strip()):
            lines = site_text.mutants(rows)
            rest = ["The rest is in PyMOL's console."] * (len(lines) > 4)
            self.answer.setText("\n".join(lines[:4] + rest))

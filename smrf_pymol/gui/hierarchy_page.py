"""The page of the family's subgroups."""

from typing import Any

import numpy as np
from pymol.Qt import QtWidgets

from ..export.subgroup_text import overview
from ..hierarchy.display import contrast_alignments
from ..hierarchy.sisters import kept_columns
from ..lineage import Member
from ..plugin.family_commands import smrf_lineage
from ..plugin.focus_commands import smrf_pattern
from .contrast_view import ContrastView
from .page import Page
from .parts import (
    Qt,
    button,
    column,
    emboldened,
    label,
    panel,
    row,
    silenced,
    stacked,
    tip,
)
from .runner import Runner
from .script import Call

_HEADINGS = {
    "Subgroup": "Stars mark the subgroups that hold this protein.",
    "Rows": "The sequences in it, with those of its own subgroups.",
    "Support": "The share of independent searches that found it.",
    "Pattern": "The residues that set it apart most, in this structure's numbering.",
}
_WORDS = 4


class HierarchyPage(Page):
    """The tree, and the contrast alignment of its chosen node."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.note = label(wrap=True)
        self.tree = QtWidgets.QTreeWidget()
        self.tree.setHeaderLabels(list(_HEADINGS))
        for number, about in enumerate(_HEADINGS.values()):
            self.tree.headerItem().setToolTip(number, tip(about))
        self.tree.setUniformRowHeights(True)
        self.tree.setAlternatingRowColors(True)
        self.tree.setIndentation(12)
        self.tree.itemSelectionChanged.connect(self._paint)
        self.tree.itemClicked.connect(lambda *_: self._paint())
        self.items: list[Any] = []
        self.title = label(wrap=True, bold=True)
        self.everything = QtWidgets.QCheckBox("All columns")
        self.everything.toggled.connect(lambda _: self._show_node(self._node))
        self.lineage = button(
            "Paint lineage",
            self._paint_lineage,
            "Paint this subgroup's pattern and its ancestors', each in its own colour.",
        )
        self.contrast = ContrastView()
        self.contrast.chosen.connect(self._focus_column)
        below = column(
            row((self.title, 1), self.everything, self.lineage), (self.contrast, 1)
        )
        self._body = stacked((self.tree, 4), (panel(below), 6))
        self.setLayout(column(self.note, (self._body, 1000), None))
        runner.busy.connect(self._set_busy)

    def load(self) -> None:
        member = self.analysis.member
        with silenced(self.tree):
            self.tree.clear()
        self.items, self._node = [], -1
        self._body.setVisible(bool(member and len(member.subgroups.hierarchy)))
        if member is None:
            self._set_busy(self.runner.job is not None)
            return
        subgroups, hierarchy = member.subgroups, member.subgroups.hierarchy
        self.note.setText(
            overview(subgroups).removeprefix("Hierarchy: ").capitalize()
            + " Click a row to paint its pattern." * bool(len(hierarchy))
        )
        self._ticks = [
            member.label(n) if n >= 0 else "" for n in member.residues.tolist()
        ]
        # Taken once, since a deep alignment is slow to cut out.
        self._codes = subgroups.codes()
        rows: list[int] = np.flatnonzero(subgroups.rows == member.row).tolist()
        self._own_row = rows[0] if rows else None
        own, bold = hierarchy.lineage(member.node), emboldened(self.tree.font())
        for node, parent in enumerate(hierarchy.parents.tolist()):
            support = hierarchy.support[node]
            item = QtWidgets.QTreeWidgetItem(
                self.items[parent] if node else self.tree,
                [
                    "\N{BLACK STAR} " * (node in own) + self._title(node),
                    f"{hierarchy.sizes[node]:,}",
                    "" if np.isnan(support) or not node else f"{support:.0%}",
                    f"  {_pattern_words(member, node)}",
                ],
            )
            item.setToolTip(0, tip(subgroups.title(node)))
            for number in 1, 2:
                item.setTextAlignment(number, Qt.AlignmentFlag.AlignRight)
            if node in own:
                item.setFont(0, bold)
            self.items.append(item)
        self.tree.expandAll()
        for number, letters in enumerate((14, 3.6, 4.2)):
            self.tree.setColumnWidth(number, int(letters * self.fontMetrics().height()))

    def follow(self, shown: dict[str, Any]) -> None:
        self._painted = shown["node"]
        if self.items and (self._painted is not None or self._node < 0):
            own = max(self.analysis.family().node, 0)
            self._show_node(own if self._painted is None else self._painted)

    def point_at(self, residues: list[int]) -> None:
        if self.items:
            self.contrast.mark(self.analysis.family().places[residues].tolist())

    def _title(self, node: int) -> str:
        return self.analysis.family().subgroups.title(node).replace("n", "N", 1)

    def _set_busy(self, busy: bool) -> None:
        self.lineage.setEnabled(not busy)
        if self.link.analysis and self.link.analysis.member is None:
            self.note.setText(
                "The subgroups will appear here when the search ends."
                if busy
                else "This analysis has no subgroups. Run it again, to its end and "
                "with the option hierarchy on."
            )

    def _show_node(self, node: int) -> None:
        member = self.analysis.family()
        subgroups, self._node = member.subgroups, node
        with silenced(self.tree):
            self.tree.setCurrentItem(self.items[node])
        level = contrast_alignments(
            subgroups.hierarchy, self._codes, node, subgroups.phyla, self._own_row
        )[-1]
        kept = kept_columns(subgroups.hierarchy, node)
        columns = sorted({*level.pattern.columns.tolist(), *kept.columns.tolist()})
        if self.everything.isChecked():
            columns = list(range(len(self._ticks)))
        names = [subgroups.alignment.name(row) for row in subgroups.rows[level.rows]]
        self.title.setText(self._title(node))
        self.contrast.show_contrast(level, kept, columns, self._ticks, names)

    def _paint(self) -> None:
        chosen = self.tree.selectedItems()
        if chosen and (node := self.items.index(chosen[0])) != self._painted:
            self.call(smrf_pattern, node=node, zoom=self.runner.zoom)

    def _paint_lineage(self) -> None:
        # It also tests each level's clustering, which takes too long for a click.
        call = Call(smrf_lineage, self.link.name, node=self._node)
        self.runner.start(call, "Painting the lineage")

    def _focus_column(self, column: int) -> None:
        if (residue := int(self.analysis.family().residues[column])) >= 0:
            self.focus([residue])


def _pattern_words(member: Member, node: int) -> str:
    pattern = member.subgroups.hierarchy.patterns[node]
    found = zip(
        member.residues[pattern.columns].tolist(), pattern.residues, strict=True
    )
    return " ".join(
        member.prefix(n)
        + (f"[{letters}]" if letters[1:] else letters)
        + member.structure.residues[n].resi
        for n, letters in [pair for pair in found if pair[0] >= 0][:_WORDS]
    )

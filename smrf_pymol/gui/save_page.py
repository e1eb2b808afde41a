"""The page that writes files, and places other sequences in the family."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from pymol.Qt import QtWidgets

from ..export.formats import FORMATS
from ..plugin.classify_command import smrf_classify
from ..plugin.commands import smrf_clear
from ..plugin.family_commands import smrf_contrast
from ..plugin.figure_command import smrf_figure
from ..plugin.report_command import smrf_report
from ..plugin.save_command import smrf_save
from ..plugin.site_commands import smrf_energy
from . import files
from .page import Page
from .parts import button, column, fill, label, menu, panel, row
from .runner import Runner
from .script import Call

_IMAGES = (".png", ".tif", ".tiff", ".pdf", ".svg")
#: These have buttons of their own.
_MAIN_FORMATS = ("tables", "smrf")


class SavePage(Page):
    """Each of its `buttons` asks for a file, and runs a command in the background."""

    def __init__(self, runner: Runner) -> None:
        super().__init__(runner)
        self.view, self.format = menu(), menu()
        self.buttons: dict[str, Any] = {}
        self._grid = QtWidgets.QGridLayout()
        self._grid.setColumnStretch(1, 1)
        self._heading("Keep your work")
        self._add(
            "Session", self._session, "The whole PyMOL scene with its results (.pse)."
        )
        self._add(
            "Analysis",
            lambda: self._export("smrf"),
            "The results alone, to open on any structure of this protein (.smrf).",
        )
        self._heading("Share it")
        self._add("Figure", self._figure, row("Ray-traced, of", (self.view, 1)))
        self._add("Report", self._report, "One web page, for readers without PyMOL.")
        self._add("Tables", self._tables, "A folder of every score, for spreadsheets.")
        self._add("Contrast", self._contrast, "A web page of a lineage's alignments.")
        self._add(
            "Export",
            lambda: self._export(self.format.currentData()),
            row((self.format, 1)),
        )
        self._heading("Other sequences")
        self._add(
            "Classify",
            self._classify,
            "Which subgroup each sequence in a file belongs to.",
        )
        self._add(
            "Score",
            self._score,
            "How well each sequence in a file fits the family.",
        )
        self._controls = panel(self._grid)
        self.output = QtWidgets.QPlainTextEdit()
        self.output.setReadOnly(True)
        self.output.setAcceptDrops(False)
        self.output.setPlaceholderText("What was written or found will appear here.")
        self.clear = button(
            "Remove results",
            self._clear,
            "Forget this analysis, and bring back the protein's earlier look.",
        )
        self.setLayout(column(self._controls, (self.output, 1), row(None, self.clear)))
        runner.busy.connect(lambda busy: self.setEnabled(not busy))
        self.setEnabled(runner.job is None)

    def load(self) -> None:
        member = self.analysis.member
        family = bool(member and len(member.subgroups.hierarchy))
        views = [("the best sites", "sites"), ("the coevolving pairs", "edges")]
        views += [("the subgroup's lineage", "lineage")] * family
        fill(self.view, [*views, ("the view as it is now", "current")])
        others = (f for f in FORMATS.values() if f.name not in _MAIN_FORMATS)
        fill(
            self.format,
            ((f.description, f.name) for f in others if family or not f.family),
        )
        for title in "Contrast", "Classify":
            self.buttons[title].setEnabled(family)

    def _heading(self, text: str) -> None:
        self._grid.addWidget(label(text, bold=True), self._grid.rowCount(), 0, 1, 2)

    def _add(self, title: str, action: Callable[[], None], beside: Any) -> None:
        line = self._grid.rowCount()
        self.buttons[title] = button(f"{title}...", action)
        self._grid.addWidget(self.buttons[title], line, 0)
        widget = label(beside, wrap=True) if isinstance(beside, str) else panel(beside)
        self._grid.addWidget(widget, line, 1)

    def _start(self, command: Any, path: str, stage: str, **options: Any) -> None:
        if path:
            job = self.runner.start(
                Call(command, self.link.name, path, **options), stage
            )
            job.succeeded.connect(
                lambda _: self.output.setPlainText("\n".join(job.said))
            )

    def _session(self) -> None:
        if path := files.to_write(self, "Session", self.link.name, (".pse", ".pze")):
            from pymol.exporting import save

            job = self.runner.start(Call(save, path), "Saving the session")
            job.succeeded.connect(lambda _: self.output.setPlainText(f"Wrote {path}"))

    def _export(self, name: str) -> None:
        kind = FORMATS[name]
        path = files.to_write(self, kind.description, self.link.name, kind.suffixes)
        self._start(smrf_save, path, "Writing", format=name)

    def _figure(self) -> None:
        view = self.view.currentData()
        path = files.to_write(self, "Figure", f"{self.link.name}_{view}", _IMAGES)
        node = self.link.shown["node"] if view == "lineage" else None
        self._start(smrf_figure, path, "Ray-tracing", view=view, node=node)

    def _report(self) -> None:
        path = files.to_write(self, "Report", f"{self.link.name}_report", (".html",))
        self._start(smrf_report, path, "Writing the report")

    def _tables(self) -> None:
        if parent := files.folder(self, "Where to make the folder of tables"):
            path = Path(parent, f"{self.link.name}_results").as_posix()
            self._start(smrf_save, f"{path}/", "Writing the tables")

    def _contrast(self) -> None:
        path = files.to_write(
            self, "Web page", f"{self.link.name}_contrast", (".html",)
        )
        self._start(smrf_contrast, path, "Writing", node=self.link.shown["node"])

    def _classify(self) -> None:
        if sequences := files.to_open(self, "Sequences to classify"):
            name = f"{Path(sequences).stem}_classified"
            if table := files.to_write(self, "Table of subgroups", name, (".tsv",)):
                self._start(smrf_classify, sequences, "Classifying", output=table)

    def _score(self) -> None:
        self._start(smrf_energy, files.to_open(self, "Sequences to score"), "Scoring")

    def _clear(self) -> None:
        question = "Remove the results? Unless saved, they must be computed again."
        answer = QtWidgets.QMessageBox.question(self, "SMRF", question)
        if answer == QtWidgets.QMessageBox.StandardButton.Yes:
            self.call(smrf_clear)

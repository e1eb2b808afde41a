"""The page that starts an analysis."""

from pymol.Qt import QtCore, QtWidgets

from ..plugin.commands import smrf, smrf_demo
from ..plugin.focus_commands import smrf_focus, smrf_match
from ..plugin.load_command import smrf_load
from ..plugin.selections import chain_text
from . import files
from .job import Job
from .option_form import OptionForm
from .parts import Qt, button, column, emboldened, fill, label, menu, row, tip
from .runner import Runner
from .script import Call
from .status import show_message

_WELCOME = (
    "Find the residues of a protein that matter, from its structure and an alignment "
    "of its family."
)
_NO_PROTEIN = "Open a structure in PyMOL (File > Open or Get PDB), or try the example."
_NO_ALIGNMENT = "Choose a file, or drop it here. Unaligned homologues will do too."


class RunPage(QtWidgets.QWidget):
    """Emits `ready` when a run that it started has first results."""

    ready = QtCore.Signal()

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner, self._link = runner, runner.link
        self._matching: Job | None = None
        self._matched = ""
        self._summarised: object = None
        self.objects = menu(action=self._list_chains)
        self.chains = menu(action=self._match, about="Chains are matched by sequence.")
        self.alignment = QtWidgets.QLineEdit()
        self.alignment.setPlaceholderText("a3m, FASTA, Stockholm, Clustal, ...")
        self.alignment.setAcceptDrops(False)
        self.alignment.editingFinished.connect(self._match)
        self.alignment.textChanged.connect(lambda _: self._enable())
        self.match = label(wrap=True)
        self.match.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.match.setMinimumHeight(3 * self.fontMetrics().height())
        form = QtWidgets.QGridLayout()
        form.addWidget(label("Structure"), 0, 0)
        form.addLayout(row((self.objects, 3), (self.chains, 2)), 0, 1)
        form.addWidget(label("Alignment"), 1, 0)
        form.addLayout(
            row((self.alignment, 1), button("Browse...", self._browse)), 1, 1
        )
        form.addWidget(self.match, 2, 1)

        self.options = OptionForm()
        self.options.hide()
        self.advanced = QtWidgets.QToolButton()
        self.advanced.setText("Advanced options")
        self.advanced.setToolTip(tip("The defaults suit nearly every protein."))
        self.advanced.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.advanced.setAutoRaise(True)
        self.advanced.clicked.connect(lambda *_: self._fold(self.options.isVisible()))
        self._fold(True)
        self.run = button("Run", self._run)
        self.run.setFont(emboldened(self.run.font()))
        self.example = button(
            "Try the example",
            self._demo,
            "Trypsin and 1,470 relatives. Needs no files.",
        )
        self.reopen = button(
            "Open saved...",
            lambda: self.take(files.to_open(self, "Saved analysis", "SMRF (*.smrf)")),
            "Draw a saved .smrf analysis on the structure, without running again.",
        )
        self.summary = QtWidgets.QPlainTextEdit()
        self.summary.setReadOnly(True)
        self.summary.setAcceptDrops(False)
        self.summary.setPlaceholderText("What was found will appear here.")
        self.setLayout(
            column(
                label(_WELCOME, wrap=True),
                form,
                row(self.advanced, None),
                (self.options, 3),
                row((self.run, 1), self.example, self.reopen),
                (self.summary, 1),
            )
        )
        self._link.objects_changed.connect(self._list_objects)
        self._link.changed.connect(self._summarise)
        runner.busy.connect(lambda _: self._enable())

    def take(self, path: str) -> None:
        """Use a file that was chosen or dropped: an alignment, or a saved analysis."""
        if path.lower().endswith(".smrf"):
            job = self._runner.start(Call(smrf_load, self._target(), path), "Reading")
            job.succeeded.connect(lambda _: self.ready.emit())
        elif path:
            self._runner.said.emit("")
            self._matched = ""  # The file may have been mended since.
            self.alignment.setText(path)
            self._match()

    def _browse(self) -> None:
        self.take(files.to_open(self, "Alignment"))

    def _fold(self, folded: bool) -> None:
        self.options.setVisible(not folded)
        arrows = Qt.ArrowType
        self.advanced.setArrowType(arrows.RightArrow if folded else arrows.DownArrow)

    def _list_objects(self) -> None:
        names = self._link.cmd.get_object_list("polymer.protein") or []
        fill(self.objects, ((name, name) for name in names if name[0] != "_"))
        self._list_chains()

    def _list_chains(self) -> None:
        name, cmd = self.objects.currentData(), self._link.cmd
        chains = cmd.get_chains(f"?{name} and polymer.protein") if name else []
        items = [(f"Chain {c or '(blank)'}", f" and {chain_text(c)}") for c in chains]
        fill(self.chains, [("All chains", ""), *items * (len(items) > 1)])
        self._match()

    def _target(self) -> str:
        return f"{self.objects.currentData() or ''}{self.chains.currentData() or ''}"

    def _enable(self) -> None:
        idle, loaded = self._runner.job is None, bool(self.objects.count())
        self.run.setEnabled(idle and loaded and bool(self.alignment.text().strip()))
        self.reopen.setEnabled(idle and loaded)
        self.example.setEnabled(idle)

    def _match(self) -> None:
        """Show how the alignment matches, whenever either input changes."""
        self._enable()
        target, path = self._target(), self.alignment.text().strip()
        given = self.options.values()
        call = Call(
            smrf_match, target, path, query=given.get("query"), state=given.get("state")
        )
        if str(call) == self._matched:
            return
        self._matched = str(call)
        if self._matching:
            self._matching.cancel()
        if not (target and path):
            show_message(self.match, _NO_ALIGNMENT if target else _NO_PROTEIN)
            return
        show_message(self.match, "Matching \N{HORIZONTAL ELLIPSIS}")
        self._matching = job = Job(self._link.cmd, call)
        job.succeeded.connect(lambda _: show_message(self.match, "\n".join(job.said)))
        job.failed.connect(lambda line: show_message(self.match, line, is_error=True))
        job.start()

    def _run(self) -> None:
        path = self.alignment.text().strip()
        self._start(Call(smrf, self._target(), path, **self.options.values()))

    def _demo(self) -> None:
        self._start(Call(smrf_demo))

    def _start(self, call: Call) -> None:
        job = self._runner.start(call, "Starting")

        def begin_exploring() -> None:
            job.painted.disconnect(begin_exploring)
            if call.function is smrf_demo and self._link.analysis:
                # The example is loaded out of sight, and framed only at its end.
                self._runner.call(Call(smrf_focus, self._link.name), echo=False)
            self.ready.emit()

        job.painted.connect(begin_exploring)

    def _summarise(self) -> None:
        analysis = self._link.analysis
        if analysis is self._summarised:
            return
        self._summarised = analysis
        lines = []
        if analysis:
            from ..export import text

            lines = [f"Warning: {line}" for line in text.warnings(analysis)]
            lines += text.summary(analysis)
        self.summary.setPlainText("\n\n".join(lines))

"""The window, used as a user would. test_window.py runs these inside PyMOL."""

import subprocess
import sys
import threading
from dataclasses import fields

import numpy as np
import pytest
from driving import (
    cells,
    click,
    click_heading,
    click_node,
    click_row,
    main_window,
    open_window,
    pause,
    pick,
    point_of,
    qtest,
    run_example,
    wait_for,
)
from helpers import (
    atom_values,
    relatives,
    sequence_of,
    snapshot,
    trypsin_rows,
    write_fasta,
)
from pymol import CmdException, cmd
from pymol.Qt import QtCore, QtGui, QtWidgets

import smrf_pymol
from smrf_pymol.alignment.alphabet import AMINO_ACIDS
from smrf_pymol.gui import files
from smrf_pymol.gui.plot import Plot
from smrf_pymol.gui.runner import Runner
from smrf_pymol.gui.table import Table
from smrf_pymol.options import Options
from smrf_pymol.plugin import running
from smrf_pymol.plugin.commands import EXAMPLE_STRUCTURE
from smrf_pymol.plugin.pattern import PATTERN
from smrf_pymol.scales import PALETTES


@pytest.fixture
def window(monkeypatch):
    """The open window on an empty scene. An error in a slot fails the test."""
    errors = []
    monkeypatch.setattr(sys, "excepthook", lambda *info: errors.append(info[1]))
    cmd.reinitialize()
    window = open_window()
    window.zoom.setChecked(True)
    window.pages["Run"].options.reset()
    window.pages["Run"].alignment.clear()
    window.link.look(afresh=True)
    window.runner.said.emit("")
    pause(0.1)
    yield window
    window.close()
    wait_for(all_stopped)
    cmd.log_close()
    for error in errors:
        raise error


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """The example's session, made by its button."""
    cmd.reinitialize()
    run_example(open_window())
    path = tmp_path_factory.mktemp("example") / "example.pse"
    cmd.save(str(path))
    return path


@pytest.fixture
def example(session, window):
    cmd.load(str(session))
    wait_for(lambda: window.link.analysis)
    return window


@pytest.fixture
def ready(window, family):
    """The page that runs, with trypsin and its family chosen."""
    cmd.load(str(EXAMPLE_STRUCTURE), "3tgi")
    page = window.open_page("Run")
    wait_for(page.objects.count)
    page.take(str(family))
    wait_for(lambda: "identical" in page.match.text())
    return page


@pytest.fixture
def held(monkeypatch, window):
    """Holds a run once its field is fitted, with no progress, as compiling does."""
    release, analyze = threading.Event(), running.analyze

    def slow(structure, family, options, progress, fitted):
        def hold(analysis):
            if release.after_drawing:
                fitted(analysis)
            release.reached = True
            release.wait()
            if not release.after_drawing:
                fitted(analysis)

        return analyze(structure, family, options, progress, hold)

    release.reached, release.after_drawing = False, True
    monkeypatch.setattr(running, "analyze", slow)
    yield release
    release.set()


def all_stopped():
    return not any(thread.name == "smrf" for thread in threading.enumerate())


def names_in(selection):
    return set(atom_values(cmd, f"({selection}) and guide", "oneletter + resi"))


def current(table):
    return cells(table)[table.currentIndex().row()]


def drawn_pairs():
    return set(atom_values(cmd, "?smrf_3tgi.edges", "segi"))


def finish(window):
    wait_for(lambda: window.runner.job is None)
    return window.status.message.text()


def wait_for_slider(page):
    wait_for(lambda: not page._pending.isActive())


def click_in_3d(selection):
    """Click the middle of PyMOL's view, with an atom in front there."""
    cmd.zoom(selection, 1)
    cmd.clip("slab", 3)
    view, (width, height) = main_window().pymolwidget, cmd.get_viewport()
    # PyMOL goes by the clock to tell a click from a drag, so a busy one may miss it.
    for seconds in 0.6, 2, 5, 15, 30, 60:
        pause(seconds)
        if not cmd.count_atoms("?sele"):
            click(view, (width / 2, height / 2))
            pause(0.6)
        if cmd.count_atoms("?sele"):
            return
    pytest.fail("PyMOL selected nothing")


def test_the_example_needs_no_files_and_fits_a_laptop(example):
    assert open_window() is example
    for title in example.pages:
        example.open_page(title)
        assert example.minimumSizeHint().width() <= example.width() <= 600
        assert example.minimumSizeHint().height() <= example.height() <= 760
    assert cells(example.pages["Residues"].table)[0] in {"H57", "S195"}
    assert "Matched chain E" in example.pages["Run"].summary.toPlainText()


def test_a_residue_is_shown_and_explained(example, capsys):
    page = example.open_page("Residues")
    click_row(page.table, "D102")
    assert names_in("smrf_3tgi.focus") == {"D102"}
    centre = cmd.get_coords("smrf_3tgi.focus").mean(axis=0)
    assert np.linalg.norm(cmd.get_position() - centre) < 1
    assert page.why.text().startswith("Why D102")
    assert len(page.reasons.reasons) == 5
    assert "PyMOL>smrf_focus 3tgi, chain E and resi 102\n" in capsys.readouterr().out

    qtest().keyClick(page.table, QtCore.Qt.Key.Key_Down)
    assert names_in("smrf_3tgi.focus") == {current(page.table)} != {"D102"}
    click(page.track, point_of(page.track, 39))
    assert names_in("smrf_3tgi.focus") == {current(page.table)} == {"H57"}
    example.zoom.setChecked(False)
    view = cmd.get_view()
    click_row(page.sites, 0)
    assert names_in("smrf_3tgi.focus") == names_in("smrf_3tgi.site1")
    assert cmd.get_view() == view
    click(example.whole)
    assert "smrf_3tgi.highlight" not in cmd.get_names()


def test_tables_sort_both_ways_and_keep_their_row(example):
    table = example.open_page("Residues").table
    click_row(table, "S195")
    for descending in True, False:
        click_heading(table, 4)
        values = [float(text) for text in cells(table, 4)]
        assert values == sorted(values, reverse=descending)
        assert current(table) == "S195"
    click_heading(table, 1)


def test_colouring_is_linked_both_ways(example):
    page = example.open_page("Residues")
    pick(page.score, "kld")
    pick(page.ramp, "viridis")
    page.top.setValue(3)
    assert names_in("3tgi and rep sticks") == set(cells(page.table)[:3])
    colours = {colour & 0xFFFFFF for colour in atom_values(cmd, "3tgi", "color")}
    assert PALETTES["viridis"][0] in colours
    cmd.do("smrf_color 3tgi, binding, palette=forest")
    wait_for(lambda: page.score.currentData() == "binding")
    assert (page.ramp.currentData(), page.top.value()) == ("forest", 10)


def test_a_pair_is_shown_with_its_combinations(example):
    page = example.open_page("Pairs")
    click_row(page.table, "C42 \N{EN DASH} C58")
    assert names_in("smrf_3tgi.focus") == {"C42", "C58"}
    assert page.favoured.text().startswith("Favoured: C-C +")
    best = page.analysis.ranked_edges()[0]
    click(page.map, point_of(page.map, best))
    assert page.table.currentIndex().row() == 0
    assert names_in("smrf_3tgi.focus") == set(current(page.table).split()[::2])


def test_the_slider_draws_live_and_echoes_where_it_stops(example, capsys):
    page = example.open_page("Pairs")
    z = page.analysis.pair_z[page.analysis.ranked_edges()]
    page.slider.setSliderDown(True)
    for value in 25, 10:
        page.slider.setValue(value)
        wait_for_slider(page)
        assert len(drawn_pairs()) == (z >= value / 10).sum()
    page.slider.setSliderDown(False)
    wait_for_slider(page)
    output = capsys.readouterr().out
    assert output.count("PyMOL>") == output.count("smrf_edges 3tgi, zmin=1\n") == 1
    assert page.count.text().endswith(f"1.0: {len(drawn_pairs())} drawn")


def test_a_node_paints_its_pattern_and_shows_its_contrast(example):
    page = example.open_page("Hierarchy")
    member = page.analysis.member
    hierarchy = member.subgroups.hierarchy
    starred = [
        n for n, item in enumerate(page.items) if "\N{BLACK STAR}" in item.text(0)
    ]
    assert starred == hierarchy.lineage(member.node)
    node = len(hierarchy) // 2
    click_node(page, node)
    columns = hierarchy.patterns[node].columns
    atoms = atom_values(cmd, "3tgi and guide", "(oneletter + resi, color)")
    painted = {name for name, colour in atoms if colour == PATTERN}
    assert painted == {member.label(n) for n in member.residues[columns]}
    assert page.contrast.level.foreground.rows == hierarchy.sizes[node]
    click(page.contrast, point_of(page.contrast, min(columns)))
    assert names_in("smrf_3tgi.focus") == {member.label(member.residues[min(columns)])}
    page.everything.setChecked(True)
    assert len(page.contrast.columns) == len(member.residues)
    page.everything.setChecked(False)

    click(page.lineage)
    assert finish(example) == "Done."
    assert f"smrf_3tgi.node{node}" in cmd.get_names("selections")
    click(example.open_page("Residues").restore)
    assert PATTERN not in atom_values(cmd, "3tgi", "color")


def test_mutations_are_predicted_from_the_map_and_from_text(example):
    page = example.open_page("Mutations")
    click(page.map, point_of(page.map, (3, AMINO_ACIDS.index("W"))))
    effect = smrf_pymol.smrf_mutate("3tgi", "G19W")[0]["effect"]
    assert page.answer.text().startswith(f"G19W: {effect:+.1f}")
    assert names_in("smrf_3tgi.focus") == {"G19"}
    page.typed.setText("A102N")
    qtest().keyClick(page.typed, QtCore.Qt.Key.Key_Return)
    assert "residue 102 is D102" in example.status.message.text()


def test_clicking_an_atom_or_an_edge_finds_its_row(example):
    page = example.open_page("Residues")
    click_in_3d("3tgi and chain E and resi 215 and name CZ3")
    wait_for(lambda: page.why.text().startswith("Why W215"))
    assert current(page.table) == "W215"
    cmd.select("sele", "sele or (chain I and resi 15)")
    wait_for(lambda: page.why.text().startswith("K15 is not scored"))

    page = example.open_page("Pairs")
    cmd.select("sele", "smrf_3tgi.edges and segi C42-C58")
    wait_for(lambda: page.title.text().startswith("C42"))
    assert current(page.table) == "C42 \N{EN DASH} C58"


def test_the_lists_follow_the_scene(example):
    page = example.pages["Run"]
    cmd.create("inhibitor", "3tgi and chain I")
    cmd.set_name("3tgi", "enzyme")
    wait_for(lambda: example.analysed.currentText() == "enzyme")
    assert [page.objects.itemText(n) for n in range(2)] == ["enzyme", "inhibitor"]
    assert page.chains.count() == 3
    click_row(example.open_page("Residues").table, "S195")
    assert names_in("smrf_3tgi.focus and enzyme") == {"S195"}
    cmd.alter("enzyme", "resv += 1")
    click_row(example.pages["Residues"].table, "H57")
    assert "renumbered" in example.status.message.text()
    cmd.delete("enzyme")
    wait_for(lambda: not example.analysed.count())
    assert example.tabs.currentIndex() == 0
    assert not example.tabs.isTabEnabled(1)
    assert example.status.message.text() == ""


def test_drawings_follow_an_object_that_moves(example, capsys):
    click_row(example.open_page("Residues").table, "S195")
    drawings = [f"smrf_3tgi.{name}" for name in ("edges", "labels", "highlight")]
    before, view = [cmd.get_coords(name) for name in drawings], cmd.get_view()
    cmd.translate([9, 0, 0], "3tgi", camera=0)
    wait_for(lambda: not np.allclose(cmd.get_coords(drawings[0]), before[0]))
    for name, points in zip(drawings, before, strict=True):
        assert np.allclose(cmd.get_coords(name) - points, [9, 0, 0], atol=1e-3)
    assert cmd.get_view() == view
    pause(0.5)
    assert capsys.readouterr().out.count("smrf_3tgi.focus, zoom=0\n") == 1


def test_a_dropped_file_is_matched_and_errors_stay_plain(window, ready, tmp_path):
    assert "Chain E: 100% covered" in ready.match.text()
    path = tmp_path / "<b>mine, (1).fa"
    path.write_text(f"><i>alone\n{trypsin_rows()[0]}\n")
    data, qt = QtCore.QMimeData(), QtCore.Qt
    data.setUrls([QtCore.QUrl.fromLocalFile(str(path))])
    how = qt.MouseButton.LeftButton, qt.KeyboardModifier.NoModifier
    window.dropEvent(
        QtGui.QDropEvent(QtCore.QPointF(), qt.DropAction.CopyAction, data, *how)
    )
    wait_for(lambda: "single sequence" in ready.match.text())
    before = snapshot(cmd)
    click(ready.run)
    assert finish(window).startswith("<b>mine, (1).fa: holds a single sequence")
    assert snapshot(cmd) == before
    labels = window.findChildren(QtWidgets.QLabel)
    assert {label.textFormat() for label in labels} == {qt.TextFormat.PlainText}

    write_fasta(path, trypsin_rows())
    ready.take(str(path))
    wait_for(lambda: "identical" in ready.match.text())
    assert window.status.message.text() == ""


def test_every_option_has_an_editor_and_reaches_the_run(window, ready):
    editors = ready.options.editors
    assert list(editors) == [option.name for option in fields(Options)]
    assert ready.options.values() == {}
    editors["cutoff"].setText("far")
    click(ready.run)
    assert finish(window).startswith("cutoff cannot be 'far'")
    editors["cutoff"].setText("7")
    editors["hierarchy"].setChecked(False)
    pick(editors["weights"], "none")
    pick(ready.chains, " and chain E")
    click(ready.run)
    finish(window)
    assert window.link.analysis.options == Options(
        hierarchy=False, cutoff=7, weights="none"
    )
    assert len(window.link.analysis.structure.chains) == 1
    assert "no subgroups" in window.open_page("Hierarchy").note.text()


def test_the_field_can_be_explored_while_the_hierarchy_runs(window, ready, held):
    click(ready.run)
    wait_for(lambda: window.tabs.currentIndex() == 1)
    click_row(window.pages["Residues"].table, "S195")
    page = window.open_page("Hierarchy")
    assert "will appear" in page.note.text()
    held.set()
    finish(window)
    assert page.items
    assert current(window.open_page("Residues").table) == "S195"


def test_cancel_acts_at_once_and_nothing_is_drawn_later(window, ready, held):
    held.after_drawing = False
    before = snapshot(cmd)
    click(ready.run)
    wait_for(lambda: held.reached)
    click(window.status.cancel)
    assert window.status.message.text() == "Cancelled."
    assert ready.run.isEnabled()
    assert not all_stopped(), "it did not wait for the worker"
    held.set()
    wait_for(all_stopped)
    assert snapshot(cmd) == before


def test_cancelling_a_long_search_keeps_the_field(window, ready, held):
    click(ready.run)
    wait_for(lambda: window.link.analysis)
    click(window.status.cancel)
    held.set()
    wait_for(all_stopped)
    window.link.look(afresh=True)
    assert window.link.analysis.member is None
    assert drawn_pairs()
    with pytest.raises(CmdException, match="has not finished"):
        smrf_pymol.smrf_tree()


@pytest.mark.parametrize("after_drawing", [False, True])
def test_the_object_may_be_deleted_during_a_run(window, ready, held, after_drawing):
    held.after_drawing = after_drawing
    click(ready.run)
    wait_for(lambda: held.reached)
    cmd.delete("3tgi")
    pause(0.1)
    held.set()
    assert "3tgi was deleted" in finish(window)
    assert cmd.get_names("all") == []


def test_the_window_may_be_closed_during_a_run(window, ready, held):
    click(ready.run)
    wait_for(lambda: held.reached)
    window.close()
    held.set()
    wait_for(all_stopped)
    assert open_window() is window
    click_row(window.open_page("Residues").table, "S195")
    assert names_in("smrf_3tgi.focus") == {"S195"}


@pytest.mark.parametrize("kind", ["peptide", "dimer", "paired"])
def test_every_page_copes_with_odd_proteins(window, tmp_path, kind):
    cmd.load(str(EXAMPLE_STRUCTURE), "odd")
    if kind == "peptide":
        cmd.remove("not (chain I and resi 20-25)")
        cmd.alter("odd", "chain, resv = '', resv - 23")
    elif kind == "dimer":
        cmd.remove("chain E")
        cmd.create("copy", "odd")
        cmd.alter("copy", "chain = 'J'")
        cmd.translate([14, 0, 0], "copy")
        cmd.create("odd", "odd or copy")
    sequence = sequence_of(cmd, "odd and not chain J")
    path = write_fasta(tmp_path / "odd.fa", relatives(sequence, 60))
    smrf_pymol.smrf("odd", path, runs=1, query=1)
    wait_for(lambda: window.link.analysis)
    for title in window.pages:
        page = window.open_page(title)
        for table in page.findChildren(Table):
            if cells(table):
                click_row(table, 0)
                assert cmd.count_atoms("smrf_odd.focus")
        for plot in page.findChildren(Plot):
            if plot.isVisible():
                click(plot)
        assert not window.grab().isNull()
        assert window.status.message.text() == ""
    assert "worse than" in window.pages["Mutations"].answer.text() or kind == "peptide"


@pytest.mark.parametrize(
    ("typed", "chosen"),
    [("a", "a.png"), ("a.PDF", "a.PDF"), ("v1.2", "v1.2.png"), ("taken1.2", None)],
)
def test_the_file_dialog_adds_the_suffix(window, tmp_path, typed, chosen):
    def answer():
        """Type the name, and give up if asked again."""
        dialog = QtWidgets.QApplication.activeModalWidget()
        if dialog and names:
            dialog.findChild(QtWidgets.QLineEdit).setText(str(tmp_path / names.pop()))
            dialog.accept()
        elif dialog:
            dialog.reject()

    (tmp_path / "taken1.2.png").touch()
    names, timer = [typed], QtCore.QTimer()
    timer.timeout.connect(answer)
    timer.start(200)
    path = files.to_write(window, "Figure", "3tgi", (".png", ".pdf"))
    timer.stop()
    assert path == ((tmp_path / chosen).as_posix() if chosen else "")


def test_each_button_writes_its_file(example, tmp_path, monkeypatch, family):
    def to_write(parent, title, name, suffixes):
        return str(tmp_path / f"a, {name}{suffixes[0]}")

    def start(call, stage):
        call.options |= quick.get(call.function.__name__, {})
        return Runner.start(example.runner, call, stage)

    quick = {"smrf_figure": {"width": 300}, "smrf_report": {"pictures": 0}}
    monkeypatch.setattr(example.runner, "start", start)
    monkeypatch.setattr(files, "to_write", to_write)
    monkeypatch.setattr(files, "folder", lambda *_: str(tmp_path))
    monkeypatch.setattr(files, "to_open", lambda *_: str(family))
    page = example.open_page("Save")
    for title, button in page.buttons.items():
        page.output.clear()
        click(button)
        assert finish(example).startswith("Done."), title
        assert ("row1" if title == "Score" else "Wrote") in page.output.toPlainText()
    suffixes = " ".join(sorted(path.suffix for path in tmp_path.iterdir()))
    assert suffixes == " .a3m .html .html .pdb .png .pse .smrf .tsv"

    scores = example.link.analysis.scores("site")
    smrf_pymol.smrf_clear()
    wait_for(lambda: not example.link.analysis)
    example.pages["Run"].take(str(tmp_path / "a, 3tgi.smrf"))
    wait_for(lambda: example.link.analysis)
    np.testing.assert_array_equal(example.link.analysis.scores("site"), scores)


def test_the_log_of_clicks_replays(window, ready, family, tmp_path):
    odd = tmp_path / "it's; a (test), #1.a3m"
    odd.write_bytes(family.read_bytes())
    cmd.log_open(str(tmp_path / "clicks.pml"))
    ready.alignment.setText(str(odd))
    click(ready.run)
    finish(window)
    pick(window.open_page("Residues").score, "nw")
    click_node(window.open_page("Hierarchy"), 1)
    page = window.open_page("Pairs")
    page.slider.setValue(12)
    wait_for_slider(page)
    assert page.count.text().endswith(f" {len(drawn_pairs())} drawn")
    click_row(page.table, 2)
    cmd.log_close()
    expected = snapshot(cmd)
    files = EXAMPLE_STRUCTURE, tmp_path / "clicks.pml"
    headless = sys.executable, "-m", "pymol", "-cqy", *files, "-d", "save replayed.pse"
    subprocess.run(headless, check=True, cwd=tmp_path, timeout=600)
    cmd.load(str(tmp_path / "replayed.pse"))
    replayed = snapshot(cmd)
    assert sorted(replayed["atoms"]) == sorted(expected["atoms"])
    assert sorted(replayed["points"]) == sorted(expected["points"])
    assert replayed["view"][12:15] == expected["view"][12:15]

"""Figures, rendered small."""

import io
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import relatives, sequence_of, snapshot, write_fasta
from PIL import Image
from pymol import CmdException

import smrf_pymol
from smrf_pymol import smrf_figure
from smrf_pymol.export.folder import check_file
from smrf_pymol.export.plate import FIGURE_MARK, Plate
from smrf_pymol.plugin.camera import project
from smrf_pymol.plugin.figure import draw_figure
from smrf_pymol.plugin.figure_options import FigureOptions
from smrf_pymol.plugin.state import Record

DOCS = Path(__file__).resolve().parents[2] / "docs"


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA")).astype(int)


def figure(cmd, view="sites", **options):
    # With several threads, PyMOL's ray tracer does not always give the same pixels.
    options = {"width": 240, "threads": 1} | options
    return pixels(draw_figure(Record.find(cmd, ""), view, **options))


def magenta(image):
    """Where the colours of the best residues are."""
    return (image[..., 0] - image[..., 1] > 60) & (image[..., 2] > image[..., 1])


def blue(image):
    return image[..., 2] - image[..., 0] > 50


def whole_scene(cmd):
    cmd.get_session()  # The first call adds a setting to those that are saved.
    session = cmd.get_session()
    session["session"] = vars(session["session"])
    # After its name, index and value, a colour has unset memory, which may be NaN.
    session["colors"] = [colour[:3] for colour in session["colors"]]
    # As text, any other NaN equals itself.
    return {key: repr(part) for key, part in session.items()} | {"seen": snapshot(cmd)}


def test_the_scene_stays_as_it_was_also_after_a_failure(trypsin, analysis, monkeypatch):
    trypsin.set_color("mine", [0.1, 0.2, 0.3])
    trypsin.color("mine", "chain I")
    trypsin.fragment("ala")
    trypsin.select("pick", "resi 57")
    trypsin.turn("x", 30)
    before = whole_scene(trypsin)
    for view in ("sites", "edges", "current"):
        figure(trypsin, view, background="mine")
    monkeypatch.setattr(Plate, "add_picture", None)
    with pytest.raises(TypeError):
        figure(trypsin)
    after = whole_scene(trypsin)
    assert [key for key in before if before[key] != after[key]] == []


def test_typed_commands_still_print_after_a_figure():
    script = """
from pymol import cmd
from smrf_pymol.plugin.private import private_pymol
cmd.do("smrf_clear")
with private_pymol():
    cmd.do("smrf_clear")
"""
    done = subprocess.run(
        [sys.executable, "-c", script], cwd=DOCS.parent, capture_output=True, text=True
    )
    assert done.stdout.count("Cleared nothing") == 2


def test_a_view_does_not_depend_on_the_users_look(trypsin, analysis):
    first = figure(trypsin)
    assert magenta(first[:150]).sum() > 30
    assert not blue(first).any()
    smrf_pymol.smrf_color("nw", palette="viridis", _self=trypsin)
    trypsin.show_as("spheres", "3tgi")
    trypsin.set("cartoon_color", "blue", "3tgi")
    trypsin.set("ray_trace_mode", 3)
    trypsin.set_name("3tgi", "other")
    trypsin.group("mine", "other")
    trypsin.disable("other")
    trypsin.turn("y", 90)
    assert np.array_equal(figure(trypsin), first)


def test_a_partner_that_would_dwarf_the_protein_is_left_out(trypsin, tmp_path):
    rows = relatives(sequence_of(trypsin, "chain I"), 40)
    family = write_fasta(tmp_path / "inhibitors.a3m", rows)
    trypsin.translate([60, 60, 60], "not chain I", camera=0)
    smrf_pymol.smrf("3tgi", family, hierarchy=0, _self=trypsin)
    inked = figure(trypsin, legend=0, labels=0, background="transparent")[..., 3] > 0
    assert max(inked.any(axis=0).mean(), inked.any(axis=1).mean()) > 0.8
    assert inked.mean() > 0.1
    page = smrf_figure(tmp_path / "a.svg", width=200, _self=trypsin).read_text()
    assert "Functional site" in page
    assert "Not scored" not in page


def test_edges_are_those_that_the_user_chose(trypsin, analysis):
    few = blue(figure(trypsin, "edges", legend=0)).sum()
    smrf_pymol.smrf_edges(top=150, _self=trypsin)
    assert blue(figure(trypsin, "edges", legend=0)).sum() > 2 * few > 0
    smrf_pymol.smrf_edges(top=0, _self=trypsin)
    assert not blue(figure(trypsin, "edges")).any()


@pytest.mark.parametrize("view", ["sites", "current"])
def test_labels_point_at_their_residues(trypsin, analysis, view, monkeypatch):
    calls = []
    monkeypatch.setattr(Plate, "add_labels", lambda _, *given: calls.append(given))
    trypsin.orient("chain E")
    trypsin.translate([6, 3, 0], object="3tgi")
    trypsin.hide("cartoon")
    smrf_pymol.smrf_color("site", top=2, _self=trypsin)
    smrf_pymol.smrf_edges(top=0, _self=trypsin)
    image = figure(trypsin, view, top=2, legend=0, width=300, height=360)
    ((texts, points, _),) = calls
    best = analysis.match.residue_of_node()[analysis.top_nodes("site", 2)]
    assert texts == [analysis.structure.label(residue) for residue in best]
    for x, y in points.astype(int):
        assert magenta(image[::-1][y - 3 : y + 4, x - 3 : x + 4]).any()


@pytest.mark.parametrize("orthoscopic", [0, 1])
def test_points_are_projected_as_pymol_draws_them(cmd, orthoscopic):
    point = np.array([[4.0, -3, 8]])
    cmd.pseudoatom("ball", pos=point[0].tolist(), vdw=0.5)
    cmd.show_as("spheres")
    cmd.set("orthoscopic", orthoscopic)
    cmd.set_view([*np.eye(3).ravel(), 1, 0, -70, 0, 0, 0, 9, 99, 40 * orthoscopic - 20])
    cmd.turn("y", 20)
    rows, columns = np.nonzero(pixels(cmd.png(None, 200, 260, ray=1))[::-1, :, 3])
    drawn = columns.mean() + 0.5, rows.mean() + 0.5
    assert project(cmd, point, (200, 260))[0] == pytest.approx(drawn, abs=1)


def test_sizes_backgrounds_and_formats(trypsin, analysis, tmp_path):
    def write(name, **options):
        return smrf_figure(tmp_path / name, **{"width": 200} | options, _self=trypsin)

    image = Image.open(write("a.png", width="8.5cm", height="2in", dpi=100))
    assert image.size == (335, 200)
    assert image.info["dpi"] == pytest.approx((100, 100), abs=0.1)
    assert image.getpixel((0, 0)) == (255, 255, 255, 255)
    clear = Image.open(write("a", background="transparent"))
    assert clear.getpixel((0, 0))[3] == clear.getpixel((0, 149))[3] == 0
    dark = Image.open(write("a.TIF", background="0x102030"))
    assert dark.getpixel((0, 0)) == dark.getpixel((0, 149)) == (16, 32, 48, 255)
    assert write("a.pdf").read_bytes().startswith(b"%PDF")
    page = write("a.svg", view="conservation", low=-2, high=6).read_text()
    texts = re.findall("<!-- (.*) -->", page)
    assert {"Conservation (Z-score)", "\N{MINUS SIGN}2", "6"} <= set(texts)
    assert "Not scored" in texts
    for name in ("a.pdf", "a.TIF", "a.svg"):
        check_file(tmp_path / name, FIGURE_MARK)  # Raises unless it may be replaced.


def test_text_stays_legible_in_print():
    widths = "4cm", "85mm", "7in", "500"
    assert [FigureOptions.parse({"width": w}).font for w in widths] == [
        5,
        7,
        None,
        None,
    ]


def test_a_long_legend_of_any_text_fits():
    titles = [f"Node {n} (${'x' * 20 * n}\\frac$ <b>)" for n in range(9)]
    plate = Plate((400, 300), 100, None, (1, 1, 1), [(t, [0], "", "") for t in titles])
    inked = pixels(plate.save("png"))[..., 0] < 200
    assert inked[plate.room[1] :, 2:-2].sum() == inked.sum() > 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"image": ""}, "needs a file"),
        ({"image": "a.jpg"}, "must be a file ending in"),
        ({"image": "mine.png"}, "is not from smrf"),
        ({"view": "edge"}, "did you mean edges"),
        ({"view": "lineage"}, "needs the hierarchy"),
        ({"node": 1}, "add view=lineage"),
        ({"widht": 500}, "did you mean width"),
        ({"width": "8,5cm"}, "width cannot be"),
        ({"height": 10**6}, "height cannot be"),
        ({"background": "nocolour"}, "background cannot be"),
        ({"font": 72}, "no room for the protein"),
    ],
)
def test_bad_arguments_write_nothing(trypsin, analysis, tmp_path, line, message):
    (tmp_path / "mine.png").write_text("mine")
    arguments = {"image": "a.png"} | line
    arguments["image"] = arguments["image"] and tmp_path / arguments["image"]
    with pytest.raises(CmdException, match=message):
        smrf_figure("3tgi", **arguments, _self=trypsin)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_a_relative_has_a_figure_of_its_lineage(trypsin, family, tmp_path):
    smrf_pymol.smrf("3tgi", family, runs=1, realign=0, _self=trypsin)
    trypsin.create("relative", "3tgi and chain E")
    smrf_pymol.smrf_lineage("relative", _self=trypsin)
    path = smrf_figure(
        "relative", tmp_path / "a.svg", "lineage", width=200, _self=trypsin
    )
    assert "whole family" in path.read_text()
    with pytest.raises(CmdException, match="no scores of its own"):
        smrf_figure("relative", path, _self=trypsin)


@pytest.mark.parametrize(
    "script", sorted(DOCS.glob("gallery/*.p*")), ids=lambda p: p.name
)
def test_the_gallerys_scripts_make_its_pictures(
    cmd, family, script, tmp_path, monkeypatch
):
    monkeypatch.setattr("smrf_pymol.plugin.commands.EXAMPLE_ALIGNMENT", family)
    monkeypatch.chdir(tmp_path)
    small = tmp_path / script.name
    small.write_text(script.read_text().replace("width=1600", "width=200"))
    if script.suffix == ".py":
        monkeypatch.setattr("pymol.cmd", cmd)
        runpy.run_path(str(small))
    else:
        cmd.do(f"@{small.name}", echo=0)
    manual = (DOCS / "figures.md").read_text("utf-8")
    made = sorted(tmp_path.glob("*.png"))
    assert len(made) == {"views": 4, "surface": 1, "scores": 2}[script.stem]
    for image in made:
        assert f"images/{image.name}" in manual
        assert (DOCS / "images" / image.name).exists()
        assert pixels(image.read_bytes())[:120, :, :3].std(axis=2).max() > 30

"""What the commands draw, and what they leave alone, in real PyMOL."""

import pickle
import pickletools
from itertools import pairwise

import numpy as np
import pymol2
import pytest
from helpers import atom_values, snapshot
from pymol import CmdException

from smrf_pymol import smrf, smrf_clear, smrf_color, smrf_demo, smrf_edges, smrf_focus
from smrf_pymol.plugin import palette
from smrf_pymol.scales import DEFAULT_SCORE, DEFAULT_TOP, PALETTES, SCALES


def lightness(colour):
    """CIE L* of a colour given as 0xRRGGBB."""
    rgb = np.array([colour >> shift & 255 for shift in (16, 8, 0)]) / 255
    linear = np.where(rgb > 0.04045, ((rgb + 0.055) / 1.055) ** 2.4, rgb / 12.92)
    return 116 * (linear @ [0.2126, 0.7152, 0.0722]) ** (1 / 3) - 16


def edge_ends(cmd):
    ids = atom_values(cmd, "smrf_3tgi.edges", "ID")
    return cmd.get_coords("smrf_3tgi.edges")[np.argsort(ids)].reshape(-1, 2, 3)


def alpha(cmd, resi):
    return cmd.get_coords(f"3tgi and chain E and resi {resi} and name CA")[0]


@pytest.fixture
def decorated(trypsin):
    """A scene with a look of the user's own, and a bystander."""
    trypsin.create("bystander", "chain I")
    trypsin.spectrum("count", "rainbow", "3tgi")
    trypsin.show("sticks", "3tgi and resi 57+195")
    trypsin.label("3tgi and resi 195 and name CA", "'mine'")
    trypsin.set("cartoon_color", "blue", "3tgi and resi 20-30")
    trypsin.set("surface_color", "white", "3tgi")
    trypsin.select("picked", "resi 40", enable=1)
    return trypsin


@pytest.mark.parametrize("ramp", [*PALETTES.values(), palette.EDGES])
def test_palettes_darken_evenly(ramp):
    steps = [lightness(a) - lightness(b) for a, b in pairwise(ramp)]
    assert 0.75 * max(steps) < min(steps)


@pytest.mark.parametrize("score", [name for name in SCALES if name != "specificity"])
def test_higher_scores_are_darker_and_unscored_residues_grey(trypsin, analysis, score):
    returned = smrf_color("3tgi", score, _self=trypsin)
    colours = np.array(atom_values(trypsin, "3tgi and guide", "color"))
    values = analysis.scores(score)
    assert ((colours == palette.UNSCORED) == np.isnan(values)).all()
    scored = np.argsort(values)[: len(returned)]
    assert (np.diff([lightness(colour) for colour in colours[scored]]) < 0.3).all()
    assert (
        returned["E", "195"]
        == values[analysis.structure.residues.index((1, "", "E", "195", "SER"))]
    )
    assert SCALES[score].title in "".join(
        atom_values(trypsin, "smrf_3tgi.legend", "label")
    )


def test_top_residues_are_labelled_sticks(trypsin, analysis):
    top = analysis.top_nodes(DEFAULT_SCORE, DEFAULT_TOP)
    sticks = atom_values(trypsin, "3tgi and guide and rep sticks", "oneletter + resi")
    assert set(sticks) == {analysis.structure.label(node) for node in top}
    assert set(atom_values(trypsin, "smrf_3tgi.labels", "label")) == set(sticks)
    smrf_color("3tgi", "ew", top=2, _self=trypsin)
    assert trypsin.count_atoms("3tgi and guide and rep sticks") == 2


def test_one_copy_of_each_label_is_as_near_as_the_view_shows(trypsin, analysis):
    trypsin.turn("y", 40)
    smrf_focus("chain E and resi 102", _self=trypsin)
    view = trypsin.get_view()
    point = trypsin.get_coords("smrf_3tgi.labels")[0] - view[12:15]
    room = -view[11] - point @ view[2:9:3] - view[15]
    lifts = atom_values(trypsin, "smrf_3tgi.labels", "s.label_position[2]")
    assert pytest.approx(room, abs=0.01) in lifts


def test_the_legend_has_a_backdrop_and_is_that_of_the_last_command(
    trypsin, analysis, family
):
    backed = "s.label_bg_color not in (None, -1) and label"
    (text,) = filter(None, atom_values(trypsin, "smrf_3tgi.legend", backed))
    title, scale, *_, grey = text.splitlines()
    assert (title, scale.split()) == (SCALES["site"].title, ["0", "0.8"])
    assert grey.strip() == "Not scored"
    depth = "s.label_screen_point[2]"
    backdrop, *others = atom_values(trypsin, "smrf_3tgi.legend", depth)
    assert backdrop > max(others) + 0.01
    trypsin.create("second", "3tgi")
    smrf("second", family, hierarchy=0, _self=trypsin)
    smrf_focus("3tgi", "resi 57", _self=trypsin)
    shown = trypsin.get_names(enabled_only=1)
    assert [name for name in shown if "legend" in name] == ["smrf_3tgi.legend"]


def test_default_edges_are_few_far_apart_and_join_their_residues(trypsin, analysis):
    rows = smrf_edges(_self=trypsin)
    assert 5 <= len(rows) <= 30
    assert all(row["column_j"] - row["column_i"] >= 6 for row in rows)
    ends = [[alpha(trypsin, row[f"resi_{end}"]) for end in "ij"] for row in rows]
    assert sorted(edge_ends(trypsin).tolist()) == sorted(np.array(ends).tolist())
    assert trypsin.count_atoms("smrf_3tgi and (polymer or guide or organic)") == 0


def test_stronger_edges_are_wider_and_darker(trypsin, analysis):
    smrf_edges("3tgi", top=60, _self=trypsin)
    atoms = atom_values(trypsin, "smrf_3tgi.edges", "(index, float(resn[2:]), color)")
    by_index = {index: (z, lightness(colour)) for index, z, colour in atoms}
    bonds = trypsin.get_bond("stick_radius", "smrf_3tgi.edges")[0][1]
    drawn = sorted((*by_index[a], radius) for a, _, radius in bonds)
    assert len(drawn) == 60
    assert drawn[-1][2] > 1.5 * drawn[0][2]
    assert drawn[-1][1] < drawn[0][1] - 10


def test_edges_by_threshold_and_by_selection(trypsin, analysis):
    strong = smrf_edges("3tgi", zmin=2, _self=trypsin)
    assert len(strong) == (analysis.pair_z[analysis.ranked_edges()] >= 2).sum() > 0
    near = smrf_edges("3tgi", around="resi 189", _self=trypsin)
    assert near
    assert all("189" in (row["resi_i"], row["resi_j"]) for row in near)
    assert smrf_edges("3tgi", top=0, _self=trypsin) == []
    assert "smrf_3tgi.edges" not in trypsin.get_names()


@pytest.mark.parametrize(
    "move", ["translate [9,0,0], 3tgi", "translate [9,0,0], object=3tgi"]
)
@pytest.mark.parametrize(
    "redraw", ["smrf_edges", "smrf_focus resi 57", "smrf_color nw"]
)
def test_edges_are_redrawn_after_a_move(trypsin, analysis, move, redraw):
    smrf_edges("3tgi", top=7, _self=trypsin)
    before = edge_ends(trypsin)
    trypsin.do(move)
    trypsin.do(redraw)
    np.testing.assert_allclose(
        edge_ends(trypsin), before + np.array([9, 0, 0]), atol=1e-3
    )


def test_everything_new_is_in_one_group_and_nothing_else_changes(decorated, family):
    before = snapshot(decorated)
    smrf("3tgi", family, hierarchy=0, _self=decorated)
    after = snapshot(decorated)
    for key in ("view", "updates"):
        assert after[key] == before[key]
    assert set(before["enabled"]) <= set(after["enabled"])
    old = len(before["atoms"])
    assert after["points"][:old] == before["points"]
    for was, now in zip(before["atoms"], after["atoms"][:old], strict=True):
        assert was[4:7] == now[4:7], "labels, B-factors and occupancies"
        assert was[0] == "3tgi" or was == now
    assert set(atom_values(decorated, "3tgi and guide", "s.cartoon_color")) <= {
        -1,
        None,
    }
    decorated.delete("smrf_3tgi")
    assert decorated.get_names("public") == ["3tgi", "bystander", "picked"]


def test_clear_restores_the_scene_after_any_number_of_commands(decorated, family):
    before = snapshot(decorated)
    smrf("3tgi", family, hierarchy=0, _self=decorated)
    names = decorated.get_names("public")
    smrf_color("3tgi", "kld", top=30, _self=decorated)
    smrf("3tgi and resi 16-120", family, hierarchy=0, _self=decorated)
    smrf("3tgi", family, hierarchy=0, _self=decorated)
    assert decorated.get_names("public") == names
    assert smrf_clear(_self=decorated) == ["3tgi"]
    assert snapshot(decorated) == before


def test_clear_keeps_what_the_user_did_since(trypsin, analysis):
    trypsin.color("red", "3tgi and resi 100")
    trypsin.remove("solvent or (3tgi and resi 20)")
    trypsin.pseudoatom("mine")
    trypsin.group("smrf_3tgi", "mine")
    smrf_clear("3tgi", _self=trypsin)
    assert trypsin.get_names("all") == ["3tgi", "mine"]
    colours = atom_values(trypsin, "3tgi and guide", "color")
    assert colours.count(trypsin.get_color_index("red")) == 1
    assert len(set(colours)) == 2


def test_a_users_object_with_our_name_survives(trypsin, family):
    trypsin.create("smrf_3tgi", "chain I")
    before = snapshot(trypsin)
    smrf("3tgi", family, hierarchy=0, _self=trypsin)
    smrf_clear(_self=trypsin)
    assert snapshot(trypsin) == before


def test_results_follow_a_renamed_object(trypsin, analysis):
    trypsin.set_name("3tgi", "enzyme")
    assert smrf_color("enzyme", "kld", _self=trypsin)
    assert smrf_edges("enzyme", top=3, _self=trypsin)
    assert smrf_clear("enzyme", _self=trypsin) == ["enzyme"]
    assert trypsin.get_names("all") == ["enzyme"]


@pytest.mark.parametrize("removal", ["delete 3tgi", "delete all", "reinitialize"])
def test_a_new_object_of_the_same_name_has_no_results(
    trypsin, analysis, family, removal
):
    names, atoms = trypsin.get_names("public"), trypsin.get_pdbstr("3tgi")
    trypsin.do(removal)
    trypsin.read_pdbstr(atoms, "3tgi")
    with pytest.raises(CmdException, match="3tgi has not been analysed"):
        smrf_color("3tgi", "nw", _self=trypsin)
    smrf("3tgi", family, hierarchy=0, _self=trypsin)
    assert trypsin.get_names("public") == names


def test_renumbering_does_not_shift_results(trypsin, analysis):
    trypsin.alter("3tgi", "resv += 3")
    with pytest.raises(CmdException, match="renumbered"):
        smrf_color("3tgi", "kld", _self=trypsin)
    smrf_clear(_self=trypsin)
    assert len(set(atom_values(trypsin, "3tgi and guide", "color"))) == 1


def test_with_two_analyses_the_object_must_be_named(trypsin, analysis, family):
    trypsin.create("second", "3tgi")
    smrf("second", family, hierarchy=0, _self=trypsin)
    shown = trypsin.get_names(enabled_only=1)
    assert [name for name in shown if "legend" in name] == ["smrf_second.legend"]
    for command in (smrf_color, smrf_edges, smrf_clear):
        with pytest.raises(CmdException, match="name one of 3tgi, second"):
            command(_self=trypsin)
    assert smrf_clear("all", _self=trypsin) == ["3tgi", "second"]


def test_a_session_holds_only_plain_data_and_can_be_cleared(
    decorated, family, tmp_path
):
    before = snapshot(decorated)
    smrf("3tgi", family, hierarchy=0, _self=decorated)
    stored = pickle.dumps(decorated._pymol.session.smrf)
    assert not any("GLOBAL" in code.name for code, _, _ in pickletools.genops(stored))
    decorated.save(str(tmp_path / "scene.pse"))
    with pymol2.PyMOL() as other:
        other.cmd.load(str(tmp_path / "scene.pse"))
        assert snapshot(other.cmd)["atoms"] == snapshot(decorated)["atoms"]
        smrf_clear(_self=other.cmd)
        assert snapshot(other.cmd)["atoms"] == before["atoms"]


@pytest.mark.parametrize("replaced", [False, True])
def test_a_stopped_demo_removes_only_its_own_object(cmd, monkeypatch, replaced):
    def stopped(*_):
        cmd.set_name("3tgi", "renamed")
        if replaced:
            cmd.reinitialize()
        cmd.fragment("ala", "3tgi")
        raise KeyboardInterrupt

    monkeypatch.setattr("smrf_pymol.plugin.running.analyze", stopped)
    with pytest.raises(KeyboardInterrupt):
        smrf_demo(_self=cmd)
    assert cmd.get_names("all") == ["3tgi"]
    assert cmd.count_atoms("3tgi") == 10


def test_the_demo_finds_the_catalytic_serine_and_spares_a_loaded_3tgi(trypsin):
    before = atom_values(trypsin, "3tgi", "(color, reps)")
    result = smrf_demo(_self=trypsin)
    top = result.match.residue_of_node()[result.top_nodes(DEFAULT_SCORE, 3)]
    assert "S195" in map(result.structure.label, top)
    assert atom_values(trypsin, "%3tgi", "(color, reps)") == before


def test_clear_works_after_chains_are_renamed(decorated, family):
    before = atom_values(decorated, "3tgi", "(color, reps)")
    smrf("3tgi", family, hierarchy=0, _self=decorated)
    decorated.alter("3tgi", "chain, segi = 'B', 'X'")
    smrf_clear(_self=decorated)
    assert atom_values(decorated, "3tgi", "(color, reps)") == before


def test_clear_tells_the_states_of_a_discrete_object_apart(trypsin, family):
    for state in (1, 2):
        trypsin.read_pdbstr(trypsin.get_pdbstr("3tgi"), "frames", state, discrete=1)
    trypsin.color("red", "frames and state 2")
    before = atom_values(trypsin, "frames", "color")
    assert len(set(before)) > 1
    smrf("frames", family, hierarchy=0, _self=trypsin)
    smrf_clear(_self=trypsin)
    assert atom_values(trypsin, "frames", "color") == before


def test_results_outlast_a_session_loaded_into_the_scene(trypsin, analysis, tmp_path):
    with pymol2.PyMOL() as other:
        other.cmd.fragment("trp")
        smrf_clear(_self=other.cmd)
        other.cmd.save(str(tmp_path / "other.pse"))
    trypsin.load(str(tmp_path / "other.pse"), partial=1)
    assert smrf_color("nw", _self=trypsin)
    assert smrf_clear(_self=trypsin) == ["3tgi"]

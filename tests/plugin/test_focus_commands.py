"""The commands behind the window's clicks."""

import numpy as np
import pytest
from helpers import atom_values, snapshot, trypsin_rows, write_fasta
from pymol import CmdException

from smrf_pymol import smrf, smrf_clear, smrf_color, smrf_edges
from smrf_pymol.plugin.focus_commands import (
    smrf_focus,
    smrf_match,
    smrf_pair,
    smrf_pattern,
)
from smrf_pymol.plugin.pattern import PATTERN
from smrf_pymol.plugin.selections import read, selection_text


def test_match_foretells_the_run_and_draws_nothing(trypsin, family, tmp_path):
    before = snapshot(trypsin)
    (row,) = smrf_match("3tgi", family, _self=trypsin)
    assert snapshot(trypsin) == before
    analysis = smrf("3tgi", family, hierarchy=0, _self=trypsin)
    assert row["chains"] == analysis.chain_names(0) == ["E"]
    assert row["coverage"] == analysis.chain_coverage(0)
    assert row["row"] == analysis.match.proteins[0].row + 1
    other = write_fasta(tmp_path / "other.fa", ["WHMWHMWHMWHM"] * 3)
    with pytest.raises(CmdException, match=r"other\.fa: does not match"):
        smrf_match("3tgi", other, _self=trypsin)


def test_match_does_not_align_raw_sequences(trypsin, tmp_path, capsys):
    rows = [row.replace("-", "") for row in trypsin_rows()[:20]]
    raw = write_fasta(tmp_path / "raw.fa", rows)
    assert smrf_match("3tgi", raw, quiet=0, _self=trypsin) == []
    assert "20 unaligned sequences" in capsys.readouterr().out


def test_focus_covers_the_residues_and_leaves_the_object_alone(trypsin, analysis):
    before = snapshot(trypsin)
    chosen = "3tgi and chain E and resi 57+184A"
    assert smrf_focus(chosen, zoom=0, _self=trypsin) == ["H57", "F184A"]
    assert set(atom_values(trypsin, "smrf_3tgi.labels", "label")) == {"H57", "F184A"}
    trypsin.translate([5, 0, 0], object="3tgi")
    smrf_edges(_self=trypsin)
    drawn, real = (trypsin.get_coords(s) for s in ("smrf_3tgi.highlight", chosen))
    np.testing.assert_allclose(np.sort(drawn, 0), np.sort(real, 0), atol=1e-3)
    assert len(trypsin.get_bonds("smrf_3tgi.highlight")) == len(
        trypsin.get_bonds(chosen)
    )
    assert smrf_focus(zoom=0, _self=trypsin) == []
    after = snapshot(trypsin)
    assert after["view"] == before["view"]
    assert sorted(after["names"]) == sorted(before["names"])
    count = trypsin.count_atoms("3tgi")
    assert after["atoms"][:count] == before["atoms"][:count]


def test_a_disulfide_favours_two_cysteines(trypsin, analysis):
    rows = smrf_pair("chain E and resi 42+58", _self=trypsin)
    assert len(rows) == 400
    assert (rows[0]["first"], rows[0]["second"], rows[0]["in_structure"]) == (
        "C",
        "C",
        True,
    )
    for side in "first", "second":
        assert abs(sum(row["coupling"] for row in rows if row[side] == "C")) < 1e-6


def test_combinations_are_in_the_order_of_the_residues(trypsin, analysis):
    rows = smrf_pair("3tgi", "chain E and resi 213+190", _self=trypsin)
    (own,) = (row for row in rows[:5] if row["in_structure"])
    assert (own["first"], own["second"]) == ("S", "V")


@pytest.mark.parametrize("numbers", ["57", "57+150", "57+58+42"])
def test_a_pair_is_two_residues_in_contact(trypsin, analysis, numbers):
    before = snapshot(trypsin)
    with pytest.raises(CmdException, match="select two residues that touch"):
        smrf_pair(f"chain E and resi {numbers}", _self=trypsin)
    assert snapshot(trypsin) == before


def test_a_pattern_is_painted_and_undone(trypsin, family):
    before = snapshot(trypsin)
    smrf("3tgi", family, runs=1, _self=trypsin)
    names = smrf_pattern("1", _self=trypsin)
    atoms = atom_values(
        trypsin, "3tgi and guide", "(oneletter + resi, color, reps & 1)"
    )
    assert {n for n, colour, stick in atoms if colour == PATTERN and stick} == set(
        names
    )
    assert names
    assert smrf_pattern("3tgi", node=0, _self=trypsin) != names
    smrf_clear(_self=trypsin)
    assert snapshot(trypsin) == before


def test_any_residue_can_be_named_in_a_selection(trypsin):
    keys = [
        ("", "", "-1"),
        ("", "", "1"),
        ("", "A", "1"),
        ("", "A", "1B"),
        ("S", "A", "1"),
        ("", "a", "1"),
        ("", "A-2", "1"),
        ("", "A+*", "1"),
        ("", "A B", "1"),
    ]
    for number, key in enumerate(keys, 100):
        trypsin.select("one", f"chain E and resi {number}")
        trypsin.alter("one", "segi, chain, resi = key", space={"key": key})
    trypsin.sort()
    for chosen in *([key] for key in keys), keys[::2]:
        text = selection_text(chosen, keys)
        assert set(read(trypsin, text, "segi, chain, resi")) == set(chosen), text


def test_colours_land_on_their_atoms_after_atoms_come_and_go(trypsin, analysis):
    def colours():
        return dict(atom_values(trypsin, "3tgi and guide", "((chain, resi), color)"))

    before = colours()
    trypsin.h_add("3tgi and resi 20")
    trypsin.remove("3tgi and resi 17 and sidechain")
    smrf_color("site", _self=trypsin)
    assert colours() == before
    assert trypsin.count_atoms("3tgi and guide and rep sticks") == 10

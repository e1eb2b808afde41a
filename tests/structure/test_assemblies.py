"""Homo-oligomers and paired alignments."""

import numpy as np
import pytest
from datasets import analyse_entry
from helpers import atom_values, relatives, sequence_of, trypsin_rows, write_fasta

from smrf_pymol import smrf, smrf_edges
from smrf_pymol.alignment.alphabet import AMINO_ACIDS
from smrf_pymol.export import subgroup_text, tables, text


@pytest.fixture
def dimer(trypsin):
    """Trypsin as chain E, and a copy that touches it as chain F."""
    trypsin.remove("not (chain E and polymer)")
    trypsin.create("copy", "3tgi")
    trypsin.alter("copy", "chain = 'F'")
    trypsin.translate([42, 0, 0], "copy", camera=0)
    trypsin.create("dimer", "3tgi or copy")
    trypsin.delete("3tgi copy")
    return trypsin


def test_copies_share_one_fit_and_add_their_contacts(dimer, family):
    alone = smrf("dimer and chain E", family, hierarchy=0, _self=dimer)
    both = smrf("dimer", family, hierarchy=0, _self=dimer)
    assert both.chain_names(0) == ["E", "F"]
    assert both.field.graph.nodes == 223
    between = both.between_chains()
    assert between.any()
    np.testing.assert_array_equal(both.contacts.edges[~between], alone.contacts.edges)
    colours = [atom_values(dimer, f"dimer and chain {c}", "color") for c in "EF"]
    assert colours[0] == colours[1]
    assert len(tables.residue_rows(both)) == 2 * 223

    drawn = smrf_edges("dimer", zmin=-100, separation=0, _self=dimer)
    assert len(drawn) == (~both.thin[both.contacts.edges].any(axis=1)).sum()
    across = [row for row in drawn if row["between_chains"]]
    assert all(row["chain_i"] != row["chain_j"] for row in across)
    assert dimer.count_atoms("smrf_dimer.between") >= 2 * len(across) > 0
    assert dimer.count_atoms("smrf_dimer.edges") == 4 * (len(drawn) - len(across))


def test_an_assembly_loaded_as_states_is_an_oligomer(dimer, family):
    as_chains = smrf("dimer", family, hierarchy=0, _self=dimer)
    dimer.create("states", "dimer and chain E")
    dimer.create("states", "states", 1, 2)
    dimer.load_coords(dimer.get_coords("dimer and chain F"), "states", 2)
    dimer.set("all_states", 1, "states")
    as_states = smrf("states", family, hierarchy=0, _self=dimer)
    np.testing.assert_array_equal(as_states.contacts.edges, as_chains.contacts.edges)
    assert len(tables.residue_rows(as_states)) == 223


def test_a_paralogue_is_not_a_copy_even_if_the_file_has_its_row(dimer, tmp_path):
    dimer.alter("chain F and resn SER+ASN+VAL", "resn = 'THR'")
    rows = [*trypsin_rows(), sequence_of(dimer, "chain F")]
    result = smrf("dimer", write_fasta(tmp_path / "a", rows), hierarchy=0, _self=dimer)
    assert [result.chain_names(n) for n in range(len(result.match.proteins))] == [["E"]]
    note = "Not scored: chain F, with no family in this alignment."
    assert note in text.notes(result)


def test_a_point_mutant_with_a_loose_end_is_a_copy(dimer, family):
    dimer.alter("chain F and resi 195", "resn = 'ALA'")
    dimer.remove("chain F and resi 16-30")
    result = smrf("dimer", family, hierarchy=0, _self=dimer)
    assert result.match.nodes[223:].tolist() == list(range(15, 223))


def paired_rows(cmd):
    """Trypsins beside inhibitors, in which Ser195 and the inhibitor's Lys15 covary."""
    enzymes = [list(row) for row in relatives(trypsin_rows()[0], 300, seed=1)]
    inhibitors = [list(row) for row in relatives(sequence_of(cmd, "chain I"), 300, 2)]
    place = atom_values(cmd, "chain E and guide", "resi").index("195")
    for n in range(1, 301):
        enzymes[n][place] = inhibitors[n][14] = AMINO_ACIDS[n % 4]
    return ["".join(row) for row in enzymes], ["".join(row) for row in inhibitors]


@pytest.mark.parametrize("first_line", ["", "#56,223\t1,1\n"])
def test_a_paired_alignment_gives_edges_between_chains(trypsin, tmp_path, first_line):
    enzymes, inhibitors = paired_rows(trypsin)
    rows = [i + e for e, i in zip(enzymes, inhibitors, strict=True)]
    rows += ["-" * 56 + row for row in trypsin_rows()[:100]]
    rows += [row + "-" * 223 for row in relatives(inhibitors[0], 99, seed=3)]
    path = write_fasta(tmp_path / "pair.a3m", rows, first_line)
    result = smrf("3tgi", path, hierarchy=0, _self=trypsin)
    assert result.match.nodes.tolist() == [*range(56, 279), *range(56)]
    assert result.paired_rows.tolist() == [[401, 301], [301, 401]]
    assert not result.thin.any()
    best = tables.pair_rows(result, result.ranked_edges())[0]
    assert [best[key] for key in ("chain_i", "resi_i", "chain_j", "resi_j")] == [
        "I",
        "15",
        "E",
        "195",
    ]
    assert trypsin.get_type("smrf_3tgi.between") == "object:group"
    assert "K15-S195" in atom_values(trypsin, "smrf_3tgi.between", "segi")

    one = smrf("3tgi and chain I", path, hierarchy=0, _self=trypsin)
    assert one.rows_used == 401


def test_unpaired_rows_give_no_edges_between_chains(trypsin, tmp_path):
    enzymes, inhibitors = paired_rows(trypsin)
    rows = [row + "-" * 56 for row in enzymes] + ["-" * 223 + r for r in inhibitors]
    result = smrf("3tgi", write_fasta(tmp_path / "a", rows), hierarchy=0, _self=trypsin)
    assert len(result.match.proteins) == 2
    assert not result.between_chains().any()
    assert "edges between them are left out" in "".join(text.warnings(result))


@pytest.mark.parametrize(
    ("name", "sizes"), [("LpxC_MurA", [303, 421]), ("MalG_MalK", [177, 142])]
)
def test_real_complexes(shared_data, name, sizes):
    result = analyse_entry(shared_data / "complex" / name)
    assert sorted(np.bincount(result.match.protein_of_node)) == sorted(sizes)
    between = result.between_chains()
    assert between.sum() > 20
    assert result.pair_z[between].max() > 1


def test_the_chains_of_a_cleaved_protein_are_all_scored(trypsin, family):
    trypsin.alter("chain E and resi 16-22", "chain = 'A'")
    trypsin.alter("chain E and resi 149-245", "chain = 'F'")
    trypsin.sort()
    result = smrf("3tgi", family, runs=2, _self=trypsin)
    assert result.match.nodes[:223].tolist() == list(range(223))
    for score in ("nw", "specificity"):
        assert np.isfinite(result.scores(score)[:223]).all()
    root = subgroup_text.levels(result.member, result.member.levels(0))[0]
    assert {"E/H57", "F/D194"} <= set(root.split())


@pytest.mark.parametrize("layout", ["paired", "separate"])
@pytest.mark.parametrize(("kept", "lone"), ["EI", "IE"])
def test_a_partner_without_homologues_is_left_out(
    trypsin, tmp_path, layout, kept, lone
):
    rows = relatives(sequence_of(trypsin, f"chain {kept}"), 60)
    binder = sequence_of(trypsin, f"chain {lone}")
    if layout == "paired":
        joined = [rows[0] + binder, *(row + "-" * len(binder) for row in rows[1:])]
        path = write_fasta(tmp_path / "a", [*joined, "-" * len(rows[0]) + binder])
    else:
        path = write_fasta(tmp_path / "a", rows, f">binder\n{binder}\n\0")
    result = smrf("3tgi", path, hierarchy=0, _self=trypsin)
    assert (len(result.match.proteins), result.chain_names(0)) == (1, [kept])
    assert result.rows_used == 61
    assert f"Not scored: chain {lone}" in text.notes(result)[-1]

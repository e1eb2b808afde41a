"""Sites, reasons, mutants and energies through the commands."""

import numpy as np
import pytest
from datasets import read_tsv
from helpers import atom_values, snapshot, trypsin_rows, write_fasta
from pymol import CmdException

from smrf_pymol import smrf, smrf_color, smrf_energy, smrf_mutate, smrf_save, smrf_why

QUERY = trypsin_rows()[0]


@pytest.fixture
def mutate(trypsin, analysis):
    def mutate(*mutations):
        rows = smrf_mutate("3tgi", *mutations, _self=trypsin)
        return {row["mutation"]: row["effect"] for row in rows}

    return mutate


def test_the_first_site_is_the_active_site(trypsin, analysis):
    first = set(atom_values(trypsin, "smrf_3tgi.site1 and guide", "oneletter + resi"))
    assert first == set(
        map(analysis.structure.label, analysis.prediction.sites[0].nodes)
    )
    assert {"H57", "S195"} <= first


def test_weak_predictors_are_labelled_wherever_shown(trypsin, analysis, capfd):
    assert "site" not in analysis.prediction.weak
    for score in ("site", *analysis.prediction.weak):
        smrf_color(score, quiet=0, _self=trypsin)
        legend = "".join(atom_values(trypsin, "smrf_3tgi.legend", "label"))
        assert (
            ("weak" in legend)
            == ("weak" in capfd.readouterr().out)
            == (score != "site")
        )


def test_why_gives_the_rank_and_reasons_or_why_there_is_no_score(trypsin, analysis):
    assert [row["rank"] for row in smrf_why(_self=trypsin)] == list(range(1, 11))
    serine, lysine = smrf_why("resi 195 or (chain I and resi 15)", _self=trypsin)
    assert serine["site"] == smrf_color("site", _self=trypsin)["E", "195"]
    assert serine["why"].count(";") == 2
    assert (lysine["site"], lysine["why"]) == (None, "the alignment lacks it")


@pytest.mark.parametrize(
    "typed",
    ["d102n", "Asp102Asn", "p.ASP102ASN", "p.(Asp102Asn)", "E/D102N", "'E:D102N'"],
)
def test_ways_to_write_a_mutation(mutate, typed):
    assert mutate(typed) == mutate("D102N")


def test_effects_of_single_and_multiple_mutants(mutate, trypsin):
    before = snapshot(trypsin)
    effects = mutate("D102N S195A; D102N + S195A", "F184AY", "D102D")
    assert list(effects) == ["D102N", "S195A", "D102N+S195A", "F184AY", "D102D"]
    assert effects["D102N+S195A"] < effects["D102N"] < effects["F184AY"]
    assert effects["D102D"] == 0
    assert mutate("D102N/S195A") == mutate("E/D102N:S195A") == mutate("D102N+S195A")
    assert mutate("E/D102N/E/S195A") == mutate("D102N+S195A")
    with pytest.raises(CmdException, match="is not a substitution"):
        mutate("D102*")
    assert mutate(["D102N", "S195A"]).items() <= effects.items()
    assert snapshot(trypsin) == before


def test_a_selection_and_the_table_give_every_substitution(mutate, trypsin, tmp_path):
    scan = mutate("chain E and resi 189-190")
    assert len(scan) == 2 * 19
    smrf_save(tmp_path, _self=trypsin)
    rows = read_tsv(tmp_path / "mutations.tsv")
    assert len(rows) == 223 * 19
    table = {row["wt"] + row["resi"] + row["mut"]: float(row["effect"]) for row in rows}
    assert {name: table[name] for name in scan} == pytest.approx(scan, abs=1e-3)


def test_energies_of_aligned_and_unaligned_sequences(trypsin, analysis, tmp_path):
    ends_changed = "W" + QUERY[1:-1] + "W"
    rows = [QUERY, ends_changed, QUERY[::-1]]
    aligned = smrf_energy(write_fasta(tmp_path / "a.fa", rows), _self=trypsin)
    field, x = analysis.field, analysis.structure.codes[:223]
    i, j = field.graph.edges.T
    terms = [*field.v[np.arange(223), x], *field.w[np.arange(len(i)), x[i], x[j]]]
    assert aligned[0]["energy"] == pytest.approx(-sum(map(float, terms)))
    assert 0 == aligned[0]["excess"] < aligned[1]["excess"] < aligned[2]["excess"]

    raw = ["MHHHHHH" + QUERY + "*", ends_changed]
    unaligned = smrf_energy("3tgi", write_fasta(tmp_path / "b.fa", raw), _self=trypsin)
    assert unaligned == aligned[:2]


@pytest.mark.parametrize(
    "layout",
    [
        "{1}\n{0}\n{0}\n",
        "name\tsequence\na\t{1}\nb\t{0}\nc\t{0}*\n",
        "# STOCKHOLM 1.0\na {1}\n//\n# STOCKHOLM 1.0\nb {0}\nc {0}\n//\n",
    ],
)
def test_every_sequence_of_a_file_is_scored(trypsin, analysis, tmp_path, layout):
    (tmp_path / "a").write_text(layout.format(QUERY, QUERY[:60]))
    found = smrf_energy(tmp_path / "a", _self=trypsin)
    assert [row["identity"] for row in found] == [60 / 223, 1, 1]


def test_genes_are_not_scored(trypsin, analysis, tmp_path):
    with pytest.raises(CmdException, match="holds nucleotides"):
        smrf_energy(write_fasta(tmp_path / "a", ["ATGCGTACCT" * 60]), _self=trypsin)


def test_a_shifted_sequence_of_the_right_length_is_aligned(trypsin, analysis, tmp_path):
    rows = ["M" + QUERY[:-1], QUERY[100:] + QUERY[:100]]
    found = smrf_energy(write_fasta(tmp_path / "a.fa", rows), _self=trypsin)
    assert [row["identity"] for row in found] == [222 / 223, 1]


def test_a_mutation_names_the_copy_that_was_asked_for(trypsin, family):
    trypsin.remove("not (chain E and polymer)")
    trypsin.create("copy", "3tgi")
    trypsin.alter("copy", "chain, resi = 'F', '1' + resi.zfill(3)")
    trypsin.alter("copy and resi 1195", "resn = 'ALA'")
    trypsin.translate([60, 0, 0], "copy", camera=0)
    trypsin.create("dimer", "3tgi or copy")
    smrf("dimer", family, hierarchy=0, _self=trypsin)
    first, second = smrf_mutate("D102N F/D1102N", _self=trypsin)
    assert second == first | {"mutation": "D1102N"}
    with pytest.raises(CmdException, match="residue F/1195 is A1195"):
        smrf_mutate("F/S1195C", _self=trypsin)
    with pytest.raises(CmdException, match="run smrf on chain F alone"):
        smrf_mutate("F/A1195S", _self=trypsin)

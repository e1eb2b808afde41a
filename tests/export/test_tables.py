"""The folder of tables."""

import hashlib
import json

import numpy as np
import pytest
from datasets import read_tsv
from pymol import CmdException

from smrf_pymol import smrf, smrf_save


@pytest.fixture
def folder(trypsin, analysis, tmp_path):
    smrf_save("3tgi", tmp_path / "new" / "results", _self=trypsin)
    return tmp_path / "new" / "results"


def test_residues_keep_the_structures_numbers(folder, analysis):
    rows = read_tsv(folder / "residues.tsv")
    assert [int(row["column"]) for row in rows] == list(range(1, 224))
    assert {"16", "184", "184A", "221A", "245"} <= {row["resi"] for row in rows}
    assert {row["chain"] for row in rows} == {"E"}
    for score in ("nw", "ew", "fc", "kld", "jsd", "conservation"):
        values = np.array([float(row[score] or "nan") for row in rows])
        np.testing.assert_allclose(values, analysis.scores(score)[:223], atol=1e-4)
        assert (np.nanmean(values), np.nanstd(values)) == pytest.approx(
            (0, 1), abs=1e-4
        )


def test_pairs_list_every_edge_with_its_distance(folder, analysis, trypsin):
    rows = read_tsv(folder / "pairs.tsv")
    listed = sorted(
        [int(row["column_i"]) - 1, int(row["column_j"]) - 1] for row in rows
    )
    assert listed == analysis.contacts.edges.tolist()
    bridge = next(r for r in rows if (r["resi_i"], r["resi_j"]) == ("42", "58"))
    distance = trypsin.get_distance("/3tgi//E/42/CB", "/3tgi//E/58/CB")
    assert float(bridge["distance"]) == pytest.approx(distance, abs=1e-3)
    assert float(rows[0]["z"]) == pytest.approx(analysis.pair_z.max(), abs=1e-4)


def test_the_summary_says_what_was_done(folder, analysis, family):
    summary = json.loads((folder / "summary.json").read_text())
    assert (
        summary["alignment"]["sha256"]
        == hashlib.sha256(family.read_bytes()).hexdigest()
    )
    assert summary["sequences"] == 368
    assert 200 < summary["effective_sequences"] < 368
    assert summary["objective"] == analysis.field.objective
    assert summary["converged"] is True
    assert (summary["options"]["cutoff"], summary["seed"]) == (8, 0)


def test_results_are_replaced_but_other_files_never(folder, trypsin, tmp_path):
    (folder / "notes.txt").write_text("mine")
    written = smrf_save(folder, _self=trypsin)
    assert set(folder.iterdir()) == {*written, folder / "notes.txt"}
    (tmp_path / "pairs.tsv").write_text("mine")
    with pytest.raises(CmdException, match=r"pairs\.tsv exists and is not from smrf"):
        smrf_save("3tgi", tmp_path, _self=trypsin)
    assert (tmp_path / "pairs.tsv").read_text() == "mine"
    assert not (tmp_path / "residues.tsv").exists()


def test_an_unwritable_place_gets_one_line(folder, trypsin):
    with pytest.raises(CmdException, match="Cannot write to"):
        smrf_save("3tgi", folder / "pairs.tsv" / "below", _self=trypsin)


def test_identifiers_stay_text_in_a_spreadsheet(trypsin, family, tmp_path):
    trypsin.alter("chain E", "chain = '=1+1'")
    trypsin.alter("resi 16", "resv = -1")
    smrf("3tgi", family, hierarchy=0, _self=trypsin)
    smrf_save(tmp_path, _self=trypsin)
    first = read_tsv(tmp_path / "residues.tsv")[0]
    assert (first["chain"], first["resi"]) == ("'=1+1", "-1")

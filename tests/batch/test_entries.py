"""Manifests, folders to pair, and the names of entries."""

import os
import sys
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from smrf_pymol.batch.entries import Entry, checked_names
from smrf_pymol.batch.manifest import read_manifest
from smrf_pymol.batch.pairing import pair_folder
from smrf_pymol.errors import InputError

CLEAN = "name,structure,alignment,cutoff\na,in/a  1.pdb,a.a3m,7.5\nb,b.cif,b.sto,\n"
#: Users' own, though named like those of predictors' by-products.
FOLDERS = "hiv_env", "kinases_all", "templates", "processed", "_new", "subgroups"


def read(folder, text):
    (folder / "list.csv").write_bytes(text.encode())
    return read_manifest(folder / "list.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", "\t").replace("\n", "\r"),
        "\ufeffsep=;\r\n" + CLEAN.replace(",", ";").replace("7.5", "7,5"),
        CLEAN.replace(",", " , ").replace("\n", ",,\n,,,\n\n"),
        CLEAN.replace("in/", "in\\").replace("b.sto,", "b.sto,NA"),
        '"Cutoff","STRUCTURE",Name, Alignment\n7.5,"in/a  1.pdb",a,a.a3m\n'
        ",b.cif,b,b.sto",
        ",name,structure,alignment,cutoff\n1,a,in/a  1.pdb,a.a3m,7.5\n2,,b.cif,b.sto\n",
    ],
)
def test_manifests_read_alike_however_they_were_saved(tmp_path, text):
    expected = [
        Entry("a", tmp_path / "in/a  1.pdb", tmp_path / "a.a3m", {"cutoff": "7.5"}),
        Entry("b", tmp_path / "b.cif", tmp_path / "b.sto", {}),
    ]
    assert read(tmp_path, text) == (expected, [])


def test_numbers_as_pandas_and_other_countries_write_them(tmp_path):
    text = (
        "structure;alignment;hierarchy;tolerance;runs;chain\na;b;0.0;1,5e-4;1,000;1,2"
    )
    (entry,), _ = read(tmp_path, text)
    assert list(entry.options.values()) == ["0", "1.5e-4", "1,000", "1,2"]


def test_what_is_passed_over_is_noted(tmp_path):
    text = 'The "best structure, so far\n\n#name,structure,alignment,Organism,groups\n'
    entries, notes = read(tmp_path, text + "#x,x.pdb,x.a3m\na,a.pdb,a.a3m,rat,g.tsv\n")
    assert [entry.options for entry in entries] == [{"groups": str(tmp_path / "g.tsv")}]
    assert "2 lines (1, 4)" in notes[0]
    assert "'organism'" in notes[1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "has no header"),
        ("a,a.pdb,a.a3m\n", "has no header"),
        ("name,structure,alignment\n,,\n", "has no entries"),
        (CLEAN.replace("cutoff", "cutof"), "rename it to cutoff"),
        (CLEAN.replace("cutoff", "Name"), "two columns 'name'"),
        (CLEAN.replace("b.cif", '"b.cif'), "line 3 has a stray quote"),
    ],
)
def test_unusable_manifests_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_bad_line_is_its_entrys_problem(tmp_path):
    entries, _ = read(tmp_path, CLEAN + "c,c.pdb\nd,d.pdb,d.a3m,7,5\n")
    assert [entry.problem[:34] for entry in entries] == [
        "",
        "",
        "Line 4 of list.csv has no alignmen",
        "Line 5 of list.csv has more cells ",
    ]


def named(*names):
    return list(checked_names(Entry(name, None, None, {}) for name in names))


@pytest.mark.parametrize(
    "name",
    [
        *("..", ".", "../up", "/tmp/x", "a\\b", "C:\\x", ".smrf-batch", "x" * 201),
        *("NUL", "com1.txt", "Index.html", "summary.tsv", "TRYPSIN", "a?b", "e\u0301"),
    ],
)
def test_names_that_cannot_have_a_folder_of_their_own(name):
    *others, last = named("trypsin", "a|b", "\u00e9", name)
    assert last.problem
    assert not any(entry.problem for entry in others)


@given(st.text(st.sampled_from('./\\: aC~$"\n\0'), max_size=6))
def test_an_accepted_name_is_one_plain_step_on_any_system(name):
    (entry,) = named(name)
    if not entry.problem:
        for kind in (PurePosixPath, PureWindowsPath):
            assert (kind("out") / entry.folder).parts == ("out", entry.folder)
        assert entry.folder == entry.folder.rstrip(". ") != ""


def paired(root, listing):
    for name in listing.split():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    entries, notes = pair_folder(root, root / "out")
    found = {
        entry.name: " ".join(
            Path(file).relative_to(root).as_posix() for file in entry[1:3] if file
        )
        for entry in entries
    }
    assert len(found) == len(entries)
    return found, notes


@pytest.mark.parametrize(
    ("expected", "others"),
    [
        (
            {"a": "a.PDB.gz a.a3m", "b_model": "b_model.cif b_model.sto"},
            "a.fasta b_model.pdb ._a.pdb out/c.pdb out/c.a3m",
        ),
        ({"a": "pdb/a.pdb msa/a.a3m", "b": "pdb/b.pdb msa/b.a3m"}, ""),
        ({"p": "p/model.pdb p/hits.sto", "q": "q/model.pdb q/hits.sto"}, "p/x.json"),
        ({"1ABC": "1ABC.pdb 1abc.a3m", "2XYZ": "2XYZ.cif msa/2xyz.sto"}, ""),
        ({"p_x": "p/x.pdb p/x.a3m", "q_x": "q/x.pdb q/x.a3m"}, ""),
        (
            {name: f"{name}/{name}.pdb {name}/{name}.a3m" for name in FOLDERS},
            "__MACOSX/a.pdb .old/b.pdb",
        ),
        (  # ColabFold
            {
                "j_1": "j_1_relaxed_rank_001_alphafold2_model_4_seed_000.pdb j_1.a3m",
                "k": "k_unrelaxed_rank_2_model_3.pdb k.a3m",
            },
            "j_1_unrelaxed_rank_001_alphafold2_model_4_seed_000.pdb config.json "
            "j_1_relaxed_rank_002_alphafold2_model_1_seed_000.pdb j_1_env/uniref.a3m "
            "j_1_env/templates_101/1abc.cif k_unrelaxed_rank_10_model_1.pdb",
        ),
        (  # AlphaFold 2
            {
                "m": "m/ranked_0.pdb m/msas/bfd_uniref_hits.a3m",
                "c_A": "c/ranked_0.pdb c/msas/A/uniref90_hits.sto",
                "c_B": "c/ranked_0.pdb c/msas/B/uniref90_hits.sto",
            },
            "m/ranked_1.pdb m/relaxed_model_1_pred_0.pdb m/msas/uniref90_hits.sto "
            "c/unrelaxed_model_1_multimer_v3_pred_0.pdb c/msas/A/mgnify_hits.sto",
        ),
        (  # AlphaFold 3, its server, and the AlphaFold database
            {
                "j": "j/j_model.cif j/j_data.json",
                "f": "f/f_model_0.cif f/msas/f_unpaired_msa_chains_a.a3m",
                "AF-P1-F1": "AF-P1-F1-model_v6.cif AF-P1-F1-msa_v6.a3m",
            },
            "j/seed-1_sample-0/model.cif j/j_confidences.json j/ranking_scores.csv "
            "f/f_model_1.cif f/msas/f_paired_msa_chains_a.a3m f/templates/hit_0.cif",
        ),
        (  # Boltz
            {"x": "predictions/x/x_model_0.cif msa/x_0.csv"},
            "predictions/x/x_model_1.cif msa/x_unpaired_tmp_env/uniref.a3m",
        ),
    ],
)
def test_folders_are_paired(tmp_path, expected, others):
    assert paired(tmp_path, " ".join([*expected.values(), others])) == (expected, [])


def test_files_without_a_partner_are_reported(tmp_path):
    with pytest.raises(InputError, match="no structure with an alignment"):
        paired(tmp_path, "a.pdb b.pdb")
    found, notes = paired(tmp_path, "a.a3m c.a3m")
    assert found == {"a": "a.pdb a.a3m", "b": "b.pdb"}
    assert notes == ["No structure goes with c.a3m."]


def test_a_predictors_input_does_not_hide_its_alignment(tmp_path):
    files = "boltz_results_x/predictions/x/x_model_0.cif boltz_results_x/msa/x_0.csv"
    found, notes = paired(tmp_path, f"{files} x.fasta y.result.zip")
    assert found == {"x": files}
    assert "Did not look into y.result.zip" in notes[-1]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_linked_folders_are_searched_once(tmp_path):
    paired(tmp_path, "far/b.pdb far/b.a3m other/c.pdb other/c.a3m")
    (tmp_path / "in").mkdir()
    for name, target in {"b": "far", "loop": "in", "up": ".", "z": "far"}.items():
        (tmp_path / "in" / name).symlink_to(tmp_path / target)
    found, _ = paired(tmp_path / "in", "a.pdb a.a3m")
    assert found == {"a": "a.pdb a.a3m", "b": "b/b.pdb b/b.a3m"}


def test_a_folder_that_cannot_be_read_is_named(tmp_path, monkeypatch):
    def guarded(path, scandir=os.scandir):
        if Path(path).name == "theirs":
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", guarded)
        found, notes = paired(tmp_path, "a.pdb a.a3m theirs/b.pdb theirs/b.a3m")
    assert list(found) == ["a"]
    assert notes == ["Did not look into theirs: packed or unreadable."]

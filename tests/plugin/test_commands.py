"""The commands as they are typed, with good and bad input."""

import gzip
import shutil
from dataclasses import fields

import pytest
from helpers import snapshot, trypsin_rows, write_fasta
from pymol import CmdException

import smrf_pymol
from smrf_pymol import smrf
from smrf_pymol.options import Options
from smrf_pymol.plugin.calling import COMMANDS
from smrf_pymol.plugin.commands import EXAMPLE_STRUCTURE
from smrf_pymol.plugin.state import Record


@pytest.fixture
def typed(trypsin, capfd):
    """Type a line into PyMOL, and return the lines that it prints."""

    def type_line(line):
        capfd.readouterr()
        trypsin.do(line, echo=0)
        return "".join(capfd.readouterr()).splitlines()

    return type_line


@pytest.fixture
def files(family, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(family, "good.a3m")
    shutil.copy(EXAMPLE_STRUCTURE, "model.pdb.gz")
    rows = trypsin_rows()
    write_fasta(tmp_path / "one.a3m", rows[:1])
    write_fasta(tmp_path / "clones.a3m", rows[:1] * 5)
    write_fasta(tmp_path / "shallow.a3m", rows[:20])
    write_fasta(tmp_path / "dna.fa", ["ACGT" * 30, "AGGT" * 30])
    write_fasta(tmp_path / "ragged.fa", [*rows[:9], rows[9][:-7], *rows[10:30]])
    (tmp_path / "empty.a3m").touch()
    (tmp_path / "binary.a3m").write_bytes(bytes(range(256)) * 9)
    (tmp_path / "cut.a3m.gz").write_bytes(gzip.compress(family.read_bytes())[:3000])
    return tmp_path


def test_a_typed_command_prints_a_short_summary(typed, files):
    lines = [
        line for line in typed("smrf 3tgi, good.a3m, hierarchy=0") if "..." not in line
    ]
    assert len(lines) <= 14
    for expected in (
        "368 rows",
        "effective",
        "chain E to row 1",
        "100% identical",
        "S195",
    ):
        assert expected in "".join(lines)


def test_the_next_steps_work_and_leave_out_a_long_name(typed, trypsin, files):
    name = "job_unrelaxed_rank_001_alphafold2_ptm_model_3_seed_000"
    trypsin.copy(name, "3tgi")
    for others in False, True:
        if others:
            smrf("3tgi", "good.a3m", hierarchy=0, _self=trypsin)
        lines = typed("smrf job, good.a3m, hierarchy=0")
        (steps,) = (line[7:] for line in lines if line.startswith(" Next: "))
        for step in steps.split(" | "):
            assert (name in step) == others
            assert "Error" not in "".join(typed(step))


def test_a_call_from_python_is_quiet_but_warns(trypsin, analysis, files, capfd):
    capfd.readouterr()
    smrf("3tgi", "shallow.a3m", hierarchy=0, _self=trypsin)
    printed = capfd.readouterr()
    assert not printed.out
    assert "effective sequences for the 223 residues" in printed.err


def test_slow_work_shows_progress(typed, files, monkeypatch):
    monkeypatch.setattr("smrf_pymol.plugin.console._PATIENCE", 0)
    monkeypatch.setattr("smrf_pymol.plugin.console._INTERVAL", 0)
    lines = typed("smrf 3tgi, good.a3m, hierarchy=0")
    assert any("Fitting the field ..." in line and "%" in line for line in lines)


def test_typed_options_are_converted(typed, trypsin, files):
    typed(
        "smrf 3tgi, good.a3m, hierarchy=0, weights=Henikoff, lambda_v=0.01, threads=1"
    )
    result = Record.find(trypsin, "").analysis()
    expected = Options(hierarchy=False, weights="henikoff", lambda_v=0.01, threads=1)
    assert result.options == expected
    mean_degree = 2 * len(result.contacts.edges) / 223
    assert result.field.lambda_v == 0.01
    assert result.field.lambda_w == pytest.approx(0.2 * mean_degree)


def test_awkward_paths(typed, files, monkeypatch):
    monkeypatch.setenv("HOME", str(files))
    monkeypatch.setenv("USERPROFILE", str(files))
    shutil.copy("good.a3m", "protéase, $HOME (1).a3m")
    for path in ('"protéase, $HOME (1).a3m"', "~/good.a3m"):
        assert "Matched" in "".join(typed(f"smrf 3tgi, {path}, hierarchy=0"))


def test_the_object_may_be_left_out(typed, analysis, files):
    assert "by kld" in typed("smrf_color kld")[0]
    assert typed("smrf_color ew, 2")[0].count(",") == 1
    assert "by jsd" in typed("smrf_color score=jsd")[0]
    assert "Drew 3 edges" in typed("smrf_edges top=3")[0]
    assert "Drew 4 edges" in typed("smrf_edges 3tgi, 4, , ")[0]
    typed("smrf_save results")
    assert (files / "results" / "pairs.tsv").exists()
    assert typed("smrf_clear") == [" Cleared 3tgi."]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("smrf", "needs an object and an alignment"),
        ("smrf 3tgi good.a3m", "with a comma between them"),
        ("smrf good.a3m, 3tgi", "type: smrf 3tgi, good.a3m"),
        ("smrf 1abc, good.a3m", "'1abc' is not an object or a selection; choose from"),
        ("smrf model.pdb.gz, good.a3m", "not an object"),
        ("smrf solvent, good.a3m", "holds no protein"),
        ("smrf 3tgi and chain Z, good.a3m", "holds no protein"),
        ("smrf 3tgi and chain I, good.a3m", "does not match"),
        ("smrf 3tgi and resi 57, good.a3m", "does not match"),
        ("smrf 3tgi, missing.a3m", "missing.a3m"),
        ("smrf 3tgi, empty.a3m", "empty.a3m"),
        ("smrf 3tgi, binary.a3m", "binary.a3m"),
        ("smrf 3tgi, cut.a3m.gz", "cut.a3m.gz"),
        ("smrf 3tgi, ragged.fa", "row10"),
        ("smrf 3tgi, model.pdb.gz", "structure"),
        ("smrf 3tgi, dna.fa", "nucleotides"),
        ("smrf 3tgi, one.a3m", "a single sequence"),
        ("smrf 3tgi, clones.a3m", "no two of them differ"),
        ("smrf 3tgi, my, file.a3m", "quotes around a file name"),
        ("smrf 3tgi, good.a3m, cutof=7", "did you mean cutoff?"),
        ("smrf 3tgi, good.a3m, cutoff=big", "give a number from 4 to 20"),
        ("smrf 3tgi, good.a3m, cutoff=nan", "give a number from 4 to 20"),
        ("smrf 3tgi, good.a3m, seed=1.5", "give a whole number"),
        ("smrf 3tgi, good.a3m, weights=best", "choose from sampled, henikoff"),
        ("smrf 3tgi, good.a3m, predicted=yes", "lower min_plddt"),
        ("smrf_color 3tgi, conservaton", "did you mean conservation?"),
        ("smrf_color beauty", "score cannot be 'beauty'"),
        ("smrf_color 3tgi, nw, top=-1", "top cannot be"),
        ("smrf_edges 3tgi, tops=3", "did you mean top?"),
        ("smrf_edges 3tgi, around=nothing", "not an object or a selection"),
        ("smrf_edges 3tgi, around=solvent", "holds no analysed residue"),
        ("smrf_save 3tgi results", "as in: 3tgi, results"),
        ("smrf_save 3tgi", "needs a folder"),
        ("smrf_save 3tgi, good.a3m", "names a file"),
        ("smrf_color 3tgi, specificity", "was analysed with hierarchy=0"),
        ("smrf_edges 3tgi, subgroups=within", "was analysed with hierarchy=0"),
        ("smrf_tree", "was analysed with hierarchy=0"),
        ("smrf_lineage 1abc", "not an object"),
        ("smrf_contrast good.a3m", "needs a page"),
        ("smrf 3tgi, good.a3m, groups=none.csv", "none.csv"),
        ("smrf 3tgi, good.a3m, groups=a, hierarchy=0", "need the hierarchy"),
        ("smrf_why 3tgi, resi 57, nw", "choose from site, catalytic"),
        ("smrf_why 3tgi, solvent", "holds no analysed residue"),
        ("smrf_mutate 3tgi", "needs mutations"),
        ("smrf_mutate 3tgi, A102N", "residue 102 is D102"),
        ("smrf_mutate 3tgi, D999N", "no analysed residue 999"),
        ("smrf_mutate 3tgi, I/K15A", "no analysed residue I/15"),
        ("smrf_mutate 3tgi, D102X", "not a substitution"),
        ("smrf_mutate 3tgi, D102", "not a substitution"),
        ("smrf_mutate 3tgi, D102N+D102A", "changes one position twice"),
        ("smrf_mutate 3tgi, chain I", "lacks the residues"),
        ("smrf_energy 3tgi", "needs a file"),
        ("smrf_energy 3tgi, empty.a3m", "empty.a3m"),
        ("smrf_clear 1abc", "not an object"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(
    typed, trypsin, analysis, files, line, message
):
    before, listing = snapshot(trypsin), sorted(files.iterdir())
    (printed,) = [text for text in typed(line) if "..." not in text[-8:]]
    assert printed.startswith(" Error: ")
    assert message in printed
    assert snapshot(trypsin) == before
    assert sorted(files.iterdir()) == listing


def test_a_selection_across_objects_is_refused(trypsin, family):
    trypsin.create("other", "3tgi")
    with pytest.raises(CmdException, match="spans 2 objects"):
        smrf("chain E", family, _self=trypsin)


def test_a_missing_library_gives_the_command_for_this_python(trypsin, monkeypatch):
    monkeypatch.setattr("sys.executable", "/Apps/My PyMOL/python")
    monkeypatch.setattr("smrf_pymol.dependencies.find_spec", lambda name: name != "Bio")
    with pytest.raises(CmdException) as caught:
        smrf("3tgi", "any.a3m", _self=trypsin)
    assert caught.value.message.endswith(
        '"/Apps/My PyMOL/python" -m pip install biopython'
    )


def test_every_command_is_exported_documented_and_completed(typed, trypsin):
    for name, function in COMMANDS.items():
        assert getattr(smrf_pymol, name) is function
        assert "USAGE" in "".join(typed(f"help {name}"))
    assert all(f"{option.name} = " in smrf.__doc__ for option in fields(Options))
    assert trypsin.auto_arg[0]["smrf"] is trypsin.auto_arg[0]["zoom"]
    completed = trypsin._parser.complete("smrf_color 3tgi, cons")
    assert completed.strip() == "smrf_color 3tgi, conservation"

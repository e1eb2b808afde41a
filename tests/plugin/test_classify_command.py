"""Insertions on the structure, and `smrf_classify`, on planted subgroups of trypsin."""

import numpy as np
import pytest
from datasets import read_tsv
from helpers import atom_values, snapshot, trypsin_rows, write_fasta
from pymol import CmdException

from smrf_pymol import smrf, smrf_lineage, smrf_save, smrf_tree
from smrf_pymol.alignment.alphabet import AMINO_ACIDS
from smrf_pymol.cli import main
from smrf_pymol.export.hmmer import hmm_text
from smrf_pymol.export.stored import from_bytes, to_bytes
from smrf_pymol.plugin import palette
from smrf_pymol.plugin.classify_command import smrf_classify

QUERY = trypsin_rows()[0]
CORE, OURS, THEIRS = range(0, 220, 3), range(100, 172, 6), range(22, 70, 3)
LOOP = range(74, 81)


def planted_rows():
    """Rows 1-60 have trypsin's OURS and LOOP; the others have a gap for the loop."""
    rows = np.random.default_rng(0).choice(list(AMINO_ACIDS), (300, 223))
    query = np.array(list(QUERY))
    rows[:, CORE] = query[CORE]
    rows[:60, [*OURS, *LOOP]] = query[[*OURS, *LOOP]]
    rows[60:, LOOP] = "-"
    rows[60:160, THEIRS] = "W"
    return [QUERY, *map("".join, rows[1:])]


ROWS = planted_rows()


@pytest.fixture(scope="module", params=["thin columns", "lower case"])
def planted(request, tmp_path_factory):
    rows = ROWS
    if request.param == "lower case":
        rows = [row[:74] + row[74:81].lower().strip("-") + row[81:] for row in rows]
    return write_fasta(tmp_path_factory.mktemp("planted") / "planted.a3m", rows)


@pytest.fixture
def member(trypsin, planted):
    return smrf("3tgi", planted, runs=3, _self=trypsin).member


def test_a_subgroups_insertion_shows_on_the_structure(trypsin, member, tmp_path, capfd):
    numbers = np.array(atom_values(trypsin, "3tgi and chain E and guide", "resi"))
    chosen = atom_values(trypsin, f"smrf_3tgi.node{member.node} and guide", "resi")
    assert sorted(chosen) == sorted(numbers[[*OURS, *LOOP]])
    rows = smrf_lineage(quiet=0, _self=trypsin)
    own = [row for row in rows if row["role"] == "inserted"]
    assert sorted((r["insertion"], r["resi"], r["residues"]) for r in own) == [
        (step, numbers[n], QUERY[n]) for step, n in enumerate(LOOP, 1)
    ]
    colours = np.array(atom_values(trypsin, "3tgi and chain E and guide", "color"))
    assert (colours[LOOP] == palette.LEVELS[1]).all()
    assert smrf_tree(quiet=0, _self=trypsin)[member.node]["gained"] == len(LOOP)
    printed = capfd.readouterr().out
    assert "in the subgroup's insertions: " in printed
    assert "gains 7 columns; in insertions " in printed

    smrf_save(tmp_path, _self=trypsin)
    saved = (tmp_path / "subgroups" / f"node{member.node}.a3m").read_text().split()
    assert saved[1:120:2] == ROWS[:60]
    templates = read_tsv(tmp_path / "templates.tsv")
    new = [(row["node"], row["position"]) for row in templates if not row["column"]]
    assert new == [(str(member.node), str(n + 1)) for n in LOOP]
    profiles = smrf_save(tmp_path / "profiles.hmm", _self=trypsin)[0].read_text()
    assert profiles.count("\nNAME  node") == len(member.subgroups.hierarchy)


def test_every_copy_gets_the_insertions_marks(trypsin, planted):
    trypsin.create("copy", "3tgi and chain E")
    trypsin.alter("copy", "chain = segi = 'F'")
    trypsin.translate([80, 0, 0], "copy")
    trypsin.create("dimer", "copy or (3tgi and chain E)")
    node = smrf("dimer", planted, runs=3, _self=trypsin).member.node
    chains = atom_values(trypsin, f"smrf_dimer.node{node} and guide", "chain")
    assert chains.count("E") == chains.count("F") == len(OURS) + len(LOOP)


def test_files_typed_sequences_and_objects_are_classified(trypsin, member, tmp_path):
    trypsin.create("cousin", "3tgi and chain E")
    numbers = atom_values(trypsin, "cousin and guide", "resi")
    for places, kind in (OURS, "PRO"), (THEIRS, "TRP"):
        changed = "+".join(numbers[place] for place in places)
        trypsin.alter(f"cousin and resi {changed}", f"resn = '{kind}'")
    before, other = snapshot(trypsin), member.subgroups.hierarchy.nodes[100]
    path = write_fasta(tmp_path / "new.fa", [QUERY, QUERY[::-1], ROWS[100].lower()])

    def nodes(*given):
        return [row["node"] for row in smrf_classify(*given, _self=trypsin)]

    assert nodes("3tgi", path) == nodes(str(path)) == [member.node, None, other]
    assert nodes(QUERY) == nodes(f">mine\n1 {QUERY[:60]}\n61 {QUERY[60:]}*")
    assert nodes(QUERY) == nodes("3tgi", "3tgi") == [member.node]
    assert nodes("3tgi", "3tgi and chain I") == [None]
    (row,) = smrf_classify("3tgi", "cousin", tmp_path / "out", _self=trypsin)
    assert snapshot(trypsin) == before
    assert row["lineage"] == (0, other)
    assert min(row["probabilities"]) > 0.9
    assert {row["node"] for row in smrf_lineage("cousin", _self=trypsin)} == {0, other}
    written = (tmp_path / "out" / "classified.a3m").read_text().split()
    assert written[0] == ">cousin"
    assert len(written[1]) == len(QUERY)


def test_a_saved_analysis_has_the_same_profiles(member):
    again = from_bytes(to_bytes(member), "saved")
    assert hmm_text(again.subgroups) == hmm_text(member.subgroups)
    assert again.level(member.node).inserted == member.level(member.node).inserted != ()


def test_mistakes_get_one_line_and_spare_the_users_files(trypsin, member, tmp_path):
    path = write_fasta(tmp_path / "new.a3m", [QUERY])
    (tmp_path / "mine.tsv").write_text("mine")
    for arguments, complaint in (
        (["3tgi"], "needs a file, a sequence or an object"),
        (["3tgi", "nothing"], "not a file, a loaded object or a sequence"),
        (["3tgi", "nothing.fasta"], "no such file"),
        (["3tgi", "ACGTTGCA" * 9], "nucleotides"),
        (["3tgi", QUERY + "%" + QUERY], "has '%', which is no residue"),
        (["3tgi", path, tmp_path / "mine.tsv"], "is not from smrf"),
        (["3tgi", path, tmp_path / "new.tsv"], "is also the input"),
        (["3tgi", path, tmp_path / "out.xlsx"], "a name such as hits.tsv"),
    ):
        with pytest.raises(CmdException, match=complaint):
            smrf_classify(*arguments, _self=trypsin)
    assert {p.name: p.read_text() for p in tmp_path.iterdir()} == {
        "mine.tsv": "mine",
        "new.a3m": f">row1\n{QUERY}\n",
    }


def test_the_shell_needs_no_structure_and_replaces_its_own_output(planted, tmp_path):
    path = write_fasta(tmp_path / "new.fa", [QUERY, QUERY[::-1]])
    words = ["classify", str(planted), str(path), "-o", str(tmp_path / "hits.tsv")]
    for more in [], ["--no-realign"]:
        assert main([*words, "--runs", "1", *more]) == 0
        rows = read_tsv(tmp_path / "hits.tsv")
        assert [bool(row["node"]) for row in rows] == [True, False]
        assert rows[0]["lineage"] == f"0 {rows[0]['node']}"

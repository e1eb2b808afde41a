"""Analyses in sessions and in .smrf files."""

import io
import json
import pickletools
import zipfile
from pathlib import Path

import numpy as np
import pymol2
import pytest
from helpers import relatives, sequence_of, write_fasta
from pymol import CmdException

import smrf_pymol
from smrf_pymol import smrf, smrf_color, smrf_edges, smrf_lineage, smrf_load
from smrf_pymol.export import stored
from smrf_pymol.export.tables import summary_record, table_files
from smrf_pymol.plugin.commands import EXAMPLE_ALIGNMENT, EXAMPLE_STRUCTURE
from smrf_pymol.plugin.state import Record


def tables(analysis):
    return dict(table_files(analysis)) | {
        "summary": json.dumps(summary_record(analysis))
    }


def by_residue(analysis, score):
    pairs = zip(analysis.structure.residues, analysis.scores(score), strict=True)
    return {(r.chain, r.resi): value for r, value in pairs if value == value}


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    """The example's analysis, and a folder with it as a.pse and a.smrf."""
    folder = tmp_path_factory.mktemp("saved")
    with pymol2.PyMOL() as instance:
        cmd = instance.cmd
        cmd.load(str(EXAMPLE_STRUCTURE), "3tgi")
        analysis = smrf("3tgi", EXAMPLE_ALIGNMENT, runs=2, _self=cmd)
        cmd.save(str(folder / "a.pse"))
        (folder / "a.smrf").write_bytes(stored.to_bytes(analysis))
    return analysis, folder


def test_a_session_keeps_the_analysis_through_further_saves(cmd, saved, tmp_path):
    analysis, folder = saved
    cmd.load(str(folder / "a.pse"))
    cmd.save(str(tmp_path / "untouched.pse"))
    cmd.reinitialize()
    cmd.load(str(tmp_path / "untouched.pse"))
    assert smrf_color("nw", _self=cmd) == by_residue(analysis, "nw")
    assert len(smrf_edges(top=7, _self=cmd)) == 7
    assert smrf_lineage(_self=cmd)
    assert tables(Record.find(cmd, "").analysis()) == tables(analysis)


def test_a_session_names_no_code_of_ours(saved):
    content = (saved[1] / "a.pse").read_bytes()
    named = {a for op, a, _ in pickletools.genops(content) if op.name == "GLOBAL"}
    assert named
    assert not any("smrf" in name or "numpy" in name for name in named)


def test_a_session_keeps_a_relative(cmd, saved, tmp_path):
    cmd.load(str(saved[1] / "a.pse"))
    cmd.load(str(EXAMPLE_STRUCTURE), "kin")
    smrf_lineage("kin", _self=cmd)
    node = Record.matching(cmd, "kin")[0].result().node
    cmd.save(str(tmp_path / "two.pse"))
    with pymol2.PyMOL() as other:
        other.cmd.load(str(tmp_path / "two.pse"))
        assert Record.matching(other.cmd, "kin")[0].result().node == node


def test_a_session_holds_nothing_of_a_deleted_object(trypsin, analysis):
    def packed():
        records = trypsin.get_session()["session"].smrf["records"]
        return ["result" in record for record in records.values()]

    assert packed() == [True]
    trypsin.delete("3tgi")
    assert packed() == [False]


def test_a_session_of_other_objects_holds_no_analysis(cmd, saved):
    cmd.load(str(saved[1] / "a.pse"))
    cmd.fragment("ala")
    assert not hasattr(cmd.get_session("ala")["session"], "smrf")
    assert cmd.get_session()["session"].smrf["records"]


def test_a_session_of_a_newer_release_is_saved_as_it_was(cmd, saved, capsys):
    cmd.load(str(saved[1] / "a.pse"))
    cmd._pymol.session.smrf["version"] = 99
    assert cmd.get_session()["session"].smrf == cmd._pymol.session.smrf
    assert "failed" not in capsys.readouterr().out


def test_a_session_that_lacks_its_analysis_says_so_twice(
    trypsin, analysis, saved, monkeypatch, capsys
):
    def fail(_):
        raise MemoryError

    monkeypatch.setattr(stored, "to_bytes", fail)
    session = trypsin.get_session()
    assert "the session lacks the analysis of 3tgi" in capsys.readouterr().err
    with pymol2.PyMOL() as other:
        other.cmd.set_session(session)
        with pytest.raises(CmdException, match="saved without the analysis of 3tgi"):
            smrf_color("nw", _self=other.cmd)
        smrf_load(saved[1] / "a.smrf", _self=other.cmd)
        assert smrf_color("nw", _self=other.cmd)


def test_a_file_gives_the_same_tables_even_after_a_move(trypsin, saved):
    analysis, folder = saved
    trypsin.rotate("x", 70, "3tgi")
    loaded = smrf_load(folder / "a.smrf", _self=trypsin)
    assert tables(loaded) == tables(analysis)
    assert stored.to_bytes(loaded) == (folder / "a.smrf").read_bytes()


def test_another_structure_of_the_protein_is_mapped_by_sequence(trypsin, saved):
    analysis, folder = saved
    trypsin.remove("chain I or resi 16-20+95-103")
    trypsin.alter("all", "chain, resi = 'B', str(resv + 500) + resi[len(str(resv)):]")
    trypsin.alter("resi 689", "resn = 'SER'")
    loaded = smrf_load("3tgi", folder / "a.smrf", _self=trypsin)
    before, after = by_residue(analysis, "site"), by_residue(loaded, "site")
    assert len(after) == len(before) - 14
    assert after["B", "695"] == before["E", "195"]
    assert after["B", "689"] == before["E", "189"]
    assert ("B", "602") not in after
    assert loaded.member.node == analysis.member.node
    assert "pairs that this structure lacks" in " ".join(loaded.source.notes)
    ends = loaded.match.nodes[loaded.contacts.residues]
    assert (ends == loaded.contacts.edges[loaded.contacts.edge_of]).all()
    assert len(tables(loaded)["pairs.tsv"].splitlines()) == len(loaded.pair_z) + 1
    # His57 has lost neighbours, but not what they said about it.
    node = analysis.match.nodes[
        [r.resi for r in analysis.structure.residues].index("57")
    ]
    effects = [
        a.mutations.effects[node] / a.mutations.burial[node] for a in (analysis, loaded)
    ]
    np.testing.assert_allclose(*effects, atol=1e-4)
    assert smrf_lineage(_self=trypsin)


@pytest.fixture
def inhibitors(trypsin, tmp_path):
    """Leaves the inhibitor as ``3tgi``, and twice as ``dimer``. Returns a family."""
    trypsin.remove("chain E")
    trypsin.create("copy", "3tgi")
    trypsin.alter("copy", "chain = 'J'")
    trypsin.translate([14, 0, 0], "copy")
    trypsin.create("dimer", "3tgi or copy")
    rows = relatives(sequence_of(trypsin, "3tgi"), 60)
    return write_fasta(tmp_path / "a.fa", rows)


def test_one_chains_scores_go_to_its_copies(trypsin, inhibitors, tmp_path):
    alone = smrf("dimer and chain I", inhibitors, hierarchy=0, _self=trypsin)
    (path,) = smrf_pymol.smrf_save(tmp_path / "a.smrf", _self=trypsin)
    scores = by_residue(alone, "site")
    copied = {("J", resi): value for (_, resi), value in scores.items()}
    assert (
        by_residue(smrf_load("dimer", path, _self=trypsin), "site") == scores | copied
    )
    assert tables(smrf_load("dimer and chain I", path, _self=trypsin)) == tables(alone)


def test_other_proteins_do_not_change_what_is_loaded(trypsin, family, tmp_path):
    alone = smrf("chain E and resi 16-120", family, hierarchy=0, _self=trypsin)
    (path,) = smrf_pymol.smrf_save(tmp_path / "a.smrf", _self=trypsin)
    assert tables(smrf_load("3tgi", path, _self=trypsin)) == tables(alone)


def test_a_monomer_gets_no_pairs_from_between_copies(trypsin, inhibitors, tmp_path):
    dimer = smrf("dimer", inhibitors, hierarchy=0, _self=trypsin)
    (tmp_path / "a.smrf").write_bytes(stored.to_bytes(dimer))
    between = dimer.between_chains()
    assert between.any()
    monomer = smrf_load("3tgi", tmp_path / "a.smrf", _self=trypsin)
    np.testing.assert_array_equal(monomer.pair_z, dimer.pair_z[~between])
    trypsin.alter("dimer", "resv += 100")
    again = smrf_load("dimer", tmp_path / "a.smrf", _self=trypsin)
    np.testing.assert_array_equal(again.between_chains(), between)


def test_another_protein_is_refused(trypsin, saved):
    trypsin.remove("chain E")
    with pytest.raises(CmdException, match="is not the protein that was analysed"):
        smrf_load("3tgi", saved[1] / "a.smrf", _self=trypsin)
    assert trypsin.get_names("all") == ["3tgi"]


def rewritten(content, name, change):
    result = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(result, "w") as new,
    ):
        for member in old.namelist():
            data = old.read(member)
            new.writestr(member, change(data) if member == name else data)
    return result.getvalue()


def flipped(content):
    """Change a byte within the largest array, where a checksum covers it."""
    members = zipfile.ZipFile(io.BytesIO(content)).infolist()
    largest = max(members, key=lambda member: member.compress_size)
    changed = bytearray(content)
    changed[largest.header_offset + largest.compress_size // 2] ^= 0xFF
    return changed


def pickled(_):
    np.save(data := io.BytesIO(), np.array([Path()], object), allow_pickle=True)
    return data.getvalue()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: b"", "damaged"),
        (lambda content: b">a\nACD\n", "not a saved analysis"),
        (lambda content: content[: len(content) // 2], "damaged"),
        (flipped, "damaged"),
        (lambda content: rewritten(content, "0.npy", pickled), "damaged"),
        (lambda content: rewritten(content, stored.MARK, lambda _: b"[]"), "damaged"),
        (
            lambda content: rewritten(
                content, stored.MARK, lambda _: b'{"format_version": 99}'
            ),
            "newer smrf_pymol",
        ),
    ],
)
def test_a_bad_file_gets_one_line(trypsin, saved, tmp_path, damage, message):
    (tmp_path / "b.smrf").write_bytes(damage((saved[1] / "a.smrf").read_bytes()))
    with pytest.raises(CmdException, match=message):
        smrf_pymol.smrf_load("3tgi", tmp_path / "b.smrf", _self=trypsin)
    assert trypsin.get_names("all") == ["3tgi"]

"""Single files for other programs, read back by readers that are not ours."""

import csv
import gzip

import numpy as np
import pymol2
import pytest
from Bio import Phylo
from Bio.PDB import MMCIFParser, PDBParser
from helpers import atom_values, snapshot, trypsin_rows, write_fasta
from pymol import CmdException

from smrf_pymol import smrf, smrf_color, smrf_lineage, smrf_save
from smrf_pymol.export.formats import FORMATS
from smrf_pymol.mrf.scores import z_scores
from smrf_pymol.plugin.commands import EXAMPLE_STRUCTURE


@pytest.fixture
def save(trypsin, tmp_path):
    return lambda name, **options: smrf_save(
        "3tgi", tmp_path / name, _self=trypsin, **options
    )[0]


def by_residue(analysis, score):
    pairs = zip(analysis.structure.residues, analysis.scores(score), strict=True)
    return {(r.chain, r.resi): value for r, value in pairs if not np.isnan(value)}


def test_each_format_replaces_its_own_file_and_no_other(
    trypsin, family, save, tmp_path
):
    smrf("3tgi", family, runs=1, min_size=60, _self=trypsin)
    scene = snapshot(trypsin)
    theirs = [
        gzip.decompress(EXAMPLE_STRUCTURE.read_bytes()),
        family.read_bytes(),
        b"import smrf_pymol\nsmrf 3tgi, family.a3m\n",
        b"from smrf_pymol import smrf\n",
        b"1\t2\n1\t3 \n",
        b" Pos      Score    Z-score\n---- ---------- ----------\n",
        b"",
    ]
    for entry in FORMATS.values():
        for suffix in entry.suffixes[:1]:
            path = save("ours" + suffix.upper())
            assert save(path.name) == path
            for content in theirs:
                (tmp_path / "theirs").write_bytes(content)
                with pytest.raises(CmdException, match="theirs exists and"):
                    save("theirs", format=entry.name)
                assert (tmp_path / "theirs").read_bytes() == content
    assert snapshot(trypsin) == scene
    assert all(path.is_file() for path in tmp_path.iterdir())


def test_an_edited_edge_list_is_the_users(analysis, save):
    path = save("a.edge")
    lines = path.read_text().splitlines(True)
    for edited in ("".join(lines[1:]), "".join([*lines, "1\t99\n"])):
        path.write_text(edited)
        with pytest.raises(CmdException, match="may be your own work"):
            save("a.edge")
        assert path.read_text() == edited


def test_an_export_that_became_an_input_stays(trypsin, analysis, family, save):
    folder = save("results").parent
    graph = folder / "pairs.tsv"
    graph.write_text("1 5\n2 9\n3 20\n# Written by smrf_pymol\n")
    smrf("3tgi", family, hierarchy=0, graph=graph, _self=trypsin)
    for name, format in ("results", "tables"), (graph, "pml"):
        with pytest.raises(CmdException, match="was given as graph"):
            save(name, format=format)
    assert graph.read_text().startswith("1 5\n")


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.defatr", {}, r"write \.defattr if"),
        ("a.pdb.gz", {}, "no known format; use one of"),
        ("a.html", {}, "use smrf_report"),
        ("a", {"format": "jalveiw"}, "did you mean jalview"),
        ("", {"format": "pdb"}, "names a folder"),
        ("a.pdb", {"score": "sight"}, "score cannot be"),
        ("a.npz", {"score": "nw"}, "score applies only to"),
        ("a.pdb", {"score": "specificity"}, "No residue is scored by specificity"),
        ("a.nwk", {}, "hierarchy=0"),
    ],
)
def test_a_mistake_writes_nothing(analysis, save, tmp_path, name, options, message):
    with pytest.raises(CmdException, match=message):
        save(name, **options)
    assert not list(tmp_path.iterdir())


def test_a_folder_may_have_a_dot(analysis, trypsin, save, tmp_path):
    smrf_save(f"{tmp_path}/run.v2/", _self=trypsin)
    assert save("run.v2") == tmp_path / "run.v2" / "summary.json"
    assert save("cutoff_7.5").name == save("a.b", format="tables").name


@pytest.mark.parametrize(
    ("suffix", "parser"), [("pdb", PDBParser), ("cif", MMCIFParser)]
)
def test_b_factors_hold_the_score(analysis, trypsin, save, suffix, parser):
    smrf_color("nw", _self=trypsin)
    for score, path in (
        ("nw", save(f"a.{suffix}")),
        ("site", save("b", format=suffix, score="site")),
    ):
        expected, atoms = by_residue(analysis, score), 0
        mean = np.mean(list(expected.values()))
        for residue in parser(QUIET=True).get_structure("", path).get_residues():
            key = residue.parent.id, f"{residue.id[1]}{residue.id[2]}".strip()
            for atom in residue.get_unpacked_list():
                atoms += 1
                assert atom.bfactor == pytest.approx(expected.get(key, mean), abs=0.006)
                assert (atom.occupancy > 0) == (key in expected)
        assert atoms == trypsin.count_atoms("3tgi")


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ("chain = 'AB'", "chain 'AB'"),
        ("resv += 10000", "residue number"),
        ("resn = 'A1ABC'", "residue name"),
    ],
)
def test_what_pdb_cannot_hold_is_refused(analysis, trypsin, save, change, fault):
    trypsin.alter("3tgi and solvent", change)
    with pytest.raises(CmdException, match=f"cannot hold the {fault}.*save as .cif"):
        save("a.pdb")
    assert save("a.cif").exists()


@pytest.mark.parametrize("name", ["a.pdb", "a.cif"])
def test_an_export_that_became_the_input_is_kept(analysis, trypsin, family, save, name):
    path = save(name, score="nw")
    trypsin.delete("all")
    trypsin.load(str(path), "3tgi")
    smrf("3tgi", family, hierarchy=0, _self=trypsin)
    with pytest.raises(CmdException, match="is the analysed structure"):
        save(name)


def test_chimerax_attributes(analysis, save):
    found = {}
    for line in save("a.defattr").read_text().splitlines():
        if line.startswith("attribute: "):
            values = found[line.split()[1]] = {}
        elif line.startswith("\t"):
            _, place, value = line.split("\t")
            values[tuple(place.removeprefix("/").split(":"))] = float(value)
    assert "smrf_specificity" not in found
    for score in "site", "nw", "sensitivity":
        expected = by_residue(analysis, score)
        assert found[f"smrf_{score}"] == pytest.approx(expected, abs=1e-4)


def test_jalview_tracks_are_in_the_files_columns(trypsin, save, tmp_path):
    rows = [f"-{row[:50]}--{row[50:]}" for row in trypsin_rows()]
    path = write_fasta(tmp_path / "gapped.afa", rows)
    analysis = smrf("3tgi", path, hierarchy=0, _self=trypsin)
    lines = save("a.jva", score="nw").read_text().splitlines()
    assert lines[0] == "JALVIEW_ANNOTATION"
    cells = lines[2].split("\t")[3].split("|")[:-1]
    assert "".join(cell.split(",")[-1][:1] or "-" for cell in cells) == rows[0]
    values = [float(cell.split(",")[0]) for cell in cells if cell]
    np.testing.assert_allclose(values, analysis.node_scores("nw"), atol=1e-4)


def test_lists_and_arrays_agree(analysis, save):
    arrays = np.load(save("a.npz"), allow_pickle=False)
    edges = np.loadtxt(save("a.edge"), dtype=int)
    np.testing.assert_array_equal(edges - 1, arrays["edges"])
    pairs = np.loadtxt(save("a.pair"), skiprows=2)
    expected = np.column_stack([edges, analysis.pair_scores, analysis.pair_z])
    np.testing.assert_allclose(pairs, expected, atol=1e-6)
    positions, raw, z = np.loadtxt(save("a.pos"), skiprows=2).T
    np.testing.assert_allclose(
        z, analysis.node_scores("nw")[positions.astype(int) - 1], atol=1e-6
    )
    np.testing.assert_allclose(z_scores(raw), z, atol=1e-4)

    sequence = "".join(arrays["alphabet"][arrays["sequence"]])
    assert sequence == trypsin_rows()[0]
    rows = list(csv.DictReader(save("a.csv").read_text().splitlines()))
    assert list(rows[0])[:6] == ["i", "A_i", "j", "A_j", "fn", "cn"]
    assert [float(row["cn"]) for row in rows] == pytest.approx(
        sorted(analysis.pair_scores, reverse=True), rel=1e-5
    )
    i, j = int(rows[0]["i"]), int(rows[0]["j"])
    assert (rows[0]["A_i"], rows[0]["A_j"]) == (sequence[i - 1], sequence[j - 1])
    table = arrays["w"][edges.tolist().index([i, j])]
    assert float(rows[0]["fn"]) == pytest.approx(np.linalg.norm(table[:20, :20]), 1e-5)


def redrawn(script, prepare=lambda cmd: None):
    """Return the look of a PyMOL without the plugin, after the script."""
    with pymol2.PyMOL() as instance:
        instance.cmd.load(str(EXAMPLE_STRUCTURE), "other")
        prepare(instance.cmd)
        for _ in range(2):
            instance.cmd.load(str(script))
        return look(instance.cmd, "other")


def look(cmd, name):
    drawings = sorted(set(cmd.get_object_list()) - {name})
    selections = cmd.get_names("public_selections")
    marker = "(name, color, label, reps, round(vdw, 2), s.label_color)"
    return {
        "protein": sorted(atom_values(cmd, f"{name} and polymer", "(ID, color, reps)")),
        "selections": {s: sorted(atom_values(cmd, s, "ID")) for s in selections},
        "markers": {d: atom_values(cmd, d, marker) for d in drawings},
        "radii": [
            np.round(cmd.get_bond("stick_radius", d)[0][1], 2).tolist()
            for d in drawings
            if "edges" in d
        ],
        "points": [
            cmd.get_coords(d).round(2).tolist() for d in drawings if "legend" not in d
        ],
    }


def test_the_script_redraws_on_a_fresh_copy(analysis, trypsin, save):
    expected = look(trypsin, "3tgi")
    assert expected["radii"]
    trypsin.translate([9, 0, 0], "3tgi", camera=0)
    smrf_color("site", _self=trypsin)
    assert redrawn(save("a.pml")) == expected


def test_names_stay_text(hostile, trypsin, save):
    subgroups = hostile.member.subgroups
    chain = hostile.structure.residues[0].chain
    labels = [f"node{n} {name}".strip() for n, name in enumerate(subgroups.names)]
    assert any("cmd.quit(" in label for label in labels)

    tree = Phylo.read(save("a.nwk"), "newick")
    assert [clade.name for clade in tree.find_clades()] == labels

    lines = [line.split("\t") for line in save("a.jva").read_text().splitlines()]
    groups = [line for line in lines if line[0] == "SEQUENCE_GROUP"]
    assert [group[1] for group in groups] == labels[1:]
    for node, group in enumerate(groups, 1):
        rows = [int(row) - 1 for row in group[4].split(",")]
        assert rows == np.flatnonzero(subgroups.node_of_rows() == node).tolist()

    assert chain in MMCIFParser(QUIET=True).get_structure("", save("a.cif"))[0]
    with pytest.raises(CmdException, match="ChimeraX cannot name the chain"):
        save("a.defattr")

    for node in range(1, len(labels)):
        smrf_lineage("3tgi", node=node, _self=trypsin)
        assert redrawn(
            save("a.pml"),
            lambda cmd: cmd.alter("chain E", "chain = new", space={"new": chain}),
        ) == look(trypsin, "3tgi")

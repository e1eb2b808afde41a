"""The hierarchy through the commands, on planted subgroups of trypsin."""

import json
import re
from io import StringIO

import numpy as np
import pytest
from Bio import Phylo
from datasets import read_tsv
from helpers import atom_values, snapshot, trypsin_rows, write_fasta
from pymol import CmdException

from smrf_pymol import (
    smrf,
    smrf_clear,
    smrf_color,
    smrf_contrast,
    smrf_edges,
    smrf_lineage,
    smrf_save,
    smrf_tree,
)
from smrf_pymol.alignment.alphabet import AMINO_ACIDS
from smrf_pymol.alignment.formats import read_alignments
from smrf_pymol.cli import main
from smrf_pymol.plugin import palette
from smrf_pymol.plugin.commands import EXAMPLE_ALIGNMENT

QUERY = trypsin_rows()[0]
CORE, OURS, THEIRS = range(0, 200, 5), range(101, 161, 5), range(22, 82, 5)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """Rows 1-100 share trypsin's residues at OURS; rows 101-200 have W at THEIRS."""
    rows = np.random.default_rng(0).choice(list(AMINO_ACIDS), (300, 223))
    rows[:, CORE] = np.array(list(QUERY))[CORE]
    rows[:100, OURS] = np.array(list(QUERY))[OURS]
    rows[100:200, THEIRS] = "W"
    rows = [QUERY, *map("".join, rows[1:])]
    rows[5] = rows[5][:9] + "kk" + rows[5][9:]
    return write_fasta(tmp_path_factory.mktemp("planted") / "planted.a3m", rows)


@pytest.fixture
def member(trypsin, planted):
    return smrf("3tgi", planted, runs=3, _self=trypsin).member


def selected(cmd, selection):
    """Return the places in trypsin's sequence of the selected residues."""
    numbers = atom_values(cmd, "3tgi and chain E and guide", "resi")
    return sorted(
        map(numbers.index, atom_values(cmd, f"({selection}) and guide", "resi"))
    )


def test_smrf_places_the_protein_and_selects_its_patterns(trypsin, member, capfd):
    assert member.node == member.subgroups.hierarchy.nodes[1] > 0
    assert selected(trypsin, f"smrf_3tgi.node{member.node}") == list(OURS)
    assert set(selected(trypsin, "smrf_3tgi.node0")) <= set(CORE)
    rows = smrf_tree(quiet=0, _self=trypsin)
    assert [row["node"] for row in rows if row["in_lineage"]] == [0, member.node]
    marked = [line for line in capfd.readouterr().out.splitlines() if line[1] == "*"]
    assert len(marked) == 2
    assert f"node {member.node}" in marked[1]


def test_each_level_gets_its_colour_for_any_node(trypsin, member):
    other = member.subgroups.hierarchy.nodes[150]
    for node, columns in (None, OURS), (f"node{other}", THEIRS):
        smrf_lineage("3tgi", node=node, _self=trypsin)
        colours = np.array(atom_values(trypsin, "3tgi and chain E and guide", "color"))
        assert np.flatnonzero(colours == palette.LEVELS[1]).tolist() == list(columns)
        assert set(np.flatnonzero(colours == palette.LEVELS[0])) <= set(CORE)
    with pytest.raises(CmdException, match="node cannot be '99'"):
        smrf_lineage("3tgi", 99, _self=trypsin)
    smrf_color("site", _self=trypsin)
    assert "smrf_3tgi.edges" in trypsin.get_names()


def test_a_loaded_relative_is_placed_by_its_own_sequence(trypsin, member):
    trypsin.create("cousin", "3tgi and chain E")
    numbers = atom_values(trypsin, "cousin and guide", "resi")
    for places, kind in (OURS, "PRO"), (THEIRS, "TRP"):
        changed = "+".join(numbers[place] for place in places)
        trypsin.alter(f"cousin and resi {changed}", f"resn = '{kind}'")
    before = atom_values(trypsin, "cousin", "(color, reps)")
    rows = smrf_lineage("cousin", _self=trypsin)
    assert {row["node"] for row in rows} == {0, member.subgroups.hierarchy.nodes[150]}
    assert smrf_color("nw", _self=trypsin), "the analysed object is still the default"
    smrf_clear("cousin", _self=trypsin)
    assert atom_values(trypsin, "cousin", "(color, reps)") == before


def test_a_stranger_is_refused_and_left_alone(trypsin, member):
    trypsin.create("stranger", "3tgi and chain I")
    before = snapshot(trypsin)
    with pytest.raises(CmdException, match=r"planted\.a3m: does not match stranger"):
        smrf_lineage("stranger", _self=trypsin)
    assert snapshot(trypsin) == before


def test_specificity_and_edges_tell_the_subgroups_apart(trypsin, member):
    smrf_color("specificity", top=24, _self=trypsin)
    assert selected(trypsin, "smrf_3tgi.top") == sorted([*OURS, *THEIRS])
    rows = smrf_edges(subgroups="between", top=99, separation=0, _self=trypsin)
    assert rows
    assert {row[f"column_{end}"] - 1 for row in rows for end in "ij"} <= {
        *OURS,
        *THEIRS,
    }


def test_the_folder_holds_tables_a_tree_and_alignments(
    trypsin, member, planted, tmp_path
):
    smrf_save(tmp_path, _self=trypsin)
    nodes, rows = read_tsv(tmp_path / "nodes.tsv"), read_tsv(tmp_path / "sequences.tsv")
    assert [
        int(row["node"]) for row in rows
    ] == member.subgroups.hierarchy.nodes.tolist()
    pattern = nodes[member.node]["pattern"].split()
    assert sorted(pattern) == sorted(f"{n + 1}:{QUERY[n]}" for n in OURS)
    tree = Phylo.read(StringIO((tmp_path / "tree.nwk").read_text()), "newick")
    assert len(list(tree.find_clades())) == len(nodes)
    saved = (tmp_path / "subgroups" / f"node{member.node}.a3m").read_text()
    assert saved == "".join(planted.read_text().splitlines(keepends=True)[:200])

    smrf("3tgi", planted, hierarchy=0, _self=trypsin)
    smrf_save(tmp_path, _self=trypsin)
    left = {path.name for path in tmp_path.rglob("*.*")}
    assert left == set(json.loads((tmp_path / "summary.json").read_text())["files"])
    assert "nodes.tsv" not in left


def test_the_contrast_page_marks_each_levels_pattern(trypsin, member, tmp_path):
    page = smrf_contrast("3tgi", tmp_path / "page.html", _self=trypsin).read_text()
    _, _, own = page.split("<h2>")

    def cells(title):
        rows = re.findall(f"<th>{title}[^<]*</th>(.*)</tr>", own)
        return re.findall(r'<td(?: class="(\w+)")?>(.*?)</td>', "".join(rows))

    assert [n for n, (_, dot) in enumerate(cells("pattern")) if dot] == list(OURS)
    for title in ("row1(?=<)", "foreground"):
        coloured = [
            (n, c)
            for n, (kind, c) in enumerate(cells(title))
            if c in kind and kind.isupper()
        ]
        assert coloured == [(n, QUERY[n]) for n in OURS]


def test_own_groups_and_phyla_and_their_names_stay_text(trypsin, planted, tmp_path):
    names = read_alignments(planted)[0].headers
    hostile = "=<script>alert(1)</script>"
    lines = [f"{name};{hostile if n < 100 else 'rest'}" for n, name in enumerate(names)]
    (tmp_path / "groups.csv").write_text("\n".join(["name;group", *lines]))
    phyla = [f"{name},{'AB'[n % 2]}" for n, name in enumerate(names)]
    (tmp_path / "phyla.csv").write_text("\n".join(["name,phylum", *phyla]))
    files = {key: tmp_path / f"{key}.csv" for key in ("groups", "phyla")}
    smrf("3tgi", planted, _self=trypsin, **files)
    rows = smrf_lineage("3tgi", node=hostile, _self=trypsin)
    own = [row for row in rows if row["node"]]
    assert {n + 1 for n in OURS} <= {row["column"] for row in own}
    assert all(row["cross_phylum"] for row in own[:12])
    page = smrf_contrast(tmp_path / "page.html", _self=trypsin).read_text()
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
    smrf_save(tmp_path / "out", _self=trypsin)
    assert f"'{hostile}" in [
        row["name"] for row in read_tsv(tmp_path / "out/nodes.tsv")
    ]


def test_groups_that_do_not_differ_hold_the_protein_but_give_no_specificity(
    trypsin, family, tmp_path
):
    (tmp_path / "g").write_text("".join(f"row{n + 1},g{n % 3}\n" for n in range(368)))
    member = smrf("3tgi", family, groups=tmp_path / "g", _self=trypsin).member
    assert member.subgroups.names[member.node] == "g0"
    with pytest.raises(CmdException, match="No column tells subgroups"):
        smrf_color("specificity", _self=trypsin)


def test_saving_spares_the_input_and_other_results(trypsin, member, planted, tmp_path):
    smrf_save(tmp_path, _self=trypsin)
    (tmp_path / "mine.html").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    assert main(["hierarchy", str(planted), "-o", str(tmp_path), "--runs", "1"]) == 1
    with pytest.raises(CmdException, match="is not from smrf"):
        smrf_contrast(tmp_path / "mine.html", _self=trypsin)
    own = tmp_path / "subgroups" / f"node{member.node}.a3m"
    smrf("3tgi", own, hierarchy=0, _self=trypsin)
    with pytest.raises(CmdException, match="would replace the alignment"):
        smrf_save(tmp_path, _self=trypsin)
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before


@pytest.mark.parametrize("seed", range(2))
def test_trypsins_lineage_includes_the_aspartate_of_its_pocket(trypsin, seed):
    smrf("3tgi", EXAMPLE_ALIGNMENT, seed=seed, _self=trypsin)
    rows = [row for row in smrf_lineage(_self=trypsin) if row["resi"] == "189"]
    assert [row["residues"] for row in rows] == ["D"]
    assert trypsin.count_atoms(f"smrf_3tgi.node{rows[0]['node']} and resi 189") > 0

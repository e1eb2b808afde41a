"""The user's own groups, and trees as Newick text."""

import io

import numpy as np
import pytest
from Bio import Phylo

from smrf_pymol.alignment.alphabet import AMINO_ACIDS
from smrf_pymol.errors import InputError
from smrf_pymol.hierarchy import Settings, hierarchy_of_groups
from smrf_pymol.hierarchy.groups import read_groups
from smrf_pymol.hierarchy.newick import newick

HEADERS = ["a first one", "b", "c", "d", "e", "f"]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", headers=HEADERS, **options):
        (tmp_path / "groups").write_bytes(text.encode(encoding))
        return read_groups(tmp_path / "groups", headers, **options)

    return read


@pytest.mark.parametrize("delimiter", ["\t", ",", ";", " "])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_tables_as_spreadsheets_save_them(read, delimiter, encoding, end):
    lines = ['a|"é, one"', 'b|"é, one"', "|", "c|2", "d|2", "e|2", "f|2", ""]
    groups = read(end.join(lines).replace("|", delimiter), encoding)
    assert groups.names == ("", "é, one", "2")
    assert groups.parents.tolist() == [-1, 0, 0]
    assert groups.nodes.tolist() == [1, 1, 2, 2, 2, 2]
    assert groups.notes == ()


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_another_encoding_is_refused_with_the_remedy(read, encoding):
    with pytest.raises(InputError, match="save it as CSV UTF-8"):
        read("a,é\nb,2\n", encoding)


def test_all_that_is_left_out_is_noted(read):
    groups = read("sep=;\nid;size;Group\na first one;1;x\nb;1;y\nc;1;\nd\nz;1;y\n")
    assert groups.nodes.tolist() == [1, 2, 0, 0, 0, 0]
    titles, strangers, unlisted = groups.notes
    assert "titled 'Group'" in titles
    assert "1 ('z')" in strangers
    assert "4 ('c', 'd', 'e' and 1 more)" in unlisted


@pytest.mark.parametrize(
    "text",
    [
        "Table S1. Kinases,,\nname,organism,group\na,man,x\nb,rat,x\nc,man,y\nd,rat,NA",
        '"","name","subfamily"\n"1","a","x"\n"2","b","x"\n"3","c","y"\n"4","d",NA',
        "row\tname\tnode\n1\ta\tx\n2\tb\tx\n3\tc\ty\n4\td\t",
    ],
)
def test_the_right_column_is_found_below_a_caption_and_after_row_numbers(read, text):
    groups = read(text)
    assert (groups.names, groups.nodes.tolist()) == (("", "x", "y"), [1, 1, 2, 0, 0, 0])


@pytest.mark.parametrize(
    "text", ["id,organism,kind\na,man,x\nb,rat,y", "a Ser AGC\nb Tyr TK"]
)
def test_an_unclear_column_is_not_guessed(read, text):
    with pytest.raises(InputError, match="put the title 'group' above"):
        read(text)


def test_serial_numbers_are_not_names_of_clades(read):
    assert set(read("(((a,b)Node3,c)Node2,(d,e,f)Node4)Node1;").names) == {""}


def test_rows_of_one_name_share_its_group(read):
    assert read("a,x\nb,y", headers=["a 1", "b", "a 2"]).nodes.tolist() == [1, 2, 1]


def test_a_newick_tree(read):
    groups = read("[&R] (((a_first_one:1,b:2)95:1,(c)'my one')left,(d,e,zz)90/80);\n")
    assert groups.parents.tolist() == [-1, 0, 1, 0]
    assert groups.names == ("", "left", "my one", "")
    assert groups.nodes.tolist() == [1, 1, 2, 3, 3, 0]
    assert len(groups.notes) == 3


def test_a_deep_gene_tree_is_cut_down_to_large_clades(read):
    headers = [f"s{row}" for row in range(3000)]
    text = "(" * 2999 + "s0," + "),".join(headers[1:]) + ");"
    groups = read(text, headers=headers, min_size=500)
    assert np.bincount(groups.nodes).tolist() == [500] * 6


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("", "no line has the name"),
        ("a\nb\n", "no line has the name"),
        ("x,1\ny,2\n", "such as 'a'"),
        ("a,1\nb,2\na,2\n", "both '1' and '2'"),
        ('a,1\nb,"2\nc,2\nd,1\n', "quote"),
        ("".join(f"{name},1\n" for name in "abcdef"), "at least two groups"),
        ("PK\x03\x04\0\0", "no line has the name"),
        ("((a,b),(c,d);", "not a valid Newick"),
        ("((w,x),(y,z));", "no tip"),
        ("((a,b),(a,c));", "two clades"),
        ("(a,b,c);", "at least two groups"),
    ],
)
def test_unusable_files_get_one_line(read, text, complaint):
    with pytest.raises(InputError, match=f"^groups: .*{complaint}.*$"):
        read(text)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        read_groups(tmp_path / "none", HEADERS)


def test_given_groups_get_their_patterns(truth, workers):
    given = hierarchy_of_groups(
        truth.codes, truth.parents, truth.nodes, Settings(), workers
    )
    assert np.array_equal(given.nodes, truth.nodes)
    assert np.isnan(given.support).all()
    pattern = given.patterns[3]
    sets = dict(zip(pattern.columns, pattern.residues, strict=True))
    assert all(AMINO_ACIDS[code] in sets[j] for j, code in truth.patterns[3].items())


def test_newick_text_is_read_back():
    parents = np.array([-1, 0, 1, 1, 0])
    assert newick(parents) == "((node2,node3)node1,node4)node0;\n"
    labels = ["all", "AAC(6) type", "a:b", "x,y", "plain"]
    tree = Phylo.read(io.StringIO(newick(parents, labels)), "newick")
    assert [clade.name for clade in tree.find_clades()] == labels
    assert newick(parents[:1], ["6'"]) == "'6''';\n"

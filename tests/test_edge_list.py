"""A list of edges in place of the contact graph."""

import numpy as np
import pytest
from pymol import CmdException

from smrf_pymol import edge_list, smrf
from smrf_pymol.edge_list import read_edge_list
from smrf_pymol.errors import InputError


def test_the_contacts_as_a_list_give_the_same_fit(trypsin, family, analysis, tmp_path):
    np.savetxt(tmp_path / "edges", analysis.contacts.edges[::-1, ::-1] + 1, "%d")
    again = smrf("3tgi", family, hierarchy=0, graph=tmp_path / "edges", _self=trypsin)
    assert again.field.objective == analysis.field.objective
    assert (again.contacts.residues == analysis.contacts.residues).all()


def test_far_edges_are_fitted_and_unresolved_ones_counted(trypsin, family, tmp_path):
    (tmp_path / "edges").write_text("1 2\n10 75\n30 200\n")
    trypsin.remove("chain E and resi 16")
    found = smrf("3tgi", family, hierarchy=0, graph=tmp_path / "edges", _self=trypsin)
    assert found.contacts.edges.tolist() == [[9, 74], [29, 199]]
    assert (found.match.nodes[found.contacts.residues] == found.contacts.edges).all()
    assert found.contacts.distances.max() > 8
    assert "Left out 1 edge " in found.source.notes[-1]


@pytest.mark.parametrize(
    "text",
    [
        "1 2\n3\t9\n",
        "\ufeffMy edges\r\ni,j\r\n\r\n2,1\r\n3,9\r\n,\r\n",
        "1;2\r9;3 # x\r1;2",
        "3tgi contacts under 8 A\n1.0,2.0\n3.000000e+00 9.000000e+00",
    ],
)
def test_lists_as_people_save_them(tmp_path, text):
    (tmp_path / "e").write_bytes(text.encode())
    assert read_edge_list(tmp_path / "e", 9).tolist() == [[0, 1], [2, 8]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0 1", "line 1 names a column"),
        ("1 2\n1 999", "line 2 names a column"),
        ("1 2\nA B", "line 2 is not an edge"),
        ("1 2 0.5", "line 1 is not an edge"),
        ("i,j\nNA,5\n1,2", "line 2 is not an edge"),
        ("#REF!,5\n1,2", "line 1 is not an edge"),
        ("1.000 5", "line 1 is not an edge"),
        ("1.5e0 5", "line 1 is not an edge"),
        ("4 4", "itself"),
        ("title", "no edges"),
    ],
)
def test_bad_lists(trypsin, family, tmp_path, text, message):
    (tmp_path / "e").write_text(text)
    with pytest.raises(CmdException, match=message):
        smrf("3tgi", family, graph=tmp_path / "e", _self=trypsin)


def test_a_long_list_is_refused_before_its_end(tmp_path, monkeypatch):
    monkeypatch.setattr(edge_list, "MOST_EDGES", 2)
    (tmp_path / "e").write_text("1 2\n2 1\n1 3\n1 4\ndamage")
    with pytest.raises(InputError, match="limit of 2 edges"):
        read_edge_list(tmp_path / "e", 9)

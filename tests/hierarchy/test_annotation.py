"""What is said about a finished hierarchy: names, phyla and contrast alignments."""

import numpy as np
import pytest

from smrf_pymol.alignment.alphabet import GAP, encode
from smrf_pymol.hierarchy import Settings, hierarchy_of_groups
from smrf_pymol.hierarchy.display import contrast_alignments
from smrf_pymol.hierarchy.names import node_names
from smrf_pymol.hierarchy.phyla import check_phyla, phyla_of_headers, read_phyla

ROWS = 60


@pytest.fixture(scope="module")
def codes():
    """Two groups that differ in columns 0 to 2. A third of the first lacks its H."""
    codes = np.random.default_rng(0).integers(GAP, size=(ROWS, 30), dtype=np.uint8)
    codes[:30, :4], codes[30:, :4] = encode("WDHC"), encode("GKAC")
    codes[:10, 2] = encode("P")
    return codes


@pytest.fixture(scope="module")
def two(codes, workers):
    nodes = np.repeat([1, 2], 30)
    return hierarchy_of_groups(codes, np.array([-1, 0, 0]), nodes, Settings(), workers)


@pytest.mark.parametrize(
    ("first", "second", "names"),
    [
        (
            ["tr|A{0}|A{0}_MOUSE Putative trypsin OS=Mus musculus OX=10090"],
            ["XP_{0}.1 PREDICTED: elastase 2 isoform X1 [Bos taurus]"],
            ("", "trypsin", "elastase 2"),
        ),
        (
            ["U{0} Trypsin n=1 Tax=Mus", "U{0} Uncharacterized protein n=2 Tax=Mus"],
            ["U{0} hypothetical protein [Bos taurus]"],
            ("Trypsin", "Trypsin", ""),
        ),
        (
            ["U{0} anionic trypsin", "U{0} cationic trypsin", "U{0} Trypsin-3"],
            ["U{0} granzyme", "U{0} elastase", "U{0} factor X"],
            ("", "trypsin", ""),
        ),
        (["hs_{0}_rab1"], ["hs_{0}_rab11"], ("", "rab1", "rab11")),
        (["UniRef100_A{0}/1-99"], ["UniRef100_B{0}/1-99"], ("", "", "")),
        ([""], [""], ("", "", "")),
    ],
)
def test_names(two, first, second, names):
    forms = (first * 30)[:30] + (second * 30)[:30]
    headers = [form.format(10_000 + row) for row, form in enumerate(forms)]
    assert node_names(two, headers)[1:] == names[1:]
    assert node_names(two, headers)[0] in ("", names[0])


def test_the_cross_phylum_check(two, codes):
    phyla = ["Chordata"] * 10 + ["Firmicutes"] * 45 + [""] * 5
    check = check_phyla(two, codes, phyla)
    assert check.phyla.tolist() == [2, 2, 1]
    crossing = dict(zip(two.patterns[1].columns, check.cross_phylum[1], strict=True))
    assert [crossing[column] for column in range(3)] == [True, True, False]
    assert not check.cross_phylum[2].any()
    assert check_phyla(two, codes, [""] * ROWS) is None


def test_phyla_from_headers_and_tables(tmp_path):
    headers = ["a {|0(0)|<Chordata(M)>}kinase", "b"]
    assert phyla_of_headers(headers) == ["Chordata", ""]
    (tmp_path / "t.tsv").write_text("id\tlabel\tphylum\nb\tx\tFirmicutes\n")
    assert read_phyla(tmp_path / "t.tsv", headers)[0] == ["", "Firmicutes"]


def test_contrast_alignments(two, codes):
    phyla = ["A", "B", "C"] * 20
    root, leaf = contrast_alignments(two, codes, 2, phyla, first=0, shown=4)
    assert np.array_equal(root.rows, leaf.rows)
    assert leaf.rows[0] == 0
    assert sorted(phyla[row] for row in leaf.rows[1:]) == ["A", "B", "C"]
    assert (leaf.foreground.rows, leaf.background.rows) == (30, 30)
    assert leaf.background.frequencies[0, encode("W")] == pytest.approx(1)
    assert contrast_alignments(two, codes, -1) == []

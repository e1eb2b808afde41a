"""Taxonomy in the headers of the usual databases."""

import pytest

from smrf_pymol.alignment.taxonomy import read_taxonomy


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("sp|P1|X Kinase OS=Homo sapiens OX=9606 GN=K", ("Homo sapiens", 9606, None)),
        (
            "UniRef90_A n=1 Tax=Vibrio sp. (M2) TaxID=7 RepID=A",
            ("Vibrio sp. (M2)", 7, None),
        ),
        (
            "WP_1.1 [2Fe-2S] protein [Bacillus subtilis]",
            ("Bacillus subtilis", None, None),
        ),
        (
            "P1 {|4(12)|<Chordata(M)>}kinase [Mus musculus]",
            ("Mus musculus", None, "Chordata"),
        ),
        ("hit/1-70 [subseq from] kinase", (None, None, None)),
    ],
)
def test_headers(header, expected):
    assert read_taxonomy(header) == expected

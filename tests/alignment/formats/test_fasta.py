"""Aligned FASTA, a2m and a3m, as search tools write them."""

import pytest
from alignment.formats.spelling import fasta, spell

from smrf_pymol.alignment.formats import encoding

A3M = ">101\nMKVLE\n>a one\nMKaaV-E\n>b\nw-KVLEc\n"
ROWS = ["MKVLE", "MKaaV-E", "w-KVLEc"]


def records(*rows):
    return fasta([f"s{row}" for row in range(1, len(rows) + 1)], rows, 80)


@pytest.mark.parametrize(
    "text",
    [
        A3M,
        A3M + "\0",
        "#A3M#\n" + A3M,
        "; made today\n; by hand\n" + A3M.replace(">b", "# Database: bfd\n>b"),
        A3M.replace("aaV", "a\naV"),
        A3M.replace("MKaaV-E", "..MKaaV.-E"),
        ">ss_pred PSIPRED\nCCH\nHC\n>ss_conf\n99\n876\n" + A3M + ">sa_dssp\nABCDE\n",
    ],
    ids=["plain", "NUL", "#A3M#", "comments", "wrapped", "dots", "annotations"],
)
def test_a3m(read, text):
    alignment = read(text)
    assert spell(alignment) == ROWS
    assert list(alignment.headers) == ["101", "a one", "b"]
    assert (alignment.format, alignment.columns) == ("a3m", 5)
    assert "Small letters were read as insertions, as a3m has them." in alignment.notes


def test_batches_are_joined(read, monkeypatch):
    monkeypatch.setattr(encoding, "_BATCH", 13)
    assert spell(read(A3M * 3)) == ROWS * 3


def test_only_known_annotation_names_are_left_out(read):
    assert read(">ss_protein\nMKV\n>aa_dssp\nMKV\n>aa_1\nMRV\n").rows == 2


def test_nul_parts_queries_and_joins_searches(read_all):
    other = ">102\nWWH\n>c\nWYH\n"
    first, second = read_all("\0".join([A3M, other, A3M, ""]))
    assert spell(first) == ROWS * 2
    assert spell(second) == ["WWH", "WYH"]


@pytest.mark.parametrize(
    ("heading", "segments"),
    [("#5\t1", (5,)), ("#5\t6", (5,)), ("#3,2\t2,3", (3, 2)), ("#3,9\t1,1", (5,))],
)
def test_colabfold_heading(read, heading, segments):
    alignment = read(f" {heading}\n{A3M}")
    assert alignment.segments == segments
    assert any("Ignored" in note for note in alignment.notes) == ("9" in heading)


@pytest.mark.parametrize(
    ("rows", "format"),
    [(["mkVLe", ".rV-."], "a2m"), (["MKVLE", "mrV-e"], "fasta")],
)
def test_lower_case_in_rows_of_one_length_is_residues(read, rows, format):
    alignment = read(records(*rows))
    assert spell(alignment) == [row.upper().replace(".", "-") for row in rows]
    assert alignment.format == format
    assert alignment.notes == ("Small letters were read as ordinary residues.",)


def test_the_suffix_only_picks_a_label(read):
    text = records("MK-LE", "MRVLE")
    formats = [read(text, f"x.{suffix}").format for suffix in ("a3m", "a2m", "aln")]
    assert formats == ["a3m", "a2m", "fasta"]
    assert spell(read(A3M, "x.fasta")) == ROWS


def test_the_query_may_be_gapped_and_last(read):
    rows = ["MKaaVLE", "wMKVLE", "MK-LE"]
    assert spell(read(records(*rows))) == rows


def test_odd_letters_are_kept_and_counted(read):
    alignment = read(records("MKVLEAGC", "XBZJO*?U"))
    assert spell(alignment)[1] == "XXXXXXXC"
    assert alignment.notes == ("7 letters of unknown type, such as X.",)


def test_stop_codons_on_some_rows(read):
    assert spell(read(records("MK-E*", "MRVE"))) == ["MK-E", "MRVE"]


def test_single_row(read):
    assert read(">only\nMKVLE").rows == 1


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (A3M.lower(), "all letters are in lower case, as in an a3m"),
        (records("MKVL", "MKAAV-", "M-VLE").upper(), "all letters are in upper case"),
        (records("MKVLE", "MKV", "MRVLEAA"), "not aligned"),
        (records("MKVLE", "MKV"), "not aligned"),
        (
            records("MK-LE", "MKVL", "MRVLE"),
            "row 2 (s2, line 3) has 4 columns instead of 5;",
        ),
        (
            A3M[:-4],
            "row 3 (b, line 5) has 3 columns instead of 5, as if the file were cut",
        ),
        (A3M + ">c", "row 4 (c, line 7) has 0 columns"),
        (records("mkVLee", ".rV-..", "mkVLe"), "row 3 (s3, line 5) has 5 columns"),
        (
            ">ss_pred\nCC\n" + records("MKVLE", "MK4LE"),
            "row 2 (s2, line 5) has '4' at position 3",
        ),
        (A3M + "\0" + A3M.replace("w-", "wé"), "row 6 (b, line 11) has 'é'"),
        (A3M.replace("aaV", "a\0aV"), "line 4 has a NUL byte"),
        (records("MKVLE" * 5, "MRVLE" * 5)[1:], "line 2 is a sequence without a"),
        (">a\n>b\n", "holds no sequences"),
    ],
)
def test_refusals(refusal, text, words):
    assert words in refusal(text)

"""What is particular to each format other than FASTA."""

import json

import pytest
from alignment.formats.spelling import spell

STOCKHOLM = """\
# STOCKHOLM 1.0
#=GS a DE
#=GS b DE Kinase
#=GS b OS Homo sapiens
#=GS b DR PDB; 1abc
#=GS b OC Eukaryota;
#=GS b OC Metazoa.

a MK.V
#=GR a PP 99.9
b MRaV
#=GC RF xx.x

b L-
a LE
//
"""
NEXUS = """\
#NEXUS [it's [a nested] comment;]
begin taxa; dimensions ntax=2; end;
begin characters; dimensions nchar = 5;
format datatype=protein gap=~ missing=0 matchchar=.;
matrix
'Bob''s [1]; b' MKV [3] LE
b(2) .~{IL}0.
; end;
begin trees; tree one = (a,b); end;
"""
MSF = """\
!!AA_MULTIPLE_ALIGNMENT
 x.msf MSF: 6 Type: P Check: 1 ..
 Name: a Len: 6
 Name: b Len: 3
//
  1  3
a MKV
b ~RV

a L.E
"""
CMA = """\
[0_(1)=set(2){go=19}:
(3)***

$1=5(3):
>a {|1(2)|<Chordata(M)>}
{(GS)MKV()}*

$2=5(3):
>b
{A()M-kV()W}*

_0].
"""


def alphafold(*proteins):
    return json.dumps(
        {"sequences": [{"ligand": {}}, *({"protein": p} for p in proteins)]}
    )


@pytest.mark.parametrize(
    ("text", "format", "rows"),
    [
        (STOCKHOLM, "stockholm", ["MK-VLE", "MRAVL-"]),
        (NEXUS, "nexus", ["MKVLE", "M-XXE"]),
        (MSF, "msf", ["MKVL-E", "-RV---"]),
        (CMA, "cma", ["gsMKV", "aM-kVw"]),
        (
            "Kalign (2.0) alignment\n\na MK\nb M-\n\na V\nb I\n",
            "clustal",
            ["MKV", "M-I"],
        ),
        ("Any new tool v1\n\na MKV 3\nb M-I 2\n  * :\n", "clustal", ["MKV", "M-I"]),
        ("CLUSTAL W\n\na MK\nb M-\n", "clustal", ["MK", "M-"]),
        ("#=RF xxx\na M.V\na M.V\nb M_I\n", "selex", ["M-V", "M-V", "M-I"]),
        ("a M\nb M\na K\nb R\n *\na V\nb I\na L\nb L\n", "clustal", ["MKVL", "MRIL"]),
        ("M-V\nMKV\n", "psicov", ["M-V", "MKV"]),
        ("2 4\nHomo sapieMKVL\nHomo sapieMR-L\n", "phylip", ["MKVL", "MR-L"]),
        ("2 4\na_very_long_name\nMKVL\nb\n.R-.\n", "phylip", ["MKVL", "MR-L"]),
        ("2 4\na MKVL\nb MR..\n", "phylip", ["MKVL", "MR--"]),
        (">P1;a\n\nMK\nV*\n>P1;b\n\nM-\nI\n*\nC; remark\n", "pir", ["MKV", "M-I"]),
        ('"sequence";"key"\n"MKV";0\n;\n"MaK-";-1\n', "boltz-csv", ["MKV", "MaK-"]),
    ],
)
def test_dialects(read, text, format, rows):
    alignment = read(text)
    assert (alignment.format, spell(alignment)) == (format, rows)


def test_headers_are_kept(read):
    assert read(STOCKHOLM).headers == [
        "a",
        "b Kinase OS=Homo sapiens OC=Eukaryota; Metazoa.",
    ]
    assert read(NEXUS).headers == ["Bob's [1]; b", "b(2)"]
    assert read(CMA).headers[0] == "a {|1(2)|<Chordata(M)>}"


@pytest.mark.parametrize("text", [STOCKHOLM, NEXUS, CMA, "2 2\na MK\nb MR\n"])
def test_several_alignments_stay_apart(read_all, text):
    assert [alignment.rows for alignment in read_all(text * 2)] == [2, 2]


def test_modeller_chain_breaks(read):
    alignment = read(">P1;a\nstructureX:a\nMK/VLE*\n>P1;b\nsequence:b\nM-/ILE*\n")
    assert (alignment.segments, spell(alignment)) == ((2, 3), ["MKVLE", "M-ILE"])


def test_alphafold_gives_one_alignment_for_each_protein(read_all):
    first, second = read_all(
        alphafold(
            {"unpairedMsa": ">q\nMKV\n>a\nMaRV\n", "pairedMsa": ">q\nMKV\n"},
            {"unpairedMsa": None},
            {"unpairedMsa": "", "pairedMsa": ">q\nWW\n"},
        )
    )
    assert (spell(first), spell(second)) == (["MKV", "MaRV"], ["WW"])
    assert second.notes == (
        "Read pairedMsa, because there is no unpairedMsa.",
        "Skipped 1 protein without an MSA.",
    )


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (STOCKHOLM[:-3], "stops at line 15 without its closing //"),
        (STOCKHOLM[:-3] + STOCKHOLM, "stops at line 16"),
        (STOCKHOLM.replace("b L-\n", ""), "row 2 (b, line 11) has 4 columns"),
        (STOCKHOLM.replace("a LE", "a LE\nc LE"), "line 16"),
        (NEXUS.replace("ntax=2", "ntax=3"), "holds 2 rows but declares 3"),
        (NEXUS.replace("nchar", "n"), "matrix at line 5 lacks NTAX or NCHAR"),
        (NEXUS.replace("gap=~", "transpose"), "is transposed"),
        (MSF[:-8], "row 1 (a, line 3) has 3 columns instead of 6"),
        (CMA.replace(">b", "b"), "row 1 (a, line 5) is not one"),
        (">P1;a\nA\nMKV*\nP1;b\nB\nMKV*\n", "is closed by * twice"),
        (CMA[:-5], "without its closing _0]."),
        ("2 4\na MKVL\nb MR\n", "row 2 (b, line 3) has 2 columns instead of 4"),
        ("a MKV\nb MRV\nc d MRI\n", "line 3 is not one name"),
        (">P1;a\nA\nMKV*\n>P1;b\nB\nMK", "row 2 (b, line 4) lacks its closing *"),
        ("key,sequence\n-1,MKV\n-1\n", "line 3 is not a key and a sequence"),
        (alphafold({"unpairedMsaPath": "a.a3m"}), "unpairedMsaPath"),
        (alphafold({})[:-2], "JSON is damaged or cut short at line 1"),
        (alphafold({"unpairedMsa": ">q\nM-V\n>a\nM"}), "(a, unpairedMsa of protein 1)"),
    ],
)
def test_refusals(refusal, text, words):
    assert words in refusal(text)


@pytest.mark.parametrize("layout", ["{1}\n{0}\n{0}\n", "a b {0}\nc {0}\nd {0}\n"])
def test_a_damaged_first_row_is_no_title(refusal, layout):
    assert "line 1" in refusal(layout.format("MKVLE" * 20, "MKVLE" * 6))

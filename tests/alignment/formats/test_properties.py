"""What holds for every format: round trips, ways of saving, and damage."""

from contextlib import suppress
from io import StringIO

import pytest
from alignment.formats import spelling
from alignment.formats.spelling import WRITERS, spell
from Bio import AlignIO
from hypothesis import given, settings
from hypothesis import strategies as st

from smrf_pymol.alignment.alphabet import LETTERS
from smrf_pymol.errors import InputError

pytestmark = pytest.mark.filterwarnings("error")
each_writer = pytest.mark.parametrize("write", WRITERS)

NAMES = ["query", "hit/1-50", "sp|P1|X", "4139558"]
ROWS = [
    "MKVLAAGIDTWEHHNPQRSYFCMKVLAAGIDTWEHHNPQRSYFCLLEKAD",
    "--VLSAGVDTWEHH-PQKSYFCMRVLAAGLDSWEYHNPERSYFCIL----",
    "MRILAAG--TWDHHNPQRTYFCMKVIAAGIETWEHHNAQRSWFCLLQRAE",
    "MKVLGAGIDSWEHXNPQRSYYCLKVLAAGIDTWQHHNPQRSYFCMLEK--",
]


@st.composite
def alignments(draw):
    """Names, some repeated, rows of one length, and a width to wrap at."""
    width = draw(st.integers(1, 40))
    row = st.text(LETTERS, min_size=width, max_size=width)
    rows = draw(st.lists(row, min_size=2, max_size=5))
    names = [draw(st.sampled_from(NAMES)) for _ in rows[1:]]
    return ["first", *names], rows, draw(st.integers(5, 40))


@each_writer
@settings(max_examples=25)
@given(alignments())
def test_round_trip(read, write, alignment):
    names, rows, _ = alignment
    found = read(write(*alignment))
    assert spell(found) == rows
    assert found.format == WRITERS[write]
    if found.format not in ("psicov", "boltz-csv"):
        assert [found.name(row) for row in range(found.rows)] == names


@pytest.mark.parametrize(
    "write", [spelling.fasta, spelling.alphafold, spelling.boltz, spelling.cma]
)
@settings(max_examples=25)
@given(
    st.lists(st.lists(st.text("acdx", max_size=3), min_size=5, max_size=5), max_size=4)
)
def test_insertions_round_trip(read, write, insertions):
    rows = ["{}M{}-{}V{}L{}".format(*inserted) for inserted in insertions] + ["MKVL"]
    assert spell(read(write(["name"] * len(rows), rows, 7))) == rows


@pytest.mark.parametrize(
    "name",
    ["clustal", "nexus", "phylip", "phylip-relaxed", "phylip-sequential", "stockholm"],
)
def test_reads_what_biopython_writes(read, name):
    rows = [row * 30 for row in ROWS]
    alignment = AlignIO.read(StringIO(spelling.fasta(NAMES, rows, 60)), "fasta")
    for record in alignment:
        record.annotations["molecule_type"] = "protein"
    assert spell(read(format(alignment, name))) == rows


SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "first line indented": lambda text: " " + text,
    "title": lambda text: "Kinases, aligned on 3 May\n" + text,
    "short title": lambda text: "My alignment\n\n" + text,
    "word title": lambda text: "Kinases\n" + text,
    "lower case": str.lower,
    "no final newline": str.rstrip,
    "final NUL": lambda text: text + "\0",
}


@each_writer
@pytest.mark.parametrize("width", [20, 60])
def test_ways_of_saving_change_nothing(read, write, width):
    for saving, save in SAVINGS.items():
        assert spell(read(save(write(NAMES, ROWS, width)))) == ROWS, saving


@each_writer
@pytest.mark.parametrize("width", [20, 60])
def test_doubled_rows_are_kept(read, write, width):
    for order in ([0, 0, 1, 1, 2, 2, 3, 3], [0, 1, 2, 3] * 2):
        names, rows = [NAMES[i] for i in order], [ROWS[i] for i in order]
        assert spell(read(write(names, rows, width))) == rows


@each_writer
def test_a_cut_file_never_gives_other_rows(read, write):
    """It may lose whole rows or blocks, where the format has no means to tell."""
    text = write(NAMES, ROWS, 20)
    closed = WRITERS[write] not in ("fasta", "pir", "psicov", "boltz-csv")
    for end in range(len(text) // 2, len(text), 3):
        with suppress(InputError):
            rows = spell(read(text[:end]))
            if WRITERS[write] in ("selex", "clustal"):
                assert rows == [row[: len(rows[0])] for row in ROWS]
            else:
                assert rows == (ROWS if closed else ROWS[: len(rows)])


junk = st.binary(max_size=3) | st.sampled_from(
    [*(bytes([c]) for c in b"\n\0 >#;*.-[]{}()'\",/0a"), b"//\n", b"\n\n", b"9" * 12]
)
edits = st.tuples(st.integers(0, 800), st.integers(0, 60), junk)


@each_writer
@settings(max_examples=40)
@given(st.lists(edits, min_size=1, max_size=4))
def test_damage_raises_only_input_errors(read_all, write, changes):
    content = bytearray(write(NAMES, ROWS, 20).encode())
    for start, length, replacement in changes:
        start %= len(content) + 1
        content[start : start + length] = replacement
    try:
        found = read_all(bytes(content))
    except InputError as error:
        found, lines = (), str(error).splitlines()
        assert len(lines) == 1
    for alignment in found:
        assert len(spell(alignment)) == len(alignment.headers)
        assert sum(alignment.segments) == alignment.columns > 0

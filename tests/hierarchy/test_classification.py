"""Classifying unaligned sequences, and reading them in pieces."""

import gzip

import numpy as np
import pytest
from datasets import read_tsv
from hierarchy.planted import family_with_loops, plant, random_rows, subgroups_of

from smrf_pymol.alignment.alphabet import decode, encode
from smrf_pymol.alignment.formats import read_alignments, streaming
from smrf_pymol.alignment.formats.streaming import stream_sequences
from smrf_pymol.alignment.sampling import Paths, Sequences
from smrf_pymol.classification import classify
from smrf_pymol.errors import InputError
from smrf_pymol.export import classified
from smrf_pymol.export.classified import classify_pieces, writing
from smrf_pymol.progress import silent

TRUTH = plant(branching=(3, 2), rows=1500, columns=100, junk=0)
FAMILY = family_with_loops(TRUTH, np.random.default_rng(0))
PATHS = Paths.of(FAMILY)
KNOWN, ASKED = np.split(np.arange(1500), [1200])


@pytest.fixture(scope="module", params=[True, False])
def subgroups(request):
    alignment = PATHS.take(KNOWN).alignment(FAMILY.headers[:1200])
    return subgroups_of(alignment, runs=3, realign=request.param)


def flanked(rows):
    flanks = random_rows(len(rows), 100, seed=5)
    return [
        np.concatenate([flank[:40], PATHS.sequences[row], flank[40:]])
        for row, flank in zip(rows, flanks, strict=True)
    ]


def fasta(rows):
    return "".join(f">q{n} text\n{decode(row)}\n" for n, row in enumerate(rows))


def test_new_members_land_in_their_planted_node(subgroups, workers):
    found = classify(subgroups.hmm, Sequences.of(flanked(ASKED)), workers)
    hierarchy = subgroups.hierarchy
    for leaf in (2, 3, 5, 6, 8, 9):
        home = np.bincount(hierarchy.nodes[TRUTH.nodes[KNOWN] == leaf]).argmax()
        assert np.mean((found.nodes == home) != (TRUTH.nodes[ASKED] == leaf)) < 0.01
    assert (found.paths.matrix() == FAMILY.codes[ASKED]).mean() > 0.9
    below = found.probabilities[:, 1:]
    assert (below <= found.probabilities[:, hierarchy.parents[1:]] + 1e-9).all()


def test_strangers_are_rejected(subgroups, workers):
    random = np.random.default_rng(1)
    rows = [random.permutation(PATHS.sequences[row]) for row in ASKED]
    rows += [*random_rows(20, 3000), encode(""), encode("W"), encode("X" * 100)]
    rows += [encode(letter * 200) for letter in "ACDEFGHIKLMNPQRSTVWY"]
    assert (classify(subgroups.hmm, Sequences.of(rows), workers).nodes == -1).all()


def test_many_rows_score_as_the_sum_of_their_columns(subgroups):
    profiles, codes = subgroups.hierarchy.profiles, FAMILY.codes[ASKED]
    sums = profiles.odds[np.arange(100), codes].sum(axis=1)[:, : len(profiles.priors)]
    assert profiles.scores(codes) == pytest.approx(sums + profiles.priors, abs=1e-3)


def test_a_file_is_searched_in_pieces_into_a_table_and_an_alignment(
    subgroups, tmp_path, monkeypatch
):
    rows = flanked(ASKED[:60])
    rows[::3] = random_rows(20, 150)
    path = tmp_path / "all.fa.gz"
    path.write_bytes(gzip.compress(fasta(rows).encode()))
    whole = classify_pieces(subgroups, stream_sequences(path), lambda *_: 0, 1, silent)
    assert [row["node"] is None for row in whole.rows] == [True, False, False] * 20

    monkeypatch.setattr(streaming, "_BYTES", 1000)
    monkeypatch.setattr(classified, "MOST_ROWS", 25)
    with writing(tmp_path / "hits.tsv") as write:
        tally = classify_pieces(subgroups, stream_sequences(path), write, 2, silent)
    members = [row for row in whole.rows if row["node"] is not None]
    assert tally.rows == members[:25]
    assert "Of 60 sequences, 40 belong to the family and 20 do not." in tally.lines()
    table = read_tsv(tmp_path / "hits.tsv")
    assert [(row["row"], row["name"], row["lineage"]) for row in table] == [
        (str(n + 1), f"q{n}", " ".join(map(str, row["lineage"])))
        for n, row in enumerate(whole.rows)
    ]
    alignment = read_alignments(tmp_path / "hits.a3m")[0]
    assert alignment.codes.shape == (40, 100)
    for n, row in enumerate(members):
        residues, columns = alignment.sequence(n)
        assert decode(residues) == decode(rows[row["row"] - 1])
        assert [row["start"], row["end"]] == list(
            np.flatnonzero(columns >= 0)[[0, -1]] + 1
        )


def read(path):
    return [
        (header, decode(piece.sequences[n]))
        for piece in stream_sequences(path)
        for n, header in enumerate(piece.headers)
    ]


@pytest.mark.parametrize("size", [100, 101, 102, 103, 1 << 20])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_pieces_read_like_a_clean_file(tmp_path, monkeypatch, size, end):
    monkeypatch.setattr(streaming, "_BYTES", size)
    monkeypatch.setattr(streaming, "_SEQUENCES", 7)
    rows = [decode(row)[: 20 + n] for n, row in enumerate(random_rows(30, 50))]
    records = [f">q{n} a>b\n{r[:9].lower()}-\n{r[9:]}*\n\n" for n, r in enumerate(rows)]
    text = "\ufeffMy proteins\n" + "".join(records)
    (tmp_path / "s").write_bytes(text.replace("\n", end).encode())
    assert read(tmp_path / "s") == [(f"q{n} a>b", row) for n, row in enumerate(rows)]


@pytest.mark.parametrize(
    "text",
    [
        "# STOCKHOLM 1.0\na MKLW-EF\nb MK.WPEF\n//\n",
        "CLUSTAL W\n\na MKLW-EF\nb MK-WPEF\n",
        ">a\nMKLW-EF\n>b\n..-.P..\n",
    ],
)
def test_alignments_give_their_bare_sequences(tmp_path, text):
    (tmp_path / "s").write_text(text)
    assert read(tmp_path / "s") == [("a", "MKLWEF"), ("b", "MKWPEF")]


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "is empty"),
        (b">a\nMKLWEF\n" * 500 + b">b\nMK%W\n", "line 1001 has '%'"),
        (b">a\n" + b"ACGTTGCA" * 20, "nucleotides"),
        (b">a\n" + b"MKLWEF\n" * 900, "give single proteins"),
        (gzip.compress(fasta(random_rows(400, 99)).encode())[:-99], "cut short"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_named_and_leaves_no_output(
    tmp_path, monkeypatch, content, complaint
):
    monkeypatch.setattr(streaming, "_BYTES", 1000)
    (tmp_path / "bad.fa").write_bytes(content)
    with pytest.raises(InputError, match=f"^bad.fa: .*{complaint}"), writing(tmp_path):
        read(tmp_path / "bad.fa")
    assert [path.name for path in tmp_path.iterdir()] == ["bad.fa"]

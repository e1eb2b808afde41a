"""Unaligned files, from recognising them to the commands that take them."""

import csv
import json

import numpy as np
import pytest

from smrf_pymol.alignment.alphabet import AMINO_ACIDS, GAP, decode, encode
from smrf_pymol.alignment.file import AlignmentFile
from smrf_pymol.alignment.formats import Unaligned, limits, read_alignments, read_family
from smrf_pymol.alignment.mixture import bundled_mixture
from smrf_pymol.alignment.sampling import merging
from smrf_pymol.analysis import analyze_family
from smrf_pymol.cli import main
from smrf_pymol.errors import InputError
from smrf_pymol.options import Options
from smrf_pymol.plugin.commands import EXAMPLE_ALIGNMENT, EXAMPLE_STRUCTURE


def noise(random, length):
    return "".join(random.choice(list(AMINO_ACIDS), length))


def family(seed, count=40, length=90):
    """Return an ancestor, and descendants in a3m with a gap of each kind."""
    random = np.random.default_rng(seed)
    ancestor, rows = noise(random, length), []
    for _ in range(count):
        row = np.where(
            random.random(length) < 0.35, list(noise(random, length)), list(ancestor)
        ).tolist()
        deleted, inserted = random.integers(10, length - 15, 2)
        row[deleted : deleted + 3] = "---"
        row[inserted] += noise(random, random.integers(0, 5)).lower()
        rows.append("".join(row))
    return ancestor, rows


def bare(rows):
    return [row.replace("-", "").upper() for row in rows]


@pytest.fixture
def write(tmp_path):
    def write(rows, name="hits.fasta"):
        records = (f">s{n} a hit [Some species]\n{row}\n" for n, row in enumerate(rows))
        (tmp_path / name).write_text("".join(records))
        return tmp_path / name

    return write


def held(alignment):
    return (alignment.codes != GAP).any(axis=1)


ANCESTOR, A3M = family(0)
RAW = bare(A3M)
AFA = ["".join(c for c in row if not c.islower()) for row in A3M]
GAPLESS = [row.replace("-", "A") for row in AFA]


@pytest.mark.parametrize(
    "rows",
    [
        RAW,
        [RAW[0], RAW[1][5:]],
        [row + "*" for row in RAW],
        [row.lower() for row in RAW],
        [row[: n % 9].lower() + row[n % 9 :] for n, row in enumerate(RAW)],
        [*RAW, AFA[0], RAW[0] + "."],
        [row[n % 7 :][:80] for n, row in enumerate(RAW)],
        [*GAPLESS, GAPLESS[0][4:], GAPLESS[1][9:]],
    ],
)
def test_raw_sequences_are_recognised(write, rows):
    assert isinstance(read_family(write(rows)), Unaligned)


@pytest.mark.parametrize(
    "rows",
    [A3M, AFA, GAPLESS, [row.replace("-", "A") for row in A3M], ["GPP" * 30] * 9],
)
def test_alignments_are_left_alone(write, rows):
    assert read_family(write(rows))[0].columns == 90


@pytest.mark.parametrize(
    "rows", [A3M, AFA, GAPLESS, [r.replace("-", "A") for r in A3M]]
)
@pytest.mark.parametrize("row", [0, 7, -1])
def test_a_damaged_alignment_is_refused(write, rows, row):
    rows = list(rows)
    rows[row] = rows[row][:-8]
    with pytest.raises(InputError, match=r"row \d+ .*; "):
        AlignmentFile.read(write(rows))


def test_an_a3m_that_lost_its_case_is_refused(write):
    with pytest.raises(InputError, match=r"row \d+ .*; "):
        AlignmentFile.read(write([row.upper() for row in A3M]))


def test_a_download_is_aligned_and_its_strangers_set_aside(write):
    random = np.random.default_rng(5)
    flanks = [noise(random, n * 11 % 300) if n % 4 == 0 else "" for n in range(40)]
    hits = [flank + row for flank, row in zip(flanks, RAW, strict=True)]
    strangers = ["".join(random.permutation(list(row))) for row in RAW[:8]]
    rows = [*hits, RAW[1], RAW[2][30:70], *strangers, *bare(family(1, 6)[1]), ""]
    (alignment,) = AlignmentFile.read(write(rows)).alignments
    assert [decode(alignment.sequence(n)[0]) for n in range(len(rows))] == rows
    assert held(alignment).tolist() == [True] * 42 + [False] * 15
    assert "Aligned 42 of 57" in alignment.notes[0]
    assert "15 unrelated sequences (s42, s43, s44 and 12 more)" in alignment.notes[1]

    truth = read_alignments(write(A3M))[0]
    pairs = np.hstack(
        [
            [truth.sequence(n)[1], alignment.sequence(n)[1][len(flanks[n]) :]]
            for n in range(40)
        ]
    )
    agreeing = sum(
        np.bincount(pairs[1, pairs[0] == j] + 1)[1:].max() for j in range(90)
    )
    assert agreeing > 0.95 * (pairs[0] >= 0).sum()


def test_the_structure_chooses_the_family(write):
    other, rows = family(1, 8)
    path = write(RAW + bare(rows))
    chains = [encode("GGS"), encode(family(2)[0]), encode(other)]
    (alignment,) = AlignmentFile.read(path, query=chains).alignments
    assert held(alignment).tolist() == [False] * 40 + [True] * 8
    with pytest.raises(InputError, match="related to the structure"):
        AlignmentFile.read(path, query=chains[:2])


def test_order_copies_and_threads_change_nothing(write):
    first = AlignmentFile.read(write(RAW), Options(threads=1)).alignments[0]
    second = AlignmentFile.read(write(RAW[::-1] + RAW), Options(threads=2)).alignments[
        0
    ]
    assert (first.codes == second.codes[:40][::-1]).all()


def test_progress_rises_and_can_cancel(write):
    seen = []

    def progress(stage, done):
        seen.append(done)
        if done > 0.75:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        AlignmentFile.read(write(RAW), progress=progress)
    seen = [round(done, 9) for done in seen if done]
    assert len(seen) > 20
    assert seen == sorted(seen)


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([family(n, 0, 80 + n)[0] for n in range(9)], "related to each other"),
        (["ACGTTGCA" * n for n in range(3, 9)], "nucleotides"),
        ([*RAW, "MKV4LE"], "row 41 .* has '4'"),
        ([*RAW, "A" * (limits.MAX_LENGTH + 1)], "limit of 40,000 residues"),
    ],
)
def test_refusals(write, rows, words):
    with pytest.raises(InputError, match=words):
        AlignmentFile.read(write(rows))


def test_align_command_keeps_names_and_letters(write, tmp_path, capsys):
    rows = [RAW[0][:20] + "BZUX" + RAW[0][20:], *RAW[1:], "MKJO" * 5]
    source, output = write(row + "*" for row in rows), tmp_path / "new" / "out.a3m"
    for _ in range(2):
        assert main(["align", str(source), "-o", str(output)]) == 0
    assert "Aligned 40 of 41" in capsys.readouterr().out
    lines = output.read_text().splitlines()
    assert lines[::2] == source.read_text().splitlines()[::2]
    assert bare(lines[1::2]) == rows
    assert held(read_alignments(output)[0]).sum() == 40


@pytest.fixture
def aligned(write, tmp_path):
    def aligned(rows):
        assert main(["align", str(write(rows)), "-o", str(tmp_path / "out.a3m")]) == 0
        return AlignmentFile.read(tmp_path / "out.a3m")

    return aligned


def in_hierarchy(source):
    return analyze_family(source, Options(runs=1)).node_of_rows() >= 0


def test_another_family_gets_no_columns(aligned):
    (alignment,) = aligned(RAW + bare(family(1, 8)[1])).alignments
    assert held(alignment).tolist() == [True] * 40 + [False] * 8


def test_a_lookalike_has_its_own_columns_and_no_node(aligned, capsys, monkeypatch):
    monkeypatch.setattr(merging, "HINT", -np.inf)
    source = aligned(RAW + bare(family(1, 25)[1]))
    assert "Set aside 25 unrelated" in capsys.readouterr().out
    filled = source.alignments[0].codes != GAP
    assert filled[40:].all(axis=0).sum() > 20
    assert not (filled[:40].any(axis=0) & filled[40:].any(axis=0)).any()
    assert in_hierarchy(source).tolist() == [True] * 40 + [False] * 25


def test_a_family_is_found_among_far_more_strangers(aligned):
    random = np.random.default_rng(0)
    # With the family's own odd composition, a few would pass or fail by a hair.
    strangers = random.choice(GAP, (250, 200), p=bundled_mixture().mean)
    source = aligned(RAW + [decode(row.astype(np.uint8)) for row in strangers])
    members = in_hierarchy(source)
    assert members[:40].all()
    assert members[40:].mean() < 0.02


def test_copies_of_one_sequence_are_aligned_whole(write, tmp_path):
    output = tmp_path / "out.a3m"
    assert main(["align", str(write([RAW[0]] * 3)), "-o", str(output)]) == 0
    assert output.read_text().splitlines()[1::2] == [RAW[0]] * 3


def test_align_command_harms_no_file(write, tmp_path):
    source, notes = write(RAW), tmp_path / "notes.txt"
    notes.write_text("mine")
    damaged = write([*AFA, AFA[0][:50]], "cut.fasta")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for given, output in (source, source), (source, notes), (damaged, source):
        assert main(["align", str(given), "-o", str(output)]) == 1
    for output in tmp_path, tmp_path / "out.STO", tmp_path / "out.a3m.gz":
        assert main(["align", str(source), "-o", str(output)]) == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_inspect_does_not_align(write, capsys):
    assert main(["inspect", str(write(RAW))]) == 0
    found = json.loads(capsys.readouterr().out)
    assert (found["aligned"], found["sequences"], found["columns"]) == (False, 40, None)


@pytest.mark.parametrize("command", ["run", "hierarchy"])
def test_commands_take_unaligned_trypsins(write, tmp_path, capsys, command):
    example = read_alignments(EXAMPLE_ALIGNMENT)[0]
    rows = [decode(example.sequence(row)[0]) for row in range(0, example.rows, 20)]
    source = write([RAW[0], *rows])
    inputs = [EXAMPLE_STRUCTURE, source, "--no-image"] if command == "run" else [source]
    folder = tmp_path / "results"
    assert main([command, *map(str, inputs), "-o", str(folder), "--runs", "1"]) == 0
    assert f"Aligned {len(rows)} of {len(rows) + 1}" in capsys.readouterr().out
    with (folder / "sequences.tsv").open() as stream:
        table = list(csv.DictReader(stream, delimiter="\t"))
    assert [row["name"] for row in table] == [f"s{n}" for n in range(len(rows) + 1)]
    assert table[0]["node"] == ""

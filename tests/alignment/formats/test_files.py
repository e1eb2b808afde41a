"""Archives, files of other kinds, limits, and real programs' output."""

import bz2
import csv
import gzip
import io
import lzma
import tarfile
import zipfile

import pytest
from alignment.formats.spelling import fasta, spell

from smrf_pymol.alignment.formats import is_nucleotide, limits, read_alignments, source
from smrf_pymol.errors import InputError

TEXT = b">a\nMKVLE\n>b\nMR-LE\n"
ATOM = (
    "ATOM      1  N   VAL A   1      -3.526  15.758  14.900  1.00 20.00           N\n"
)


def zipped(content, names=("msa/a.fa", "__MACOSX/msa/._a.fa")):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(zipfile.ZipInfo(name), content)
    return packed.getvalue()


def tarred():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("uniref.a3m"))
    return packed.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, zipped])
def test_archives(read, refusal, pack):
    packed = pack(TEXT)
    assert spell(read(packed, "protéine 1, copy.a3m")) == ["MKVLE", "MR-LE"]
    assert "archive is cut short" in refusal(packed[:-9])
    for place in range(len(packed)):
        damaged = bytearray(packed)
        damaged[place] ^= 0xFF
        try:
            rows = spell(read(bytes(damaged)))
        except InputError:
            continue
        assert rows == ["MKVLE", "MR-LE"]


OTHER_FILES = {
    "is empty": b" \n",
    "binary": bytes(range(1, 256)),
    "UTF-16": TEXT.decode().encode("utf-16"),
    "RTF": b"{\\rtf1\\ansi\n>a\\\nMKV}",
    "office document": zipped(b"", ["[Content_Types].xml", "word/document.xml"]),
    "zip archive of 2 files": zipped(TEXT, ["a", "b"]),
    "tar archive": tarred(),
    "packed twice": gzip.compress(gzip.compress(TEXT)),
    "web page": b"<!DOCTYPE html>\n<pre>\n" + TEXT,
    "is a structure": ATOM * 3,
    "structure first": "data_1ABC\n#\n_entry.id 1ABC\n",
    "no known alignment format": "Dear all,\nthe file is attached.\nBest wishes, Jo\n",
}


@pytest.mark.parametrize("words", OTHER_FILES)
def test_other_files(refusal, words):
    assert words in refusal(OTHER_FILES[words])


def test_paths_that_are_no_file(tmp_path):
    (tmp_path / "file").touch()
    for name, words in [
        ("absent", "no such file"),
        (".", "is a folder"),
        ("file/below", "cannot be read"),
    ]:
        with pytest.raises(InputError, match=words):
            read_alignments(tmp_path / name)


@pytest.mark.parametrize(
    ("limit", "unit"),
    [
        ("MAX_ROWS", "sequences"),
        ("MAX_COLUMNS", "columns"),
        ("MAX_LINES", "lines"),
        ("MAX_BYTES", "bytes"),
    ],
)
def test_limits(refusal, monkeypatch, limit, unit):
    monkeypatch.setattr(source, "_CHUNK", 16)
    monkeypatch.setattr(limits, limit, 4)
    assert f"limit of 4 {unit}" in refusal(TEXT * 5)


def test_a_bomb_is_refused_before_its_end(refusal):
    """The damage at the end would give another message if it were reached."""
    for unit, words in ((b">\nA\n", "sequences"), (b"AAAA", "columns")):
        assert words in refusal(gzip.compress(unit * 2**20, 1) * 4 + b"damage")


def test_declared_sizes_are_checked_before_reading(refusal):
    assert "limit of 2,000,000 sequences" in refusal("3000000 10\na MKV\n")


def test_long_text_is_measured_and_then_read(read, monkeypatch):
    monkeypatch.setattr(source, "_CHUNK", 16)
    assert read(gzip.compress(TEXT * 100)).rows == 200


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("ACGTTGCA--ACGTNNNNNNNNRYACGT", True),
        ("acguugcaacgu", True),
        ("GAGAGSGAGAGSGAGAGYGAGAGSGAAG", False),
        ("GGAGQGGAGAAAAAAGGAGQGGYGGLGS", False),
        ("MKTACGTACGTCANTCGAELP", False),
        ("----", False),
    ],
)
def test_nucleotides(read, row, expected):
    assert is_nucleotide(read(fasta("ab", [row, row], 60))) is expected


def test_real_files_give_their_counts(shared_data):
    folder = shared_data / "formats"
    with (folder / "index.tsv").open(encoding="utf-8") as index:
        entries = list(csv.DictReader(index, delimiter="\t"))
    for entry in entries:
        path = folder / entry["file"]
        if not entry["sequences"]:
            words = "no known" if entry["format"] == "output" else "is a structure"
            with pytest.raises(InputError, match=words):
                read_alignments(path)
            continue
        found = read_alignments(path)
        assert (
            {alignment.format for alignment in found},
            ",".join(str(alignment.rows) for alignment in found),
            ",".join(str(alignment.columns) for alignment in found),
            is_nucleotide(found[0]),
        ) == (
            {entry["format"]},
            entry["sequences"],
            entry["alignment_columns"],
            "nucleotides" in entry["special"],
        ), path.name


def test_real_cma(shared_data):
    (alignment,) = read_alignments(shared_data / "formats" / "fikk.cma")
    assert (alignment.format, alignment.rows, alignment.columns) == ("cma", 24, 255)

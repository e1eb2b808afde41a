"""The whole pipeline: the same family gives the same scores, however it was saved."""

import bz2
import gzip

import numpy as np
import pytest
from datasets import read_tsv
from helpers import correlation, trypsin_rows, write_fasta

from smrf_pymol import smrf
from smrf_pymol.alignment.file import AlignmentFile
from smrf_pymol.analysis import analyze
from smrf_pymol.errors import InputError
from smrf_pymol.options import Options
from smrf_pymol.plugin.headless import read_structure_file
from smrf_pymol.scales import SCALES

SAVED_AS = {
    "windows": lambda data: data.replace(b"\n", b"\r\n"),
    "byte-order mark": lambda data: b"\xef\xbb\xbf" + data,
    "lower case": bytes.lower,
    "blank lines": lambda data: data.replace(b"\n", b"\n\n"),
    "title": lambda data: b"My trypsins, 2 January\n" + data,
    "reversed": lambda data: b">" + b">".join(data.split(b">")[:0:-1]),
    "doubled": lambda data: data + data,
    "gzip": gzip.compress,
    "bzip2": bz2.compress,
}


def assert_same_scores(left, right, least):
    for score in SCALES.keys() - {"specificity"}:
        assert correlation(left.scores(score), right.scores(score)) > least, score
    assert correlation(left.pair_z, right.pair_z) > least


@pytest.mark.parametrize("variant", SAVED_AS)
def test_files_as_people_save_them(trypsin, analysis, family, tmp_path, variant):
    path = tmp_path / "protéases, à sérine.a3m"
    path.write_bytes(SAVED_AS[variant](family.read_bytes()))
    result = smrf("3tgi", path, hierarchy=0, _self=trypsin)
    assert_same_scores(analysis, result, 0.999)
    assert result.effective_rows == pytest.approx(analysis.effective_rows)


def test_a_ten_times_tighter_tolerance_changes_little(trypsin, analysis, family):
    tight = smrf("3tgi", family, hierarchy=0, tolerance=1e-6, _self=trypsin)
    assert tight.field.evaluations > analysis.field.evaluations
    assert correlation(analysis.scores("nw"), tight.scores("nw")) > 0.995


@pytest.mark.parametrize("weights", ["henikoff", "identity", "none"])
def test_other_weights_agree_broadly(trypsin, analysis, family, weights):
    result = smrf("3tgi", family, hierarchy=0, weights=weights, _self=trypsin)
    assert 0.9 < correlation(analysis.scores("nw"), result.scores("nw")) < 1
    assert result.effective_rows[0] < 368


def test_two_rows_give_finite_scores(trypsin, tmp_path):
    path = write_fasta(tmp_path / "two.fa", trypsin_rows()[:2])
    result = smrf("3tgi", path, _self=trypsin)
    assert result.field.converged
    assert np.isfinite(result.pair_z).all()
    assert np.isfinite(result.column_scores["nw"]).all()


def test_every_real_pair_of_files_runs_or_is_refused_rightly(shared_data):
    folder, refusals = shared_data / "formats", {}
    entries = [entry for entry in read_tsv(folder / "index.tsv") if entry["sequences"]]
    for entry in entries:
        try:
            family = AlignmentFile.read(folder / entry["file"])
        except InputError as error:
            refusals[entry["file"]] = str(error).split(": ")[1].split(";")[0]
            continue
        if entry["paired_with"]:
            structure = read_structure_file(folder / entry["paired_with"])
            result = analyze(structure, family, Options(runs=2))
            assert result.field.converged, entry["file"]
            for number, protein in enumerate(result.match.proteins):
                assert protein.identity > 0.9, entry["file"]
                assert result.chain_coverage(number) > 0.95, entry["file"]
    assert refusals == {
        "clustal_muscle_dna.aln": "holds nucleotides",
        "colabfold_query_only.a3m": "holds a single sequence",
    }

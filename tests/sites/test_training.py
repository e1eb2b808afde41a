"""The regression, the metrics, and the retraining command on a small folder."""

import gzip
import shutil
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import relatives, trypsin_rows, write_fasta
from scipy.optimize import minimize
from scipy.special import expit

from smrf_pymol.alignment.alphabet import decode
from smrf_pymol.plugin.commands import EXAMPLE_STRUCTURE
from smrf_pymol.sites.models import BUNDLED, Predictors, bundled_predictors
from smrf_pymol.training.__main__ import main
from smrf_pymol.training.fitting import folds
from smrf_pymol.training.metrics import auc, average_precision, top_precision
from smrf_pymol.training.regression import fit_logistic


def test_regression_matches_a_general_minimiser():
    rng = np.random.default_rng(0)
    values, weights = rng.normal([0, 50], [1, 20], (300, 2)), rng.random(300)
    targets = rng.random(300) < expit(values @ [2, 0.05] - 5)
    spread = np.sqrt(np.cov(values.T, aweights=weights, ddof=0).diagonal())

    def loss(at):
        chances = expit(values @ (at[:2] / spread) + at[2])
        likelihoods = np.where(targets, chances, 1 - chances)
        return -weights @ np.log(likelihoods) + 3 * at[:2] @ at[:2] / 2

    expected = minimize(loss, np.zeros(3)).x / [*spread, 1]
    model = fit_logistic("ab", values, targets, weights, 3)
    assert [*model.weights, model.intercept] == pytest.approx(expected, rel=1e-3)
    edge, beyond = model({"a": np.array([values[:, 0].max(), 1e9]), "b": np.zeros(2)})
    assert edge == beyond


def test_metrics_match_their_definitions():
    rng = np.random.default_rng(0)
    labels = rng.random(300) < 0.1
    scores = (rng.normal(size=300) + labels).round(1)
    margins = np.subtract.outer(scores[labels], scores[~labels])
    assert auc(scores, labels) == pytest.approx((np.sign(margins).mean() + 1) / 2)
    precisions = [labels[scores >= score].mean() for score in scores[labels]]
    assert average_precision(scores, labels) == pytest.approx(np.mean(precisions))
    tied = np.array([3, 2, 2, 2, 1]), np.array([1, 1, 0, 0, 1], bool)
    assert top_precision(*tied, share=0.4) == pytest.approx((1 + 1 / 3) / 2)


def test_folds_test_each_entry_once_and_never_split_a_protein():
    entries = [SimpleNamespace(name=n, group=f"p{n % 13}") for n in range(40)]
    tested = []
    for seen, unseen in folds(entries):
        assert not {e.group for e in seen} & {e.group for e in unseen}
        tested += [entry.name for entry in unseen]
    assert sorted(tested) == list(range(40))


def test_the_bundled_file_survives_a_round_trip(tmp_path):
    bundled_predictors().write(tmp_path / "copy.json")
    assert (tmp_path / "copy.json").read_text() == BUNDLED.read_text()


@pytest.fixture
def folder(trypsin, tmp_path):
    """Three entries of the example's inhibitor, and one of trypsin itself."""
    lines = gzip.decompress(EXAMPLE_STRUCTURE.read_bytes()).splitlines(keepends=True)
    inhibitor = b"".join(x for x in lines if x.startswith(b"ATOM") and x[21:22] == b"I")
    sequence = decode(trypsin.structure.codes[trypsin.structure.chains[1]])
    sites = "chain\tresi\tkind\nI\t15\tcatalytic\nI\t17\tligand\nI\t30\tallosteric\n"
    index = "id\tchain\tprotein_group\n"
    for number, name in enumerate(["a", "b", "c", "trypsin"]):
        entry = tmp_path / name
        entry.mkdir()
        (entry / "structure.pdb.gz").write_bytes(gzip.compress(inhibitor))
        write_fasta(entry / "alignment.fasta", relatives(sequence, 30, number))
        (entry / "sites.tsv").write_text(sites)
        index += f"{name}\tI\t{name}\n"
    shutil.copy(EXAMPLE_STRUCTURE, entry / "structure.pdb.gz")
    write_fasta(entry / "alignment.fasta", trypsin_rows()[:30])
    (tmp_path / "index.tsv").write_text(index)
    return tmp_path


def test_retraining_leaves_out_the_example_family(folder, capsys):
    main([str(folder), "-o", str(folder / "out.json")])
    assert "Trained on 3 entries" in capsys.readouterr().out
    trained = Predictors.read(folder / "out.json")
    assert trained.auc["catalytic"] > 0.9
    for name, model in bundled_predictors().models.items():
        assert trained.models[name].names == model.names


def test_retraining_without_a_kind_of_site_says_so(folder):
    for path in folder.glob("*/sites.tsv"):
        path.write_text(path.read_text().replace("allosteric", "ligand"))
    with pytest.raises(SystemExit, match="Too few proteins have allosteric"):
        main([str(folder), "-o", str(folder / "out.json")])
    assert not (folder / "out.json").exists()


@pytest.mark.parametrize("index", [None, "name\nx\n", "id\tchain\tprotein_group\n"])
def test_retraining_from_a_wrong_folder_says_so(tmp_path, index):
    if index:
        (tmp_path / "index.tsv").write_text(index)
    with pytest.raises(SystemExit, match=r"index\.tsv"):
        main([str(tmp_path), "-o", str(tmp_path / "out.json")])

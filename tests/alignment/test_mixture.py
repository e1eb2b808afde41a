"""Dirichlet mixtures: BILD, fitting, and the one that is bundled."""

import numpy as np
import pytest
from scipy.special import gammaln, logsumexp

from smrf_pymol.alignment.alphabet import GAP, encode
from smrf_pymol.alignment.columns import BACKGROUND
from smrf_pymol.alignment.mixture import Mixture, bundled_mixture
from smrf_pymol.training.mixture import column_tables, drawn, fit


def counts(letters):
    return np.bincount(encode(letters), minlength=GAP).astype(float)


@pytest.fixture(scope="module")
def published(shared_data):
    return Mixture.read(shared_data / "dirichlet-mixture.tsv")


def test_check_values(published):
    arginine, aspartate = counts("R" * 10), counts("D" * 10)
    assert [
        published.bild(counts("W" * 10)),
        published.bild(counts("LLLLLIIIVV")),
        published.delta_bild(arginine, aspartate),
        published.delta_bild(arginine, arginine),
    ] == pytest.approx([35.782, 10.075, 13.636, -5.406], abs=1e-3)


def test_the_bundled_mixture_is_a_distribution():
    mixture, one = bundled_mixture(), np.eye(GAP)
    assert np.exp(mixture.log_probability(one)) == pytest.approx(mixture.mean, 1e-4)
    pairs = np.exp(mixture.log_probability(one[:, None] + one))
    assert pairs.sum() == pytest.approx(1, 1e-4)
    assert mixture.mean == pytest.approx(BACKGROUND, abs=0.02)
    assert mixture.bild(counts("W")) == 0
    assert mixture.bild(counts("ILV")) > 0 > mixture.bild(counts("DWP"))


def test_it_beats_the_published_one_on_unseen_columns(published, shared_data):
    _, unseen = column_tables(shared_data / "sites")
    for table in unseen[::4], drawn(unseen, 10, np.random.default_rng(0)):
        ours = bundled_mixture().log_probability(table).sum()
        assert ours > published.log_probability(table).sum()


def test_fitting_recovers_a_mixture(tmp_path):
    random = np.random.default_rng(0)
    parameters = np.array([[2.0] * 10 + [0.2] * 10, [0.1] * 10 + [0.5] * 10])
    columns = [random.dirichlet(parameters[int(i < 600)]) for i in range(2000)]
    mixture = fit(random.multinomial(40, columns), 2, random)
    assert mixture.weights == pytest.approx([0.7, 0.3], abs=0.02)
    assert mixture.parameters == pytest.approx(parameters, rel=0.25)
    (tmp_path / "m.tsv").write_text(mixture.text())
    again = Mixture.read(tmp_path / "m.tsv")
    assert again.parameters == pytest.approx(mixture.parameters, rel=1e-4)


def slow_log_probability(mixture, counts):
    before, after = mixture.parameters, mixture.parameters + counts[..., None, :]
    joint = (gammaln(after) - gammaln(before)).sum(axis=-1)
    joint += gammaln(before.sum(axis=-1)) - gammaln(after.sum(axis=-1))
    return logsumexp(joint, b=mixture.weights, axis=-1)


def test_single_precision_holds_for_a_million_rows():
    mixture, random = bundled_mixture(), np.random.default_rng(0)
    sizes = np.append(0, np.geomspace(1e-3, 1e6, 500))
    for spread in 0.02, 0.3, 5:
        counts = sizes[:, None] * random.dirichlet(np.full(GAP, spread), len(sizes))
        errors = mixture.log_probability(counts) - slow_log_probability(mixture, counts)
        assert (abs(errors) < 1e-4 + 1e-6 * sizes).all()


def test_posterior_is_the_ratio_of_probabilities():
    mixture, random = bundled_mixture(), np.random.default_rng(0)
    counts = random.gamma(0.2, np.geomspace(1e-3, 1e4, 40)[:, None], (40, 20))
    added = slow_log_probability(mixture, counts[:, None] + np.eye(20))
    exact = np.exp(added - slow_log_probability(mixture, counts)[:, None])
    assert mixture.posterior(counts) == pytest.approx(exact, rel=5e-3)

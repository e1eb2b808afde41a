"""What the predictors find in trypsin, and what must not change it."""

from dataclasses import replace

import numpy as np
import pytest
from benchmarks.sites_atoms import atoms_of, with_atoms
from helpers import correlation, trypsin_rows
from scipy.spatial.transform import Rotation
from scipy.special import logit

from smrf_pymol.sites.models import bundled_predictors
from smrf_pymol.sites.prediction import descriptions, predict_sites
from smrf_pymol.sites.scoring import KINDS, SCORE_NAMES, all_features
from smrf_pymol.structure.build import build_structure
from smrf_pymol.training.entries import analyse_entry, site_inputs

TRIAD = {"H57", "D102", "S195"}


def predict(analysis):
    return predict_sites(*site_inputs(analysis))


def labels(analysis, nodes):
    residues = analysis.match.residue_of_node()[list(nodes)]
    return {analysis.structure.label(residue) for residue in residues}


def best(analysis, score, count):
    return labels(analysis, np.argsort(-predict(analysis).scores[score])[:count])


def assert_alike(left, right, least=0.99):
    for name in SCORE_NAMES:
        assert correlation(left.scores[name], right.scores[name]) > least, name


def moved(atoms, shift=0, **identifiers):
    return [
        atom._replace(
            residue=atom.residue._replace(**identifiers),
            point=tuple(np.add(atom.point, shift)),
        )
        for atom in atoms
    ]


@pytest.fixture(scope="module")
def prediction(trypsin):
    return predict(trypsin)


@pytest.fixture(scope="module")
def enzyme(trypsin):
    return [a for a in atoms_of(trypsin.structure) if a.residue.chain == "E"]


def test_finds_the_catalytic_triad(trypsin, prediction):
    assert best(trypsin, "catalytic", 5) >= TRIAD
    assert labels(trypsin, prediction.sites[0].nodes) >= TRIAD


def test_scores_are_probabilities_wherever_conservation_is_known(trypsin, prediction):
    unknown = np.isnan(trypsin.column_scores["conservation"])
    for values in prediction.scores.values():
        assert (np.isnan(values) == unknown).all()
        assert ((values[~unknown] > 0) & (values[~unknown] < 1)).all()


def test_site_joins_the_predictors_that_are_not_weak(trypsin, prediction):
    scores = prediction.scores
    assert set(prediction.weak) & {"site", *KINDS} == {"allosteric"}
    neither = (1 - scores["catalytic"]) * (1 - scores["binding"])
    assert scores["site"] == pytest.approx(1 - neither, nan_ok=True)
    trusting = replace(bundled_predictors(), auc={})
    joined = predict_sites(*site_inputs(trypsin), trusting).scores["site"]
    assert joined == pytest.approx(
        1 - neither * (1 - scores["allosteric"]), nan_ok=True
    )


def test_contributions_add_up_to_the_log_odds(prediction):
    for kind in ("binding", "allosteric"):
        rest = logit(prediction.scores[kind]) - prediction.contributions[kind].sum(1)
        assert np.nanstd(rest) < 1e-9


def test_reasons_are_the_largest_contributions(prediction):
    scores = prediction.scores["site"]
    for node, sign in ((np.nanargmax(scores), 1), (np.nanargmin(scores), -1)):
        reasons = prediction.reasons(node)
        sizes = np.sort(np.abs(prediction.contributions["site"][node]))[::-1]
        assert [abs(reason.log_odds) for reason in reasons] == list(sizes[:3])
        assert np.sign(reasons[0].log_odds) == sign


def test_bundled_models_have_exactly_the_computed_features(trypsin):
    description = next(descriptions(*site_inputs(trypsin)))
    models = bundled_predictors().models
    assert models["first binding"].names == tuple(description.features)
    for kind in KINDS:
        assert models[kind].names == tuple(all_features(description, models))


@pytest.mark.parametrize("seed", range(3))
def test_rotation_and_translation_change_nothing(analyse, enzyme, prediction, seed):
    points = Rotation.random(random_state=seed).apply([a.point for a in enzyme]) + 300
    atoms = [
        atom._replace(point=tuple(point))
        for atom, point in zip(enzyme, points.round(3), strict=True)
    ]
    assert_alike(predict(analyse(build_structure("t", atoms))), prediction)


def test_duplicated_rows_change_nothing(analyse, trypsin, prediction):
    assert_alike(predict(analyse(trypsin.structure, trypsin_rows() * 3)), prediction)


@pytest.mark.parametrize(
    "copy",
    [None, {"shift": 200, "chain": "F"}, {"shift": 0.3, "state": 2}],
    ids=["no inhibitor", "oligomer", "ensemble"],
)
def test_other_chains_change_nothing(analyse, enzyme, prediction, copy):
    atoms = enzyme + (moved(enzyme, **copy) if copy else [])
    found = predict(analyse(build_structure("t", atoms)))
    assert_alike(found, prediction, 0.9999)
    assert found.sites[0].nodes == prediction.sites[0].nodes


def test_copies_fill_each_others_gaps(analyse, enzyme, prediction):
    atoms = enzyme[:-60] + moved(enzyme[80:], 200, chain="F")
    found = predict(analyse(build_structure("t", atoms)))
    assert correlation(found.scores["site"], prediction.scores["site"]) > 0.85


def test_a_cleaved_protein_is_judged_whole(analyse, enzyme):
    cut = next(n for n, atom in enumerate(enzyme) if atom.residue.resi == "148")
    atoms = enzyme[:cut] + moved(enzyme[cut:], chain="F")
    assert best(analyse(build_structure("t", atoms)), "catalytic", 5) >= TRIAD


@pytest.mark.parametrize("names", [("CA",), ("N", "CA", "C", "O")])
def test_models_without_side_chains_keep_the_site(analyse, trypsin, names):
    assert best(analyse(with_atoms(trypsin.structure, names)), "catalytic", 6) >= TRIAD


def test_a_disordered_tail_neither_scores_nor_disturbs(analyse, enzyme, prediction):
    last = [a for a in enzyme if a.residue == enzyme[-1].residue]
    outward = np.subtract(last[0].point, np.mean([a.point for a in enzyme], axis=0))
    step = 3.8 * outward / np.linalg.norm(outward)
    tail = [a for n in range(1, 81) for a in moved(last, n * step, resi=str(300 + n))]
    atoms = [a._replace(b_factor=95) for a in enzyme]
    atoms += [a._replace(b_factor=30, rank=len(enzyme)) for a in tail]
    rows = [row + trypsin_rows()[0][-1] * 80 for row in trypsin_rows()]
    found = predict(analyse(build_structure("t", atoms), rows, predicted="yes"))
    scores = found.scores["site"]
    assert correlation(scores[:-80], prediction.scores["site"]) > 0.98
    assert scores[-80:].max() < 0.2


def test_a_short_peptide_gets_scores(analyse, trypsin, enzyme):
    atoms = [a for a in enzyme if a.residue in trypsin.structure.residues[:12]]
    rows = [row[:12] for row in trypsin_rows()]
    found = predict(analyse(build_structure("t", atoms), rows, query="1"))
    assert np.isfinite(found.scores["site"]).all()


def test_an_unscored_node_has_no_reasons(analyse, enzyme):
    found = predict(analyse(build_structure("t", enzyme[:-60])))
    assert found.reasons(len(found.scores["site"]) - 1) == []


def test_myoglobin_binds_but_is_no_enzyme(shared_data):
    scores = predict(analyse_entry(shared_data / "sites" / "1a6mA_misc")).scores
    assert np.nanmax(scores["catalytic"]) < 0.3
    assert np.nanmax(scores["binding"]) > 0.7


def test_a_copy_with_no_reliable_atoms_still_gets_scores(trypsin):
    *inputs, doubtful = site_inputs(trypsin)
    scores = predict_sites(*inputs, np.ones_like(doubtful)).scores["site"]
    assert (np.isnan(scores) == np.isnan(trypsin.column_scores["conservation"])).all()

"""Applying the models to one body's features."""

from collections.abc import Mapping

import numpy as np

from ..arrays import Table
from ..scales import KINDS
from .evidence import Features
from .features import GROUPS, Description, enzyme_features, second_pass
from .models import Logistic, Predictors

#: The kinds whose first-pass probabilities are features in the second pass.
FIRST_PASS = ("catalytic", "binding")
#: The models of Jeong & Kim 2016, ``nw`` with one measure of conservation, by name.
PAPER_MODELS = {
    f"{kind}_{measure}": (kind, measure) for kind in KINDS for measure in ("kld", "jsd")
}
SCORE_NAMES = ("site", *KINDS, *PAPER_MODELS)
#: A predictor whose cross-validated AUC is below this is weak.
LEAST_AUC = 0.8


def weak_scores(predictors: Predictors) -> tuple[str, ...]:
    """Return the names of the scores that rank residues poorly."""
    return tuple(name for name, auc in predictors.auc.items() if auc < LEAST_AUC)


def all_features(description: Description, models: Mapping[str, Logistic]) -> Features:
    """Run the first pass, and return the features of the second."""
    features = description.features
    first = {kind: models[f"first {kind}"](features) for kind in FIRST_PASS}
    return features | second_pass(description, first)


def score_body(
    description: Description, predictors: Predictors
) -> tuple[dict[str, Table], dict[str, Table]]:
    """Return the residues' probabilities, and their log odds from each of `GROUPS`.

    The log odds are relative to the body's average residue.
    """
    models, evidence = predictors.models, description.evidence
    features = all_features(description, models)
    scores = {kind: models[kind](features) for kind in KINDS}
    parts = {}
    for kind in KINDS:
        grouped = _contributions(kind, features, models)
        parts[kind] = grouped - [evidence.average(group) for group in grouped.T]

    # Many proteins without known catalytic residues are enzymes all the same, so the
    # model's answer is read relative to what it gives a known one.
    enzyme = models["enzyme"](enzyme_features(description, scores["binding"]))[0]
    scores["catalytic"] *= min(enzyme / predictors.typical_enzyme, 1)

    strong = [k for k in KINDS if k not in weak_scores(predictors)] or list(KINDS)
    chances = np.array([scores[kind] for kind in strong])
    scores["site"] = 1 - (1 - chances).prod(axis=0)
    shares = chances / chances.sum(axis=0)
    parts["site"] = np.einsum("kr,krg->rg", shares, [parts[kind] for kind in strong])
    for name in PAPER_MODELS:
        scores[name] = models[name](dict(evidence.scores))
    return scores, parts


def _contributions(
    kind: str, features: Features, models: Mapping[str, Logistic]
) -> Table:
    """Split the log odds by group, as the first pass does, if there is one.

    The second pass's own weights would mislead: it sees the neighbours' conservation
    again in their predictions, and may offset one against the other.
    """
    first = models.get(f"first {kind}", models[kind])
    grouped = first.terms(features) @ first.membership
    rest = models[kind].terms(features).sum(axis=1) - grouped.sum(axis=1)
    grouped[:, list(GROUPS).index("second pass")] += rest
    return grouped

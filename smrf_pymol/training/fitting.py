"""Fitting all the predictors, and cross-validating them by protein."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Table
from ..errors import InputError
from ..scales import KINDS
from ..sites.evidence import Features
from ..sites.features import enzyme_features
from ..sites.models import Logistic, Predictors
from ..sites.scoring import (
    FIRST_PASS,
    PAPER_MODELS,
    SCORE_NAMES,
    all_features,
    score_body,
)
from .entries import Entry
from .metrics import auc, measure
from .regression import fit_logistic

FOLDS = 5
_PENALTIES = {"catalytic": 70.0, "binding": 100.0, "allosteric": 1000.0, "enzyme": 2.0}
_PAPER_PENALTY = 1e-3
#: Cross-validation cannot know its own outcome, so it takes ``site`` to be made of the
#: kinds in the ``site`` label.
_ASSUMED_AUC = {"allosteric": 0.5}

#: By the score's name, then by the entry's: a value for each residue of its body.
type Scores = dict[str, dict[str, Table]]


def train(entries: Sequence[Entry]) -> Predictors:
    """Fit to all entries, and record how well each score cross-validates.

    Raises
    ------
    InputError
        If too few proteins have one of the kinds of site.
    """
    scores = cross_validate(entries)
    labels = {name: kind for name, (kind, _) in PAPER_MODELS.items()}
    measured = {
        name: float(measure(entries, scores[name], labels.get(name, name), auc).mean())
        for name in SCORE_NAMES
    }
    return replace(fit_predictors(entries), auc=measured)


def cross_validate(
    entries: Sequence[Entry], keep: Callable[[str], bool] = bool, seed: int = 0
) -> Scores:
    """Score each entry with predictors that have not seen its protein."""
    scores: Scores = {name: {} for name in SCORE_NAMES}
    for seen, unseen in folds(entries, seed):
        predictors = fit_predictors(seen, keep)
        for entry in unseen:
            for name, values in score_body(entry.description, predictors)[0].items():
                scores[name][entry.name] = values
    return scores


def folds(
    entries: Sequence[Entry], seed: int = 0
) -> Iterator[tuple[list[Entry], list[Entry]]]:
    """Yield entries to fit to and entries to test, never splitting a protein."""
    groups = np.random.default_rng(seed).permutation(sorted({e.group for e in entries}))
    for fold in range(FOLDS):
        unseen = set(groups[fold::FOLDS])
        yield (
            [entry for entry in entries if entry.group not in unseen],
            [entry for entry in entries if entry.group in unseen],
        )


def fit_predictors(
    entries: Sequence[Entry], keep: Callable[[str], bool] = bool
) -> Predictors:
    """Fit every model. Those of residues use the features whose names pass `keep`."""

    def fit(kind: str, features: list[Features]) -> Logistic:
        names = list(filter(keep, features[0]))
        return _fit_residues(entries, features, names, kind, _PENALTIES[kind])

    for kind in KINDS:
        if not any(entry.labels[kind].any() for entry in entries):
            raise InputError(
                f"Too few proteins have {kind} residues; add some that do."
            )
    first = [entry.description.features for entry in entries]
    models = {f"first {kind}": fit(kind, first) for kind in FIRST_PASS}
    second = [all_features(entry.description, models) for entry in entries]
    models |= {kind: fit(kind, second) for kind in KINDS}

    proteins = [
        enzyme_features(entry.description, models["binding"](features))
        for entry, features in zip(entries, second, strict=True)
    ]
    enzymes = np.array([entry.labels["catalytic"].any() for entry in entries])
    values = np.array([np.concatenate(list(p.values())) for p in proteins])
    weights = _entry_weights(entries)
    models["enzyme"] = fit_logistic(
        list(proteins[0]), values, enzymes, weights, _PENALTIES["enzyme"]
    )
    answers = [models["enzyme"](protein)[0] for protein in proteins]
    typical = float(np.average(answers, weights=weights * enzymes))

    columns = [dict(entry.description.evidence.scores) for entry in entries]
    for name, (kind, other) in PAPER_MODELS.items():
        models[name] = _fit_residues(
            entries, columns, ["nw", other], kind, _PAPER_PENALTY
        )
    return Predictors(models, typical, _ASSUMED_AUC)


def _fit_residues(
    entries: Sequence[Entry],
    features: list[Features],
    names: list[str],
    label: str,
    penalty: float,
) -> Logistic:
    """Fit to the entries that have the label; in the others nobody may have looked."""
    used = [n for n, entry in enumerate(entries) if entry.labels[label].any()]
    values, targets = [], []
    for number in used:
        scored = entries[number].description.evidence.scored
        values.append(np.array([features[number][name] for name in names]).T[scored])
        targets.append(entries[number].targets(label)[scored])
    weights = _entry_weights([entries[n] for n in used]).repeat(list(map(len, targets)))
    return fit_logistic(
        names, np.vstack(values), np.concatenate(targets), weights, penalty
    )


def _entry_weights(entries: Sequence[Entry]) -> Table:
    """Let each protein count once, however many entries it has."""
    sizes = Counter(entry.group for entry in entries)
    return np.array([1 / sizes[entry.group] for entry in entries])

"""The logistic models behind the predictions, and the file that holds them."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np
from scipy.special import expit

from ..arrays import Table
from .evidence import Features
from .features import GROUPS, group_of

BUNDLED = Path(__file__).parents[1] / "data" / "sites.json"


@dataclass(frozen=True, eq=False)
class Logistic:
    """Log odds that are linear in named features.

    Attributes
    ----------
    names, weights, intercept
        The weights apply to the features in their own units.
    least, most
        The range seen in training. Features are held within it, so that a protein of
        an unusual size or shape is not given extreme odds for that alone.
    """

    names: tuple[str, ...]
    weights: Table
    intercept: float
    least: Table
    most: Table

    def terms(self, features: Features) -> Table:
        """Return each item's log odds from each feature.

        A feature that is not given counts as 0, so that the pipeline can still run to
        retrain after one has been renamed.
        """
        absent = np.zeros_like(next(iter(features.values())))
        values = np.array([features.get(name, absent) for name in self.names]).T
        return values.clip(self.least, self.most) * self.weights

    def probabilities(self, terms: Table) -> Table:
        """Return each item's probability, given its `terms`."""
        return expit(terms.sum(axis=1) + self.intercept)

    def __call__(self, features: Features) -> Table:
        return self.probabilities(self.terms(features))

    @cached_property
    def membership(self) -> Table:
        """Features by `GROUPS`, 1 where the feature is in the group."""
        groups = np.array([group_of(name) for name in self.names])
        return np.equal.outer(groups, list(GROUPS)).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Predictors:
    """Everything that training produces.

    Attributes
    ----------
    models
        By the name of the score or of the step.
    typical_enzyme
        The ``enzyme`` model's mean answer for proteins with known catalytic residues.
    auc
        Each score's cross-validated AUC, as a mean over proteins.
    """

    models: Mapping[str, Logistic]
    typical_enzyme: float
    auc: Mapping[str, float]

    def write(self, path: Path) -> None:
        """Write JSON with a line for each feature."""
        models = {
            name: {
                "intercept": _short(model.intercept),
                "weight, least, most": {
                    feature: [_short(number) for number in numbers]
                    for feature, *numbers in zip(
                        model.names, model.weights, model.least, model.most, strict=True
                    )
                },
            }
            for name, model in self.models.items()
        }
        content = {
            "auc": {name: round(value, 3) for name, value in self.auc.items()},
            "typical_enzyme": _short(self.typical_enzyme),
            "models": models,
        }
        text = json.dumps(content, indent=1)
        text = re.sub(r"\[\s+(\S+)\s+(\S+)\s+(\S+)\s+]", r"[\1 \2 \3]", text)
        path.write_text(text + "\n", encoding="utf-8")

    @classmethod
    def read(cls, path: Path) -> "Predictors":
        """Read what `write` wrote."""
        content = json.loads(path.read_text(encoding="utf-8"))
        models = {}
        for name, model in content["models"].items():
            rows = model["weight, least, most"]
            weights, least, most = np.array(list(rows.values())).T
            models[name] = Logistic(
                tuple(rows), weights, model["intercept"], least, most
            )
        return cls(models, content["typical_enzyme"], content["auc"])


@cache
def bundled_predictors() -> Predictors:
    """Return the predictors that come with the package."""
    return Predictors.read(BUNDLED)


def _short(number: float) -> float:
    return float(f"{number:.5g}")

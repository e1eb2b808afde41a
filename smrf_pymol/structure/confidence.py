"""Recognise a predicted model by the pLDDT in its B-factor column."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from .model import Structure


def plddt(structure: Structure, predicted: str) -> NDArray[np.float64] | None:
    """Return each residue's pLDDT from 0 to 100, or None for an experiment.

    `predicted` is ``yes``, ``no`` or ``auto``.
    """
    values = structure.b_factors
    if values.max() <= 1:
        values = values * 100
    if predicted == "auto":
        return values if _looks_like_plddt(structure, values) else None
    return values if predicted == "yes" else None


def _looks_like_plddt(structure: Structure, values: NDArray[np.float64]) -> bool:
    """Tell pLDDT from B-factors, since PyMOL keeps no record of a model's origin.

    Both vary smoothly along the chain, unlike scores that other programs leave there.
    But pLDDT is highest in the core, with a tail of low values, and B-factors are
    lowest in the core, with a tail of high ones.
    """
    # Residues that were added by hand, and ligands read as residues, may have none.
    given = values > 0
    values = values[given]
    if len(values) < max(10, 0.9 * len(given)) or not 30 <= values.max() <= 100:
        return False
    deviation = _standard(values)
    if np.mean(deviation[1:] * deviation[:-1]) < 0.5:
        return False
    crowding = KDTree(structure.beta).query_ball_point(
        structure.beta, 10, return_length=True
    )
    with_core = np.mean(deviation * _standard(crowding[given]))
    low_tail = values.max() >= 60 and np.mean(deviation**3) < -1
    return bool(with_core > 0.2 or (with_core > -0.2 and low_tail))


def _standard(values: NDArray[np.float64]) -> NDArray[np.float64]:
    return (values - values.mean()) / (values.std() + 1e-6)

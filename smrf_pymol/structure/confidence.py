"""Recognise a predicted model by the pLDDT in its B-factor column."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from .model import BACKBONE, Structure

#: By how much a prediction's side chains may exceed their C-alphas, on average.
_MOST_EXCESS = 0.2


def plddt(structure: Structure, predicted: str) -> NDArray[np.float64] | None:
    """Return each residue's pLDDT from 0 to 100, or None for an experiment.

    `predicted` is ``yes``, ``no`` or ``auto``.
    """
    alpha, atoms = structure.atom_names == "CA", structure.atom_b_factors
    if atoms[alpha].max() <= 1:
        atoms = atoms * 100
    values = atoms[alpha]
    if predicted != "auto":
        return values if predicted == "yes" else None
    # Side chains move more than the backbone, and are predicted no better.
    side = ~np.isin(structure.atom_names, BACKBONE)
    excess = (atoms - values[structure.atom_residues])[side]
    if excess.sum() > _MOST_EXCESS * len(excess):
        return None
    return values if _looks_like_plddt(structure, values) else None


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

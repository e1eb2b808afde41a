"""Features from where a residue lies: its burial, its backbone and its pocket."""

import numpy as np
from scipy.special import expit

from ..arrays import Table
from .body import SIDE_ATOMS, Body
from .evidence import Evidence, Features
from .lining import Lining
from .neighbours import Neighbours


def relative(values: Table) -> Table:
    """Return values as shares of the protein's largest."""
    return values / (values.max() + 1e-6)


def burial_features(
    body: Body, evidence: Evidence, around: dict[str, Neighbours]
) -> Features:
    """Measure how deep each residue lies, in its surroundings and in the whole."""
    atoms = (SIDE_ATOMS[body.codes] + 4.0) * body.solid
    features = {
        f"atoms, {where}": around[where].total(atoms)
        for where in ("C-beta", "9 A", "14 A", "22 A")
    }
    features["relative atoms, 22 A"] = evidence.standard(features["atoms, 22 A"])
    centre = np.average(body.alpha, axis=0, weights=evidence.trusted + 1e-9)
    radii = np.linalg.norm(body.tips - centre, axis=1)
    features["from the centre"] = radii / (np.sqrt(evidence.average(radii**2)) + 1e-3)
    inward = around["22 A"].mean(body.alpha - centre, atoms) + centre
    offset = np.linalg.norm(body.tips - inward, axis=1)
    features["from the local centre"] = offset
    features["pointing out"] = offset - np.linalg.norm(body.alpha - inward, axis=1)
    return features


def backbone_features(body: Body) -> Features:
    """Tell helix and strand from C-alpha distances, here and a turn to either side."""
    places = np.arange(len(body))

    def shifted(values: Table, by: int) -> Table:
        return values.take(places + by, axis=0, mode="clip")

    three, four = (
        np.linalg.norm(shifted(body.alpha, by) - shifted(body.alpha, -2), axis=1)
        for by in (1, 2)
    )
    shapes = {
        "helix": np.exp(-((four - 6.2) ** 2) - (three - 5.2) ** 2),
        "strand": expit(1.5 * (four - 12)),
    }
    return {
        f"{name} {where}": shifted(shape, by)
        for name, shape in shapes.items()
        for where, by in (("before", -3), ("here", 0), ("after", 3))
    }


def pocket_features(
    body: Body, lining: Lining, around: dict[str, Neighbours]
) -> Features:
    """Measure the hollows that each residue touches, whatever lines them."""
    extent = lining.room
    for _ in range(3):
        extent = lining.pooled(extent) / (lining.nearby + 1)
    volume = np.log1p(lining.touches @ lining.room)
    depth, side_depth = (
        lining.touches @ lining.depth,
        lining.side_touches @ lining.depth,
    )
    features = {
        "exposure": np.log1p(lining.exposure),
        "side-chain exposure": np.log1p(lining.side_exposure),
        "backbone exposure": np.log1p(lining.exposure - lining.side_exposure),
        "enclosure": lining.enclosure,
        "depth": np.log1p(depth),
        "side-chain depth": np.log1p(side_depth),
        "backbone depth": np.log1p(depth - side_depth),
        "volume": volume,
        "extent": np.log1p(lining.touches @ extent),
        "relative extent": np.sqrt(relative(lining.touches @ extent)),
    }
    for where in ("14 A", "22 A"):
        means = around[where].mean(volume[:, None], body.solid.astype(np.float64))
        features[f"volume, {where}"] = means[:, 0]
    return features


def conserved_pocket_features(
    evidence: Evidence, rank: Table, lining: Lining, around: dict[str, Neighbours]
) -> Features:
    """Measure the same hollows, weighted by the conservation `rank` of their walls."""
    touched = lining.touches.T
    walls = touched @ (rank * evidence.trusted) / (touched @ evidence.trusted + 0.5)
    walls = lining.pooled(walls) / (lining.nearby + 0.2)
    worth = 5 * lining.room * walls**4
    whole, side = lining.touches @ worth, lining.side_touches @ worth
    return {
        "touched": np.log1p(whole),
        "by side chain": np.log1p(side),
        "by backbone": np.log1p(whole - side),
        "relative": np.sqrt(relative(whole)),
        "best probe": np.sqrt(relative(whole / (lining.touches @ lining.depth + 1))),
    } | {
        f"relative, {where}": np.sqrt(relative(around[where].total(whole)))
        for where in ("14 A", "22 A")
    }

"""The features of each residue, in groups that a reader can make sense of.

A feature's name is its group, a colon, and what it measures.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from ..alignment.alphabet import AMINO_ACIDS, GAP
from ..alignment.columns import Table
from .body import SIDE_ATOMS, Body
from .evidence import Evidence, among
from .lining import Lining, find_lining
from .neighbours import Neighbours, in_sequence, in_space

Features = dict[str, Table]

#: What each group means when it raises a residue's score, and when it lowers it.
GROUPS = {
    "conservation": ("its column is conserved", "its column varies or has gaps"),
    "type": ("its amino acid suits the role", "its amino acid seldom has the role"),
    "coevolution": ("it coevolves as sites do", "it coevolves unlike a site"),
    "neighbours": ("its neighbours are conserved", "its neighbours vary"),
    "chemistry": (
        "the amino acids around it suit a site",
        "the amino acids around it seldom form a site",
    ),
    "burial": ("it lies at a site's usual depth", "it is too exposed or too packed"),
    "backbone": ("its backbone has a site's shape", "its backbone is unlike a site's"),
    "pocket": ("it lines a pocket", "it lines no large pocket"),
    "conserved pocket": ("it faces a conserved pocket", "it faces no conserved pocket"),
    "second pass": ("residues near it score well", "residues near it score poorly"),
}

#: Of the spheres around a side chain's tip, in angstroms.
_RADII = (9, 14, 22)
_CLASSES = {
    letters: among(letters)
    for letters in ("DE", "KR", "H", "C", "G", "P", "STNQ", "FWY", "AVILM")
}
_CLASS_TABLE = np.column_stack(list(_CLASSES.values()))
#: Roughly how readily each side chain does chemistry.
_REACTIVITY = sum(
    weight * among(letters)
    for letters, weight in {
        "H": 1.0, "DE": 0.8, "C": 0.6, "KRY": 0.5, "SN": 0.3, "TQ": 0.2, "W": 0.1
    }.items()
) + np.zeros(GAP + 1)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Description:
    """A body with its first-pass `features`, and what the second pass needs."""

    body: Body
    evidence: Evidence
    features: Features
    around: dict[str, Neighbours]
    lining: Lining


def describe(body: Body, evidence: Evidence) -> Description:
    """Compute the features that do not depend on a prediction."""
    around = {f"{r} A": near for r, near in in_space(body.tips, *_RADII).items()}
    around["C-beta"] = in_space(body.beta, 11)[11]
    around["adjacent"] = in_sequence(len(body), 1)
    around["stretch"] = in_sequence(len(body), 6)
    lining = find_lining(body)
    rank = evidence.rank((3 - evidence.entropy) * evidence.cover)
    trusted = np.full(len(body), np.log1p(evidence.trusted.sum()))
    features = _named(
        {
            "protein": {
                "length": trusted,
                "entropy": np.full(len(body), evidence.average(evidence.entropy)),
            },
            "conservation": _conservation(evidence, rank),
            "type": _type(body, evidence),
            "coevolution": {name: evidence.scores[name] for name in ("nw", "ew", "fc")}
            | {"centrality": evidence.centrality},
            "neighbours": _neighbours(body, evidence, rank, around),
            "chemistry": _chemistry(evidence, around),
            "burial": _burial(body, evidence, around),
            "backbone": _backbone(body),
            "pocket": _pocket(body, lining, around),
            "conserved pocket": _conserved_pocket(evidence, rank, lining, around),
        }
    )
    return Description(body, evidence, features, around, lining)


def second_pass(description: Description, first: dict[str, Table]) -> Features:
    """Return features from the `first` probabilities of the surrounding residues."""
    lining, features = description.lining, {}
    for kind, probabilities in first.items():
        trusted = probabilities * description.evidence.trusted
        for where, near in description.around.items():
            features[f"{kind}, {where}"] = np.sqrt(_relative(near.total(trusted)))
        pocket = lining.depth * lining.pooled(lining.side_touches.T @ trusted)
        features[f"{kind}, pocket"] = np.sqrt(_relative(lining.touches @ pocket))
        by_side = lining.side_touches @ pocket
        features[f"{kind}, pocket by side chain"] = np.sqrt(_relative(by_side))
    return _named({"second pass": features})


def enzyme_features(description: Description, binding: Table) -> Features:
    """Return one value of each feature that helps to tell whether it is an enzyme.

    Carriers of haem, lipids or metals tend to be small, to conserve few polar residues
    and to line their `binding` site with aliphatic ones.
    """
    evidence, features = description.evidence, description.features

    def share(letters: str, weights: Table) -> Table:
        shares = evidence.profile @ among(letters)[:GAP]
        return np.average([shares], axis=1, weights=weights * evidence.trusted + 1e-12)

    polar = share("DEKRSTNQY", features["conservation: rank"] ** 6)
    return {
        "protein: length": features["protein: length"][:1],
        "protein: polar among the conserved": np.log(polar + 0.01),
        "protein: aliphatic in the binding site": np.sqrt(share("AVILM", binding)),
    }


def group_of(name: str) -> str:
    """Return the group of a feature."""
    return name.partition(":")[0]


def _named(groups: dict[str, Features]) -> Features:
    return {f"{g}: {name}": x for g in groups for name, x in groups[g].items()}


def _relative(values: Table) -> Table:
    return values / (values.max() + 1e-6)


def _conservation(evidence: Evidence, rank: Table) -> Features:
    return {
        "conservation": evidence.standard(evidence.scores["conservation"]),
        "kld": evidence.standard(evidence.scores["kld"]),
        "entropy": evidence.standard(evidence.entropy),
        "log entropy": np.log(evidence.entropy + 0.05),
        "invariance": np.exp(-evidence.entropy) * evidence.cover,
        "rank": rank,
        "top rank": -np.log1p(-rank),
        "coverage": evidence.cover,
        "own frequency": evidence.own,
        "own less commonest": evidence.own - evidence.profile.max(axis=1),
    }


def _type(body: Body, evidence: Evidence) -> Features:
    features = {}
    for code, letter in enumerate(AMINO_ACIDS):
        features[letter] = (body.codes == code).astype(np.float64)
        features[f"column of {letter}"] = evidence.profile[:, code] * evidence.own
    steadiness = -evidence.standard(evidence.entropy)
    for letters, members in _CLASSES.items():
        if len(letters) > 1:
            features[f"any of {letters}"] = members[body.codes]
        features[f"conserved {letters}"] = members[body.codes] * steadiness
    return features


def _neighbours(
    body: Body, evidence: Evidence, rank: Table, around: dict[str, Neighbours]
) -> Features:
    scales = evidence.scores["conservation"], evidence.entropy
    values = np.column_stack([evidence.standard(scale) for scale in scales])
    best = rank**6 * evidence.trusted
    counted = np.column_stack([_REACTIVITY, _CLASSES["G"]])[body.codes] * best[:, None]
    features = {}
    for where, near in around.items():
        means, totals = near.mean(values, evidence.trusted), near.total(counted)
        features[f"conservation, {where}"], features[f"entropy, {where}"] = means.T
        features[f"reactive, {where}"], features[f"glycine, {where}"] = totals.T**0.5
    return features


def _chemistry(evidence: Evidence, around: dict[str, Neighbours]) -> Features:
    classes = evidence.profile @ _CLASS_TABLE[:GAP]
    return {
        f"{letters}, {where}": shares
        for where in ("9 A", "14 A")
        for letters, shares in zip(
            _CLASSES, around[where].mean(classes, evidence.trusted).T, strict=True
        )
    }


def _burial(body: Body, evidence: Evidence, around: dict[str, Neighbours]) -> Features:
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


def _backbone(body: Body) -> Features:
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


def _pocket(body: Body, lining: Lining, around: dict[str, Neighbours]) -> Features:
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
        "relative extent": np.sqrt(_relative(lining.touches @ extent)),
    }
    for where in ("14 A", "22 A"):
        means = around[where].mean(volume[:, None], body.solid.astype(np.float64))
        features[f"volume, {where}"] = means[:, 0]
    return features


def _conserved_pocket(
    evidence: Evidence, rank: Table, lining: Lining, around: dict[str, Neighbours]
) -> Features:
    touched = lining.touches.T
    walls = touched @ (rank * evidence.trusted) / (touched @ evidence.trusted + 0.5)
    walls = lining.pooled(walls) / (lining.nearby + 0.2)
    worth = 5 * lining.room * walls**4
    whole, side = lining.touches @ worth, lining.side_touches @ worth
    return {
        "touched": np.log1p(whole),
        "by side chain": np.log1p(side),
        "by backbone": np.log1p(whole - side),
        "relative": np.sqrt(_relative(whole)),
        "best probe": np.sqrt(_relative(whole / (lining.touches @ lining.depth + 1))),
    } | {
        f"relative, {where}": np.sqrt(_relative(around[where].total(whole)))
        for where in ("14 A", "22 A")
    }

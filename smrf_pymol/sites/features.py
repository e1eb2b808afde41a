"""The features of each residue, in groups that a reader can make sense of.

A feature's name is its group, a colon, and what it measures.
"""

from dataclasses import dataclass

import numpy as np

from ..alignment.alphabet import AMINO_ACIDS, GAP, Codes
from ..alignment.columns import BLOSUM62
from ..arrays import Table
from .body import Body
from .evidence import Evidence, Features, among
from .lining import Lining, find_lining
from .neighbours import Neighbours, in_sequence, in_space
from .shape import (
    backbone_features,
    burial_features,
    conserved_pocket_features,
    pocket_features,
    relative,
)

#: What each group means when it raises a residue's score, and when it lowers it. Most
#: name no direction, because more conserved or more buried is not always better.
GROUPS = {
    "conservation": (
        "its conservation is typical of a site",
        "its conservation is unusual for a site",
    ),
    "type": ("its amino acid suits the role", "its amino acid seldom has the role"),
    "coevolution": ("it coevolves as sites do", "it coevolves unlike a site"),
    "neighbours": (
        "its neighbours' conservation is typical of a site",
        "its neighbours' conservation is unusual for a site",
    ),
    "chemistry": (
        "the amino acids around it suit a site",
        "the amino acids around it seldom form a site",
    ),
    "burial": ("it is as buried as sites are", "it is too buried or too exposed"),
    "backbone": ("its backbone has a site's shape", "its backbone is unlike a site's"),
    "pocket": ("its surface is shaped like a site", "its surface is unlike a site's"),
    "conserved pocket": ("it faces a conserved pocket", "it faces no conserved pocket"),
    "second pass": (
        "the scores around it support it",
        "the scores around it count against it",
    ),
}

#: Of the spheres around a side chain's tip, in angstroms.
_RADII = (9, 14, 22)
_CLASSES = {
    letters: among(letters)
    for letters in ("DE", "KR", "H", "C", "G", "P", "STNQ", "FWY", "AVILM")
}
_CLASS_TABLE = np.column_stack(list(_CLASSES.values()))
#: Roughly how readily each side chain does chemistry.
_REACTIVITY = np.dot(
    [1.0, 0.8, 0.6, 0.5, 0.3, 0.2, 0.1],
    [among(letters) for letters in ("H", "DE", "C", "KRY", "SN", "TQ", "W")],
)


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
    features = _named(
        {
            "protein": {
                "length": np.full(len(body), np.log1p(evidence.trusted.sum())),
                "entropy": np.full(len(body), evidence.average(evidence.entropy)),
            },
            "conservation": _conservation(evidence, rank)
            | _substitutions(body, evidence),
            "type": _type(body, evidence, rank),
            "coevolution": {name: evidence.scores[name] for name in ("nw", "ew", "fc")}
            | {"centrality": evidence.centrality},
            "neighbours": _neighbours(body, evidence, rank, around),
            "chemistry": _chemistry(body, evidence, around),
            "burial": burial_features(body, evidence, around),
            "backbone": backbone_features(body),
            "pocket": pocket_features(body, lining, around),
            "conserved pocket": conserved_pocket_features(
                evidence, rank, lining, around
            ),
        }
    )
    return Description(body, evidence, features, around, lining)


def second_pass(description: Description, first: dict[str, Table]) -> Features:
    """Return features from the `first` probabilities of the surrounding residues."""
    lining, features = description.lining, {}
    for kind, probabilities in first.items():
        trusted = probabilities * description.evidence.trusted
        for where, near in description.around.items():
            features[f"{kind}, {where}"] = np.sqrt(relative(near.total(trusted)))
        pocket = lining.depth * lining.pooled(lining.side_touches.T @ trusted)
        features[f"{kind}, pocket"] = np.sqrt(relative(lining.touches @ pocket))
        by_side = lining.side_touches @ pocket
        features[f"{kind}, pocket by side chain"] = np.sqrt(relative(by_side))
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


def _substitutions(body: Body, evidence: Evidence) -> Features:
    """Describe what replaces a residue. A similar one keeps a fold, not a function."""
    others = evidence.profile * (np.arange(GAP) != body.codes[:, None])
    scores = BLOSUM62[np.minimum(body.codes, GAP - 1)]
    total = others.sum(axis=1) + 0.02
    return {
        "likeness of substitutes": ((others * scores).sum(axis=1) - 0.02) / total,
        "similar substitutes": evidence.own
        * (others * (scores > 0)).sum(axis=1)
        / total,
        "log substitutes": np.log(1.01 - evidence.own),
        "log gaps": np.log(1.02 - evidence.cover),
        "own share of all rows": evidence.own * evidence.cover,
    }


def _type(body: Body, evidence: Evidence, rank: Table) -> Features:
    """Describe the residue's type. Half of a disulfide counts as a type of its own."""
    codes, free = _free_codes(body), evidence.own * ~body.bridged
    features = {"disulfide": body.bridged.astype(np.float64)}
    for code, letter in enumerate(AMINO_ACIDS):
        features[letter] = (codes == code).astype(np.float64)
        features[f"column of {letter}"] = evidence.profile[:, code] * free
    steadiness = -evidence.standard(evidence.entropy)
    for letters, members in _CLASSES.items():
        if len(letters) > 1:
            features[f"any of {letters}"] = members[codes]
        features[f"conserved {letters}"] = members[codes] * steadiness
    kept = evidence.standard(evidence.own * evidence.cover)
    features["reactive and kept"] = _REACTIVITY[codes] * kept
    features["reactive and top rank"] = _REACTIVITY[codes] * rank**6
    return features


def _free_codes(body: Body) -> Codes:
    """Return the residue types, with that of an unknown one for a disulfide."""
    return np.where(body.bridged, GAP, body.codes)


def _neighbours(
    body: Body, evidence: Evidence, rank: Table, around: dict[str, Neighbours]
) -> Features:
    scales = evidence.scores["conservation"], evidence.entropy
    values = np.column_stack([evidence.standard(scale) for scale in scales])
    best = rank**6 * evidence.trusted
    counted = np.column_stack([_REACTIVITY, _CLASSES["G"]])[_free_codes(body)]
    counted *= best[:, None]
    features = {}
    for where, near in around.items():
        means, totals = near.mean(values, evidence.trusted), near.total(counted)
        features[f"conservation, {where}"], features[f"entropy, {where}"] = means.T
        features[f"reactive, {where}"], features[f"glycine, {where}"] = totals.T**0.5
    return features


def _chemistry(
    body: Body, evidence: Evidence, around: dict[str, Neighbours]
) -> Features:
    classes = evidence.profile @ _CLASS_TABLE[:GAP] * ~body.bridged[:, None]
    return {
        f"{letters}, {where}": shares
        for where in ("9 A", "14 A")
        for letters, shares in zip(
            _CLASSES, around[where].mean(classes, evidence.trusted).T, strict=True
        )
    }

"""The residue scores that can be shown, and how each is to be read."""

from typing import NamedTuple


class Scale(NamedTuple):
    """A score's title, and the values that get the palest and the deepest colour."""

    title: str
    low: float
    high: float


#: The kinds of site that have a predictor.
KINDS = ("catalytic", "binding", "allosteric")

SCALES = {
    "site": Scale("Functional site (probability)", 0, 0.8),
    "catalytic": Scale("Catalytic residue (probability)", 0, 0.6),
    "binding": Scale("Ligand binding (probability)", 0, 0.8),
    "allosteric": Scale("Allosteric site (probability)", 0, 0.4),
    "nw": Scale("Coevolution constraint (nw, Z-score)", -1, 3),
    "ew": Scale("Mean coupling (ew, Z-score)", -1, 3),
    "fc": Scale("Share of strong couplings (fc, Z-score)", -1, 3),
    "kld": Scale("KL divergence (kld, Z-score)", -1, 3),
    "jsd": Scale("JS divergence (jsd, Z-score)", -1, 3),
    "conservation": Scale("Conservation (Z-score)", -1, 3),
    "specificity": Scale("Subgroup specificity (delta-BILD)", 0, 100),
    "sensitivity": Scale("Sensitivity to mutation (mean loss)", 0, 15),
    **{
        f"{kind}_{measure}": Scale(f"{kind.title()}, by nw and {measure}", 0, 0.3)
        for kind in KINDS
        for measure in ("kld", "jsd")
    },
}

DEFAULT_SCORE = "site"
#: The number of residues that stand out as labelled sticks.
DEFAULT_TOP = 10

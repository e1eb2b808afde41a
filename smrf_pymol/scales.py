"""The residue scores that can be shown, and how each is to be read."""

from typing import NamedTuple


class Scale(NamedTuple):
    """A score's title, and the values that get the palest and the deepest colour."""

    title: str
    low: float
    high: float


SCALES = {
    "nw": Scale("Coevolution constraint (nw, Z-score)", -1, 3),
    "ew": Scale("Mean coupling (ew, Z-score)", -1, 3),
    "fc": Scale("Share of strong couplings (fc, Z-score)", -1, 3),
    "kld": Scale("KL divergence (kld, Z-score)", -1, 3),
    "jsd": Scale("JS divergence (jsd, Z-score)", -1, 3),
    "conservation": Scale("Conservation (Z-score)", -1, 3),
}

DEFAULT_SCORE = "nw"
#: The number of residues that stand out as labelled sticks.
DEFAULT_TOP = 10

"""The residue scores that can be shown, and how each is to be read."""

from typing import Any, NamedTuple

from .errors import InputError
from .options import Parser, how_many, number, one_of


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

#: Colours from low to high. Each ramp darkens evenly, so it reads in greyscale and to
#: every eye, and none passes through the grey of "not scored".
PALETTES = {
    "sunset": (0xFBF0BF, 0xFDC283, 0xF58E62, 0xDB5A63, 0xA82A6E),
    "viridis": (0xFDE725, 0x7AD151, 0x22A884, 0x2A788E, 0x414487, 0x440154),
    "magma": (0xFCF4B6, 0xFE9F6D, 0xDE4968, 0x8C2981, 0x3B0F70),
    "forest": (0xF7FCB9, 0x9BD17F, 0x3FA55A, 0x0A6E3A),
    "red": (0xFFF5F0, 0xFCBBA1, 0xFB6A4A, 0xCB181D, 0x8A0A12),
}

DEFAULT_PALETTE = "sunset"
DEFAULT_SCORE = "site"
#: The number of residues that stand out as labelled sticks.
DEFAULT_TOP = 10


class Colouring(NamedTuple):
    """How to colour a protein. A bound that is None is the score's usual one."""

    score: str = DEFAULT_SCORE
    top: int = DEFAULT_TOP
    palette: str = DEFAULT_PALETTE
    low: float | None = None
    high: float | None = None

    @property
    def scale(self) -> Scale:
        """The score's title, with the bounds that are in force."""
        title, low, high = SCALES[self.score]
        return Scale(
            title,
            low if self.low is None else self.low,
            high if self.high is None else self.high,
        )

    @classmethod
    def parse(cls, **given: Any) -> "Colouring":
        """Check and convert values as a user gave them. None means the default."""
        bound = number(-1e6, 1e6)
        parsers: dict[str, Parser] = {
            "score": one_of(SCALES),
            "top": how_many,
            "palette": one_of(PALETTES),
            "low": bound,
            "high": bound,
        }
        chosen = cls(
            **{k: parsers[k](k, v) for k, v in given.items() if v not in (None, "")}
        )
        _, low, high = chosen.scale
        if low >= high:
            raise InputError(
                f"low is {low:g} and high is {high:g}; make low the lower."
            )
        return chosen

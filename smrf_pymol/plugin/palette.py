"""Colours as PyMOL takes them. Those of the scores are `scales.PALETTES`."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

#: For edges: from sky to a strong blue.
EDGES = (0x8FD3EE, 0x4A9BE0, 0x1F5FC9)

#: The bit by which PyMOL tells a colour's value from an index into its named colours.
_DIRECT = 0x40000000
UNSCORED = _DIRECT | 0x9A9A9A
#: For the levels of a lineage, from the root down: Okabe and Ito's colours.
LEVELS = tuple(
    _DIRECT | colour
    for colour in (0xF0E442, 0xD55E00, 0x0072B2, 0x009E73, 0xCC79A7, 0x56B4E9, 0xE69F00)
)
#: For residues in focus: carbon, then the elements that differ.
FOCUS = _DIRECT | 0x19E6C1
ELEMENTS = {"N": _DIRECT | 0x3355FF, "O": _DIRECT | 0xFF3333, "S": _DIRECT | 0xE6C84D}
#: For the residues that are in no pattern.
PLAIN = _DIRECT | 0xE8E6E0


def colours(ramp: tuple[int, ...], fractions: ArrayLike) -> NDArray[np.int64]:
    """Return PyMOL colours for places from 0 to 1 along a ramp; grey for NaN."""
    places = np.asarray(fractions, dtype=float)
    anchors = np.linspace(0, 1, len(ramp))
    result = np.full(places.shape, _DIRECT)
    for shift in (16, 8, 0):
        levels = [anchor >> shift & 0xFF for anchor in ramp]
        channel = np.interp(np.nan_to_num(places), anchors, levels)
        result |= np.rint(channel).astype(np.int64) << shift
    return np.where(np.isnan(places), UNSCORED, result)

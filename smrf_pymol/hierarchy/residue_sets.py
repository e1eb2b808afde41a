"""The sets of similar residues that a pattern may use, and their prior."""

import numpy as np

from ..alignment.alphabet import AMINO_ACIDS, GAP
from ..compute import inner
from ..lanes import WIDTH, Lanes, fill, lane, load

_LARGER_SETS = """
    AC AE AG AP AS AT AV CS CV DE DG DN EK EQ FI FL FM FW FY GN GS HN HQ HR HY IL IM
    IT IV KN KQ KR LM LV LY MQ MV NQ NS NT PQ PS QR ST TV WY
    ACS ACV AGS AIV ALV APS AST ATV DEN DEQ DGN FHY FIL FIV FLM FLY FWY HNQ ILM ILV
    IMV ITV KQR LMV NST AILV FILV ILMV FILMV
"""
#: The letters of each set. The first 20 are the single residues, in code order.
SETS = (*AMINO_ACIDS, *_LARGER_SETS.split())
#: Sets by residues: whether the set holds the residue.
HOLDS = np.array([[letter in letters for letter in AMINO_ACIDS] for letters in SETS])

#: The prior probability that a column sets a subgroup apart.
PATTERN_SHARE = 0.1
#: What it costs, in nats, to say that a column does.
COLUMN_COST = float(np.log((1 - PATTERN_SHARE) / PATTERN_SHARE))


def _set_costs() -> np.ndarray:
    costs = np.full((GAP, len(SETS)), np.inf)
    for residue, holding in enumerate(HOLDS.T):
        sizes = HOLDS[holding].sum(axis=1)
        odds = 0.5**sizes / np.bincount(sizes)[sizes]
        costs[residue, holding] = -np.log(odds / odds.sum())
    return costs


#: Consensus residues by sets: minus the log probability of the set. Each further
#: residue halves the probability, which the sets of one size share equally.
SET_COSTS = _set_costs()


#: The number that stands for no set.
NO_SET = len(SETS)
#: For each consensus residue, the sets that hold it, one to a lane, and then `NO_SET`.
#: Kernels try them all at once, since a loop over them is mostly mispredicted jumps.
LANE_SETS = np.sort(np.where(HOLDS.T, np.arange(NO_SET), NO_SET))[:, :WIDTH].copy()
#: The `SET_COSTS` of those lanes. That of `NO_SET` is above any that it competes with.
LANE_COSTS = np.take_along_axis(
    np.pad(SET_COSTS, ((0, 0), (0, 1)), constant_values=100), LANE_SETS, axis=1
).astype(np.float32)


def _partners() -> tuple[np.ndarray, np.ndarray]:
    """Return the residues that share a set with each, and the lanes that hold them."""
    holds = np.pad(HOLDS, ((0, 1), (0, 0)))[LANE_SETS].transpose(0, 2, 1)
    shared = holds.any(axis=2)
    codes = np.argsort(~shared, kind="stable")[:, : shared.sum(axis=1).max()]
    lanes = np.take_along_axis(holds, codes[..., None], axis=1)
    return codes.astype(np.uint8, order="C"), lanes.astype(np.float32, order="C")


_PARTNERS, _PARTNER_LANES = _partners()
_MOST_PARTNERS = _PARTNERS.shape[1]


@inner
def inside(counts: Lanes, consensus: int) -> Lanes:
    """Return the sum of the residues' counts in each of a consensus's `LANE_SETS`."""
    own, sums = np.uint64(consensus), fill(0)
    for partner in range(_MOST_PARTNERS):
        count = lane(counts, _PARTNERS[own, partner])
        sums += count * load(_PARTNER_LANES[own], partner * WIDTH)
    return sums

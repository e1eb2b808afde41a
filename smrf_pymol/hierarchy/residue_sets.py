"""The sets of similar residues that a pattern may use, and their prior."""

import numpy as np

from ..alignment.alphabet import AMINO_ACIDS, GAP, encode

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
SIZES = HOLDS.sum(axis=1)
LARGEST = int(SIZES.max())
#: The codes in each set, padded to one length.
MEMBERS = np.array([np.resize(encode(letters), LARGEST) for letters in SETS])
#: For each residue, how many sets hold it, and those sets ahead of all the others.
CHOICE_COUNTS = HOLDS.sum(axis=0)
CHOICES = np.argsort(~HOLDS.T, axis=1, kind="stable").astype(np.uint8, order="C")

#: The prior probability that a column sets a subgroup apart.
PATTERN_SHARE = 0.1
#: What it costs, in nats, to say that a column does.
COLUMN_COST = float(np.log((1 - PATTERN_SHARE) / PATTERN_SHARE))


def _set_costs() -> np.ndarray:
    costs = np.full((GAP, len(SETS)), np.inf)
    for residue, holding in enumerate(HOLDS.T):
        sizes = SIZES[holding]
        odds = 0.5**sizes / np.bincount(sizes)[sizes]
        costs[residue, holding] = -np.log(odds / odds.sum())
    return costs


#: Consensus residues by sets: minus the log probability of the set. Each further
#: residue halves the probability, which the sets of one size share equally.
SET_COSTS = _set_costs()

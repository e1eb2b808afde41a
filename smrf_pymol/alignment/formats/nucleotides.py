"""Tell DNA and RNA from protein."""

import numpy as np

from ..alphabet import GAP, INVALID, Codes, encode
from ..model import Alignment

_SAMPLE = 200


def is_nucleotide(alignment: Alignment) -> bool:
    """Say whether a sample of the rows is DNA or RNA."""
    return are_nucleotides(alignment.codes[:: max(1, alignment.rows // _SAMPLE)])


def are_nucleotides(sample: Codes) -> bool:
    """Say whether letters are DNA or RNA.

    Nearly all letters must be bases or N, the rest ambiguity codes, and C, T or U must
    be common: proteins rich in Gly, Ala and Asn have little Cys and Thr.
    """
    counts = np.bincount(sample.ravel(), minlength=INVALID)[:GAP]

    def count(letters: str) -> int:
        return int(counts[encode(letters)].sum())

    return bool(
        count("ACGTN") > 0.8 * counts.sum()
        and count("EFILPQ") <= 0.01 * counts.sum()
        and count("CT") > 0.15 * count("ACGT")
    )

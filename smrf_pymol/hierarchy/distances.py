"""Distances between rows, computed on 64 columns at a time.

A pair of residues counts as half a match if they are of one class, and as a whole
match if they are the same. Columns that either row lacks are left out.
"""

import numpy as np
from numpy.typing import NDArray

from ..alignment.alphabet import UNKNOWN, Codes, encode
from ..arrays import Indices, Table
from ..compute import inner, kernel
from .pace import Pace

type Packed = NDArray[np.uint64]

_CLASSES = ("ILMV", "FWY", "KR", "DE", "ST", *"AGPCHNQ")
#: Bits 0 to 3 give a residue's class, 4 and 5 its place there, and 6 that it is one.
_PLANES = 7


def _bit_table() -> Codes:
    table = np.zeros(UNKNOWN + 1, np.uint8)
    for number, letters in enumerate(_CLASSES):
        table[encode(letters)] = number + 16 * np.arange(len(letters)) + 64
    return table


_BITS = _bit_table()


def pack(codes: Codes) -> Packed:
    """Return rows by words by planes, in which each bit stands for a column."""
    bits = np.pad(_BITS[codes], ((0, 0), (0, -codes.shape[1] % 64)))
    planes = [
        np.packbits(bits & (1 << plane), axis=1).view(np.uint64)
        for plane in range(_PLANES)
    ]
    return np.stack(planes, axis=-1)


def distances(packed: Packed, pace: Pace) -> Table:
    """Return the distances between all pairs of rows, in SciPy's condensed form."""
    count = len(packed)
    found = np.empty(count * (count - 1) // 2)
    across = np.ascontiguousarray(packed.transpose(1, 2, 0))
    pace.run(_all_pairs, count, across.size / 4, packed, across, found)
    return found


def nearest(packed: Packed, others: Packed, pace: Pace) -> Indices:
    """Return, for each row, the nearest of the others."""
    found = np.empty(len(packed), np.int64)
    across = np.ascontiguousarray(others.transpose(1, 2, 0))
    pace.run(_nearest, len(packed), across.size / 4, packed, across, found)
    return found


@inner
def _ones(x: np.uint64) -> np.int64:
    """Count the set bits, in the form that the compiler turns into one instruction."""
    x = x - ((x >> np.uint64(1)) & np.uint64(0x5555555555555555))
    pairs = np.uint64(0x3333333333333333)
    x = (x & pairs) + ((x >> np.uint64(2)) & pairs)
    x = (x + (x >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return np.int64((x * np.uint64(0x0101010101010101)) >> np.uint64(56))


@inner
def _from_row(row: Packed, across: Packed, tallies: Indices, found: Table) -> None:
    """Find one row's distance from each of the first ``len(found)`` others."""
    for k in range(len(found)):
        tallies[k] = 0
    for word in range(len(row)):
        a, b = row[word], across[word]
        a0, a1, a2, a3, a4, a5, a6 = a[0], a[1], a[2], a[3], a[4], a[5], a[6]
        for k in range(len(found)):
            both = a6 & b[6, k]
            unlike = (a0 ^ b[0, k]) | (a1 ^ b[1, k]) | (a2 ^ b[2, k]) | (a3 ^ b[3, k])
            alike = both & ~unlike
            same = alike & ~((a4 ^ b[4, k]) | (a5 ^ b[5, k]))
            tallies[k] += (_ones(both) << 32) + _ones(alike) + _ones(same)
    for k in range(len(found)):
        halves, compared = np.int32(tallies[k]), np.int32(tallies[k] >> 32)
        found[k] = 1 - (halves + 1) / (2 * compared + 10)


@kernel
def _all_pairs(
    start: int, stop: int, packed: Packed, across: Packed, found: Table
) -> None:
    count = len(packed)
    tallies, line = np.empty(count, np.int64), np.empty(count)
    for i in range(start, stop):
        _from_row(packed[i], across, tallies, line)
        offset = count * i - (i + 1) * (i + 2) // 2
        for k in range(i + 1, count):
            found[offset + k] = line[k]


@kernel
def _nearest(
    start: int, stop: int, packed: Packed, across: Packed, found: Indices
) -> None:
    count = across.shape[2]
    tallies, line = np.empty(count, np.int64), np.empty(count)
    for i in range(start, stop):
        _from_row(packed[i], across, tallies, line)
        least = np.inf
        for k in range(count):
            if line[k] < least:
                found[i], least = k, line[k]

"""The dynamic programming of a sequence against a profile.

Only the match states are stored. A gap leads from one match to another, so the way back
finds it by trying each length. `odds` is codes by columns, and `moves` is the rows that
`profile` names by columns.
"""

import numpy as np

from ...arrays import Floats, Indices, Table
from ...compute import kernel
from ..alphabet import Codes
from .paths import Columns
from .profile import DD, DM, ENTRY, EXIT, II, IM, MD, MI, MM

_NEVER = np.float32(-1e30)
#: Sums are divided by this when they outgrow it.
_SCALE = 1e100


@kernel
def _longest(offsets: Indices, start: int, stop: int) -> int:
    longest = 0
    for row in range(start, stop):
        longest = max(longest, offsets[row + 1] - offsets[row])
    return longest


@kernel
def find_best_paths(
    start: int,
    stop: int,
    codes: Codes,
    offsets: Indices,
    odds: Floats,
    moves: Floats,
    columns: Columns,
    scores: Table,
) -> None:
    """Viterbi's algorithm, on logarithms."""
    width = odds.shape[1]
    mm, mi, md, im, ii = moves[MM], moves[MI], moves[MD], moves[IM], moves[II]
    dm, dd, entries, exits = moves[DM], moves[DD], moves[ENTRY], moves[EXIT]
    matches = np.empty((_longest(offsets, start, stop), width), np.float32)
    work = np.empty((5, width + 1), np.float32)
    inserts, deletes, arriving, leaving = work[0], work[1], work[2], work[2, 1:]
    ends, end_rows = work[3], work[4]
    # With the extensions summed ahead, the best deletion is a running maximum.
    opening, closing, passed = np.empty_like(md), np.empty_like(md), 0.0
    for j in range(width):
        closing[j] = dm[j] + passed
        passed += max(dd[j], -50)
        opening[j] = md[j] - passed
    for row in range(start, stop):
        first, length = offsets[row], offsets[row + 1] - offsets[row]
        if not length:
            continue
        work.fill(_NEVER)
        for i in range(length):
            match, emitted, here = matches[i], odds[codes[first + i]], np.float32(i)
            for j in range(width):
                match[j] = max(arriving[j], entries[j]) + emitted[j]
            for j in range(width):
                end_rows[j] = here if match[j] > ends[j] else end_rows[j]
                ends[j] = max(ends[j], match[j])
            deleted = _NEVER
            for j in range(width):
                deletes[j] = deleted
                opened = match[j] + opening[j]
                deleted = deleted if deleted > opened else opened
            for j in range(width):
                gapped = max(inserts[j] + im[j], deletes[j] + closing[j])
                leaving[j] = max(match[j] + mm[j], gapped)
            for j in range(width):
                inserts[j] = max(match[j] + mi[j], inserts[j] + ii[j])

        j = 0
        for k in range(width):
            if ends[k] + exits[k] > ends[j] + exits[j]:
                j = k
        i, scores[row] = int(end_rows[j]), ends[j] + exits[j]
        while i >= 0:
            columns[first + i] = j
            if i == 0 or j == 0:
                break
            wanted = matches[i, j] - odds[codes[first + i], j]
            best, to_i, to_j = matches[i - 1, j - 1] + mm[j - 1], i - 1, j - 1
            if best < wanted - 1e-3:
                if entries[j] > best:
                    best, to_i = entries[j], -1
                cost = mi[j - 1] + im[j - 1]
                for k in range(i - 2, -1, -1):
                    if matches[k, j - 1] + cost > best:
                        best, to_i = matches[k, j - 1] + cost, k
                    cost += ii[j - 1]
                cost = dm[j - 1]
                for k in range(j - 2, -1, -1):
                    if matches[i - 1, k] + md[k] + cost > best:
                        best, to_i, to_j = matches[i - 1, k] + md[k] + cost, i - 1, k
                    cost += dd[k]
            i, j = to_i, to_j


@kernel
def draw_paths(
    start: int,
    stop: int,
    codes: Codes,
    offsets: Indices,
    odds: Table,
    moves: Table,
    columns: Columns,
    seeds: Indices,
) -> None:
    """Forward sums on scaled probabilities, then a random way back."""
    width, longest = odds.shape[1], _longest(offsets, start, stop)
    mm, mi, md, im, ii = moves[MM], moves[MI], moves[MD], moves[IM], moves[II]
    dm, dd, entries, exits = moves[DM], moves[DD], moves[ENTRY], moves[EXIT]
    matches, work = np.empty((longest, width)), np.empty((3, width + 1))
    inserts, deletes, arriving, leaving = work[0], work[1], work[2], work[2, 1:]
    # By residue: the weight of starting there, and the factor applied after it.
    begins, factors = np.empty(longest), np.empty(longest)
    for row in range(start, stop):
        first, length = offsets[row], offsets[row + 1] - offsets[row]
        np.random.seed(seeds[row])  # noqa: NPY002 (numba keeps one for each thread)
        work.fill(0.0)
        begin, total, last, target = 1.0, 0.0, -1, 0.0
        for i in range(length):
            match, emitted, ending = matches[i], odds[codes[first + i]], 0.0
            for j in range(width):
                match[j] = (arriving[j] + begin * entries[j]) * emitted[j]
                ending += match[j] * exits[j]
            total += ending
            drawn = np.random.random() * total  # noqa: NPY002
            if drawn < ending:
                last, target = i, drawn
            deleted = 0.0
            for j in range(width):
                deletes[j] = deleted
                deleted = match[j] * md[j] + deleted * dd[j]
            for j in range(width):
                leaving[j] = match[j] * mm[j] + inserts[j] * im[j] + deletes[j] * dm[j]
            for j in range(width):
                inserts[j] = match[j] * mi[j] + inserts[j] * ii[j]
            begins[i], factors[i] = begin, 1.0
            if ending > _SCALE:
                factors[i] = 1 / _SCALE
                total /= _SCALE
                # The floor keeps every sum clear of the slow subnormal numbers.
                begin = max(begin / _SCALE, 1e-200)
                for j in range(width):
                    inserts[j] /= _SCALE
                    leaving[j] /= _SCALE

        i, j = last, width - 1
        while i >= 0 and j > 0 and target > matches[i, j] * exits[j]:
            target -= matches[i, j] * exits[j]
            j -= 1
        while i >= 0:
            columns[first + i] = j
            if i == 0 or j == 0:
                break
            left = np.random.random() * matches[i, j]  # noqa: NPY002
            left = left / odds[codes[first + i], j] - begins[i] * entries[j]
            if left <= 0:
                break
            left = left / factors[i - 1] - matches[i - 1, j - 1] * mm[j - 1]
            to_i, to_j, k = i - 1, j - 1, 2
            inserting, deleting = mi[j - 1] * im[j - 1], dm[j - 1]
            while left > 0 and k <= max(i, j):
                if k <= i:
                    inserting *= factors[i - k]
                    left -= matches[i - k, j - 1] * inserting
                    inserting *= ii[j - 1]
                    if left <= 0:
                        to_i = i - k
                        break
                if k <= j:
                    left -= matches[i - 1, j - k] * md[j - k] * deleting
                    deleting *= dd[j - k]
                    if left <= 0:
                        to_j = j - k
                k += 1
            i, j = to_i, to_j

"""The path with the most residues that are expected to be in the right column.

See `kernels` for the arguments. Here a code may stand for a column of another profile.
"""

import numpy as np

from ...arrays import Indices, Table
from ...compute import kernel
from .paths import Columns
from .profile import DD, DM, ENTRY, EXIT, II, IM, MD, MI, MM

#: Sums are divided by this when they outgrow it.
_SCALE = 1e50
_LOG_SCALE = float(np.log(_SCALE))
#: A residue that is less likely than this in a column stays out of it.
_LEAST = 0.01
#: A residue counts as so much likelier in the column that it had before.
_HABIT = 0.3


@kernel
def find_likely_paths(
    start: int,
    stop: int,
    codes: Columns,
    offsets: Indices,
    odds: Table,
    moves: Table,
    columns: Columns,
    scores: Table,
) -> None:
    """Forward and backward sums, then the best sum of posterior probabilities.

    The `columns` come in as an earlier path, or as -1.
    """
    width = odds.shape[1]
    mm, mi, md, im, ii = moves[MM], moves[MI], moves[MD], moves[IM], moves[II]
    dm, dd, entries, exits = moves[DM], moves[DD], moves[ENTRY], moves[EXIT]
    for row in range(start, stop):
        first, length = offsets[row], offsets[row + 1] - offsets[row]
        table, scalings = np.empty((length + 1, width + 1)), np.empty(length)
        inserts, edge = np.zeros(width), np.zeros(width + 1)
        flank, total, scaled = 1.0, 0.0, 0.0
        for i in range(length):
            match, emitted, ending = table[i], odds[codes[first + i]], 0.0
            for j in range(width):
                match[j] = (edge[j] + flank * entries[j]) * emitted[j]
                ending += match[j] * exits[j]
            deleted = 0.0
            for j in range(width):
                edge[j + 1] = match[j] * mm[j] + inserts[j] * im[j] + deleted * dm[j]
                deleted = match[j] * md[j] + deleted * dd[j]
                inserts[j] = match[j] * mi[j] + inserts[j] * ii[j]
            total, scalings[i] = total + ending, scaled
            if ending > _SCALE:
                total, scaled = total / _SCALE, scaled + _LOG_SCALE
                flank = max(flank / _SCALE, 1e-200)
                for j in range(width):
                    inserts[j] /= _SCALE
                    edge[j + 1] /= _SCALE
        scores[row] = np.log(total) + scaled

        # Going back, each row's forward sums give way to the best sum from there on.
        inserts, edge = np.zeros(width), np.zeros(width + 1)
        flank, scaled = 1.0, 0.0
        for j in range(width + 1):
            table[length, j] = 0
        for i in range(length - 1, -1, -1):
            here, below, emitted = table[i], table[i + 1], odds[codes[first + i]]
            root = np.exp(min(scalings[i] + scaled - scores[row], 600) / 2)
            deleted, following, best, starting = 0.0, 0.0, 0.0, 0.0
            here[width] = 0
            earlier, columns[first + i] = columns[first + i], -1
            for back in range(width):
                j = max(width - 1 - back, 0)  # Seen not to be negative, it is faster.
                onward = flank * exits[j] + mm[j] * following + mi[j] * inserts[j]
                onward += md[j] * deleted
                deleted = dm[j] * following + dd[j] * deleted
                inserts[j] = im[j] * following + ii[j] * inserts[j]
                following, edge[j] = edge[j], onward * emitted[j]
                starting += edge[j] * entries[j]
                chance = min((here[j] * root) * (onward * root), 1.0) - _LEAST
                chance += _HABIT if j == earlier else 0.0
                best = max(best, max(below[j + 1] + chance, below[j]))
                here[j] = best
            if starting > _SCALE:
                flank, scaled = max(flank / _SCALE, 1e-200), scaled + _LOG_SCALE
                for k in range(width):
                    inserts[k] /= _SCALE
                    edge[k] /= _SCALE

        i = k = 0
        while i < length and k < width:
            if table[i, k] == table[i + 1, k]:
                i += 1
            elif table[i, k] == table[i, k + 1]:
                k += 1
            else:
                columns[first + i] = k
                i, k = i + 1, k + 1

"""Small changes to paths. None of them reorders a residue."""

import numpy as np
from numpy.typing import NDArray

from ...alignment.model import Alignment, Insertions
from ...alignment.sampling import Paths, Sequences
from ...alignment.sampling.paths import offsets_of
from ...arrays import Indices, Mask

#: The residues beyond either end of a path that may become columns.
FLANK = 15


def input_paths(alignment: Alignment, rows: Indices, columns: Indices) -> Paths:
    """Return some rows in the root's `columns`; any other column is an insertion."""
    inserted = alignment.insertions
    runs = Sequences(inserted.codes, inserted.offsets)
    places = runs.places(rows)
    own = Insertions(
        offsets_of(runs.lengths[rows]), inserted.columns[places], inserted.codes[places]
    )
    part = Alignment(alignment.codes[rows], (), own, alignment.segments, "")
    return Paths.of(part).keeping(columns)


def selected(paths: Paths, kept: Mask) -> Paths:
    """Return the paths of only some residues."""
    offsets = np.searchsorted(np.flatnonzero(kept), paths.sequences.offsets)
    sequences = Sequences(paths.sequences.codes[kept], offsets)
    return Paths(sequences, paths.columns[kept], paths.width)


def core(paths: Paths) -> Mask:
    """Return the residues from `FLANK` before each path to as many after it."""
    outside, before, after = paths.neighbours()
    near = (before >= 0) & ((after >= 0) | (outside - before <= FLANK))
    kept = np.ones(len(paths.columns), bool)
    kept[outside] = near | (after >= 0) & (after - outside <= FLANK)
    return kept


def closed(paths: Paths) -> Paths:
    """Put each insertion that lies beside a gap of its own length into that gap."""
    outside, before, after = paths.neighbours()
    columns = paths.columns.copy()
    fits = (before >= 0) & (after >= 0)
    fits &= after - before == columns[after] - columns[before]
    columns[outside[fits]] = (columns[before] + outside - before)[fits]
    return Paths(paths.sequences, columns, paths.width)


def slots(paths: Paths) -> NDArray[np.int32]:
    """Return each residue's column, or for an inserted one the column before it."""
    outside, before, after = paths.neighbours()
    found = paths.columns.copy()
    leading = np.where(after < 0, 0, found[after]) - 1
    found[outside] = np.where(before < 0, leading, found[before])
    return found

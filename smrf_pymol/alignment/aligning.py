"""Turn a file's unaligned sequences into an `Alignment`, and say what was done."""

from dataclasses import replace

import numpy as np

from ..compute import Workers, announcing_compilation
from ..errors import InputError
from ..options import Options
from ..progress import Progress
from ..words import counted, listed
from .alphabet import CODE_TABLE, GAP, UNKNOWN, Codes
from .formats import Unaligned
from .formats.faults import NUCLEOTIDES, SINGLE
from .formats.nucleotides import are_nucleotides
from .model import Alignment
from .sampling import Paths, Sequences
from .sampling.family import align_family
from .sampling.paths import offsets_of

#: A chain with fewer known residues is a ligand, and names no family.
_SHORTEST_QUERY = 10


def align_sequences(
    name: str,
    given: Unaligned,
    options: Options,
    progress: Progress,
    query: tuple[Codes, ...] = (),
    lookalikes: bool = False,
) -> Alignment:
    """Align the sequences of the file `name`. Every row stays, in its place.

    A sequence that is set aside has gaps in the family's columns, and keeps its
    residues as an insertion. With `lookalikes`, see `align_family`.
    """
    text = bytearray().join(given.letters).translate(CODE_TABLE)
    offsets = offsets_of([len(row) for row in given.letters])
    sequences = Sequences(np.frombuffer(text, np.uint8), offsets)
    filled = np.flatnonzero(sequences.lengths)
    if are_nucleotides(sequences.codes[:: len(text) // 100_000 + 1]):
        raise InputError(f"{name}: {NUCLEOTIDES}")
    if len(filled) < 2:
        raise InputError(f"{name}: {SINGLE}")
    chains = {chain[chain < GAP].tobytes(): chain[chain < GAP] for chain in query}
    with Workers(options.threads) as workers, announcing_compilation(progress):
        family = align_family(
            Sequences(sequences.codes, np.append(offsets[filled], len(text))),
            workers,
            query=[chain for chain in chains.values() if len(chain) >= _SHORTEST_QUERY],
            lookalikes=lookalikes,
            seed=options.seed,
            progress=progress,
        )
    if family is None:
        raise InputError(
            f"{name}: holds unaligned sequences that do not seem related to "
            f"{'the structure' if query else 'each other'}; give the hits of a search "
            "with one protein."
        )
    paths = Paths(sequences, family.paths.columns, family.paths.width)
    alignment = paths.alignment(given.headers, given.format)
    notes = [*given.notes, *_account(alignment, family.width)]
    if unknown := text.count(UNKNOWN):
        notes.append(f"{counted(unknown, 'letter')} of unknown type, such as X.")
    return replace(alignment, notes=tuple(notes))


def _account(alignment: Alignment, width: int) -> list[str]:
    held = alignment.codes != GAP
    aside = np.flatnonzero(~held[:, :width].any(axis=1))
    notes = [
        f"Aligned {alignment.rows - len(aside):,} of "
        f"{counted(alignment.rows, 'sequence')} in {counted(width, 'column')}."
    ]
    if len(aside):
        names = listed([alignment.name(row)[:40] for row in aside.tolist()], 3)
        notes.append(
            f"Set aside {counted(len(aside), 'unrelated sequence')} ({names}), "
            "as rows of gaps in those columns."
        )
    if apart := int(held[aside].any(axis=1).sum()):
        notes.append(
            f"Of those, {apart:,} may be a remote branch, and are aligned to each "
            f"other in {alignment.columns - width:,} further columns."
        )
    return notes

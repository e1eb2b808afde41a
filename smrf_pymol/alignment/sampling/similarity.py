"""How alike each two of a few hundred sequences are, and weights from that."""

import numpy as np
from scipy.sparse import csr_matrix

from ...arrays import Table
from ..alphabet import GAP, UNKNOWN, encode
from ..weights import Weights
from .paths import Paths, Sequences

#: Rows of identity ``x`` count for ``x ** POWER`` of a copy of each other.
POWER = 2.5
#: Residues that count as the same in a word. Unknown ones have a class of their own.
_CLASSES = ("A", "C", "DE", "FY", "G", "H", "IV", "KR", "LM", "N", "P", "Q", "ST", "W")
#: The places of a word's three letters.
_WORDS = ((0, 1, 2), (0, 1, 3), (0, 2, 3), (0, 1, 4), (0, 3, 4), (0, 2, 4))


def identities(paths: Paths) -> Table:
    """Return the share of residues in which each two rows agree.

    A fragment is judged by its own length.
    """
    # Of a large table, every few columns tell enough.
    step = 1 + len(paths) ** 2 * paths.width // 1_000_000_000
    matrix, lengths = paths.matrix()[:, ::step], paths.sequences.lengths
    same = np.zeros((len(paths), len(paths)), np.float32)
    for code in range(GAP):
        held = (matrix == code).astype(np.float32)
        same += held @ held.T
    lengths = np.clip(lengths, 1, np.median(lengths))
    return _bounded(step * same / np.minimum.outer(lengths, lengths))


def shared_words(sequences: Sequences) -> Table:
    """Estimate the identities without an alignment, from short spaced words."""
    table, size = np.full(UNKNOWN + 1, len(_CLASSES)), len(_CLASSES) + 1
    for number, letters in enumerate(_CLASSES):
        table[encode(letters)] = number
    classes, owners = table[sequences.codes], sequences.owners
    shared = np.zeros((len(sequences), len(sequences)))
    for places in _WORDS:
        starts = np.flatnonzero(owners[: -places[-1]] == owners[places[-1] :])
        words = size ** np.arange(3) @ classes[np.add.outer(places, starts)]
        held = csr_matrix(
            (np.ones(len(words)), (owners[starts], words)), (len(sequences), size**3)
        ).sign()
        shared += (held @ held.T).toarray()
    pairs = np.outer(shared.diagonal() + 1, shared.diagonal() + 1)
    by_chance = np.quantile(shared / pairs, 0.1) * pairs
    return np.cbrt(_bounded((shared - by_chance) / np.sqrt(pairs)))


def flat_weights(similarity: Table, power: float = POWER) -> Weights:
    """Return weights under which a large clade counts little more than a small one."""
    return 1 / (similarity**power).sum(axis=1)


def _bounded(similarity: Table) -> Table:
    np.fill_diagonal(similarity, 1)
    return np.clip(similarity, 0, 1)

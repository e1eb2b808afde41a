"""A protein structure as plain arrays."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..alignment.alphabet import LETTERS, Codes

type Points = NDArray[np.float64]

BACKBONE = ("N", "CA", "C", "O", "OXT")
#: Bonded residues have their C-alpha atoms 3.8 A apart.
_LONGEST_LINK = 4.3


class Residue(NamedTuple):
    """A residue's identifiers. `resi` is its number with its insertion code."""

    state: int
    segi: str
    chain: str
    resi: str
    resn: str

    @property
    def key(self) -> tuple[str, str, str]:
        """What tells the residue from the others of its object, in any state."""
        return self.segi, self.chain, self.resi


def gaps_before(alpha: Points) -> NDArray[np.bool_]:
    """Return, for each C-alpha of a chain, whether it is not bonded to the last."""
    steps = np.linalg.norm(np.diff(alpha, axis=0), axis=1)
    return np.concatenate([[True], steps > _LONGEST_LINK])


@dataclass(frozen=True, eq=False)
class Structure:
    """The resolved amino-acid residues of one object, chain by chain.

    Attributes
    ----------
    name
        What the user calls it.
    residues, codes
        Each residue's identifiers and type. A modified residue has its parent's type.
    alpha, beta
        C-alpha and C-beta positions. For glycine `beta` is the C-alpha.
    atom_points, atom_names, atom_b_factors, atom_residues
        The heavy atoms, one location each, ordered by residue.
    """

    name: str
    residues: tuple[Residue, ...]
    codes: Codes
    alpha: Points
    beta: Points
    atom_points: Points
    atom_names: NDArray[np.str_]
    atom_b_factors: NDArray[np.float64]
    atom_residues: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.residues)

    @cached_property
    def chain_of(self) -> NDArray[np.int64]:
        """For each residue, the number of its chain among `chains`."""
        changes = [a[:3] != b[:3] for a, b in pairwise(self.residues)]
        return np.cumsum([0, *changes])

    @cached_property
    def chains(self) -> tuple[slice, ...]:
        """The residues of each combination of state, segment and chain."""
        bounds = np.searchsorted(self.chain_of, np.arange(self.chain_of[-1] + 2))
        return tuple(slice(*pair) for pair in pairwise(bounds.tolist()))

    def chain_name(self, chain: int) -> str:
        """Return a chain's identifier, with its segment's if that is needed."""
        first = self.residues[self.chains[chain].start]
        starts = (self.residues[other.start] for other in self.chains)
        if any(r.chain == first.chain and r.segi != first.segi for r in starts):
            return f"{first.segi}/{first.chain}".strip("/") or "(blank)"
        return first.chain or "(blank)"

    def chain_prefix(self, residue: int) -> str:
        """Return what goes before a residue's `label` to say its chain: ``A/``."""
        return f"{self.chain_name(self.chain_of[residue])}/"

    def label(self, residue: int) -> str:
        """Return a residue's short name, such as ``S195``."""
        return LETTERS[self.codes[residue]] + self.residues[residue].resi

    def checksum(self) -> str:
        """Return the SHA-256 of the identifiers and coordinates."""
        identifiers = "\n".join("\t".join(map(str, r)) for r in self.residues)
        points = np.rint(self.atom_points * 1000).astype("<i8")
        return hashlib.sha256(identifiers.encode() + points.tobytes()).hexdigest()

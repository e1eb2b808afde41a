"""The atoms that the predictors look at: one copy of each matched protein.

The predictors learn from single chains, so other copies and unrelated chains are left
out. A bound inhibitor then does not fill the pocket that it binds in, and the models of
an NMR ensemble do not bury each other.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from ..alignment.alphabet import AMINO_ACIDS, GAP, Codes
from ..arrays import Indices, Mask
from ..structure.matching import Match
from ..structure.model import BACKBONE, Points, Structure

#: By residue code: the heavy atoms of the side chain, and its tip's usual distance
#: from the C-alpha in angstroms. An unknown residue counts as alanine.
SIDE_ATOMS = np.array([1, 7, 4, 4, 2, 5, 5, 0, 6, 4, 4, 5, 4, 7, 3, 2, 3, 10, 8, 3, 1])
_REACH = np.divide(
    [15, 55, 29, 29, 28, 39, 39, 0, 37, 23, 26, 56, 38, 34, 19, 24, 24, 43, 64, 19, 15],
    10,
)

#: The closest that a ligand's atom comes to an atom, in angstroms.
_ATOM_RADIUS = 3.0
#: The same for the balls that stand in for a missing backbone or side chain. These
#: sizes leave about as much pocket as the real atoms do.
BACKBONE_RADIUS = 3.6
_SIDE_RADII = 1.2 + 1.9 * np.cbrt(SIDE_ATOMS)
#: The most that a disulfide's sulfur atoms, and its C-beta atoms, lie apart.
_SULFUR_BOND, _BETA_BOND = 2.5, 4.6
#: A disulfide that closes a shorter loop, as in CxxC, is often a redox centre.
_LEAST_LOOP = 7


@dataclass(frozen=True, eq=False)
class Body:
    """Residues that are judged together.

    Attributes
    ----------
    residues, nodes, codes
        Each one's number in the structure, its node or -1, and its type.
    solid
        Whether it is placed reliably enough to bury others or to wall a pocket.
    bridged
        Whether it is a cysteine in a disulfide that holds the fold together.
    alpha, beta, tips
        Its C-alpha, its C-beta, and the centre of its side chain's N, O and S atoms,
        or of the whole side chain if that has none.
    points, radii, owners, in_side_chain
        The atoms of the solid residues, with balls in place of missing ones.
    """

    residues: Indices
    nodes: Indices
    codes: Codes
    solid: Mask
    bridged: Mask
    alpha: Points
    beta: Points
    tips: Points
    points: Points
    radii: NDArray[np.float64]
    owners: Indices
    in_side_chain: Mask

    def __len__(self) -> int:
        return len(self.residues)


def bodies(
    structure: Structure, match: Match, doubtful: Mask, wanted: Mask
) -> Iterator[Body]:
    """Yield the most complete copy, then others until all `wanted` nodes are held.

    Every wanted node must have a residue.
    """
    missing = np.append(wanted, False)
    while missing.any():
        gains = np.bincount(structure.chain_of, missing[match.nodes])
        chains = _with_partners(structure, match, int(gains.argmax()))
        chosen = np.isin(structure.chain_of, chains)
        missing[match.nodes[chosen]] = False
        yield _body(structure, match, chosen, doubtful)


def _with_partners(structure: Structure, match: Match, chain: int) -> list[int]:
    """Add the nearest copy of each other protein, or piece of a cleaved protein."""
    own = structure.chains[chain]

    def remoteness(copy: int) -> tuple[bool, float]:
        other = structure.chains[copy]
        states = {structure.residues[part.start].state for part in (own, other)}
        distances, _ = KDTree(structure.alpha[own]).query(structure.alpha[other])
        return len(states) > 1, distances.mean()

    return [
        chain if chain in protein.chains else min(protein.chains, key=remoteness)
        for protein in match.proteins
    ]


def _body(structure: Structure, match: Match, chosen: Mask, doubtful: Mask) -> Body:
    residues = np.flatnonzero(chosen)
    size = len(residues)
    codes = np.minimum(structure.codes[residues], GAP)
    alpha, beta = structure.alpha[residues], structure.beta[residues]
    atoms = chosen[structure.atom_residues]
    points, names = structure.atom_points[atoms], structure.atom_names[atoms]
    owners = residues.searchsorted(structure.atom_residues[atoms])
    side = ~np.isin(names, BACKBONE)
    polar = side & np.isin(names.astype("U1"), ("N", "O", "S"))

    in_tip = np.where(np.bincount(owners, polar, size)[owners] > 0, polar, side)
    sums = np.column_stack([np.bincount(owners, in_tip * x, size) for x in points.T])
    tips = sums / np.maximum(np.bincount(owners, in_tip, size), 1)[:, None]
    side_atoms = np.bincount(owners, side, size)
    cut = side_atoms < np.minimum(SIDE_ATOMS[codes], 2)
    guessed = beta + (beta - alpha) * np.maximum(_REACH[codes] - 1.5, 0)[:, None] / 2
    tips = np.where((cut | (side_atoms == 0))[:, None], guessed, tips)

    bare = np.bincount(owners, ~side, size) < 3
    radii = np.repeat([_ATOM_RADIUS, BACKBONE_RADIUS], [len(owners), int(bare.sum())])
    radii = np.concatenate([radii, _SIDE_RADII[codes[cut]]])
    points = np.concatenate([points, alpha[bare], (beta[cut] + tips[cut]) / 2])
    side = np.concatenate([side, np.repeat([False, True], [bare.sum(), cut.sum()])])
    owners = np.concatenate([owners, np.flatnonzero(bare), np.flatnonzero(cut)])
    solid = ~doubtful[residues]
    kept = solid[owners]
    return Body(
        residues=residues,
        nodes=match.nodes[residues],
        codes=codes,
        solid=solid,
        bridged=_bridged(codes, np.where(cut[:, None], beta, tips), cut),
        alpha=alpha,
        beta=beta,
        tips=tips,
        points=points[kept],
        radii=radii[kept],
        owners=owners[kept],
        in_side_chain=side[kept],
    )


def _bridged(codes: Codes, ends: Points, cut: Mask) -> Mask:
    """Find disulfides from each side chain's end: its sulfur, or C-beta if `cut`."""
    cysteines = np.flatnonzero(codes == AMINO_ACIDS.index("C"))
    tree = KDTree(ends[cysteines])
    first, second = cysteines[tree.query_pairs(_BETA_BOND, output_type="ndarray")].T
    bonded = np.linalg.norm(ends[first] - ends[second], axis=1) < _SULFUR_BOND
    kept = (bonded | cut[first] | cut[second]) & (second - first >= _LEAST_LOOP)
    return np.isin(np.arange(len(codes)), [first[kept], second[kept]])

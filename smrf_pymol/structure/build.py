"""Make a `Structure` from a viewer's atoms, with all their irregularities."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from Bio.Data.PDBData import protein_letters_3to1_extended

from ..alignment.alphabet import AMINO_ACIDS, encode
from ..errors import InputError
from .model import Points, Residue, Structure, gaps_before

#: Force fields name protonation states, and some of those names mean other things in
#: the PDB's dictionary.
_PARENTS = protein_letters_3to1_extended | {
    **dict.fromkeys(["HID", "HIE", "HIP", "HSD", "HSE", "HSP"], "H"),
    **dict.fromkeys(["CYX", "CYM", "SEC"], "C"),
    **{"ASH": "D", "GLH": "E", "LYN": "K", "PYL": "K"},
}


class Atom(NamedTuple):
    """A heavy atom. `rank` is its place in the file."""

    residue: Residue
    name: str
    alt: str
    occupancy: float
    b_factor: float
    rank: int
    in_polymer: bool
    point: tuple[float, float, float]


#: One residue's atoms by name.
type _Group = dict[str, Atom]
#: A few doubled residues are a slip in the file. More are another molecule.
_MOST_TWINS = 5


def build_structure(name: str, atoms: Iterable[Atom]) -> Structure:
    """Return the amino-acid chains among `atoms`, which come in the viewer's order."""
    chains: dict[tuple[object, ...], dict[str, list[Atom]]] = defaultdict(dict)
    for atom in atoms:
        chains[atom.residue[:3]].setdefault(atom.residue.resi, []).append(atom)
    groups = []
    for chain in chains.values():
        _refuse_merged(name, chain.values())
        candidates = [group for group in map(_one_location, chain.values()) if group]
        if candidates:
            groups += _without_ligands(_in_chain_order(candidates))
    if not groups:
        raise InputError(f"{name} holds no protein with coordinates; choose a protein.")

    residues = tuple(group["CA"].residue for group in groups)
    codes = encode("".join(_letter(r.resn.upper()) for r in residues))
    alpha, beta = _points(groups, "CA"), _points(groups, "CB")
    structure_beta = np.where(np.isnan(beta), _built_beta(groups, alpha), beta)
    glycine = codes == AMINO_ACIDS.index("G")
    return Structure(
        name=name,
        residues=residues,
        codes=codes,
        alpha=alpha,
        beta=np.where(glycine[:, None], alpha, structure_beta),
        atom_points=np.array([a.point for group in groups for a in group.values()]),
        atom_names=np.array([atom_name for group in groups for atom_name in group]),
        atom_b_factors=np.array([a.b_factor for g in groups for a in g.values()]),
        atom_residues=np.arange(len(groups)).repeat([len(group) for group in groups]),
    )


def _letter(name: str) -> str:
    """Force fields add a letter for a state (``HISE``) or for an end (``NMET``)."""
    for parent in (name, name[1:] if name[:1] in "NC" else "", name[:3]):
        if parent in _PARENTS and (parent == name or len(name) == 4):
            return str(_PARENTS[parent])
    return "X"


def _refuse_merged(name: str, residues: Iterable[list[Atom]]) -> None:
    """Refuse molecules that share a chain and its numbers, as some MD files have."""
    twins = []
    for atoms in residues:
        ranks = sorted(
            a.rank for a in atoms if a.name == "CA" and not a.alt and a.in_polymer
        )
        twins += [(ranks[1], atoms)] if len(ranks) > 1 else []
    if len(twins) > _MOST_TWINS:
        second, atoms = min(twins, key=lambda twin: twin[0])
        ranks = sorted(atom.rank for atom in atoms if atom.rank <= second)
        first = max((b for a, b in pairwise(ranks) if b - a > 1), default=second)
        raise InputError(
            f"{name} has several molecules with the same chain and residue numbers; "
            "give each a chain of its own, as in: "
            f'alter {name} and rank {first}-, chain="B"'
        )


def _one_location(atoms: list[Atom]) -> _Group:
    """Keep the best-occupied alternate location, and its residue type."""
    alphas = [atom for atom in atoms if atom.name == "CA"]
    if not alphas:
        return {}
    kind = max(alphas, key=lambda atom: (atom.in_polymer, atom.occupancy)).residue
    atoms = [atom for atom in atoms if atom.residue == kind]
    if alternates := [atom for atom in atoms if atom.alt]:
        best = max(alternates, key=lambda atom: atom.occupancy).alt
        atoms.sort(key=lambda atom: atom.alt not in ("", best))
    group: _Group = {}
    for atom in atoms:
        group.setdefault(atom.name, atom)
    return group


def _in_chain_order(groups: list[_Group]) -> list[_Group]:
    """Order residues by number or as in the file, whichever breaks the chain less.

    Numbers mislead for fusion proteins, and the file's order after editing.
    """
    as_in_file = sorted(groups, key=lambda group: group["CA"].rank)
    return min(groups, as_in_file, key=lambda g: gaps_before(_points(g, "CA")).sum())


def _without_ligands(groups: list[_Group]) -> list[_Group]:
    """Drop what merely has a C-alpha, such as a free amino acid or SAM."""
    gaps = gaps_before(_points(groups, "CA"))
    alone = gaps & np.append(gaps[1:], True)
    return [
        group
        for group, single in zip(groups, alone, strict=True)
        if group["CA"].in_polymer or not single
    ]


def _points(groups: list[_Group], name: str) -> Points:
    missing = (np.nan, np.nan, np.nan)
    return np.array([g[name].point if name in g else missing for g in groups])


def _built_beta(groups: list[_Group], alpha: Points) -> Points:
    """Place C-beta atoms from the backbone, or failing that from the C-alpha trace."""
    incoming, outgoing = alpha - _points(groups, "N"), _points(groups, "C") - alpha
    normal = np.cross(incoming, outgoing)
    from_backbone = 0.568 * incoming - 0.541 * outgoing - 0.583 * normal

    links = np.diff(alpha, axis=0, prepend=alpha[:1])
    links[gaps_before(alpha)] = np.nan
    incoming, outgoing = links, np.roll(links, -1, axis=0)
    normal = np.cross(incoming, outgoing)
    from_trace = 1.16 * _unit(incoming - outgoing) - 0.88 * _unit(normal)
    offsets = np.where(np.isnan(from_backbone), from_trace, from_backbone)
    return alpha + np.nan_to_num(offsets)


def _unit(vectors: Points) -> Points:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)

"""Coarse copies of a structure, for the benchmark and the tests of the predictors."""

from smrf_pymol.structure.build import Atom, build_structure


def atoms_of(structure):
    """Return the atoms from which a structure can be built again."""
    columns = structure.atom_residues, structure.atom_names, structure.atom_points
    return [
        Atom(structure.residues[residue], name, "", 1, 0, rank, True, tuple(point))
        for rank, (residue, name, point) in enumerate(zip(*columns, strict=True))
    ]


def with_atoms(structure, names):
    """Return a structure that has only the atoms with these names."""
    atoms = [atom for atom in atoms_of(structure) if atom.name in names]
    return build_structure(structure.name, atoms)

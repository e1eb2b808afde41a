"""Show which residues of a protein matter, and why, in PyMOL."""

__version__ = "0.1.0"

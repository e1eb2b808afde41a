"""The version. The header of the repository's ``__init__.py`` repeats it for PyMOL."""

__version__ = "0.1.0"

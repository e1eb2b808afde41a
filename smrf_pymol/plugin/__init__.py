"""The only code that talks to PyMOL.

Functions here take the PyMOL instance's ``cmd`` as an argument and never import it.
"""

from typing import Any

#: PyMOL's ``cmd`` module, or that of a ``pymol2.PyMOL`` instance.
type Cmd = Any

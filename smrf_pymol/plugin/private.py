"""A PyMOL of our own, in which nothing can touch the user's scene."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import InputError
from . import Cmd


@contextmanager
def private_pymol() -> Iterator[Cmd]:
    """Give the ``cmd`` of a new, silent PyMOL with no window."""
    import pymol2
    from pymol import CmdException

    with pymol2.PyMOL() as instance:
        # Without flags of its own, it would silence the user's PyMOL too.
        instance.cmd._fb_dict = {}
        instance.cmd.feedback("disable", "all", "everything")
        try:
            yield instance.cmd
        except CmdException as error:
            raise InputError(error.message) from None


def copy_objects(source: Cmd, target: Cmd, names: str = "") -> None:
    """Copy objects to another PyMOL; with no names, the whole scene and settings."""
    partial = int(bool(names))
    session = source.get_session(names, partial, compress=0, cache=0, version=0)
    # A wizard would be unpickled and started, and may act on the user's PyMOL.
    session.pop("wizard", None)
    # This holds the size of the window.
    session.pop("main", None)
    target.set_session(session, partial, steal=1)

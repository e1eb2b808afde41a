"""Hidden selections, which keep hold of an object's atoms whatever it is renamed to."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from . import Cmd
from .selections import residues_in

PREFIX = "_smrf_"


def new_anchor() -> str:
    """Return a hidden name that no other has, in this session or in another."""
    return f"{PREFIX}{os.urandom(6).hex()}"


def object_of(cmd: Cmd, anchor: str) -> str | None:
    """Return the present name of an anchor's object, or None if either is gone."""
    # Unlike ``?anchor``, a bare name is not evaluated atom by atom.
    names = anchor in cmd.get_names("selections") and cmd.get_object_list(anchor)
    return str(names[0]) if names else None


@contextmanager
def following(cmd: Cmd, obj: str) -> Iterator[Callable[[], str | None]]:
    """Give a function that returns the present name of an object.

    It returns None once the object is deleted, or its residues are renumbered.
    """
    anchor = new_anchor()
    cmd.select(anchor, f"%{obj} and name CA", enable=-1)
    residues = residues_in(cmd, anchor)

    def present_name() -> str | None:
        name = object_of(cmd, anchor)
        return name if name and residues_in(cmd, anchor) <= residues else None

    try:
        yield present_name
    finally:
        cmd.delete(anchor)

"""Changes to the look of the user's object, made so that they can be undone.

An atom gets its earlier value back only if it still has the one that was set here, so
undoing never discards what the user changed since.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import Any

from .selections import ResidueKey
from .state import Record

#: Settings that would hide an atom's own colour.
_ATOM_OVERRIDES = ("cartoon_color", "ribbon_color", "surface_color")
_OVERRIDES = (*_ATOM_OVERRIDES, "stick_color")
_NO_OVERRIDE = -1
#: How to read and to write each property in ``alter``.
_PROPERTIES = {
    "color": ("color", "color = {}"),
    "sticks": ("reps & 1", "reps = reps & ~1 | {}"),
}


def paint(record: Record, colours: Mapping[ResidueKey, int], others: int) -> None:
    """Colour the analysed residues; those not listed get the colour `others`."""
    _change(record, "color", colours, others)
    cmd, name = record.cmd, record.object()
    for setting in _OVERRIDES:
        if cmd.get_setting_int(setting, name) != _NO_OVERRIDE:
            set_on_object(record, setting, _NO_OVERRIDE)
    overridden = record.data["overrides"]

    def lift(atom: Any, settings: Any) -> None:
        for setting in _ATOM_OVERRIDES:
            if settings[setting] not in (None, _NO_OVERRIDE):
                overridden.setdefault(atom, {})[setting] = int(settings[setting])
                settings[setting] = None

    _alter(record, "{}", lift, "s")
    cmd.rebuild(name)


def show_sticks(record: Record, residues: Collection[ResidueKey]) -> None:
    """Show these residues as sticks, in place of those that were shown before."""
    _undo(record, "sticks")
    _change(record, "sticks", dict.fromkeys(residues, 1), None, "and not hydro")
    set_on_object(record, "cartoon_side_chain_helper", 1)
    record.cmd.rebuild(record.object())


def set_on_object(record: Record, setting: str, value: int) -> None:
    """Change an integer setting of the object."""
    from pymol.setting import index_dict

    cmd, name = record.cmd, record.object()
    own = {entry[0]: entry[2] for entry in cmd.get_object_settings(name) or []}
    record.data["object"].setdefault(setting, own.get(index_dict[setting]))
    cmd.set(setting, value, name)


def restore(record: Record) -> None:
    """Undo every change."""
    cmd, name = record.cmd, record.object()
    if name is None:
        return
    for prop in _PROPERTIES:
        _undo(record, prop)
    for setting, earlier in record.data["object"].items():
        if earlier is None:
            cmd.unset(setting, name)
        else:
            cmd.set(setting, earlier, name)

    def put_back(atom: Any, settings: Any) -> None:
        for setting, value in record.data["overrides"].get(atom, {}).items():
            settings[setting] = value

    if record.data["overrides"]:
        _alter(record, "{}", put_back, "s")
    cmd.rebuild(name)


def _alter(
    record: Record,
    statement: str,
    function: Callable[..., int | None],
    arguments: str,
    restriction: str = "",
) -> None:
    """Run `statement` on each atom, with ``function(atom, arguments)`` in its braces.

    The atom's key outlasts removing others and renaming chains or residues. Atoms of
    merged objects and of discrete states may agree in all of it, so they are counted.
    """
    seen: Counter[Any] = Counter()

    def call(key: tuple[int, int, str], *values: Any) -> int | None:
        seen[key] += 1
        return function((*key, seen[key]), *values)

    record.cmd.alter(
        f"{record.anchor} {restriction}",
        statement.format(f"call((rank, ID, name), {arguments})"),
        space={"call": call},
    )


def _change(
    record: Record,
    prop: str,
    values: Mapping[ResidueKey, int],
    others: int | None,
    restriction: str = "",
) -> None:
    log = record.data["atoms"].setdefault(prop, {})

    def new_value(atom: Any, residue: ResidueKey, present: int) -> int:
        value = values.get(residue, others)
        if value is None:
            return present
        earlier, ours = log.get(atom, (present, present))
        log[atom] = (earlier if present == ours else present, value)
        return value

    read, write = _PROPERTIES[prop]
    _alter(record, write, new_value, f"(segi, chain, resi), {read}", restriction)


def _undo(record: Record, prop: str) -> None:
    log = record.data["atoms"].pop(prop, None)
    if not log:
        return

    def old_value(atom: Any, present: int) -> int:
        earlier, ours = log.get(atom, (present, present))
        return int(earlier if present == ours else present)

    read, write = _PROPERTIES[prop]
    _alter(record, write, old_value, read)

"""Changes to the look of the user's object, made so that they can be undone.

An atom gets its earlier value back only if it still has the one that was set here, so
undoing never discards what the user changed since.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from .atom_table import AtomKey, AtomTable, atom_table
from .selections import ResidueKey, read
from .state import Record

#: Settings that would hide an atom's own colour.
_ATOM_OVERRIDES = ("cartoon_color", "ribbon_color", "surface_color")
_OVERRIDES = (*_ATOM_OVERRIDES, "stick_color")
_NO_OVERRIDE = -1
_SCRATCH = "_smrf_atoms"


def paint(record: Record, colours: Mapping[ResidueKey, int], others: int) -> None:
    """Colour the analysed residues; those not listed get the colour `others`."""
    cmd, name, table = record.cmd, record.object(), atom_table(record)
    is_first = "color" not in record.data["atoms"]
    new = [colours.get(residue, others) for residue in table.residues]
    logged = zip(_earlier_colours(record, table), new, strict=True)
    record.data["atoms"]["color"] = dict(zip(table.keys, logged, strict=True))
    _set_colours(record, new)
    for setting in _OVERRIDES:
        if cmd.get_setting_int(setting, name) != _NO_OVERRIDE:
            set_on_object(record, setting, _NO_OVERRIDE)
    # Reading atoms' settings is slow, so later only those that can show are read.
    atoms = record.anchor + ("" if is_first else " and (name CA or rep surface)")
    if special := {own[0] for own in read(cmd, atoms, "index, *s") if own[1:]}:
        keys = [atom for atom, index in table.indices.items() if index in special]
        _lift_overrides(record, table, keys)


def show_sticks(record: Record, residues: Collection[ResidueKey]) -> None:
    """Show these residues as sticks, in place of those that were shown before."""
    cmd, table = record.cmd, atom_table(record)
    _undo_sticks(record, table)
    atoms = [atom for residue in residues for atom in table.heavy.get(residue, ())]
    with _selected(record, table, atoms) as ordered:
        shown = read(cmd, _SCRATCH, "reps & 1")
        cmd.show("sticks", _SCRATCH)
    record.data["atoms"]["sticks"] = {
        atom: (earlier, 1) for atom, earlier in zip(ordered, shown, strict=True)
    }
    set_on_object(record, "cartoon_side_chain_helper", 1)


def set_on_object(record: Record, setting: str, value: int) -> None:
    """Change an integer setting of the object."""
    from pymol.setting import index_dict

    cmd, name = record.cmd, record.object()
    own = {entry[0]: entry[2] for entry in cmd.get_object_settings(name) or []}
    present = own.get(index_dict[setting])
    record.data["object"].setdefault(setting, present)
    if present != value:
        cmd.set(setting, value, name)


def restore(record: Record) -> None:
    """Undo every change."""
    cmd, name = record.cmd, record.object()
    if name is None:
        return
    table = atom_table(record)
    _undo_sticks(record, table)
    _set_colours(record, _earlier_colours(record, table))
    record.data["atoms"].pop("color", None)
    for setting, earlier in record.data["object"].items():
        if earlier is None:
            cmd.unset(setting, name)
        else:
            cmd.set(setting, earlier, name)

    def put_back(atom: AtomKey, settings: Any) -> None:
        for setting, value in record.data["overrides"][atom].items():
            settings[setting] = value

    _alter_settings(record, table, record.data["overrides"], put_back)
    cmd.rebuild(name)


def _earlier_colours(record: Record, table: AtomTable) -> list[int]:
    """Return each atom's colour as the user last left it."""
    log = record.data["atoms"].get("color", {})
    in_order = list(log) == table.keys
    entries = log.values() if in_order else map(log.get, table.keys)
    present = read(record.cmd, record.anchor, "color")
    return [
        entry[0] if entry and entry[1] == colour else colour
        for entry, colour in zip(entries, present, strict=True)
    ]


def _set_colours(record: Record, colours: list[int]) -> None:
    space = {"following": iter(colours).__next__}
    record.cmd.alter(record.anchor, "color = following()", space=space)
    # Unlike `rebuild`, this does not compute a surface again.
    record.cmd.recolor(record.anchor)


def _lift_overrides(record: Record, table: AtomTable, atoms: list[AtomKey]) -> None:
    overridden = record.data["overrides"]

    def lift(atom: AtomKey, settings: Any) -> None:
        for setting in _ATOM_OVERRIDES:
            if settings[setting] not in (None, _NO_OVERRIDE):
                overridden.setdefault(atom, {})[setting] = int(settings[setting])
                settings[setting] = None

    _alter_settings(record, table, atoms, lift)


def _alter_settings(
    record: Record, table: AtomTable, atoms: Iterable[AtomKey], change: Any
) -> None:
    """Call ``change(atom, settings)`` for each of the atoms that still exists."""
    with _selected(record, table, atoms) as ordered:
        space = {"change": change, "following": iter(ordered).__next__}
        record.cmd.alter(_SCRATCH, "_ = change(following(), s)", space=space)


def _undo_sticks(record: Record, table: AtomTable) -> None:
    log = record.data["atoms"].pop("sticks", {})
    with _selected(record, table, (atom for atom in log if not log[atom][0])):
        record.cmd.hide("sticks", _SCRATCH)


@contextmanager
def _selected(
    record: Record, table: AtomTable, atoms: Iterable[AtomKey]
) -> Iterator[list[AtomKey]]:
    """Select as `_SCRATCH` the atoms that still exist; give them in PyMOL's order."""
    cmd, indices = record.cmd, table.indices
    ordered = sorted(filter(indices.__contains__, atoms), key=indices.__getitem__)
    cmd.select(_SCRATCH, "none", enable=-1)
    if ordered:
        chosen = [indices[atom] for atom in ordered]
        cmd.select_list(_SCRATCH, record.object(), chosen, mode="index")
    try:
        yield ordered
    finally:
        cmd.delete(_SCRATCH)

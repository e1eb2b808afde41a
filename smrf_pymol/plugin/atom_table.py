"""Who the atoms of an analysed object are. Reading that is most of a repainting."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from .selections import ResidueKey, read
from .state import Record

#: Rank, ID, name, and a count that tells apart the atoms of merged objects and of
#: discrete states. It outlasts removing other atoms, and renaming chains or residues.
type AtomKey = tuple[int, int, str, int]


@dataclass(frozen=True)
class AtomTable:
    """A record's atoms, in PyMOL's order.

    Attributes
    ----------
    keys, residues
        Of each atom.
    indices
        Each key's ``index`` in the object.
    heavy
        Each residue's atoms, without hydrogens.
    """

    keys: list[AtomKey]
    residues: list[ResidueKey]
    indices: dict[AtomKey, int]
    heavy: dict[ResidueKey, list[AtomKey]]


def atom_table(record: Record) -> AtomTable:
    """Return the table. The last one is kept until atoms come, go or are sorted."""
    cmd = record.cmd
    stamp = record.anchor, cmd.identify(f"%{record.object()}")
    last = vars(cmd._pymol).setdefault("_smrf_atoms", {})
    if last.get("stamp") != stamp:
        last.update(stamp=stamp, table=_read_table(record))
    table: AtomTable = last["table"]
    return table


def _read_table(record: Record) -> AtomTable:
    table = AtomTable([], [], {}, defaultdict(list))
    seen: Counter[object] = Counter()
    wanted = "index, rank, ID, name, (segi, chain, resi), protons"
    atoms = read(record.cmd, record.anchor, wanted)
    for index, rank, serial, name, residue, protons in atoms:
        seen[rank, serial, name] += 1
        key = rank, serial, name, seen[rank, serial, name]
        table.keys.append(key)
        table.residues.append(residue)
        table.indices[key] = index
        if protons != 1:
            table.heavy[residue].append(key)
    return table

"""Small inputs and scene snapshots that many tests share."""

from functools import cache

import numpy as np

from smrf_pymol.alignment.alphabet import AMINO_ACIDS, GAP, decode
from smrf_pymol.alignment.formats import read_alignments
from smrf_pymol.plugin.commands import EXAMPLE_ALIGNMENT


@cache
def trypsin_rows():
    """Every fourth row of the example, cut to the columns of rat trypsin, the first."""
    codes = read_alignments(EXAMPLE_ALIGNMENT)[0].codes
    return tuple(decode(row) for row in codes[::4][:, codes[0] != GAP])


def write_fasta(path, rows, first_line=""):
    records = (f">row{number + 1}\n{row}\n" for number, row in enumerate(rows))
    path.write_text(first_line + "".join(records))
    return path


def relatives(sequence, count, seed=0, changed=0.4):
    """Return a sequence and `count` randomly mutated copies of it."""
    rng = np.random.default_rng(seed)
    shape = (count, len(sequence))
    random = rng.choice(list(AMINO_ACIDS), shape)
    letters = np.where(rng.random(shape) < changed, random, list(sequence))
    return [sequence, *map("".join, letters)]


def sequence_of(cmd, selection):
    letters = []
    cmd.iterate_state(
        1, f"({selection}) and guide", "add(oneletter)", space={"add": letters.append}
    )
    return "".join(letters)


def atom_values(cmd, selection, expression):
    values = []
    cmd.iterate(selection, f"add({expression})", space={"add": values.append})
    return values


def snapshot(cmd):
    """Everything about a scene that a user could see or save."""
    look = "(model, index, color, reps, label, b, q, s.cartoon_color, s.surface_color)"
    return {
        "names": cmd.get_names("all"),
        "enabled": cmd.get_names("all", enabled_only=1),
        "atoms": atom_values(cmd, "all", look),
        "points": cmd.get_coords("all", 1).tolist() if cmd.count_atoms("all") else [],
        "settings": [cmd.get_object_settings(n) or [] for n in cmd.get_object_list()],
        "view": cmd.get_view(),
        "updates": cmd.get("suspend_updates"),
    }


def columns_by_resi(analysis, chain):
    """Map a chain's residue numbers to their columns, from 1, or to None."""
    return {
        residue.resi: int(node) + 1 if node >= 0 else None
        for residue, node in zip(
            analysis.structure.residues, analysis.match.nodes, strict=True
        )
        if residue.chain == chain
    }


def correlation(left, right):
    known = ~np.isnan(left)
    assert (known == ~np.isnan(right)).all()
    return np.corrcoef(left[known], right[known])[0, 1]

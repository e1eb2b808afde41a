"""A structure as PDB or mmCIF text, with a score in the place of its B-factors."""

import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import InputError
from ..export.marks import CREDIT
from ..scales import SCALES
from . import Cmd
from .anchors import new_anchor
from .state import Record

_MOST_PDB_ATOMS = 99_999
_ATOM = re.compile(rb"(?m)^ATOM .*")


def scored_structure(record: Record, score: str, format: str, path: Path) -> str:
    """Return the text of a copy of the object, in the states that were analysed.

    Neither format has a "no value" that viewers respect. So an unscored atom gets the
    occupancy 0 and the mean score, which is neither low nor high.
    """
    cmd, analysis = record.cmd, record.analysis()
    residues, values = analysis.structure.residues, analysis.scores(score)
    scored = {
        residue.key: value
        for residue, value in zip(residues, values.tolist(), strict=True)
        if not np.isnan(value)
    }
    mean = float(np.nanmean(values))
    states = {residue.state for residue in residues}
    state = min(states) if len(states) == 1 else 0
    if format == "pdb":
        _check_fits_pdb(cmd, str(record.object()), state)
    if path.is_file() and os.access(path, os.R_OK):
        _check_not_loaded(cmd.get_str(format, f"%{record.object()}", state), path)

    def occupancy_and_b(residue: Any, occupancy: float) -> tuple[float, float]:
        if residue in scored:
            return max(occupancy, 0.01), scored[residue]
        return 0, mean

    copy = new_anchor()
    cmd.feedback("push")
    try:
        cmd.feedback("disable", "executive", "actions")
        cmd.copy(copy, record.object(), zoom=0)
        cmd.disable(copy)
        cmd.alter(
            copy, "q, b = new((segi, chain, resi), q)", space={"new": occupancy_and_b}
        )
        if format == "cif":
            # Segments become label_asym_id, which readers need.
            cmd.alter(copy, "segi = segi or chain")
        text = str(cmd.get_str(format, copy, state))
    finally:
        cmd.delete(copy)
        cmd.feedback("pop")

    remarks = [
        CREDIT,
        f"B-factor: {SCALES[score].title}",
        f"Occupancy 0: not scored. These atoms have the mean, {mean:.2f}.",
    ]
    if format == "pdb":
        heading = "".join(f"REMARK 999 {remark}\n" for remark in remarks)
        # Readers would prefer the crystal's displacements to the score.
        return heading + re.sub(r"(?m)^ANISOU.*\n", "", text)
    name = re.sub(r"[^\w.-]", "_", str(record.object()), flags=re.ASCII)
    return "".join(f"# {remark}\n" for remark in remarks) + text.replace(copy, name)


def _check_not_loaded(present: str, path: Path) -> None:
    """Refuse an earlier export that has since been loaded, and so is now the input."""
    if _ATOM.findall(path.read_bytes()) == _ATOM.findall(present.encode()):
        raise InputError(f"{path} is the analysed structure; choose another name.")


def _check_fits_pdb(cmd: Cmd, name: str, state: int) -> None:
    """Refuse what PyMOL would cut short or write out of its columns."""
    atoms: set[Any] = set()
    cmd.iterate_state(
        state,
        f"%{name}",
        "add((segi, chain, resn, resv, name))",
        space={"add": atoms.add},
    )
    segments, chains, types, numbers, names = map(set, zip(*atoms, strict=True))
    points = cmd.get_coords(f"%{name}", state)
    faults = [
        f"the {what} {text!r}"
        for what, texts, width in (
            ("chain", chains, 1),
            ("residue name", types, 3),
            ("residue number", map(str, numbers), 4),
            ("atom name", names, 4),
        )
        for text in sorted(texts)
        if len(text) > width or not text.isascii()
    ]
    if len({segment[:4] for segment in segments}) < len(segments):
        faults.append("segment names of over four characters")
    if cmd.count_atoms(f"%{name}", state=state or 1) > _MOST_PDB_ATOMS:
        faults.append(f"over {_MOST_PDB_ATOMS:,} atoms")
    if points.min() < -999.999 or points.max() > 9999.999:
        faults.append("coordinates so far from the origin")
    if faults:
        raise InputError(f"The PDB format cannot hold {faults[0]}; save as .cif.")

"""The look of a structure that the plugin loaded or copied itself."""

import numpy as np
from numpy.typing import NDArray

from ..structure.model import Points
from .camera import best_rotation, frame
from .scene import annotate
from .state import Record

#: A slim cartoon lets the sticks and edges inside it show.
_SLENDER = {
    "cartoon_rect_length": 0.9,
    "cartoon_rect_width": 0.25,
    "cartoon_oval_length": 0.9,
    "cartoon_loop_radius": 0.17,
    "stick_radius": 0.32,
    "sphere_scale": 0.45,
    "valence": 0,
}
#: With the commonest buffers and cryoprotectants.
_CLUTTER = (
    "solvent or hydro or resn SO4+ACT+FMT+EPE+MES+TRS+GOL+EDO+MPD+PEG+PGE+PG4+1PE"
)


def present(record: Record) -> None:
    """Tidy the object, and turn its best residues to the viewer."""
    tidy(record)
    structure = record.result().structure
    atoms = structure.atom_points[matched(record)[structure.atom_residues]]
    turn = facing(record, structure.alpha, structure.beta[record.data["labelled"]])
    frame(record.cmd, turn, atoms, (0.96, 1))
    # To the right, to make room for the legend.
    record.cmd.move("x", 0.1 * np.ptp(atoms @ turn[:, 1]))
    annotate(record)


def tidy(record: Record) -> None:
    """Hide clutter, slim the cartoon, and fade the chains that were not analysed."""
    cmd, structure, name = record.cmd, record.result().structure, record.object()
    cmd.hide("everything", f"%{name} and ({_CLUTTER})")
    cmd.util.cba("grey70", f"%{name} and not {record.anchor}", _self=cmd)
    # By element, the backbone of DNA would have the colour of a middling score.
    cmd.color("grey70", f"%{name} and polymer and not {record.anchor}")
    for setting, value in _SLENDER.items():
        cmd.set(setting, value, name)
    solid = {structure.residues[n].key[:2] for n in np.flatnonzero(matched(record))}
    cmd.alter(
        f"%{name} and polymer",
        "s.cartoon_transparency = None if (segi, chain) in solid else 0.7",
        space={"solid": solid},
    )
    cmd.rebuild(name)


def matched(record: Record) -> NDArray[np.bool_]:
    """Return, for each residue, whether the alignment describes its chain."""
    result = record.result()
    chains = [chain for protein in result.match.proteins for chain in protein.chains]
    return np.isin(result.structure.chain_of, chains)


def facing(record: Record, alpha: Points, sites: Points) -> Points:
    """Return the rotation that shows sites best, given the residues' C-alpha points."""
    known = np.isfinite(alpha).all(axis=1)
    return best_rotation(alpha[known], alpha[known & matched(record)], sites)

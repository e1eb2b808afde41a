"""Choose coevolution edges, and draw them as sticks between C-alpha atoms."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..options import how_many, number, one_of, unquote
from ..result import LEAST_SEPARATION, Analysis
from . import palette
from .atoms import positions
from .markers import Marker, load_markers
from .state import Record

#: The Z-scores of the thinnest, palest edge and of the thickest, deepest one.
WEAK, STRONG = 1, 5
_THINNEST, _THICKEST = 0.12, 0.42
#: Widths are rounded, since PyMOL takes one slow call to set each.
_WIDTHS = 10


@dataclass(frozen=True)
class EdgeChoice:
    """Which edges to draw. `around` lists residues by their place in the structure."""

    top: int | None = None
    zmin: float | None = None
    around: tuple[int, ...] | None = None
    separation: int = LEAST_SEPARATION
    subgroups: str | None = None

    @classmethod
    def parse(
        cls,
        record: Record,
        analysis: Analysis,
        top: Any,
        zmin: Any,
        around: str,
        separation: Any,
        subgroups: Any,
    ) -> "EdgeChoice | None":
        """Check a user's arguments. Return None if there are none."""
        given: dict[str, Any] = {}
        for name, value in ("top", top), ("separation", separation):
            if value is not None:
                given[name] = how_many(name, value)
        if zmin is not None:
            given["zmin"] = number(-1000, 1000)("zmin", zmin)
        if around := unquote(around):
            given["around"] = tuple(record.selected(analysis.structure, around))
        if subgroups is not None:
            given["subgroups"] = one_of(["within", "between"])("subgroups", subgroups)
            analysis.family()
        return cls(**given) if given else None

    def edges(self, analysis: Analysis) -> NDArray[np.int64]:
        """Return the chosen edges, best first."""
        edges = analysis.ranked_edges(self.separation)
        if self.around is not None:
            nodes = analysis.match.nodes[list(self.around)]
            edges = edges[np.isin(analysis.contacts.edges[edges], nodes).any(axis=1)]
        if self.subgroups is not None:
            edges = edges[analysis.edge_kinds()[edges] == self.subgroups]
        if self.zmin is not None:
            edges = edges[analysis.pair_z[edges] >= self.zmin]
        if self.top is None and self.zmin is None and self.around is None:
            return _few_enough_to_read(analysis, edges)
        return edges[: self.top]


def _few_enough_to_read(
    analysis: Analysis, edges: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Keep the best edges within chains, and the best between, which are weaker."""
    count = int(np.clip((analysis.field.graph.degrees > 0).sum() // 15, 5, 30))
    between, z = analysis.between_chains()[edges], analysis.pair_z[edges]
    best_within = ~between & (np.cumsum(~between) <= count) & (z >= WEAK)
    best_between = between & (np.cumsum(between) <= (count + 1) // 2) & (z > 0)
    return edges[best_within | best_between]


def draw_edges(record: Record, analysis: Analysis, edges: NDArray[np.int64]) -> None:
    """Replace the drawn edges. Those between chains get a group of their own."""
    record.erase("edges")
    structure, contacts = analysis.structure, analysis.contacts
    points = positions(record.cmd, record.anchor, structure.residues, "CA")
    drawable = np.isin(contacts.edge_of, edges)
    drawable &= np.isfinite(points[contacts.residues]).all(axis=(1, 2))
    chains, chain_name = (
        structure.chain_of[contacts.residues],
        cache(structure.chain_name),
    )
    within = np.flatnonzero(drawable & (chains[:, 0] == chains[:, 1])).tolist()
    between = defaultdict(list)
    for contact in np.flatnonzero(drawable & (chains[:, 0] != chains[:, 1])):
        between["_".join(sorted(map(chain_name, chains[contact])))].append(contact)

    if within:
        _draw(record, record.new_name("edges", "edges"), analysis, within, points)
    if between:
        group = record.new_name("edges", "between")
        record.cmd.group(group)
        record.add_to_group(group)
        for chain_names, members in between.items():
            name = record.new_name("edges", f"between.{chain_names}")
            _draw(record, name, analysis, members, points)
            record.cmd.group(group, name, "add")


def _draw(
    record: Record,
    name: str,
    analysis: Analysis,
    contacts: list[Any],
    points: NDArray[np.float64],
) -> None:
    # In the order of strength, the edges of one width are a range of atoms.
    all_z = analysis.pair_z[analysis.contacts.edge_of]
    ordered = np.array(contacts)[np.argsort(all_z[contacts], kind="stable")]
    ends, z = analysis.contacts.residues[ordered], all_z[ordered]
    strength = np.clip((z - WEAK) / (STRONG - WEAK), 0, 1)
    steps = np.rint(strength * _WIDTHS) / _WIDTHS
    radii = _THINNEST + (_THICKEST - _THINNEST) * steps
    labels = {n: analysis.structure.label(n) for n in np.unique(ends).tolist()}
    markers = []
    for (i, j), (first, second), edge, score, colour, radius in zip(
        ends.tolist(),
        points[ends].tolist(),
        analysis.contacts.edge_of[ordered].tolist(),
        z.tolist(),
        palette.colours(palette.EDGES, strength).tolist(),
        (radii + 0.2).tolist(),
        strict=True,
    ):
        shared = f"{labels[i]}-{labels[j]}", f"z={score:.1f}", colour, radius
        markers.append(Marker(first, labels[i], *shared, note=str(edge)))
        markers.append(Marker(second, labels[j], *shared, note=str(edge)))
    load_markers(record, name, markers, [(n, n + 1) for n in range(0, len(markers), 2)])
    cmd = record.cmd
    for radius, start, count in zip(
        *np.unique(radii, return_index=True, return_counts=True), strict=True
    ):
        atoms = f"%{name} and id {2 * start}-{2 * (start + count) - 1}"
        cmd.set_bond("stick_radius", float(radius), atoms)
    for setting, value in ("sphere_scale", 1), ("stick_color", -1), ("valence", 0):
        cmd.set(setting, value, name)
    cmd.show("sticks", f"%{name}")
    cmd.show("spheres", f"%{name}")

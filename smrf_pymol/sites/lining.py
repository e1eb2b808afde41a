"""The pockets of a protein, as seen from the residues that line them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from ..arrays import Mask, Table
from .body import Body
from .neighbours import Neighbours, in_space
from .probes import Probes, find_probes

#: A flat surface blocks about this share of the directions around a probe.
_FLAT = 0.45
#: Probes within this many angstroms belong to the same part of a pocket.
_LINK = 5


@dataclass(frozen=True, eq=False)
class Lining:
    """The probes that lie in hollows, and the residues that touch them.

    Attributes
    ----------
    exposure, side_exposure
        For each residue, the probes that it and its side chain touch, hollow or not.
    enclosure
        For each residue, the mean enclosure of those probes.
    depth
        For each hollow probe, from 0 on a flat surface to 1 in a closed cavity.
    touches, side_touches
        Residues by hollow probes, 1 where the residue or its side chain touches.
    links
        Between the hollow probes.
    """

    exposure: Table
    side_exposure: Table
    enclosure: Table
    depth: Table
    touches: csr_array
    side_touches: csr_array
    links: Neighbours

    def pooled(self, values: Table) -> Table:
        """Return, for each hollow probe, a depth-weighted sum over it and its links."""
        weighted = values * self.depth
        return weighted + self.links.total(weighted)

    @cached_property
    def nearby(self) -> Table:
        """For each hollow probe, the total depth of it and its links."""
        return self.pooled(np.ones(len(self.depth)))

    @cached_property
    def room(self) -> Table:
        """For each hollow probe, a weight that grows with the space around it."""
        return self.depth * self.nearby / 5


def find_lining(body: Body) -> Lining:
    """Probe a body's surface."""
    probes = find_probes(body)
    hollow = np.flatnonzero(probes.enclosure > _FLAT)
    touches = _touches(body, probes, np.ones(len(body.owners), bool))
    side_touches = _touches(body, probes, body.in_side_chain)
    exposure = np.diff(touches.indptr).astype(np.float64)
    return Lining(
        exposure=exposure,
        side_exposure=np.diff(side_touches.indptr).astype(np.float64),
        enclosure=touches @ probes.enclosure / (exposure + 1),
        depth=np.minimum((probes.enclosure[hollow] - 0.4) / 0.5, 1) ** 2,
        touches=touches[:, hollow],
        side_touches=side_touches[:, hollow],
        links=in_space(probes.points[hollow], _LINK)[_LINK],
    )


def _touches(body: Body, probes: Probes, atoms: Mask) -> csr_array:
    counted = atoms[probes.atom_of]
    places = body.owners[probes.atom_of[counted]], probes.probe_of[counted]
    shape = len(body), len(probes.points)
    touches = csr_array((np.ones(len(places[0])), places), shape=shape)
    touches.data[:] = 1
    return touches

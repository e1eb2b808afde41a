"""The axis that all plots share: the protein's columns, numbered by its residues."""

from typing import Any

import numpy as np
from matplotlib.ticker import MaxNLocator

from ...result import Analysis


class Ruler:
    """The nodes from each protein's first resolved residue to its last.

    Attributes
    ----------
    nodes, residues
        The node at each place along the axis, and its first residue or -1.
    places
        Each node's place, or -1.
    proteins
        Each stretch's first place, its end, and the names of its chains.
    """

    def __init__(self, analysis: Analysis) -> None:
        match = analysis.match
        residues, owners = match.residue_of_node(), match.protein_of_node
        shown = np.zeros(len(residues), bool)
        for protein in range(len(match.proteins)):
            own = np.flatnonzero((residues >= 0) & (owners == protein))
            shown[own[0] : own[-1] + 1] = True
        self.nodes = np.flatnonzero(shown)
        self.residues = residues[shown]
        self.places = np.where(shown, np.cumsum(shown) - 1, -1)
        starts = np.flatnonzero(np.diff(owners[shown], prepend=-1)).tolist()
        self.proteins = [
            (start, stop, analysis.chain_names(owners[self.nodes[start]]))
            for start, stop in zip(starts, [*starts[1:], len(self)], strict=True)
        ]
        self._numbers = [
            analysis.structure.residues[n].resi if n >= 0 else "" for n in self.residues
        ]

    def __len__(self) -> int:
        return len(self.nodes)

    def number(self, axis: Any, count: int, start: int = 0, width: int = 0) -> None:
        """Tick about `count` round residue numbers, over `width` places or all."""
        width = width or len(self)
        locator = MaxNLocator(count, steps=[1, 2, 5, 10], integer=True)
        step = int(np.diff(locator.tick_values(0, width))[0])
        ticks: list[int] = []
        for place in range(len(self))[start : start + width]:
            text = self._numbers[place].lstrip("-")
            crowded = ticks and place - ticks[-1] < step / 2
            if text.isdigit() and int(text) % step == 0 and not crowded:
                ticks.append(place)
        axis.set_ticks(ticks, [self._numbers[place] for place in ticks])

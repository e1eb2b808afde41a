"""Align a chain to the profile of a family that has no row for it."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..alignment.alphabet import GAP, Codes, decode
from ..alignment.model import Alignment
from .pairwise import Pairing

_MOST_ROWS = 2000
_MOST_EVALUE = 1e-5
#: A column belongs to the profile if it is this full, relative to the fullest.
_LEAST_OCCUPANCY = 0.3


class Profile:
    """A profile HMM of an alignment's well-filled columns, built when first needed."""

    def __init__(self, alignment: Alignment) -> None:
        self._alignment = alignment

    @cached_property
    def _sample(self) -> Codes:
        """Rows chosen by their content, so that the file's order does not matter."""
        codes = self._alignment.codes
        mixer = np.random.default_rng(0).integers(2**32, size=codes.shape[1])
        hashes = np.einsum("rc,c->r", codes, mixer, dtype=np.int64) % 2147483647
        return codes[np.unique(hashes, return_index=True)[1][:_MOST_ROWS]]

    @cached_property
    def columns(self) -> NDArray[np.int64]:
        """The alignment's columns that the profile models."""
        filled = (self._sample != GAP).sum(axis=0)
        return np.flatnonzero(filled >= _LEAST_OCCUPANCY * filled.max())

    def align(self, chains: list[Codes]) -> list[Pairing | None]:
        """Return each chain's columns in the alignment, or None for a stranger."""
        from pyhmmer import easel, plan7  # Slow to import, and seldom needed.

        alphabet = easel.Alphabet.amino()
        background = plan7.Background(alphabet)

        def named(rows: "list[Codes] | Codes") -> list[easel.TextSequence]:
            return [
                easel.TextSequence(name=str(number), sequence=decode(row))
                for number, row in enumerate(rows)
            ]

        family = easel.TextMSA(
            name="family", sequences=named(self._sample[:, self.columns])
        )
        builder = plan7.Builder(alphabet, symfrac=0.0)
        hmm, _, _ = builder.build_msa(family.digitize(alphabet), background)
        assert len(self.columns) == hmm.M, "with symfrac=0, every column is a node"
        targets = easel.TextSequenceBlock(named(chains)).digitize(alphabet)
        pipeline = plan7.Pipeline(alphabet, background, Z=1, E=_MOST_EVALUE)

        pairings: list[Pairing | None] = [None] * len(chains)
        for hit in pipeline.search_hmm(hmm, targets).reported:
            places = np.full(len(chains[int(hit.name)]), -1)
            for domain in sorted(hit.domains, key=lambda domain: -domain.score):
                path = domain.alignment
                in_model = np.array([letter != "." for letter in path.hmm_sequence])
                in_chain = np.array([letter != "-" for letter in path.target_sequence])
                paired = in_model & in_chain
                nodes = (np.cumsum(in_model) + path.hmm_from - 2)[paired]
                residues = (np.cumsum(in_chain) + path.target_from - 2)[paired]
                # A long insertion splits a match into parts; a repeat does not count.
                first = places.max() < 0
                if first or domain.i_evalue < _MOST_EVALUE:
                    free = ~np.isin(self.columns[nodes], places) & (
                        places[residues] < 0
                    )
                    if free.mean() > 0.8:
                        places[residues[free]] = self.columns[nodes[free]]
            pairings[int(hit.name)] = Pairing(places, int(2 * hit.score))
        return pairings

"""Mutations as users write them, and sequences to be scored."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from Bio.SeqUtils import seq1

from .alignment.alphabet import AMINO_ACIDS, GAP, LETTERS, Codes
from .alignment.formats import read_alignments, read_sequences
from .errors import InputError
from .result import Analysis
from .structure.pairwise import align

_TYPE = r"[a-z]{3}|[a-z]"
_MUTATION = re.compile(
    rf"(?:(?P<chain>\w+)[/:])?(?:p\.)?(?P<wt>{_TYPE})(?P<resi>-?\d+[a-z]??)(?P<mut>{_TYPE})",
    re.IGNORECASE,
)


class Substitution(NamedTuple):
    """A residue of the structure, and the code of what replaces it."""

    residue: int
    code: int


def is_mutation(text: str) -> bool:
    """Return whether text starts with a mutation, as opposed to a selection."""
    return bool(_MUTATION.fullmatch(re.split(r"[\s,;+]", text.strip())[0]))


def parse_mutants(analysis: Analysis, text: str) -> list[list[Substitution]]:
    """Parse mutants such as ``D102N  Asp102Asn  E/D102N+E/S195A``."""
    mutants = []
    for word in re.findall(r"[^\s,;]+", re.sub(r"\s*\+\s*", "+", text)):
        mutant = [_substitution(analysis, part) for part in word.split("+")]
        if len({analysis.match.nodes[part.residue] for part in mutant}) < len(mutant):
            raise InputError(f"{word} changes one position twice; give each once.")
        mutants.append(mutant)
    return mutants


def _substitution(analysis: Analysis, text: str) -> Substitution:
    parts = _MUTATION.fullmatch(text)
    wild, new = (_letter(parts[key]) if parts else "?" for key in ("wt", "mut"))
    if not parts or wild not in AMINO_ACIDS or new not in AMINO_ACIDS:
        raise InputError(
            f"{text!r} is not a substitution; write D102N, or A/D102N with a chain."
        )
    structure, nodes = analysis.structure, analysis.match.nodes
    place = f"{parts['chain']}/" * bool(parts["chain"]) + parts["resi"].upper()
    numbered = [
        number
        for number, residue in enumerate(structure.residues)
        if residue.resi.upper() == parts["resi"].upper()
        and parts["chain"] in (None, residue.chain)
        and nodes[number] >= 0
    ]
    if not numbered:
        raise InputError(
            f"{text}: {structure.name} has no analysed residue {place}; "
            "use the structure's own numbers."
        )
    # Copies share a fit, whose wild type is that of the first.
    firsts = set(analysis.match.residue_of_node()[nodes[numbered]].tolist())
    fitting = [n for n in sorted(firsts) if LETTERS[structure.codes[n]] == wild]
    if not fitting:
        raise InputError(
            f"{text}: residue {place} is {structure.label(min(firsts))}; "
            "use the structure's own numbers."
        )
    if len(fitting) > 1:
        chain = structure.residues[fitting[0]].chain
        raise InputError(f"{text} fits several chains; name one, as in {chain}/{text}.")
    return Substitution(fitting[0], AMINO_ACIDS.index(new))


def _letter(name: str) -> str:
    return name.upper() if len(name) == 1 else str(seq1(name))


def read_variants(analysis: Analysis, path: Path) -> tuple[list[str], Codes]:
    """Return the names of a file's sequences, and their residues at each node.

    Rows that have the analysed alignment's columns keep them. Others are aligned to
    the protein one by one.
    """
    sequences = read_sequences(path)
    if sequences is None:
        alignment = read_alignments(path)[0]
        names = [alignment.name(row) for row in range(alignment.rows)]
        if alignment.columns == analysis.source.columns:
            return names, alignment.codes[:, analysis.match.columns]
        sequences = [
            (name, alignment.sequence(row)[0]) for row, name in enumerate(names)
        ]
    wild_type = analysis.mutations.wild_type
    return [name for name, _ in sequences], np.array(
        [_on_nodes(codes, wild_type) for _, codes in sequences]
    )


def _on_nodes(sequence: Codes, wild_type: Codes) -> Codes:
    places = align(wild_type, np.zeros(len(wild_type), bool), sequence).places
    paired = np.flatnonzero(places >= 0)
    if len(paired):
        # A local alignment leaves out a mutated end, which still belongs there.
        first, last = paired[[0, -1]]
        places[:first] = places[first] - np.arange(first, 0, -1)
        places[last:] = places[last] + np.arange(len(places) - last)
    inside = (places >= 0) & (places < len(sequence))
    return np.append(sequence, np.uint8(GAP))[np.where(inside, places, -1)]

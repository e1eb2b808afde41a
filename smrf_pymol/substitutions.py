"""Mutations as users write them, and sequences to be scored."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from Bio.SeqUtils import seq1

from .alignment.alphabet import AMINO_ACIDS, GAP, LETTERS, Codes, encode
from .alignment.formats import Unaligned, read_sequences
from .alignment.formats.nucleotides import are_nucleotides
from .alignment.model import Alignment
from .errors import InputError
from .result import Analysis
from .structure.pairwise import align_pieces

_TYPE = r"[a-z]{3}|[a-z]"
_MUTATION = re.compile(
    r"(?:(?P<chain>\w+)[/:])?(?:p\.\(?)?"
    # A stop is matched so that it is refused as a mutation, and not as a selection.
    rf"(?P<wt>{_TYPE})(?P<resi>-?\d+[a-z]??)(?P<mut>{_TYPE}|\*)\)?",
    re.IGNORECASE,
)


class Substitution(NamedTuple):
    """A residue of the structure, and the code of what replaces it."""

    residue: int
    code: int


def is_mutation(text: str) -> bool:
    """Return whether text starts with a mutation, as opposed to a selection."""
    return bool(_MUTATION.fullmatch(re.split(r"[\s,;+]", _joined(text))[0]))


def parse_mutants(analysis: Analysis, text: str) -> list[list[Substitution]]:
    """Parse mutants such as ``D102N  Asp102Asn  E/D102N+E/S195A``."""
    mutants = []
    for word in re.findall(r"[^\s,;]+", _joined(text)):
        mutant = [_substitution(analysis, part) for part in word.split("+")]
        if len({analysis.match.nodes[part.residue] for part in mutant}) < len(mutant):
            raise InputError(f"{word} changes one position twice; give each once.")
        mutants.append(mutant)
    return mutants


def _joined(text: str) -> str:
    """Write each multiple mutant with plus signs; ``D102N/S195A`` is one too."""
    text = re.sub(r"\s*\+\s*", "+", text.strip())
    between = r"(?i)([a-z]-?\d+[a-z]{1,4})[/:](?=(\w[/:])?[a-z]+-?\d+[a-z])"
    return re.sub(between, r"\1+", text)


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
    fitting = [n for n in numbered if LETTERS[structure.codes[n]] == wild]
    if not fitting:
        raise InputError(
            f"{text}: residue {place} is {structure.label(numbered[0])}; "
            "use the structure's own numbers."
        )
    residue, chain = fitting[0], structure.residues[fitting[0]].chain
    if len(set(nodes[fitting].tolist())) > 1:
        raise InputError(f"{text} fits several chains; name one, as in {chain}/{text}.")
    if analysis.mutations.wild_type[nodes[residue]] != structure.codes[residue]:
        raise InputError(
            f"{text}: effects are relative to the first copy, which differs here; "
            f"run smrf on chain {chain} alone."
        )
    return Substitution(residue, AMINO_ACIDS.index(new))


def _letter(name: str) -> str:
    return name.upper() if len(name) == 1 else str(seq1(name))


def read_variants(analysis: Analysis, path: Path) -> tuple[list[str], Codes]:
    """Return the names of a file's sequences, and their residues at each node.

    Rows that have the analysed alignment's columns keep them. Others are aligned to
    the protein one by one.
    """
    found, wild_type = read_sequences(path), analysis.mutations.wild_type
    if isinstance(found, Unaligned):
        headers = found.headers
        rows = [_on_nodes(encode(text.decode()), wild_type) for text in found.letters]
    else:
        headers = [header for alignment in found for header in alignment.headers]
        rows = [_rows_on_nodes(analysis, alignment) for alignment in found]
    codes = np.vstack(rows)
    if are_nucleotides(codes):
        raise InputError(f"{path.name}: holds nucleotides; translate them first.")
    names = ["".join(h.split()[:1]) or str(row) for row, h in enumerate(headers, 1)]
    return names, codes


def _rows_on_nodes(analysis: Analysis, alignment: Alignment) -> Codes:
    wild_type, rows = analysis.mutations.wild_type, range(alignment.rows)
    same_width = alignment.columns == analysis.source.columns
    if same_width and GAP in alignment.codes:
        return alignment.codes[:, analysis.match.columns]
    found = np.array([_on_nodes(alignment.sequence(n)[0], wild_type) for n in rows])
    if same_width:
        # Without gaps, the right length may be chance. The closer reading wins.
        given = alignment.codes[:, analysis.match.columns]
        closer = (given == wild_type).sum(axis=1) >= (found == wild_type).sum(axis=1)
        found[closer] = given[closer]
    return found


def _on_nodes(sequence: Codes, wild_type: Codes) -> Codes:
    places = align_pieces(wild_type, np.zeros(len(wild_type), bool), sequence).places
    paired = np.flatnonzero(places >= 0)
    if len(paired):
        # A local alignment leaves out a mutated end, which still belongs there.
        first, last = paired[[0, -1]]
        before = places[first] - np.arange(first, 0, -1)
        after = places[last] + np.arange(1, len(places) - last)
        for end, guess in (slice(first), before), (slice(last + 1, None), after):
            places[end] = np.where(np.isin(guess, places[paired]), -1, guess)
    inside = (places >= 0) & (places < len(sequence))
    return np.append(sequence, np.uint8(GAP))[np.where(inside, places, -1)]

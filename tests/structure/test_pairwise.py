"""The chain aligner against Biopython's."""

import numpy as np
from Bio.Align import PairwiseAligner
from hypothesis import given
from hypothesis import strategies as st

from smrf_pymol.alignment.alphabet import encode
from smrf_pymol.structure.pairwise import align

sequences = st.text("AGLWKD", min_size=1, max_size=40)
biopython = PairwiseAligner(scoring="blastp", mode="local")


@given(sequences, sequences, sequences)
def test_without_breaks_the_path_has_biopythons_best_score(left, middle, right):
    chain, other = left + right, left + middle + right
    for a, b in (chain, other), (other, chain), (left, right):
        places, score = align(encode(a), np.zeros(len(a), bool), encode(b))
        assert score == biopython.score(a, b)
        paired = np.flatnonzero(places >= 0)
        gaps = np.concatenate([np.diff(paired), np.diff(places[paired])]) - 1
        assert (gaps >= 0).all()
        matches = sum(biopython.substitution_matrix[a[i], b[places[i]]] for i in paired)
        assert matches - (11 + gaps[gaps > 0]).sum() == score


def test_the_break_decides_on_which_side_of_a_loop_a_residue_lies():
    full, resolved = encode("MKWVTFYCGDSAEGHRLNWPQ"), encode("MKWVTFYCGHRLNWPQ")
    for after_break, glycine in (9, 8), (8, 13):
        breaks = np.arange(len(resolved)) == after_break
        assert align(resolved, breaks, full).places[8] == glycine

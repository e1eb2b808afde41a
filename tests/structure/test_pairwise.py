"""The chain aligner against Biopython's."""

import numpy as np
import pytest
from Bio.Align import PairwiseAligner
from helpers import relatives, trypsin_rows
from hypothesis import given
from hypothesis import strategies as st

from smrf_pymol.alignment.alphabet import encode
from smrf_pymol.structure.pairwise import align, align_pieces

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


def places_in_trypsin(chain):
    breaks = np.zeros(len(chain), bool)
    return align_pieces(
        encode(chain), breaks, encode(trypsin_rows()[0])
    ).places.tolist()


@pytest.mark.parametrize("cut", [15, 25, 40, 130, 200])
def test_both_sides_of_a_fused_domain_are_placed_and_the_domain_is_not(cut):
    own = trypsin_rows()[0]
    foreign = relatives(own * 2, 1, seed=cut, changed=1)[1][:260]
    places = places_in_trypsin(own[:cut] + foreign + own[cut:])
    expected = [*range(cut), *[-1] * 260, *range(cut, 223)]
    # By chance, the foreign residue at a junction may fit as well as the right one.
    assert np.not_equal(places, expected).sum() <= 2


def test_a_circular_permutant_and_a_tandem_copy_are_placed_but_a_paralogue_is_not():
    own = trypsin_rows()[0]
    assert places_in_trypsin(own[80:] + own[:80]) == [*range(80, 223), *range(80)]
    assert places_in_trypsin(own + "GSGSG" + own) == [
        *range(223),
        *[-1] * 5,
        *range(223),
    ]
    similar = relatives(own, 1, changed=0.12)[1]
    assert places_in_trypsin(own + similar) == [*range(223), *[-1] * 223]

"""Which row, chain and columns are used, whatever the numbering."""

import numpy as np
import pytest
from helpers import columns_by_resi, relatives, sequence_of, trypsin_rows, write_fasta
from pymol import CmdException

from smrf_pymol import smrf
from smrf_pymol.export import text
from smrf_pymol.scales import SCALES

QUERY, *OTHERS = trypsin_rows()
IN_ORDER = list(range(1, 224))


@pytest.fixture
def run(trypsin, tmp_path):
    def run(rows, obj="3tgi", first_line="", **options):
        path = write_fasta(tmp_path / "rows.fa", rows, first_line)
        return smrf(obj, path, hierarchy=0, _self=trypsin, **options)

    return run


def columns(analysis, chain="E"):
    return list(columns_by_resi(analysis, chain).values())


def distant_rows():
    same = [
        np.mean([a == b for a, b in zip(QUERY, row, strict=True)]) for row in OTHERS
    ]
    return [row for row, share in zip(OTHERS, same, strict=True) if share < 0.45]


def test_insertion_codes_and_skipped_numbers_map_in_order(analysis):
    mapped = columns_by_resi(analysis, "E")
    assert list(mapped.values()) == IN_ORDER
    assert mapped["184A"] == mapped["184"] + 1 or mapped["184A"] == mapped["184"] - 1
    assert set(columns(analysis, "I")) == {None}


def test_a_gapped_query_is_found_anywhere_in_the_file(run):
    rows = [row[:50] + "AC" + row[50:] for row in distant_rows()]
    rows.insert(77, QUERY[:50] + "--" + QUERY[50:])
    rows[0], rows[-1] = ("-" + row[1:] for row in (rows[0], rows[-1]))
    result = run(rows)
    assert result.match.proteins[0].row == 77
    assert columns(result) == IN_ORDER


def test_a_row_that_covers_part_of_the_chain_leaves_the_rest_unscored(run):
    result = run([row[40:160] for row in trypsin_rows()])
    assert columns(result) == [None] * 40 + list(range(1, 121)) + [None] * 63
    assert np.isnan(result.scores("conservation")[:40]).all()


def test_a_consensus_in_place_of_the_query_is_not_trusted(run):
    consensus = relatives(QUERY, 1, changed=0.3)[1]
    assert run([consensus, *OTHERS, QUERY]).match.proteins[0].row == len(OTHERS) + 1


def test_a_query_with_a_gap_for_an_unknown_residue_is_not_shifted(run):
    result = run([QUERY[:100] + "-" + QUERY[101:], *distant_rows()])
    found = result.match.columns[result.match.nodes[:223]] + 1
    assert np.delete(found, 100).tolist() == IN_ORDER[:100] + IN_ORDER[101:]


def test_residues_that_a_row_has_as_insertions_get_no_column(run):
    rows = [row[:60] + row[66:] for row in distant_rows()]
    result = run([*rows, QUERY[:60] + QUERY[60:66].lower() + QUERY[66:]])
    assert columns(result) == IN_ORDER[:60] + [None] * 6 + IN_ORDER[60:217]


def test_a_close_homologue_serves_as_the_row(run):
    result = run([relatives(QUERY, 1, changed=0.1)[1], *distant_rows()])
    protein = result.match.proteins[0]
    assert (protein.row, protein.by_profile) == (0, False)
    assert 0.85 < protein.identity < 0.95
    assert columns(result)[3:-3] == IN_ORDER[3:-3]


def test_without_a_close_row_the_chain_is_aligned_to_the_profile(run):
    result = run(distant_rows())
    assert result.match.proteins[0].by_profile
    assert "aligned to the family's profile" in "".join(text.summary(result))
    found = result.match.columns[result.match.nodes[:223]]
    assert np.mean(found == np.arange(223)) > 0.85
    triad = [
        n
        for n, r in enumerate(result.structure.residues[:223])
        if r.resi in ("57", "102", "195")
    ]
    assert found[triad].tolist() == triad


def test_query_names_the_row(run):
    rows = [QUERY, relatives(QUERY, 1, changed=0.3)[1], *OTHERS]
    assert run(rows, query="row2").match.proteins[0].row == 1
    assert run(rows, query=2).match.proteins[0].row == 1
    with pytest.raises(CmdException, match=r"rows\.fa: no row is named 'nobody'"):
        run(rows, query="nobody")


def test_another_family_stops_with_the_best_identity(run):
    with pytest.raises(
        CmdException, match=r"not match 3tgi: the best is \d+% identity"
    ):
        run(relatives(relatives(QUERY, 1, changed=1)[1], 50))


def test_the_chain_that_matches_is_analysed(run, trypsin):
    result = run(relatives(sequence_of(trypsin, "chain I"), 80))
    assert result.chain_names(0) == ["I"]
    assert set(columns(result, "E")) == {None}


def test_the_block_that_matches_is_used(run, trypsin, tmp_path):
    other = relatives(relatives(QUERY, 1, changed=1)[1][:90], 9)
    block = write_fasta(tmp_path / "block.fa", other).read_text() + "\0"
    result = run(trypsin_rows(), first_line=block)
    assert (result.source.number, result.source.rows) == (1, len(trypsin_rows()))
    assert "holds 2 alignments; number 2" in "".join(text.notes(result))


def test_fragments_are_left_out_and_counted(run):
    fragments = [row[:30] + "-" * 193 for row in OTHERS[:7]]
    result = run([*trypsin_rows(), *fragments])
    assert result.source.rows - result.rows_used == 7
    assert "Left out 7 rows" in "".join(text.notes(result))
    everything = run([*trypsin_rows(), *fragments], min_row_coverage=0)
    assert everything.rows_used == result.source.rows


def test_thin_columns_are_marked_and_never_top_sites(run):
    result = run([QUERY, *(row[:20] + "-" * 8 + row[28:] for row in OTHERS)])
    assert result.thin[20:28].all()
    for score in SCALES:
        assert np.isnan(result.scores(score)[20:28]).all()
    assert not result.thin[result.contacts.edges[result.ranked_edges()]].any()


def test_too_many_columns_are_refused(run):
    with pytest.raises(CmdException, match="over the limit of 10,000"):
        run([row + "A" * 10_000 for row in trypsin_rows()[:3]])

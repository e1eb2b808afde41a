"""The hierarchical alignment and its profiles."""

import io

import numpy as np
import pytest
from hierarchy.planted import plant, random_rows, subgroups_of, with_insertions
from hypothesis import given, settings
from hypothesis import strategies as st
from pyhmmer import easel, hmmsearch, plan7

from smrf_pymol.alignment.alphabet import GAP, decode, encode
from smrf_pymol.alignment.formats import read_alignments
from smrf_pymol.alignment.model import Alignment, Insertions
from smrf_pymol.compute import Workers
from smrf_pymol.export.hmmer import hmm_text
from smrf_pymol.export.subgroup_alignments import subgroup_alignments
from smrf_pymol.export.subgroup_tables import node_rows, pattern_rows
from smrf_pymol.hierarchy import Settings, hierarchy_of_groups
from smrf_pymol.hierarchy.realignment import HierarchicalHmm, align_hierarchy
from smrf_pymol.hierarchy.realignment.editing import input_paths
from smrf_pymol.hierarchy.tree import subtree_ends

LOOP = "WHDCGKYP"
TRUTH = plant(branching=(3, 2), rows=1200, columns=100, junk=0)


def subtree(node):
    end = subtree_ends(TRUTH.parents)[node]
    return np.flatnonzero((TRUTH.nodes >= node) & (TRUTH.nodes < end))


def loops(rows, column, seed=0):
    changed = np.random.default_rng(seed).random((len(rows), len(LOOP))) < 0.12
    runs = np.where(changed, random_rows(len(rows), len(LOOP), seed), encode(LOOP))
    return [(row, column, run) for row, run in zip(rows, runs, strict=True)]


def junk(rows, column, seed=0, lengths=(8, 9)):
    random = np.random.default_rng(seed)
    sizes = random.integers(*lengths, size=len(rows))
    return [
        (row, column, random.integers(GAP, size=size))
        for row, size in zip(rows, sizes, strict=True)
    ]


def found_node(subgroups, node):
    """Return the node whose subtree is the planted one's."""
    hierarchy, wanted = subgroups.hierarchy, subtree(node)
    misses = [
        np.setxor1d(hierarchy.members(n), wanted).size for n in range(len(hierarchy))
    ]
    assert min(misses) < 0.1 * len(wanted)
    return int(np.argmin(misses))


def gainers(subgroups):
    return {
        row["node"]: row["gained"]
        for row in node_rows(subgroups, None)
        if row["gained"]
    }


def inserted(subgroups):
    rows = [row for row in pattern_rows(subgroups, None) if row["role"] == "inserted"]
    return sorted(
        (r["node"], r["column"], r["insertion"], r["residues"][-1]) for r in rows
    )


def loop_at(node, column):
    return [(node, column, step, letter) for step, letter in enumerate(LOOP, 1)]


@pytest.fixture(scope="module")
def alignment():
    """Node 1 and leaf 5 have the loop. Node 7 has random residues where node 1 has."""
    runs = loops(subtree(1), 40) + loops(subtree(5), 70) + junk(subtree(7), 40)
    return with_insertions(TRUTH.codes, runs, noise=0.2)


@pytest.fixture(scope="module")
def subgroups(alignment):
    return subgroups_of(alignment, runs=3)


def test_a_conserved_insertion_becomes_its_subgroups_columns_and_pattern(subgroups):
    first, second = found_node(subgroups, 1), found_node(subgroups, 5)
    assert gainers(subgroups) == {first: 8, second: 8}
    assert inserted(subgroups) == sorted(loop_at(first, 40) + loop_at(second, 70))
    for child in subgroups.hierarchy.children(first):
        assert "40+8" in subgroups.column_names(child)


@pytest.mark.parametrize("seed", range(4))
def test_random_insertions_become_nothing(seed):
    runs = junk(subtree(1), 40, seed) + junk(subtree(5), 70, seed, (3, 25))
    runs += junk(subtree(7), 0, seed, (20, 21)) + junk(subtree(8), 20, seed, (1, 2))
    subgroups = subgroups_of(with_insertions(TRUTH.codes, runs), runs=1, seed=seed)
    assert subgroups.realignment.layers[found_node(subgroups, 1)].realigned
    assert not gainers(subgroups)


def test_an_insertion_that_the_input_scatters_is_gathered():
    """Most rows have the loop's ends in columns, and their neighbours inserted."""
    codes, runs = TRUTH.codes.copy(), []
    for row, _, run in loops(subtree(1), 40):
        whole, at = np.insert(codes[row], 40, run), 38 + row % 5
        codes[row] = np.delete(whole, slice(at, at + 8))
        runs.append((row, at, whole[at : at + 8]))
    subgroups = subgroups_of(with_insertions(codes, runs), runs=3)
    node = found_node(subgroups, 1)
    assert gainers(subgroups) == {node: 8}
    assert inserted(subgroups) == loop_at(node, 40)


def test_a_child_has_a_pattern_in_columns_that_its_parent_gained():
    runs = loops(subtree(1), 40)
    for row, _, run in runs:
        run[3] = encode("F" if TRUTH.nodes[row] == 2 else "R")[0]
    subgroups = subgroups_of(with_insertions(TRUTH.codes, runs), runs=3)
    assert gainers(subgroups) == {found_node(subgroups, 1): 8}
    assert (found_node(subgroups, 2), 40, 4, "F") in inserted(subgroups)


def test_kallikreins_gain_their_loop(shared_data):
    folder = shared_data / "families" / "s1a_proteases"
    alignment = read_alignments(folder / "alignment.fasta.gz")[0]
    subgroups = subgroups_of(alignment, runs=3)
    # The loop follows residue 95 of chymotrypsin, which is near this column.
    loop = {
        row["node"]
        for row in pattern_rows(subgroups, None)
        if row["role"] == "inserted" and row["insertion"] >= 6
        if 360 <= row["column"] <= 400
    }
    rows = subgroups.rows[subgroups.hierarchy.members(min(loop))]
    assert np.mean(["kallikrein" in alignment.headers[r].lower() for r in rows]) > 0.5


def test_an_insertion_of_the_whole_family_is_no_subgroups_pattern():
    subgroups = subgroups_of(
        with_insertions(TRUTH.codes, loops(subtree(0), 40)), runs=1
    )
    assert gainers(subgroups)
    assert not inserted(subgroups)


def test_an_insertion_goes_to_the_child_that_has_it_even_if_it_dominates():
    rows = np.flatnonzero(~np.isin(TRUTH.nodes, (1, 3)) | (np.arange(1200) % 4 == 0))
    child = np.flatnonzero(TRUTH.nodes[rows] == 2)
    subgroups = subgroups_of(
        with_insertions(TRUTH.codes[rows], loops(child, 40)), runs=3
    )
    node = np.bincount(subgroups.hierarchy.nodes[child]).argmax()
    assert subgroups.hierarchy.depths[node] == 2
    assert gainers(subgroups) == {node: 8}


def test_thin_columns_are_insertions_to_the_root():
    codes = np.insert(TRUTH.codes, [40] * 8, GAP, axis=1)
    for row, _, run in loops(subtree(5), 40):
        codes[row, 40:48] = run
    alignment = Alignment(codes, [""] * 1200, Insertions.none(1200), (108,), "fasta")
    subgroups = subgroups_of(alignment, runs=3)
    assert len(subgroups.columns) == 100
    assert inserted(subgroups) == loop_at(found_node(subgroups, 5), 40)


def test_realigning_leaves_the_tree_alone_and_can_be_turned_off(alignment, subgroups):
    plain = subgroups_of(alignment, runs=3, realign=False)
    assert not gainers(plain)
    assert (plain.hierarchy.nodes == subgroups.hierarchy.nodes).all()
    assert {plain.hmm.profile(n).width for n in range(len(plain.hierarchy))} == {100}


def test_the_result_does_not_depend_on_the_threads(alignment, subgroups):
    alone = subgroups_of(alignment, runs=3, threads=1)
    assert list(subgroup_alignments(alone, 1)) == list(
        subgroup_alignments(subgroups, 2)
    )
    assert inserted(alone) == inserted(subgroups)


def test_a_subgroups_alignment_has_its_columns_and_every_residue(alignment, subgroups):
    texts = dict(subgroup_alignments(subgroups, 0))
    assert sorted(texts) == list(range(1, len(subgroups.hierarchy)))
    for node, text in texts.items():
        lines, rows = text.splitlines(), subgroups.hierarchy.members(node)
        assert lines[::2] == [f">s{row}" for row in rows]
        for row, line in zip(rows, lines[1::2], strict=True):
            assert line.replace("-", "").upper() == decode(alignment.sequence(row)[0])
            assert sum(not c.islower() for c in line) == subgroups.realignment.width(
                node
            )
    lines = texts[found_node(subgroups, 1)].splitlines()[1::2]
    codes = np.array([encode("".join(c for c in s if not c.islower())) for s in lines])
    assert (codes[:, 40:48] == encode(LOOP)).mean() > 0.85


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(6, 50), st.integers(4, 90), st.floats(0, 0.5))
def test_templates_compose_and_no_residue_is_lost_or_reordered(seed, width, rows, gaps):
    random = np.random.default_rng(seed)
    parents = np.array([-1, 0, 1, 2, 1, 0])
    nodes = random.integers(6, size=rows)
    codes = np.tile(random_rows(1, width, seed), (rows, 1))
    codes = np.where(random.random(codes.shape) < 0.4, random_rows(rows, width), codes)
    runs = []
    for node, end in list(enumerate(subtree_ends(parents))) * 2:
        column, loop = random.integers(width + 1), random.integers(22, size=12)
        loop = loop[loop != GAP][: random.integers(1, 13)]
        for row in np.flatnonzero((nodes >= node) & (nodes < end)):
            at = np.clip(column + random.integers(-2, 3), 0, width)
            runs.append((row, at, loop[random.random(len(loop)) < 0.9]))
            codes[row, (column + 7) % width :][: node % 3] = GAP
    codes[random.random(codes.shape) < gaps] = GAP
    alignment, every = with_insertions(codes, runs), np.arange(rows)
    columns = np.union1d(np.flatnonzero(random.random(width) < 0.9), [3])
    with Workers(1) as workers:
        tree = hierarchy_of_groups(
            codes[:, columns], parents, nodes, Settings(), workers
        )
        found = align_hierarchy(
            tree, alignment, every, columns, Settings(), True, workers
        )
        hmm, start = (
            HierarchicalHmm(tree, found),
            input_paths(alignment, every, columns),
        )
        adopted = [hmm.adopted(start, node, workers) for node in range(6)]

    for node, paths in enumerate(adopted):
        composed = list(range(found.width(node)))
        for level in tree.lineage(node)[::-1]:
            assert found.columns_in(node, level).tolist() == composed
            mapped = [column for column in composed if column >= 0]
            assert mapped == sorted(set(mapped))
            lifted = found.lifted(paths, node, level).alignment([""] * rows)
            assert lifted.columns == found.width(level)
            for row in every:
                assert decode(lifted.sequence(row)[0]) == decode(
                    alignment.sequence(row)[0]
                )
            template = found.layers[level].template
            composed = [int(template[c]) if c >= 0 else -1 for c in composed]
        assert max(composed) < len(columns) == found.width(0)


def test_profiles_inherit_all_but_the_columns_that_set_them_apart(subgroups):
    hmm, node = subgroups.hmm, found_node(subgroups, 2)
    parent, layer = (
        subgroups.hierarchy.parents[node],
        subgroups.realignment.layers[node],
    )
    own, above = hmm.profile(node).emissions, hmm.profile(parent).emissions
    differs = (own != above[layer.template]).any(axis=1)
    roots = subgroups.realignment.columns_in(node)
    assert set(TRUTH.patterns[2]) <= set(roots[differs])
    assert differs.mean() < 0.3
    assert decode(own[roots < 0].argmax(axis=1)) == LOOP
    assert hmm.weights[0] == pytest.approx(1)
    assert hmm.weights[parent] == pytest.approx(len(subtree(1)) / 1200, abs=0.02)


def test_hmmsearch_reads_the_profiles_and_their_e_values_hold(alignment, subgroups):
    with plan7.HMMFile(io.BytesIO(hmm_text(subgroups).encode())) as file:
        models = list(file)
    assert [(model.name, model.M) for model in models] == [
        (f"node{n}", subgroups.realignment.width(n)) for n in range(len(models))
    ]
    assert len(models) == len(subgroups.hierarchy)

    def block(rows):
        texts = (
            easel.TextSequence(name=str(n), sequence=decode(r))
            for n, r in enumerate(rows)
        )
        return easel.TextSequenceBlock(texts).digitize(easel.Alphabet.amino())

    leaves = [2, 3, 5, 6, 8, 9]
    asked = block(alignment.sequence(subtree(leaf)[0])[0] for leaf in leaves)
    scores = np.zeros((len(models), len(leaves)))
    for node, hits in enumerate(hmmsearch(models, asked, cpus=1)):
        for hit in hits:
            scores[node, int(hit.name)] = hit.score
    assert scores.argmax(axis=0).tolist() == [found_node(subgroups, n) for n in leaves]

    unfiltered = {"F1": 1, "F2": 1, "F3": 1, "bias_filter": False, "null2": False}
    chance = hmmsearch(models[:3], block(random_rows(500, 100)), cpus=1, **unfiltered)
    # 30 are expected. HMMER's own profiles are off by up to a factor of two here.
    assert 10 <= sum(hit.evalue <= 10 for hits in chance for hit in hits) <= 90

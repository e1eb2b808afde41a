"""Mutation effects, against energies summed term by term."""

from dataclasses import replace

import numpy as np
import pytest

from smrf_pymol.alignment.alphabet import AMINO_ACIDS, GAP, UNKNOWN
from smrf_pymol.alignment.columns import BLOSUM62, frequencies
from smrf_pymol.sites.mutations import mutation_model, sequence_energies


def model_of(found, structure=None):
    structure = structure or found.structure
    return mutation_model(
        structure, found.match, found.field, found.thin, found.doubtful
    )


@pytest.fixture(scope="module")
def model(trypsin):
    return model_of(trypsin)


def slow_energy(field, row):
    total = sum(float(field.v[node, state]) for node, state in enumerate(row))
    for table, (i, j) in zip(field.w, field.graph.edges, strict=True):
        total += float(table[row[i], row[j]])
    return -total


def slow_change(model, mutations):
    """The change of log probability and of mean BLOSUM62 score, before burial."""
    mutant, similarity = model.wild_type.copy(), 0
    for node, code in mutations.items():
        scores = frequencies(model.field.counts[node]) @ BLOSUM62 * np.log(2) / 2
        similarity += scores[code] - scores[mutant[node]]
        mutant[node] = code
    before, after = (slow_energy(model.field, row) for row in (model.wild_type, mutant))
    return before - after + similarity


def test_energies_match_a_plain_sum(trypsin):
    field = trypsin.field
    rows = np.random.default_rng(0).integers(22, size=(300, field.graph.nodes))
    expected = [slow_energy(field, np.minimum(row, GAP)) for row in rows[::50]]
    assert sequence_energies(field, rows)[::50] == pytest.approx(expected)
    assert len(sequence_energies(field, rows[:0])) == 0


def test_single_effects_match_energy_differences(model):
    rng = np.random.default_rng(0)
    for node, code in rng.integers((len(model.effects), GAP), size=(20, 2)):
        expected = slow_change(model, {node: code}) * model.burial[node]
        assert model.effects[node, code] == pytest.approx(expected, abs=1e-6)
        assert model.effect({node: code}) == model.effects[node, code]


def test_a_multiple_mutant_has_its_pair_terms(model):
    effects = model.effects / model.burial[:, None]
    even = replace(model, effects=effects, burial=np.ones(len(effects)))
    mutations = {41: 3, 40: 17, 42: 8, 150: 0}
    assert even.effect(mutations) == pytest.approx(slow_change(model, mutations))
    singles = sum(effects[node, code] for node, code in mutations.items())
    assert even.effect(mutations) != pytest.approx(singles)


def test_the_wild_type_has_no_effect(model):
    assert not model.effects[np.arange(len(model.effects)), model.wild_type].any()
    assert model.effect({}) == 0


def test_the_catalytic_serine_is_sensitive(trypsin, model):
    residues = trypsin.match.residue_of_node()
    node = [trypsin.structure.label(residue) for residue in residues].index("S195")
    assert model.effects[node, AMINO_ACIDS.index("A")] < -3
    assert model.sensitivity()[node] > np.nanpercentile(model.sensitivity(), 75)


def test_an_unknown_residue_has_no_effects_and_spoils_no_others(trypsin):
    codes = trypsin.structure.codes.copy()
    codes[10] = UNKNOWN
    model = model_of(trypsin, replace(trypsin.structure, codes=codes))
    unscored = np.flatnonzero(np.isnan(model.effects).any(axis=1))
    assert unscored.tolist() == [trypsin.match.nodes[10]]

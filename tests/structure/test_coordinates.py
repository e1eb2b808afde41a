"""Real structures' irregularities, made by editing 3TGI in PyMOL."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import atom_values, columns_by_resi
from pymol import CmdException

from smrf_pymol import smrf, smrf_color
from smrf_pymol.export import text
from smrf_pymol.plugin.atoms import read_structure
from smrf_pymol.structure.confidence import plddt


@pytest.fixture
def run(trypsin, family):
    return lambda obj="3tgi", **options: smrf(
        obj, family, hierarchy=0, _self=trypsin, **options
    )


def edges(analysis):
    return set(map(tuple, analysis.contacts.edges.tolist()))


def reload(cmd, pdb_text):
    cmd.delete("all")
    cmd.read_pdbstr(pdb_text, "3tgi")


@pytest.mark.parametrize("cutoff", [6, 8])
def test_edges_are_all_pairs_of_c_beta_under_the_cutoff(run, trypsin, cutoff):
    beta = "chain E and polymer and (name CB or (resn GLY and name CA))"
    points = trypsin.get_coords(beta).astype(float)
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    expected = set(map(tuple, np.argwhere(np.triu(distances < cutoff, 1)).tolist()))
    assert edges(run(cutoff=cutoff)) == expected


@pytest.mark.parametrize(
    "edit",
    [
        "alter all, resi = str(resv - 100) + resi.lstrip('0123456789')",
        "alter chain E, chain = ''",
        "alter all, segi, chain = chain, ''",
        "alter chain E, chain = 'e+ )'",
        "alter chain E and resn MET, resn, type = 'MSE', 'HETATM'",
        "alter chain E and resn HIS, resn = 'HIP'",
        "alter chain E and resi 195, resn, type = 'SEP', 'HETATM'",
        "alter chain E and resi 100-130, resv += 1000",
        "translate [40, 0, 0], object=3tgi",
        "rotate x, 90, 3tgi",
        "alter chain E and resn HIS, resn = 'HISE'",
        "alter chain E and resi 16, resn = 'NILE'",
        "h_add",
    ],
)
def test_edits_that_change_nothing_about_the_result(run, trypsin, analysis, edit):
    trypsin.do("smrf_clear")
    trypsin.do(edit)
    trypsin.sort()
    result = run()
    assert result.match.proteins[0].identity == 1
    assert edges(result) == edges(analysis)
    np.testing.assert_array_equal(result.field.w, analysis.field.w)


def test_negative_numbers_paint_only_their_own_residue(run, trypsin):
    trypsin.alter("all", "resi = str(resv - 300) + resi.lstrip('0123456789')")
    result = run()
    smrf_color("3tgi", "nw", top=1, _self=trypsin)
    best = result.structure.residues[result.top_nodes("nw", 1)[0]].resi
    assert best.startswith("-")
    assert set(atom_values(trypsin, "smrf_3tgi.top", "resi")) == {best}


def test_unresolved_residues_stay_as_nodes_without_edges(run, trypsin, analysis):
    before = columns_by_resi(analysis, "E")
    trypsin.remove("chain E and resi 143-152")
    result = run()
    after = columns_by_resi(result, "E")
    assert after == {resi: before[resi] for resi in after}
    missing = [before[resi] - 1 for resi in before.keys() - after.keys()]
    assert result.field.graph.nodes == 223
    assert not result.field.graph.degrees[missing].any()


def test_residues_that_mmcif_lists_without_coordinates_are_unresolved(cmd, shared_data):
    cmd.load(str(shared_data / "formats" / "1hbb_part.cif"), "hb")
    chains = read_structure(cmd, "hb", -1).chains
    assert [chain.stop - chain.start for chain in chains] == [37, 22]


@pytest.mark.parametrize(("lost", "error"), [("name CB", 0.15), ("not name CA", 0.5)])
def test_a_missing_c_beta_is_built(trypsin, lost, error):
    whole = read_structure(trypsin, "3tgi", -1)
    trypsin.remove(lost)
    reload(trypsin, trypsin.get_pdbstr())
    built = read_structure(trypsin, "3tgi", -1)
    assert np.linalg.norm(built.beta - whole.beta, axis=1).mean() < error


def test_a_modified_residue_stays_in_a_c_alpha_trace(trypsin):
    trypsin.remove("not name CA")
    trypsin.alter("resn MET", "resn, type = 'MSE', 'HETATM'")
    reload(trypsin, trypsin.get_pdbstr())
    assert len(read_structure(trypsin, "3tgi", -1)) == 223 + 56


def atom_line(name, alt, resn, resi, x, occupancy):
    return (
        f"ATOM      1  {name:<3}{alt:1}{resn} A{resi:>4}    {x:8.3f}   0.000   0.000"
        f"{occupancy:6.2f} 10.00           C\n"
    )


def test_the_best_occupied_location_and_its_residue_type_are_used(cmd):
    atoms = [
        ("CA", "", "ALA", 1, 0, 1),
        ("CB", "B", "ALA", 1, 1, 0.3),
        ("CB", "C", "ALA", 1, -1, 0.7),
        ("CA", "A", "PRO", 2, 3.7, 0.4),
        ("CA", "B", "SER", 2, 3.8, 0.6),
        ("CA", "", "GLY", 3, 7.6, 1),
    ]
    cmd.read_pdbstr("".join(atom_line(*atom) for atom in atoms), "three")
    structure = read_structure(cmd, "three", -1)
    assert [residue.resn for residue in structure.residues] == ["ALA", "SER", "GLY"]
    assert structure.beta[0, 0] == -1


def test_ligands_and_nucleic_acids_are_neither_read_nor_painted(run, trypsin):
    trypsin.fragment("atp", "dna")
    trypsin.fragment("trp", "free")
    trypsin.alter("free", "chain, resi, type = 'E', '900', 'HETATM'")
    trypsin.alter("dna", "chain, resn = 'D', 'DA'")
    reload(trypsin, trypsin.get_pdbstr())
    others = "3tgi and (resi 900 or chain D or inorganic or solvent)"
    before = atom_values(trypsin, others, "color")
    assert len(run().structure) == 223 + 56
    assert atom_values(trypsin, others, "color") == before


def test_a_domain_is_analysed_alone_and_the_rest_keeps_its_colour(run, trypsin):
    before = atom_values(trypsin, "3tgi and resi 121-", "color")
    result = run("3tgi and chain E and resi 16-120")
    assert result.contacts.edges.max() == len(result.structure) - 1 < 120
    assert atom_values(trypsin, "3tgi and resi 121-", "color") == before


def test_states_of_an_ensemble(run, trypsin, analysis):
    trypsin.create("3tgi", "3tgi", 1, 2)
    trypsin.alter_state(2, "3tgi", "x, y, z = 0.9 * x, 0.9 * y, 0.9 * z")
    assert edges(run()) == edges(analysis)
    tighter = edges(run(state=2))
    assert tighter > edges(analysis)
    trypsin.frame(2)
    assert edges(run()) == tighter
    together = run(state=0)
    assert edges(together) == tighter
    assert not together.between_chains().any()
    with pytest.raises(CmdException, match="no state 3; give state from 1 to 2"):
        run(state=3)


def test_frames_that_overlap_make_no_contacts(run, trypsin, analysis):
    trypsin.create("3tgi", "3tgi", 1, 2)
    trypsin.translate([25, 0, 0], "3tgi", state=2, camera=0)
    assert edges(run(state=0)) == edges(analysis)


def test_molecules_with_the_same_numbers_get_the_command_that_parts_them(run, trypsin):
    trypsin.remove("not (chain E and polymer)")
    trypsin.alter("all", "chain = ''")
    first = trypsin.get_pdbstr().replace("END\n", "")
    trypsin.translate([38, 0, 0], camera=0)
    reload(trypsin, first + trypsin.get_pdbstr())
    with pytest.raises(CmdException, match="several molecules") as caught:
        run()
    trypsin.do(caught.value.message.partition("as in: ")[2])
    structure = run().structure
    assert [chain.stop - chain.start for chain in structure.chains] == [223, 223]
    assert len(structure.atom_names) == 2 * (structure.atom_residues < 223).sum()


def test_a_poor_model_is_still_a_prediction_with_a_residue_added_by_hand(trypsin):
    structure = read_structure(trypsin, "chain E", -1)
    values = 55 - 0.9 * structure.atom_b_factors
    values[structure.atom_residues == 0] = 0
    assert plddt(replace(structure, atom_b_factors=values), "auto") is not None


def test_no_stretch_of_a_crystal_structure_is_taken_for_a_prediction(trypsin):
    trypsin.alter("3tgi", "b = 2 * b")
    for first in range(16, 220, 4):
        stretch = read_structure(trypsin, f"chain E and resi {first}-{first + 20}", -1)
        assert plddt(stretch, "auto") is None


@pytest.mark.parametrize("scale", [1, 0.01])
def test_low_confidence_regions_make_no_contacts(run, trypsin, analysis, scale):
    trypsin.alter("3tgi", f"b = {scale} * (35 if 144 <= resv <= 152 else 93)")
    result = run("3tgi and chain E")
    loop = result.match.nodes[result.doubtful]
    assert len(loop) == 9
    assert edges(result) == {e for e in edges(analysis) if not set(e) & set(loop)}
    assert np.isnan(result.scores("nw")[result.doubtful]).all()
    assert "no contacts for 9 residues under 70" in "".join(text.notes(result))
    assert edges(run(predicted="no")) == edges(run(min_plddt=0)) == edges(analysis)


@pytest.mark.parametrize(
    "b", ["b", "2.5 * b", "0", "20", "rank % 9 + 1", "rank % 97 + 1"]
)
def test_b_factors_and_scores_are_not_taken_for_plddt(trypsin, b):
    trypsin.alter("3tgi", f"b = {b}")
    assert plddt(read_structure(trypsin, "3tgi", -1), "auto") is None


def test_b_factors_that_leave_no_contacts_are_named_as_the_cause(run):
    with pytest.raises(CmdException, match=r"read as pLDDT.* predicted=no"):
        run(predicted="yes", min_plddt=100)

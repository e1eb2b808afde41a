"""How well the hierarchy matches labelled families, with the default settings.

Run ``python tests/benchmarks/hierarchy_families.py FOLDER [FAMILY ...]``. Each family
is a folder with an alignment and, but for ``gnat_psicov``, a ``labels.tsv``.
"""

import gzip
import itertools
import re
import sys
from pathlib import Path

import numpy as np
from Bio.PDB import PDBParser
from scipy.spatial.distance import cdist

sys.path.insert(0, str(Path(__file__).parents[1]))

from datasets import read_tsv
from hierarchy.planted import adjusted_rand, subtree_f1

from smrf_pymol.alignment.alphabet import decode
from smrf_pymol.alignment.formats import read_alignments
from smrf_pymol.compute import Workers
from smrf_pymol.hierarchy import Settings, find_hierarchy

SEEDS = range(3)
#: The size of the smallest class that is scored.
FAMILIES = {
    "nife_hydrogenase": 20,
    "rab_gtpases": 50,
    "ldh_mdh": 100,
    "response_regulators": 100,
    "kinase_orthologs": 350,
    "gnat_psicov": None,
}
#: Model-labelled motifs of some acetyltransferase subgroups.
MOTIFS = {
    "Gna1": "[HR][IVL]ED[VI][VA]V",
    "Naa10": "HITS[LIV][AS]V",
    "MddA": "E.S[VIL]Y[VIL]",
    "RimI": "[EH][ILV][LT]N[IVL]AV",
    "SSAT": "[YF]LED[LI][YF]V",
}


def coenzyme_distances(folder):
    """Return each column's residue in 1KUY, and its distance from the CoA."""
    with gzip.open(folder / "structure.pdb.gz", "rt") as file:
        residues = list(PDBParser(QUIET=True).get_structure("", file).get_residues())
    # The ligand is CoA joined to tryptamine, whose atoms' names end in T.
    coenzyme = [
        atom.coord
        for residue in residues
        for atom in residue
        if residue.resname == "COT" and not atom.name.endswith("T")
    ]
    nearest = {
        residue.id[1]: cdist([atom.coord for atom in residue], coenzyme).min()
        for residue in residues
    }
    return {
        int(row["column"]) - 1: (row["aa"] + row["resi"], nearest[int(row["resi"])])
        for row in read_tsv(folder / "columns.tsv")
    }


def describe_acetyltransferases(folder, codes, found):
    places = coenzyme_distances(folder)
    texts = [decode(row).replace("-", "") for row in codes]
    members = [found.members(node) for node in range(len(found))]

    def site(columns):
        distances = np.array([places[column][1] for column in columns])
        return (
            f"median {np.median(distances):.1f} A, {np.mean(distances < 5):.0%} < 5 A"
        )

    def pattern(node):
        columns, residues = found.patterns[node].columns, found.patterns[node].residues
        best = (
            f"{places[j][0]}:{s}" for j, s in zip(columns[:6], residues, strict=False)
        )
        return f"{' '.join(best)}; best 10 {site(columns[:10])}; all {site(columns)}"

    print(
        f"  every column: {site(places)}; at the root {np.mean(found.nodes == 0):.0%}"
    )
    print(f"  root: {pattern(0)}")
    for name, motif in MOTIFS.items():
        marked = np.array([bool(re.search(motif, text)) for text in texts])
        hits = np.array([marked[rows].sum() for rows in members])
        node = (hits / (found.sizes + marked.sum())).argmax()
        print(
            f"  {name}: {hits[node]} of {marked.sum()} among {found.sizes[node]},"
            f" support {found.support[node]:.2f}: {pattern(node)}"
        )
    best = [column for p in found.patterns[1:] for column in p.columns[:10]]
    print(f"  all subgroups: best 10 {site(best)}")


def main():
    for family in sys.argv[2:] or FAMILIES:
        folder = Path(sys.argv[1]) / family
        alignment = read_alignments(next(folder.glob("alignment.*")))[0]
        with Workers() as workers:
            trees = [
                find_hierarchy(alignment.codes, Settings(seed=seed), workers)
                for seed in SEEDS
            ]
        pairs = itertools.combinations(trees, 2)
        agreement = [f"{adjusted_rand(a.nodes, b.nodes):.2f}" for a, b in pairs]
        print(family, "nodes", *map(len, trees), "adjusted Rand", *agreement)
        if family == "gnat_psicov":
            describe_acetyltransferases(folder, alignment.codes, trees[0])
            continue
        known = {row["id"]: row["label"] for row in read_tsv(folder / "labels.tsv")}
        names = map(alignment.name, range(alignment.rows))
        labels = np.array([known.get(name, "") for name in names])
        scores = (subtree_f1(tree, labels, FAMILIES.get(family, 20)) for tree in trees)
        print("  subtree F1", *(f"{score:.3f}" for score in scores), flush=True)


if __name__ == "__main__":
    main()

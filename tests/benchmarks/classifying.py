"""How well and how fast unaligned sequences are classified.

Run ``python tests/benchmarks/classifying.py [FOLDER [FAMILY ...]]``. Alone, it times a
planted family. With the folder of labelled families, it leaves a fifth of each out of
the hierarchy and gives those rows back unaligned.
"""

import re
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[1]))

from datasets import read_tsv
from hierarchy.planted import family_with_loops, plant, random_rows

from smrf_pymol.alignment.alphabet import decode
from smrf_pymol.alignment.formats import read_alignments
from smrf_pymol.alignment.formats.streaming import stream_sequences
from smrf_pymol.alignment.sampling import Paths, Sequences
from smrf_pymol.classification import classify
from smrf_pymol.compute import Workers
from smrf_pymol.export.classified import classify_pieces, writing
from smrf_pymol.options import Options
from smrf_pymol.progress import silent
from smrf_pymol.subgroups import filled_columns, find_subgroups

#: The size of the smallest class that is scored.
FAMILIES = {"nife_hydrogenase": 20, "rab_gtpases": 50}


def whole_sequences(folder):
    """Return a family's alignment, and its rows at full length where that is given."""
    alignment = read_alignments(next(folder.glob("alignment.*")))[0]
    whole = {
        re.split(r"[|\s]", header)[0]: piece.sequences[n]
        for path in folder.glob("sequences.*")
        for piece in stream_sequences(path)
        for n, header in enumerate(piece.headers)
    }
    rows = Paths.of(alignment).sequences
    names = map(alignment.name, range(alignment.rows))
    return alignment, Sequences.of([whole.get(n, rows[m]) for m, n in enumerate(names)])


def majority(labels):
    counts = Counter(filter(None, labels))
    return max(counts, key=counts.get, default="")


def left_out(folder, others, options, workers):
    alignment, sequences = whole_sequences(folder)
    known = {row["id"]: row["label"] for row in read_tsv(folder / "labels.tsv")}
    labels = np.array([known.get(alignment.name(n), "") for n in range(alignment.rows)])
    random = np.random.default_rng(options.seed)
    order = random.permutation(alignment.rows)
    asked, rows = map(np.sort, np.split(order, [alignment.rows // 5]))
    columns = filled_columns(alignment, options.min_column_coverage)
    found = find_subgroups(
        alignment, rows, columns, columns + 1, options, workers, silent
    )
    tree = found.hierarchy
    own = [majority(labels[rows[tree.nodes == n]]) for n in range(len(tree))]
    below = [majority(labels[rows[tree.members(n)]]) for n in range(len(tree))]
    names, sizes = np.unique(labels[labels != ""], return_counts=True)
    large = np.isin(labels, names[sizes >= FAMILIES.get(folder.name, 20)])

    def nodes(sequences):
        return classify(found.hmm, sequences, workers).nodes

    def right(majorities, placed, of=asked):
        return (np.array([*majorities, ""])[placed] == labels[of])[large[of]].mean()

    placed = nodes(sequences.take(asked))
    given = [tree.place(row) for row in alignment.codes[asked][:, columns]]
    shuffled = Sequences.of([random.permutation(sequences[row]) for row in order])
    strangers = np.concatenate([nodes(other) for other in others])
    print(
        f"{folder.name}, seed {options.seed}, realign={options.realign:d}: of "
        f"{large[asked].sum()}, right by the node's own rows {right(own, placed):.1%}, "
        f"by its subtree {right(below, placed):.1%} ({right(below, given):.1%} if "
        f"given aligned, {right(below, tree.nodes, rows):.1%} of the hierarchy's own "
        f"rows); rejected {np.mean(placed < 0):.1%} of members, "
        f"{np.mean(nodes(shuffled) < 0):.2%} of {len(shuffled):,} shuffled, "
        f"{np.mean(strangers < 0):.2%} of {len(strangers):,} unrelated",
        flush=True,
    )


def accuracy(folder, families, workers):
    every = {}
    for path in sorted(path for path in folder.iterdir() if path.is_dir()):
        sequences = whole_sequences(path)[1]
        step = len(sequences) // 1000 + 1
        every[path.name] = sequences.take(np.arange(0, len(sequences), step))
    for family in families:
        others = [sequences for name, sequences in every.items() if name != family]
        for options in *(Options(seed=n) for n in range(3)), Options(realign=False):
            left_out(folder / family, others, options, workers)


def speed(workers):
    """Time the whole job, from a file to the table and the members' alignment."""
    truth = plant((6, 4, 3), rows=45_000, columns=200, junk=0)
    random = np.random.default_rng(0)
    alignment = family_with_loops(truth, random)
    known, asked = np.split(np.arange(alignment.rows), [25_000])
    columns = np.arange(alignment.columns)
    options = Options(min_size=60)
    found = find_subgroups(
        alignment, known, columns, columns + 1, options, workers, silent
    )
    members = Paths.of(alignment).sequences.take(asked)
    strangers = Sequences.of(list(random_rows(20_000, 200)))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "sequences.fasta"
        for kind, sequences, copies in (
            ("warming up", members.take(np.arange(1)), 1),
            ("members", members, 1),
            ("strangers", strangers, 1),
            ("members", members, 10),
        ):
            rows = (decode(sequences[n]) for n in range(len(sequences)))
            text = "".join(f">s{n}\n{row}\n" for n, row in enumerate(rows))
            with path.open("w") as file:
                file.writelines([text] * copies)
            start, cpu = time.perf_counter(), time.process_time()
            with writing(Path(folder)) as write:
                tally = classify_pieces(found, stream_sequences(path), write, 0, silent)
            wall, cpu = time.perf_counter() - start, time.process_time() - cpu
            total = tally.counts.total()
            print(
                f"{kind}: {total:,} of {sequences.lengths.mean():.0f} residues, "
                f"{len(found.hierarchy)} nodes: {total / wall:,.0f} a second on "
                f"{workers.threads} threads ({total / cpu:,.0f} a CPU second), "
                f"{tally.counts[None]:,} rejected",
                flush=True,
            )


def main():
    with Workers() as workers:
        if sys.argv[1:]:
            accuracy(Path(sys.argv[1]), sys.argv[2:] or FAMILIES, workers)
        else:
            speed(workers)


if __name__ == "__main__":
    main()

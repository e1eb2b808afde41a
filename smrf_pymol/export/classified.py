"""Classified sequences as rows, console lines, a table and the members' alignment."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from .. import disk
from ..alignment.formats.streaming import Piece
from ..alignment.sampling import Paths, Sequences
from ..alignment.writing import a3m_records
from ..arrays import Table
from ..classification import Placements, classify
from ..compute import Workers, announcing_compilation
from ..errors import InputError
from ..hierarchy.tree import REJECTED
from ..lineage import Member
from ..progress import Progress
from ..subgroups import Subgroups
from ..words import counted
from .folder import scratch_in
from .tsv import Row, to_tsv

#: The most rows that are held in memory.
MOST_ROWS = 100_000
_COLUMNS = (
    *("row", "name", "node", "subgroup", "probability", "lineage", "probabilities"),
    *("bits", "start", "end", "length"),
)
_LISTED = 12
_STAGE = "Classifying"

#: Takes some rows, and the a3m of the members among them.
type Writer = Callable[[list[Row], Callable[[], str]], None]


class Tally:
    """Counts rows by node, and keeps them. Past `MOST_ROWS`, it keeps only members."""

    def __init__(self, subgroups: Subgroups) -> None:
        self.subgroups = subgroups
        self.rows: list[Row] = []
        self.counts: Counter[int | None] = Counter()

    def add(self, rows: list[Row]) -> None:
        """Take further rows."""
        before = self.counts.total()
        self.counts.update(row["node"] for row in rows)
        self.rows += rows
        if self.counts.total() > MOST_ROWS:
            fresh = slice(len(self.rows) - len(rows) if before > MOST_ROWS else 0, None)
            self.rows[fresh] = [r for r in self.rows[fresh] if r["node"] is not None]
            del self.rows[MOST_ROWS:]

    def lines(self) -> list[str]:
        """Return a line for each of a few sequences, or else for the fullest nodes."""
        total, strangers = self.counts.total(), self.counts[None]
        if total <= _LISTED:
            return [f"{row['name']}: {self._place(row)}." for row in self.rows]
        nodes = [(n, size) for n, size in self.counts.most_common() if n is not None]
        lines = [
            f"Of {counted(total, 'sequence')}, {total - strangers:,} belong to the "
            f"family and {strangers:,} do not."
        ]
        lines += [f"{n:9,} in {self.subgroups.title(at)}" for at, n in nodes[:_LISTED]]
        if rest := [size for _, size in nodes[_LISTED:]]:
            lines.append(f"{sum(rest):9,} in {counted(len(rest), 'other node')}")
        return lines

    def _place(self, row: Row) -> str:
        levels = zip(row["lineage"], row["probabilities"], strict=True)
        steps = [f"{self.subgroups.title(node)} {share:.0%}" for node, share in levels]
        return " > ".join(steps) or "not a member of the family"


def classify_pieces(
    subgroups: Subgroups,
    pieces: Iterable[Piece],
    write: Writer,
    threads: int,
    progress: Progress,
) -> Tally:
    """Classify and write one piece after another."""
    subgroups.require_nodes()
    tally = Tally(subgroups)
    with Workers(threads) as workers, announcing_compilation(progress):
        for piece in pieces:
            found = classify(subgroups.hmm, piece.sequences, workers)
            rows = _rows(subgroups, piece.headers, found, tally.counts.total())
            write(rows, partial(_members, piece.headers, found))
            tally.add(rows)
            progress(_STAGE, piece.done)
    return tally


def classify_member(
    subgroups: Subgroups, name: str, member: Member | None, write: Writer
) -> Tally:
    """Report the place of a structure; `member` is None if it did not match."""
    subgroups.require_nodes()
    row, text = _placed_row(subgroups, 1, name, REJECTED, np.empty(0)), ""
    if member and member.node >= 0:
        shares = subgroups.hierarchy.probabilities(member.codes)
        row = _placed_row(subgroups, 1, name, member.node, shares)
        thread = member.thread
        sequence = Sequences.of([member.structure.codes[thread]])
        columns = member.places[thread].astype(np.int32)
        path = Paths(sequence, columns, len(member.codes))
        text = a3m_records(path.alignment([name]))[0]
    write([row], lambda: text)
    tally = Tally(subgroups)
    tally.add([row])
    return tally


def _placed_row(
    subgroups: Subgroups, number: int, name: str, node: int, probabilities: Table
) -> Row:
    """Return the row of a sequence, without the figures of its alignment."""
    lineage = subgroups.hierarchy.lineage(node)
    shares = tuple(min(float(probabilities[level]), 1.0) for level in lineage)
    row: Row = dict.fromkeys(_COLUMNS)
    row.update(row=number, name=name, lineage=tuple(lineage), probabilities=shares)
    if lineage:
        row.update(node=node, subgroup=subgroups.names[node], probability=shares[-1])
    return row


def _rows(
    subgroups: Subgroups, headers: list[str], found: Placements, before: int
) -> list[Row]:
    offsets = found.paths.sequences.offsets
    placed = np.append(np.flatnonzero(found.paths.columns >= 0), 0)
    bounds = placed[:-1].searchsorted(offsets)
    starts = (placed[bounds[:-1]] - offsets[:-1] + 1).tolist()
    ends = (placed[bounds[1:] - 1] - offsets[:-1] + 1).tolist()
    lengths, rows = np.diff(offsets).tolist(), []
    for n, node in enumerate(found.nodes.tolist()):
        name = headers[n].split(maxsplit=1)[0]
        row = _placed_row(subgroups, before + n + 1, name, node, found.probabilities[n])
        row["length"] = lengths[n]
        if lengths[n]:
            row["bits"] = round(float(found.scores[n]) / math.log(2), 1)
        if node >= 0:
            row.update(start=starts[n], end=ends[n])
        rows.append(row)
    return rows


def _members(headers: list[str], found: Placements) -> str:
    members = np.flatnonzero(found.nodes >= 0)
    alignment = found.paths.take(members).alignment([headers[n] for n in members])
    return "".join(a3m_records(alignment))


def output_paths(output: Path) -> tuple[Path, Path]:
    """Return the table and the alignment that a user's file or folder stands for."""
    suffix = output.suffix.lower()
    if disk.is_dir(output) or not suffix:
        return output / "classified.tsv", output / "classified.a3m"
    if suffix not in (".tsv", ".a3m"):
        raise InputError(
            f"output cannot be {output.name}; give a folder, or a name such as hits.tsv"
        )
    table, alignment = output.with_suffix(".tsv"), output.with_suffix(".a3m")
    return (output, alignment) if suffix == ".tsv" else (table, output)


@contextmanager
def writing(output: Path | None, inputs: Iterable[Path] = ()) -> Iterator[Writer]:
    """Give a writer whose files replace earlier ones only once all is written."""
    if output is None:
        yield lambda *_: None
        return
    paths = output_paths(output)
    header = to_tsv([], _COLUMNS).encode()
    with scratch_in(paths[0].parent) as stage:
        ours = False
        if paths[0].is_file():
            with paths[0].open("rb") as earlier:
                ours = earlier.read(len(header)) == header
        for path in filter(disk.exists, paths):
            if any(given.exists() and path.samefile(given) for given in inputs):
                raise InputError(f"{path} is also the input; choose another output.")
            if not ours:
                raise InputError(
                    f"{path} exists and is not from smrf; choose another output."
                )
        drafts = stage / "table", stage / "members"
        with drafts[0].open("wb") as table, drafts[1].open("wb") as alignment:

            def write(rows: list[Row], members: Callable[[], str]) -> None:
                text = to_tsv([row | _spelled(row) for row in rows])
                table.write(text.partition("\n")[2].encode(errors="replace"))
                alignment.write(members().encode(errors="replace"))

            table.write(header)
            yield write
        for draft, path in zip(drafts, paths, strict=True):
            draft.replace(path)


def _spelled(row: Row) -> Row:
    return {
        "lineage": " ".join(map(str, row["lineage"])),
        "probabilities": " ".join(f"{share:.4g}" for share in row["probabilities"]),
    }

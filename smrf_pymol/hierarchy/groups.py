"""The user's own groups, from a table or a Newick tree, in place of the search."""

import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from Bio.Phylo import NewickIO

from ..arrays import Indices
from ..errors import InputError
from ..text_files import read_text
from .settings import Settings
from .tables import MOST_MEGABYTES, RowFinder, examples, read_values
from .tree import rearranged, subtree_sizes

_TITLES = (
    "group",
    "subgroup",
    "label",
    "subfamily",
    "family",
    "class",
    "clade",
    "node",
)
#: Tree programs label clades with their support, such as 95/100, or a serial number.
_NO_NAME = re.compile(r"(?i)(node|inner|n)?[\d./_]*")


class Groups(NamedTuple):
    """A tree in preorder, each row's node, each node's name, and notes for the user."""

    parents: Indices
    nodes: Indices
    names: tuple[str, ...]
    notes: tuple[str, ...]


def read_groups(path: Path, headers: Sequence[str], min_size: int = 0) -> Groups:
    """Read a table of names and groups, or a Newick tree whose tips are sequences.

    Rows that the file leaves out stay at the root, as background to every group.

    Parameters
    ----------
    path
        The file; its content decides which kind it is.
    headers
        The alignment's headers.
    min_size
        The least size of a tree's unnamed clade, and of the rest of its parent, for it
        to become a group. 0 chooses it from the number of tips.

    Raises
    ------
    InputError
        With the file's name, the fault and the remedy.
    """
    text = read_text(path, MOST_MEGABYTES).strip()
    if text.upper().startswith("#NEXUS"):
        raise InputError(f"{path.name}: is a NEXUS file; export its tree as Newick")
    if text.startswith(("(", "[")):
        groups = _from_newick(path.name, text, headers, min_size)
    else:
        groups = _from_table(path, headers)
    sizes = subtree_sizes(groups.parents, groups.nodes)
    if len(sizes) == 1 or sizes[1] == sizes[0]:
        raise InputError(
            f"{path.name}: does not divide the sequences; give at least two groups"
        )
    return groups


def _left_out(file: str, headers: Sequence[str], listed: Sequence[object]) -> list[str]:
    names = [
        "".join(header.split()[:1])
        for header, found in zip(headers, listed, strict=True)
        if not found
    ]
    note = f"{file}: sequences without a group stay at the root: {examples(names)}."
    return [note] if names else []


def _from_table(path: Path, headers: Sequence[str]) -> Groups:
    values, notes = read_values(path, headers, _TITLES)
    numbers = {name: node for node, name in enumerate(dict.fromkeys(["", *values]))}
    return Groups(
        np.array([-1] + [0] * (len(numbers) - 1)),
        np.array([numbers[value] for value in values]),
        tuple(numbers),
        (*notes, *_left_out(path.name, headers, values)),
    )


def _from_newick(file: str, text: str, headers: Sequence[str], min_size: int) -> Groups:
    try:
        tree, *others = NewickIO.parse(io.StringIO(text))
    except (NewickIO.NewickError, ValueError, AttributeError) as error:
        reason = " ".join(str(error).split())[:80].rstrip(".")
        raise InputError(
            f"{file}: is not a valid Newick tree ({reason}); export it again"
        ) from None
    find = RowFinder(headers)
    # Node 0 holds the rows that the tree leaves out.
    parents, names, strangers = [-1], [""], []
    nodes = np.zeros(len(headers), np.int64)
    pending = [(tree.root, 0)]
    while pending:
        clade, parent = pending.pop()
        name = clade.name or ""
        if clade.clades:
            pending += [(child, len(parents)) for child in reversed(clade.clades)]
            parents.append(parent)
            names.append("" if _NO_NAME.fullmatch(name) else name)
        elif not (rows := find(name)):
            strangers.append(name)
        elif np.isin(nodes[rows], (0, parent)).all():
            nodes[rows] = parent
        else:
            raise InputError(f"{file}: has {name!r} in two clades; keep one")
    if not nodes.any():
        raise InputError(
            f"{file}: no tip is the name of a sequence; use the alignment's names"
        )
    tips = int(np.count_nonzero(nodes))
    least = min_size or max(2, min(Settings().least_rows(tips), tips // 4))
    sizes = subtree_sizes(np.array(parents), nodes)
    dropped = np.zeros(len(parents), bool)
    sizes[0] = tips
    for node, parent in enumerate(parents[1:], 1):
        smaller = min(sizes[node], sizes[parent] - sizes[node])
        if smaller < (1 if names[node] else least):
            dropped[node], sizes[node] = True, sizes[parent]
    notes = _left_out(file, headers, nodes.tolist())
    if strangers:
        notes += [f"{file}: tips that are not in the alignment: {examples(strangers)}."]
    if merged := dropped[2:].sum():
        notes += [
            f"{file}: merged {merged:,} clades into their parents, because they or "
            f"the rest of the parent have fewer than {least} sequences."
        ]
    if others:
        notes += [f"{file}: used the first of {len(others) + 1} trees."]
    names[0] = names[1]
    kept, sources, targets = rearranged(np.array(parents), dropped)
    return Groups(kept, targets[nodes], tuple(names[s] for s in sources), tuple(notes))

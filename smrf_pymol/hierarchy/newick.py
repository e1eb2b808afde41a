"""The tree of subgroups as Newick text."""

import re
from collections.abc import Sequence

from ..arrays import Indices


def newick(parents: Indices, labels: Sequence[str] | None = None) -> str:
    """Return a tree with every node labelled: ``node0``, ``node1``... by default."""
    below: list[list[str]] = [[] for _ in parents]
    text = ""
    for node in reversed(range(len(parents))):
        text = f"node{node}" if labels is None else labels[node]
        if re.search(r"[\s()\[\]':;,]", text):
            text = "'" + " ".join(text.replace("'", "''").split()) + "'"
        if below[node]:
            text = f"({','.join(reversed(below[node]))}){text}"
        below[parents[node]].append(text)
    return text + ";\n"

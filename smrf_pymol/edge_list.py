"""A graph that the user gives as a list of edges, as PMRF takes it."""

import re
from pathlib import Path

import numpy as np

from .arrays import Indices
from .errors import InputError
from .text_files import read_text

#: The fit needs about 25 kB an edge. 10,000 columns have half this many at 8 A.
MOST_EDGES = 120_000
_MOST_MEGABYTES = 20
_FIELD = re.compile(r"""[^\s,;"']+""")
#: Spreadsheets' errors, such as #N/A and #REF!, are no comments.
_COMMENT = re.compile(r"#(?!N/A|[A-Z/0]+[!?]).*")
#: A whole number, perhaps as pandas or NumPy writes it. 1.200 might mean 1200.
_NUMBER = re.compile(r"\d{1,9}(\.00?)?|\d(\.\d+)?e\+?0?\d", re.I)


def read_edge_list(path: Path, columns: int) -> Indices:
    """Return the distinct edges of a file, from 0, in order and the lower end first.

    Each line has two columns' numbers, from 1. Titles may precede the first.
    """
    edges: set[tuple[int, int]] = set()
    for number, line in enumerate(read_text(path, _MOST_MEGABYTES).splitlines(), 1):
        words = _FIELD.findall(_COMMENT.sub("", line))
        ends = [float(word) for word in words if _NUMBER.fullmatch(word)]
        # Half numbers is a damaged first edge, and no title.
        if not words or not (edges or 2 * len(ends) >= len(words)):
            continue
        if len(words) != 2 or len(ends) != 2 or not all(map(float.is_integer, ends)):
            fault = "is not an edge; give two column numbers, or start a title with #"
        elif min(ends) < 1 or max(ends) > columns:
            fault = f"names a column that is not modelled; give 1 to {columns:,}"
        elif ends[0] == ends[1]:
            fault = "joins a column to itself; remove it"
        else:
            edges.add((int(min(ends)), int(max(ends))))
            if len(edges) > MOST_EDGES:
                raise InputError(
                    f"{path.name}: is over the limit of {MOST_EDGES:,} edges; keep "
                    "those of residues that lie close."
                )
            continue
        raise InputError(f"{path.name}: line {number:,} {fault}.")
    if not edges:
        raise InputError(
            f"{path.name}: holds no edges; give two column numbers on each line."
        )
    return np.array(sorted(edges)) - 1

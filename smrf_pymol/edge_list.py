"""A graph that the user gives as a list of edges, as PMRF takes it."""

import re
from pathlib import Path

import numpy as np

from .arrays import Indices
from .errors import InputError
from .hierarchy.tables import read_user_text

_FIELD = re.compile(r"""[^\s,;"']+""")


def read_edge_list(path: Path, columns: int) -> Indices:
    """Return the distinct edges of a file, from 0, in order and the lower end first.

    Each line has two columns' numbers, from 1. Titles may precede the first.
    """
    edges: list[list[int]] = []
    for number, line in enumerate(read_user_text(path).splitlines(), 1):
        words = _FIELD.findall(line.partition("#")[0])
        numbers = [int(word) for word in words if word.isdecimal() and len(word) < 10]
        if not words or not (edges or words[0].lstrip("-")[:1].isdecimal()):
            continue
        if len(words) != 2 or len(numbers) != 2:
            fault = "is not an edge; give two column numbers on each line"
        elif min(numbers) < 1 or max(numbers) > columns:
            fault = f"names a column that is not modelled; give 1 to {columns:,}"
        elif numbers[0] == numbers[1]:
            fault = "joins a column to itself; remove it"
        else:
            edges.append(sorted(numbers))
            continue
        raise InputError(f"{path.name}: line {number:,} {fault}.")
    if not edges:
        raise InputError(
            f"{path.name}: holds no edges; give two column numbers on each line."
        )
    return np.unique(edges, axis=0) - 1

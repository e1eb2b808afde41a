"""Write an alignment's rows as a3m."""

import numpy as np

from .alphabet import LETTERS
from .model import Alignment

_UPPER = np.frombuffer(LETTERS.encode(), np.uint8)
_LOWER = np.frombuffer(LETTERS.lower().encode(), np.uint8)
_ROWS_AT_ONCE = 4096


def a3m_records(alignment: Alignment) -> list[str]:
    """Return each row's header and letters, with its insertions in lower case."""
    insertions, width = alignment.insertions, alignment.columns + 1
    lines: list[str] = []
    for start in range(0, alignment.rows, _ROWS_AT_ONCE):
        codes = alignment.codes[start : start + _ROWS_AT_ONCE]
        offsets = insertions.offsets[start : start + len(codes) + 1]
        inserted = slice(offsets[0], offsets[-1])
        letters = np.pad(_UPPER[codes], ((0, 0), (0, 1)), constant_values=ord("\n"))
        places = np.arange(len(codes)).repeat(np.diff(offsets)) * width
        places += insertions.columns[inserted]
        text = np.insert(letters.ravel(), places, _LOWER[insertions.codes[inserted]])
        lines += text.tobytes().decode().splitlines()
    return [
        f">{header or row + 1}\n{line}\n"
        for row, (header, line) in enumerate(zip(alignment.headers, lines, strict=True))
    ]


def respelled(record: str, letters: bytes) -> str:
    """Give a record back the letters, such as B and U, that share a code."""
    if not letters.translate(None, LETTERS.encode()):
        return record
    header, row = record.rstrip("\n").rsplit("\n", 1)
    own = iter(letters.decode().replace("*", "X").replace("?", "X"))
    spelled = (
        old if old == "-" else next(own).lower() if old.islower() else next(own)
        for old in row
    )
    return f"{header}\n{''.join(spelled)}\n"

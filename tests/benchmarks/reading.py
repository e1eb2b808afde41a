"""Time and peak memory of reading generated alignments, at two sizes.

Run ``python tests/benchmarks/reading.py``. Equal figures per megabyte at both sizes
show that reading is linear.
"""

import gzip
import tempfile
import timeit
import tracemalloc
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from smrf_pymol.alignment.alphabet import AMINO_ACIDS
from smrf_pymol.alignment.formats import read_alignments

COLUMNS = 300
HEADER = "UniRef100_A%09d n=1 Tax=Escherichia coli TaxID=562"


def random_rows(count: int) -> list[str]:
    letters = np.frombuffer(f"{AMINO_ACIDS}----".encode(), np.uint8)
    picks = np.random.default_rng(0).integers(24, size=(count, COLUMNS), dtype=np.uint8)
    return [row.tobytes().decode() for row in letters[picks]]


def a3m(rows: list[str]) -> Iterator[str]:
    for index, row in enumerate(rows):
        cut = index % COLUMNS
        yield f">{HEADER % index}\n{row[:cut]}{'gs' * (index % 12)}{row[cut:]}\n"


def stockholm(rows: list[str]) -> Iterator[str]:
    yield "# STOCKHOLM 1.0\n"
    for index in range(len(rows)):
        yield f"#=GS hit{index} DE {HEADER % index}\n"
    for block in (slice(200), slice(200, None)):
        yield "\n"
        for index, row in enumerate(rows):
            yield f"hit{index} {row[block]}\n"
            yield f"#=GR hit{index} PP {'9' * len(row[block])}\n"
    yield "//\n"


def measure(path: Path) -> tuple[float, int]:
    """Return the best of three times in seconds, and the peak of allocated bytes."""
    seconds = min(
        timeit.repeat(partial(read_alignments, path), "gc.enable()", repeat=3, number=1)
    )
    tracemalloc.start()
    read_alignments(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


def main() -> None:
    print("format        rows  text MB  seconds  ms/MB  peak MB  peak/text")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "alignment"
        for name, write in (("a3m", a3m), ("a3m.gz", a3m), ("stockholm", stockholm)):
            for count in (20_000, 200_000):
                text = "".join(write(random_rows(count))).encode()
                path.write_bytes(gzip.compress(text, 1) if "gz" in name else text)
                seconds, peak = measure(path)
                size = len(text) / 1e6
                print(
                    f"{name:<10}{count:>8}{size:>9.1f}{seconds:>9.3f}"
                    f"{1e3 * seconds / size:>7.1f}{peak / 1e6:>9.0f}"
                    f"{peak / len(text):>11.1f}"
                )


if __name__ == "__main__":
    main()

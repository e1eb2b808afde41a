"""The largest input that is read. Each limit lies well above real use."""

from ...errors import InputError

MAX_ROWS = 2_000_000
#: Gappy alignments are many times wider than the protein that is modelled.
MAX_COLUMNS = 100_000
MAX_LINES = 50_000_000
MAX_BYTES = 4_000_000_000


def check_size(
    *, rows: int = 0, columns: int = 0, lines: int = 0, size: int = 0
) -> None:
    """Refuse a number of rows, columns, lines or unpacked bytes beyond its limit."""
    thin = "thin the alignment out, for example with hhfilter"
    for count, limit, unit, remedy in (
        (rows, MAX_ROWS, "sequences", thin),
        (columns, MAX_COLUMNS, "columns", "cut the alignment down to one protein"),
        (lines, MAX_LINES, "lines", thin),
        (size, MAX_BYTES, "bytes of text", thin),
    ):
        if count > limit:
            raise InputError(f"exceeds the limit of {limit:,} {unit}; {remedy}")

"""The largest input that is read. Each limit lies well above real use."""

from ...errors import InputError

MAX_ROWS = 2_000_000
#: Gappy alignments are many times wider than the protein that is modelled.
MAX_COLUMNS = 100_000
MAX_LINES = 50_000_000
MAX_BYTES = 4_000_000_000
MAX_UNALIGNED = 200_000
MAX_RESIDUES = 30_000_000
#: Titin has 35,000 residues.
MAX_LENGTH = 40_000
MAX_USUAL_LENGTH = 5_000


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


def check_unaligned_size(lengths: list[int]) -> None:
    """Refuse sequences that are too many or too long to align."""
    thin = "keep fewer, for example with MMseqs2 or CD-HIT"
    cut = "cut the sequences down to the domain of interest"
    usual = sorted(lengths)[len(lengths) * 85 // 100] if lengths else 0
    for count, limit, unit, remedy in (
        (len(lengths), MAX_UNALIGNED, "unaligned sequences", thin),
        (sum(lengths), MAX_RESIDUES, "residues to align", thin),
        (max(lengths, default=0), MAX_LENGTH, "residues in a sequence", cut),
        (usual, MAX_USUAL_LENGTH, "residues in 85% of the sequences", cut),
    ):
        if count > limit:
            raise InputError(f"exceeds the limit of {limit:,} {unit}; {remedy}")

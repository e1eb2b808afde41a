"""Say what is wrong with rows that do not form an alignment."""

from collections import Counter

from ...errors import InputError
from ...words import counted
from ..alphabet import CODE_TABLE, INVALID
from .rows import A3M_LIKE, INSERTED, Rows, as_text

NO_SEQUENCES = "holds no sequences; check the step that wrote it"
REFETCH = "fetch or write the file again"
NUCLEOTIDES = "holds nucleotides; give an alignment of proteins."
SINGLE = (
    "holds a single sequence; give an alignment of its homologues, such as the a3m "
    "from a ColabFold or HHblits search."
)


def explain_symbol(rows: Rows) -> InputError:
    """Return the error for the first character that is neither residue nor gap."""
    row, position = next(
        (row, position)
        for row, sequence in enumerate(rows.sequences)
        if (position := sequence.translate(CODE_TABLE).find(INVALID)) >= 0
    )
    symbol = as_text(rows.sequences[row][position : position + 4])[0]
    return InputError(
        f"{rows.place(row)} has {symbol!r} at position {position + 1}, which is "
        "neither a residue nor a gap; correct or remove it"
    )


def check_dimensions(rows: Rows, count: int, width: int) -> None:
    """Refuse rows that are not as many or as long as their file declares."""
    for row, sequence in enumerate(rows.sequences):
        if len(sequence) != width:
            raise wrong_length(rows, row, len(sequence), width)
    if len(rows.sequences) != count:
        raise InputError(
            f"holds {counted(len(rows.sequences), 'row')} but declares {count:,}; "
            f"correct the number, or {REFETCH}"
        )


def wrong_length(rows: Rows, row: int, length: int, width: int) -> InputError:
    """Return the error for one row of the wrong length."""
    if INVALID in rows.sequences[row].translate(CODE_TABLE):
        return explain_symbol(rows)
    fault = f"{rows.place(row)} has {counted(length, 'column')} instead of {width:,}"
    if length < width and len(rows.sequences[-1]) <= len(rows.sequences[row]):
        return InputError(f"{fault}, as if the file were cut short; {REFETCH}")
    return InputError(f"{fault}; repair or remove that row, or align the rows again")


def explain_lengths(rows: Rows) -> InputError:
    """Return the error for rows that differ in length, naming the likeliest cause."""
    letters = b"".join(rows.sequences)
    if INVALID in letters.translate(CODE_TABLE):
        return explain_symbol(rows)
    lengths = [len(sequence) for sequence in rows.sequences]
    width, odd = _outliers(lengths)
    if not odd:
        return InputError(f"has no aligned residues, only insertions; {REFETCH}")
    if rows.format not in A3M_LIKE:
        return wrong_length(rows, odd[0], lengths[odd[0]], width)

    one_case = letters.islower() or letters.isupper()
    if not one_case:
        matches = [len(row.translate(None, INSERTED)) for row in rows.sequences]
        match_width, match_odd = _outliers(matches)
        if 0 < len(match_odd) < len(odd) + (matches[0] == lengths[0]):
            lengths, width, odd = matches, match_width, match_odd

    # Among many rows, a few of another length are damage rather than raw sequences.
    varied = len(odd) > max(1, len(lengths) / 10) or len(lengths) == 2
    if varied and all(lengths) and b"-" not in letters and b"." not in letters:
        return InputError(
            "the sequences are not aligned (they differ in length and have no gaps); "
            "align them first, with: smrf align FILE -o OUT.a3m"
        )
    longer = lengths[odd[0]] > width or odd[0] == 0
    if one_case and (
        (len(set(lengths)) > 2 and width < max(lengths))
        or (longer and (letters.islower() or rows.format not in ("fasta", "psicov")))
    ):
        return InputError(
            f"{rows.place(odd[0])} differs in length and all letters are in "
            f"{'lower' if letters.islower() else 'upper'} case, as in an a3m that has "
            "lost the case that marks its insertions; use the original file"
        )
    return wrong_length(rows, odd[0], lengths[odd[0]], width)


def _outliers(lengths: list[int]) -> tuple[int, list[int]]:
    """Return the commonest length but zero, and the rows that have another."""
    counts = Counter(filter(None, lengths))
    width = max(counts, key=counts.__getitem__, default=0)
    return width, [row for row, length in enumerate(lengths) if length != width]

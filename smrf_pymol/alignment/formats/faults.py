"""Say what is wrong with rows that do not form an alignment."""

from collections import Counter

from ...errors import InputError
from ..alphabet import CODE_TABLE, INVALID
from .rows import INSERTED, Rows, as_text

REFETCH = "fetch or write the file again"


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


def explain_lengths(rows: Rows) -> InputError:
    """Return the error for rows that differ in length, naming the likeliest cause."""
    sequences = rows.sequences
    letters = b"".join(sequences)
    if INVALID in letters.translate(CODE_TABLE):
        return explain_symbol(rows)
    one_case = letters.islower() or letters.isupper()
    readings = [[len(sequence) for sequence in sequences]]
    if not one_case:
        readings.append([len(row.translate(None, INSERTED)) for row in sequences])
    lengths, width, odd = min(map(_disagreement, readings), key=_badness)

    gapless = b"-" not in letters and b"." not in letters
    if (
        gapless
        and all(sequences)
        and len(odd) > (len(sequences) > 2)
        and (
            len(odd) > len(sequences) / 10
            and rows.format in ("fasta", "a2m", "a3m", "psicov")
        )
    ):
        return InputError(
            "the sequences are not aligned (no gaps, and their lengths differ); "
            "align them first, for example with MAFFT or Clustal Omega"
        )
    if not odd:
        return InputError(f"has insertions only, in lower case; {REFETCH}")
    if one_case and rows.format in _WITH_INSERTIONS and _lost_case(lengths):
        return InputError(
            f"the rows differ in length and are all in "
            f"{'lower' if letters.islower() else 'upper'} case, like an a3m that has "
            "lost the case that marks its insertions; use the original file"
        )
    row = odd[0]
    fault = f"{rows.place(row)} has {lengths[row]:,} columns instead of {width:,}"
    if (
        odd[-1] - row + 1 == len(odd)
        and odd[-1] == len(lengths) - 1
        and (lengths[row] < width)
    ):
        return InputError(f"{fault}, as if the file were cut short; {REFETCH}")
    return InputError(f"{fault}; repair or remove that row, or align the rows again")


_WITH_INSERTIONS = ("fasta", "a2m", "a3m", "af3-json", "boltz-csv", "cma")


def _disagreement(lengths: list[int]) -> tuple[list[int], int, list[int]]:
    """Return the lengths, the commonest one, and the rows that have another."""
    width = Counter(filter(None, lengths)).most_common(1)[0][0] if any(lengths) else 0
    return lengths, width, [row for row, n in enumerate(lengths) if n != width]


def _badness(reading: tuple[list[int], int, list[int]]) -> tuple[bool, int]:
    return not reading[2], len(reading[2])


def _lost_case(lengths: list[int]) -> bool:
    """Say whether the rows look like a query and hits lengthened by insertions."""
    shortest = min(lengths)
    longer = {length for length in lengths if length > shortest}
    return len(longer) > 1 and (lengths[0] == shortest or lengths.count(shortest) > 1)

"""The a3m rows inside AlphaFold 3's JSON and Boltz's CSV. Biopython reads neither."""

import csv
import json
from collections.abc import Iterator
from typing import Any

from ...errors import InputError
from ...words import counted
from .blocks import numbered_lines
from .fasta import read_fasta
from .faults import REFETCH
from .limits import check_size
from .rows import Rows, as_text, squeeze


def read_alphafold(text: bytes, start: int) -> list[Rows]:
    """Return the rows of each protein's MSA. They are not paired between proteins."""
    try:
        document = json.loads(as_text(text[start:]), object_hook=_lower_keys)
    except (ValueError, RecursionError) as error:
        line = text.count(b"\n", 0, start) + getattr(error, "lineno", 1)
        raise InputError(
            f"the JSON is damaged or cut short at line {line}; {REFETCH}"
        ) from None

    found = []
    without = 0
    for number, protein in enumerate(_proteins(document), 1):
        key = "unpairedMsa" if _msa(protein, "unpairedMsa") else "pairedMsa"
        searches = read_fasta(_msa(protein, key))
        without += not searches
        for rows in searches:
            rows.format, rows.part = "af3-json", f"{key} of protein {number}"
            if key == "pairedMsa":
                rows.notes.append("Read pairedMsa, because there is no unpairedMsa.")
        found += searches
    if not found:
        raise InputError(
            "has no protein with an unpairedMsa or pairedMsa; give AlphaFold 3's "
            "_data.json, or the a3m file that unpairedMsaPath names"
        )
    for rows in found if without else ():
        rows.notes.append(f"Skipped {counted(without, 'protein')} without an MSA.")
    return found


def _lower_keys(mapping: dict[str, Any]) -> dict[str, Any]:
    return {key.lower(): value for key, value in mapping.items()}


def _proteins(document: Any) -> Iterator[dict[str, Any]]:
    """Yield the proteins of one job, or of the AlphaFold Server's list of jobs."""
    for job in document if isinstance(document, list) else [document]:
        match job:
            case {"sequences": list(entities)}:
                for entity in entities:
                    match entity:
                        case {"protein": dict(chain)} | {"proteinchain": dict(chain)}:
                            yield chain


def _msa(protein: dict[str, Any], key: str) -> bytes:
    msa = protein.get(key.lower())
    return msa.strip().encode(errors="replace") if isinstance(msa, str) else b""


def read_boltz(text: bytes, start: int) -> list[Rows]:
    """Return the rows below the heading ``key,sequence`` at the offset `start`."""
    above = text.count(b"\n", 0, start)
    heading = text[start : start + 200].partition(b"\n")[0]
    table = csv.reader(
        (as_text(line) for _, line in numbered_lines(text, start)),
        delimiter=max(",;\t", key=as_text(heading).count),
        skipinitialspace=True,
    )
    numbers: list[int] = []
    rows = Rows("boltz-csv", [], [], numbers.__getitem__)
    try:
        names = [name.strip().lower() for name in next(table)]
        key, sequence = names.index("key"), names.index("sequence")
        for cells in table:
            if any(map(str.strip, cells)):
                numbers.append(above + table.line_num)
                rows.headers.append(f"{len(numbers)} key={cells[key].strip()}")
                rows.sequences.append(squeeze(cells[sequence].encode()))
                if len(numbers) % 65536 == 0:
                    check_size(rows=len(numbers))
    except InputError:
        raise
    except (csv.Error, IndexError, ValueError):
        raise InputError(
            f"line {above + table.line_num} is not a key and a sequence; {REFETCH}"
        ) from None
    return [rows]

"""The options of an analysis, declared once for every interface.

This module loads with the plugin, so it imports only the standard library.
"""

import difflib
import math
import os
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from .errors import InputError

#: Turns a typed or passed value into the option's type. Gets the name and the value.
type Parser = Callable[[str, Any], Any]


def unquote(value: object) -> str:
    """Return a value as text, without the quotes that PyMOL leaves on it."""
    text = str(value).strip()
    if len(text) > 1 and text[0] == text[-1] and text[0] in "'\"":
        return text[1:-1]
    return text


def expand_path(value: object) -> Path:
    """Return a typed file name, with ``~`` and ``$NAME`` expanded unless it exists."""
    text = unquote(value) if isinstance(value, str) else str(value)
    if os.path.exists(text):  # noqa: PTH110 (in Python 3.13, Path.exists may raise)
        return Path(text)
    return Path(os.path.expandvars(os.path.expanduser(text)))  # noqa: PTH111


class one_of:
    """A parser of a word from a list, in any letter case."""

    def __init__(self, choices: Iterable[str]) -> None:
        self.choices = tuple(choices)

    def __call__(self, name: str, value: object) -> str:
        word = unquote(value).lower()
        if word not in self.choices:
            raise InputError(
                f"{name} cannot be {word!r}; {suggest(word, self.choices)}"
            )
        return word


def number(least: float, most: float, kind: type = float) -> Parser:
    """Return a parser of a number within bounds; `kind` is ``int`` or ``float``."""

    def parse(name: str, value: object) -> Any:
        try:
            parsed = float(unquote(value))
        except ValueError:
            parsed = math.nan
        if not least <= parsed <= most or parsed != kind(parsed):
            what = "a whole number" if kind is int else "a number"
            raise InputError(
                f"{name} cannot be {unquote(value)!r}; "
                f"give {what} from {least:,} to {most:,}."
            )
        return kind(parsed)

    return parse


#: Parses how many of something to show.
how_many = number(0, 1_000_000, int)


def flag(name: str, value: object) -> bool:
    """Parse 1 or 0, or their usual synonyms."""
    yes, no = ("1", "on", "yes", "true"), ("0", "off", "no", "false")
    return one_of(yes + no)(name, value) in yes


def suggest(word: str, known: Iterable[str]) -> str:
    """Return the end of a message about a word that is not among the `known`."""
    names = list(known)
    if close := difflib.get_close_matches(word, names, n=1, cutoff=0.75):
        return f"did you mean {close[0]}?"
    return f"choose from {', '.join(names)}."


def any_text(_: str, value: object) -> str:
    """Parse text of any kind."""
    return unquote(value)


def file_name(_: str, value: object) -> str:
    """Parse the name of a file."""
    return str(expand_path(value))


def option(default: Any, parse: Parser, description: str) -> Any:
    """Declare a field of a dataclass of options."""
    return field(default=default, metadata={"parse": parse, "help": description})


def parse_values(declared: Any, values: Mapping[str, object]) -> dict[str, Any]:
    """Convert the values that are not None, by a dataclass of `option` fields."""
    parsers = {entry.name: entry.metadata["parse"] for entry in fields(declared)}
    for name in values.keys() - parsers.keys():
        raise InputError(f"There is no option {name!r}; {suggest(name, parsers)}")
    return {k: parsers[k](k, value) for k, value in values.items() if value is not None}


@dataclass(frozen=True)
class Options:
    """What a user can choose about an analysis."""

    hierarchy: bool = option(True, flag, "find the family's subgroups")
    cutoff: float = option(
        8.0, number(4, 20), "residues are in contact below this C-beta distance, in A"
    )
    graph: str | None = option(
        None, file_name, "your own edges in place of the contacts: two columns a line"
    )
    weights: str = option(
        "sampled",
        one_of(["sampled", "henikoff", "identity", "none"]),
        "row weights: sampled, henikoff, identity (at 80%) or none",
    )
    lambda_v: float | None = option(
        None,
        number(1e-4, 10_000),
        "penalty on node vectors; by default equal to that on edge tables",
    )
    lambda_w: float = option(
        0.2,
        number(1e-4, 10_000),
        "penalty on edge tables, which is multiplied by the graph's mean degree",
    )
    query: str | None = option(
        None,
        any_text,
        "name or number of the protein's row; by default found by sequence",
    )
    state: int = option(
        -1,
        number(-1, 1_000_000, int),
        "state to take coordinates from: -1 for what is shown, 0 for all",
    )
    min_row_coverage: float = option(
        0.25, number(0, 1), "rows that cover less of the protein are left out"
    )
    min_column_coverage: float = option(
        0.25, number(0, 1), "columns with a smaller share of residues are not scored"
    )
    predicted: str = option(
        "auto",
        one_of(["auto", "yes", "no"]),
        "whether B-factors are a prediction's pLDDT: auto, yes or no",
    )
    min_plddt: float = option(
        70.0, number(0, 100), "predicted residues below this pLDDT make no contacts"
    )
    tolerance: float = option(
        1e-5, number(1e-7, 0.01), "relative gain per step at which the fit stops"
    )
    min_size: int = option(
        0, number(0, 10**7, int), "least rows in a subgroup; 0 to suit the alignment"
    )
    runs: int = option(
        8, number(1, 100, int), "searches for subgroups, whose agreement is the support"
    )
    height: int = option(5, number(1, 20, int), "most levels of subgroups")
    least_columns: int = option(5, number(1, 100, int), "least columns in a pattern")
    most_columns: int = option(25, number(1, 1000, int), "most columns in a pattern")
    bits: float = option(7.0, number(0, 1000), "least score of a pattern, per row")
    realign: bool = option(True, flag, "realign subgroups, with columns of their own")
    groups: str | None = option(
        None,
        file_name,
        "your own subgroups: a table of names and groups, or a Newick tree",
    )
    phyla: str | None = option(
        None, file_name, "a table of names and phyla; by default read from the headers"
    )
    seed: int = option(0, number(0, 2**32 - 1, int), "seed of all random choices")
    threads: int = option(0, number(0, 4096, int), "threads to use; 0 for all cores")

    @classmethod
    def parse(cls, values: Mapping[str, object]) -> "Options":
        """Check and convert values as a user gave them. None means the default."""
        options = cls(**parse_values(cls, values))
        if (options.groups or options.phyla) and not options.hierarchy:
            raise InputError("groups and phyla need the hierarchy; leave hierarchy on.")
        return options


#: The options that name a file.
FILE_OPTIONS = tuple(
    entry.name for entry in fields(Options) if entry.metadata["parse"] is file_name
)
#: The options that apply without a structure.
HIERARCHY_OPTIONS = (
    *("min_size", "runs", "height", "least_columns", "most_columns", "bits"),
    *("realign", "groups", "phyla", "min_column_coverage", "seed", "threads"),
)


def describe_options() -> dict[str, str]:
    """Return each option's help text, with its default where it has a fixed one."""
    described = {}
    for entry in fields(Options):
        default = entry.default
        shown = default if isinstance(default, str | None) else f"{default:g}"
        suffix = "" if shown is None else f" (default: {shown})"
        described[entry.name] = entry.metadata["help"] + suffix
    return described

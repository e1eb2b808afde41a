"""What `smrf_save` can write, declared once for every interface.

This module loads with the plugin, so it imports only the standard library.
"""

import difflib
from pathlib import Path
from typing import NamedTuple

from .. import disk
from ..errors import InputError
from ..options import suggest


class Format(NamedTuple):
    """A kind of file, or with no `suffixes` a folder.

    `scored` says whether it takes a choice of score, and `family` whether it needs the
    hierarchy.
    """

    name: str
    suffixes: tuple[str, ...]
    description: str
    scored: bool = False
    family: bool = False


FORMATS = {
    entry.name: entry
    for entry in (
        Format("tables", (), "Folder of tables"),
        Format("smrf", (".smrf",), "Whole analysis, for smrf_load"),
        Format("pdb", (".pdb", ".ent"), "PDB with a score as B-factor", scored=True),
        Format(
            "cif", (".cif", ".mmcif"), "mmCIF with a score as B-factor", scored=True
        ),
        Format("pml", (".pml",), "PyMOL script that redraws the picture"),
        Format("chimerax", (".defattr",), "ChimeraX attributes", scored=True),
        Format(
            "jalview",
            (".annotations", ".jva", ".jalview"),
            "Jalview annotations and groups",
            scored=True,
        ),
        Format("evcouplings", (".csv",), "EVcouplings coupling table"),
        Format("pmrf_positions", (".pos",), "SMRF and PMRF position scores"),
        Format("pmrf_pairs", (".pair", ".pairs"), "SMRF and PMRF pair scores"),
        Format("pmrf_edges", (".edge", ".edges"), "SMRF and PMRF edge list"),
        Format("npz", (".npz",), "Model parameters as NumPy arrays"),
        Format(
            "newick",
            (".nwk", ".newick", ".tree", ".tre"),
            "Newick tree of subgroups",
            family=True,
        ),
        Format("hmm", (".hmm",), "HMMER3 profile of each subgroup", family=True),
    )
}

_BY_SUFFIX = {suffix: entry for entry in FORMATS.values() for suffix in entry.suffixes}
_ELSEWHERE = {
    ".html": "use smrf_report for a page",
    ".png": "use smrf_figure for a picture",
    ".pse": "use PyMOL's save for a session",
}


def choose_format(path: Path, name: str = "", *, is_folder: bool = False) -> Format:
    """Return the format that is named, or else the one that the path stands for.

    `is_folder` says that the path was typed with a final slash.
    """
    is_folder = is_folder or disk.is_dir(path)
    if name := name.lower():
        chosen = FORMATS.get(name) or _BY_SUFFIX.get("." + name.lstrip("."))
        if chosen is None:
            raise InputError(f"format cannot be {name!r}; {suggest(name, FORMATS)}")
        if chosen.suffixes and is_folder:
            raise InputError(
                f"{path} names a folder; give a file, such as "
                f"{path / ('result' + chosen.suffixes[0])}"
            )
        return chosen
    suffix = path.suffix.lower()
    # The end of a name such as cutoff_7.5 is no suffix.
    if is_folder or not any(map(str.isalpha, suffix)):
        return FORMATS["tables"]
    if suffix in _BY_SUFFIX:
        return _BY_SUFFIX[suffix]
    close = difflib.get_close_matches(suffix, _BY_SUFFIX, n=1, cutoff=0.75)
    usual = " ".join(first for f in FORMATS.values() for first in f.suffixes[:1])
    remedy = _ELSEWHERE.get(suffix) or (
        f"write {close[0]} if you meant that" if close else f"use one of {usual}"
    )
    raise InputError(
        f"{path.name} names a file of no known format; {remedy}, give format=, or end "
        "the path with / for a folder of tables."
    )


def describe_formats() -> list[str]:
    """Return a line of help for each format."""
    return [
        f"{f.name:<15}{f.suffixes[0] if f.suffixes else 'folder/':<13}{f.description}"
        for f in FORMATS.values()
    ]

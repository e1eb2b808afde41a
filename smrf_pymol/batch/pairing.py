"""Pair the structures and alignments in a folder, such as a predictor's output."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from ..errors import InputError
from ..words import listed
from .entries import Entry
from .folders import find_files

#: Of two files that differ only in their suffix, the earlier here is used.
_STRUCTURES = (".cif", ".mmcif", ".pdb", ".ent", ".bcif", ".mmtf")
_SEQUENCES = (".fasta", ".fas", ".fa", ".faa")
_ALIGNMENTS = (
    *(".a3m", ".a2m", ".sto", ".stk", ".stockholm", ".afa", ".aln", ".cma", ".msf"),
    *(".phy", ".nex", ".pir", ".json", ".csv", *_SEQUENCES),
)
_PACKED = re.compile(r"(?i)\.(gz|bz2|xz)$")

#: How predictors name a job's models. An empty job is named by the folder.
_MODEL_NAMES = (
    r"(?P<job>.+?)_(?P<worse>un)?relaxed_rank_(?P<rank>\d+).*",  # ColabFold
    r"(?P<job>)ranked_(?P<rank>\d+)",  # AlphaFold 2
    r"(?P<job>)(?P<worse>(un)?relaxed)_model_.*",
    r"(?P<job>AF-.+)-model_v\d+",  # The AlphaFold database
    r"(?P<job>.+)_model(_(?P<rank>\d+))?",  # AlphaFold 3 and Boltz
)
#: And its alignments. A `part` is one of a complex's proteins.
_ALIGNMENT_NAMES = (
    r"(?P<job>)bfd_uni.*_hits",  # AlphaFold 2
    r"(?P<job>)(?P<worse>uniref90)_hits",
    r"(?P<job>)(?P<worse>(?P<worst>mgnify|small_bfd|uniprot|pdb))_hits",
    r"(?P<job>AF-.+)-msa_v\d+",
    r"(?P<job>.+)_data",  # AlphaFold 3
    r"(?P<job>.+)_(unpaired|(?P<worse>paired))_msa_chains_(?P<part>\w+)",  # Its server
)
_BOLTZ_ALIGNMENT = r"(?P<job>.+)_(?P<part>\d+)"


class _Job(NamedTuple):
    folder: Path
    name: str


#: For each job, a file for each part.
type _Files = dict[_Job, dict[str, Path]]


def stem(path: Path) -> str:
    """Return a file's name without its suffix, or the two of a compressed file."""
    return Path(_PACKED.sub("", path.name)).stem


def pair_folder(root: Path, output: Path) -> tuple[list[Entry], list[str]]:
    """Return an entry for each structure under `root`, and notes on unused files."""
    root = root.absolute()
    files, closed = find_files(root, output)
    structures, alignments = _collect(root, files)
    partners = _partners(structures, alignments)
    if not partners:
        raise InputError(
            f"{root}: holds no structure with an alignment; unzip any archives, name "
            "the files alike, as in x.pdb and x.a3m, or give a manifest."
        )
    alone = Counter(job.folder for job in structures)
    names = {
        job: job.folder.name
        if not job.name or (job.folder != root and _is_home(job, partners, alone))
        else job.name
        for job in structures
    }
    repeats = Counter(name.casefold() for name in names.values())
    entries = []
    for job, models in structures.items():
        name = names[job]
        if repeats[name.casefold()] > 1:
            name = "_".join(dict.fromkeys([*job.folder.relative_to(root).parts, name]))
        if job not in partners:
            problem = (
                f"No alignment goes with {models[''].name}; put one called "
                f"{job.name or name}.a3m beside it, or give a manifest."
            )
            entries.append(Entry(name, models[""], None, {}, problem))
            continue
        parts = alignments[partners[job]]
        for part, alignment in parts.items():
            full = f"{name}_{part}" if part and len(parts) > 1 else name
            entries.append(Entry(full, models[""], alignment, {}))
    unused = [
        path.name
        for job in sorted(alignments.keys() - partners.values())
        for path in alignments[job].values()
    ]
    notes = [f"No structure goes with {listed(unused, 6)}."] if unused else []
    if closed:
        notes.append(f"Did not look into {listed(closed, 6)}: packed or unreadable.")
    return entries, notes


def _is_home(job: _Job, partners: dict[_Job, _Job], counts: Counter[Path]) -> bool:
    """Return whether a job has its folder to itself, and no better name."""
    unlike = job in partners and partners[job].name != job.name
    return counts[job.folder] == 1 and unlike


def _partners(structures: _Files, alignments: _Files) -> dict[_Job, _Job]:
    """Pair by name in a folder, then a folder's only two, then by name anywhere."""
    partners = {job: job for job in structures if job in alignments}
    # A predictor's input is a FASTA file with the name of its job.
    searched = [
        job
        for job, files in alignments.items()
        if not any(_suffix(file) in _SEQUENCES for file in files.values())
    ]
    kinships: tuple[Callable[[_Job], object], ...] = (
        lambda job: (job.folder, job.name.casefold()),
        lambda job: job.folder,
        lambda job: job.name.casefold(),
    )
    for candidates, key_of in product((searched, alignments), kinships):
        sides: dict[object, tuple[list[_Job], ...]] = defaultdict(lambda: ([], []))
        for side, jobs in enumerate((structures, candidates)):
            for job in jobs:
                sides[key_of(job)][side].append(job)
        for key, (models, families) in sides.items():
            if key and len(models) == len(families) == 1:
                partners.setdefault(models[0], families[0])
    return partners


def _collect(root: Path, paths: list[Path]) -> tuple[_Files, _Files]:
    """Return each job's best structure, and its best alignments."""
    structures = [path for path in paths if _suffix(path) in _STRUCTURES]
    alignments = [path for path in paths if _is_alignment(path)]
    # Files that the user named alike belong together, whatever the name looks like.
    alike = set(map(stem, structures)) & set(map(stem, alignments))

    def best(files: list[Path], suffixes: Sequence[str]) -> _Files:
        ranked = []
        for path in files:
            words = {"job": stem(path)} if stem(path) in alike else _words(path)
            folder, part = path.parent, words.get("part", "")
            if folder.parent.name == "msas" and not words["job"]:
                folder, part = folder.parent, folder.name
            if folder.name == "msas" and folder != root:
                folder = folder.parent
            rank = int(words.get("rank", 0)), "worse" in words, "worst" in words
            order = suffixes.index(_suffix(path))
            ranked.append((_Job(folder, words["job"]), part, rank, order, path))
        jobs: _Files = {}
        for job, part, *_, path in sorted(ranked):
            jobs.setdefault(job, {}).setdefault(part, path)
        return jobs

    return best(structures, _STRUCTURES), best(alignments, _ALIGNMENTS)


def _suffix(path: Path) -> str:
    return Path(_PACKED.sub("", path.name)).suffix.lower()


def _is_alignment(path: Path) -> bool:
    if _suffix(path) == ".json":
        return stem(path).endswith("_data")
    if _suffix(path) == ".csv":
        return path.parent.name == "msa"
    return _suffix(path) in _ALIGNMENTS


def _words(path: Path) -> dict[str, str]:
    """Return what a predictor's name for a file says."""
    patterns = _MODEL_NAMES if _suffix(path) in _STRUCTURES else _ALIGNMENT_NAMES
    for pattern in [_BOLTZ_ALIGNMENT] if _suffix(path) == ".csv" else patterns:
        if found := re.fullmatch(pattern, stem(path)):
            return {k: v for k, v in found.groupdict().items() if v is not None}
    return {"job": stem(path)}

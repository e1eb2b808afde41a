"""List the files under a folder that could be a batch's inputs."""

import os
import re
from pathlib import Path

_ARCHIVE = re.compile(r"(?i)\.(zip|tar|tgz|tar\.\w+|zst|7z|rar)$")
#: Folders that hold no entries, by their name and one of some files, from inside them.
#: A name alone would lose the user's own hiv_env or templates.
_PASSED_OVER = {
    r"\..*|__MACOSX|seed-\d+_sample-\d+": ["."],
    r".*_(env|all|nofilter|pair).*": ["uniref.a3m", "pair.a3m"],  # Raw searches
    r"templates": ["../msas"],  # The AlphaFold Server's
    r"subgroups": ["../residues.tsv"],  # Our own
}


def find_files(root: Path, output: Path) -> tuple[list[Path], list[str]]:
    """Return the files, and the names of archives and folders that were not opened.

    Links are followed, and the `output` folder is left out.
    """
    files: list[Path] = []
    errors: list[OSError] = []
    seen = {output.resolve(), *root.resolve().parents} - {root.resolve()}
    for parent, folders, names in os.walk(root, True, errors.append, followlinks=True):
        here = Path(parent)
        if here.resolve() in seen:
            folders.clear()
            continue
        seen.add(here.resolve())
        folders[:] = sorted(f for f in folders if not _is_passed_over(here / f))
        files += (here / name for name in names if not name.startswith("."))
    closed = [file.name for file in files if _ARCHIVE.search(file.name)]
    return files, sorted(closed + [Path(error.filename).name for error in errors])


def _is_passed_over(folder: Path) -> bool:
    return any(
        os.path.exists(folder / sign)  # noqa: PTH110 (3.13's Path.exists may raise)
        for pattern, signs in _PASSED_OVER.items()
        if re.fullmatch(pattern, folder.name)
        for sign in signs
    )

"""One entry's work, and the receipt by which a rerun knows that it is done."""

import hashlib
import json
import shutil
import tempfile
from pathlib import Path
from typing import Any, NamedTuple

from .. import disk
from ..alignment.formats.source import checksum
from ..errors import InputError
from ..export.folder import SCRATCH, SUMMARY, check_folder, explaining_writes
from ..export.tsv import Row
from ..options import FILE_OPTIONS
from ..version import __version__
from .settings import Settings

#: Written last into an entry's folder.
RECEIPT = ".batch.json"


class Task(NamedTuple):
    """What a worker needs to know. Paths are absolute, and all fits in JSON."""

    structure: str
    alignment: str
    folder: str
    scratch: str
    options: dict[str, Any]

    def fingerprint(self) -> str:
        """Return a checksum of all that the results depend on."""
        settings = Settings.parse(self.options)
        options: dict[str, Any] = vars(settings.analysis) | {"threads": 0}
        files = {"structure": self.structure, "alignment": self.alignment}
        files |= {name: options[name] for name in FILE_OPTIONS if options[name]}
        for kind, file in files.items():
            path = Path(file)
            try:
                if not disk.is_file(path):
                    raise InputError(f"{path}: no such file; check the {kind}'s path.")
                options[kind] = path.name, checksum(path)
            except OSError as error:
                raise InputError(
                    f"{path}: cannot be read ({error.strerror}); check the {kind}'s "
                    "path and its permissions."
                ) from None
        everything = __version__, settings._asdict() | {"analysis": options}
        return hashlib.sha256(json.dumps(everything).encode()).hexdigest()

    def finished(self, fingerprint: str) -> Row | None:
        """Return the findings of an earlier run, if its results still stand."""
        folder = Path(self.folder)
        receipt = _receipt(folder)
        if receipt.get("fingerprint") != fingerprint:
            return None
        files = (folder / name for name in receipt["files"])
        whole = all(file.is_file() and file.stat().st_size for file in files)
        return receipt["findings"] if whole and _same_summary(folder, receipt) else None

    def perform(self, fingerprint: str) -> Row:
        """Analyse the protein, write its folder, and return the findings."""
        from ..plugin.headless import run
        from .findings import findings

        settings, folder = Settings.parse(self.options), Path(self.folder)
        if not Path(self.scratch).is_dir():
            raise InputError(
                f"The worker cannot see {folder.parent}; choose a folder that all "
                "machines share."
            )
        with (
            explaining_writes(folder),
            tempfile.TemporaryDirectory(dir=self.scratch) as scratch,
        ):
            # A new folder appears whole or not at all.
            target = folder if folder.exists() else Path(scratch, "entry")
            earlier = _receipt(target)["files"]
            _make_way(target)
            analysis = run(
                Path(self.structure),
                Path(self.alignment),
                target,
                chains=settings.chain,
                pictures={
                    f"{view}.png": {"view": view, **settings.figure}
                    for view in settings.views
                },
                quiet=True,
                options=vars(settings.analysis),
            )
            found = findings(analysis, settings.views, "views" in self.options)
            files = _checksums(target, found["pictures"], earlier)
            receipt = {"fingerprint": fingerprint, "files": files, "findings": found}
            Path(scratch, RECEIPT).write_text(json.dumps(receipt, indent=1))
            Path(scratch, RECEIPT).replace(target / RECEIPT)
            if target != folder:
                target.rename(folder)
        return found

    def tidy(self) -> None:
        """Remove what a killed worker left in the entry's folder."""
        for scratch in Path(self.folder).glob(f"{SCRATCH}{'?' * 8}"):
            shutil.rmtree(scratch, ignore_errors=True)


def _receipt(folder: Path) -> Row:
    """Return the folder's receipt, or else one without files."""
    try:
        receipt: Row = json.loads((folder / RECEIPT).read_bytes())
        if receipt["files"][SUMMARY] and receipt["findings"]:
            return receipt
    except (OSError, ValueError, KeyError, TypeError):
        pass
    return {"files": {}}


def _same_summary(folder: Path, receipt: Row) -> bool:
    return bool(receipt["files"].get(SUMMARY) == checksum(folder / SUMMARY))


def _make_way(folder: Path) -> None:
    """Prepare to replace earlier results: copy aside those that the user has edited."""
    receipt, summarised = _receipt(folder), check_folder(folder, ())
    files = receipt["files"]
    if summarised and not _same_summary(folder, receipt):
        # The tables are newer than the receipt, but the session may be the user's work.
        files = {name: files.get(name) for name in summarised if name.endswith(".pse")}
    for name, written in files.items():
        path = folder / name
        if folder.resolve() not in path.resolve().parents or not path.is_file():
            continue
        if path.stat().st_size and (present := checksum(path)) != written:
            copy = path.with_stem(f"{path.stem}.edited-{present[:8]}")
            if not copy.exists():
                shutil.copy2(path, copy)
        if not summarised:
            # Without its summary, the file would be taken for one of the user's.
            path.unlink()


def _checksums(folder: Path, pictures: list[str], earlier: Row) -> Row:
    """Return those of a run's results. Remove pictures that show other results."""
    names = json.loads((folder / SUMMARY).read_bytes())["files"]
    files = {name: checksum(folder / name) for name in names}
    changed = any(files[n] != earlier.get(n) for n in names if n.endswith(".tsv"))
    for name in names:
        if name.endswith(".png") and name not in pictures:
            if changed and files[name] == earlier.get(name):
                (folder / name).unlink()
            if changed or files[name] != earlier.get(name):
                del files[name]
    return files

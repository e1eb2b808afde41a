"""A batch's scratch folder, and the lock that keeps a second batch out."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from ..errors import InputError
from ..export.folder import SCRATCH, explaining_writes


@contextmanager
def workspace(folder: Path) -> Iterator[Path]:
    """Give an empty scratch folder in a batch's folder, and remove it afterwards."""
    home = folder / f"{SCRATCH}batch"
    scratch, lock = home / "work", home / "lock"
    with explaining_writes(folder):
        home.mkdir(parents=True, exist_ok=True)
        file = lock.open("a+b")
    with file:
        if not _locked(file):
            raise InputError(
                f"Another batch is writing to {folder}; wait for it, or choose another "
                "folder."
            )
        try:
            for left in (scratch, *folder.glob(f"{SCRATCH}{'?' * 8}")):
                shutil.rmtree(left, ignore_errors=True)
            scratch.mkdir(exist_ok=True)
            yield scratch
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
            file.close()
            with suppress(OSError):
                lock.unlink()
                home.rmdir()


def _locked(file: IO[bytes]) -> bool:
    """Try to lock a file. The system frees the lock however this process ends."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError as error:
        # Other errors mean a file system without locks, as on some clusters.
        return not isinstance(error, BlockingIOError | PermissionError)
    return True

"""The text of a file, unpacked and with plain line ends."""

import bz2
import codecs
import gzip
import hashlib
import lzma
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from io import BufferedIOBase
from pathlib import Path
from typing import IO

import numpy as np

from ...errors import InputError
from .limits import check_size

_CHUNK = 1 << 22
#: Longer text is measured before it is kept, so that refusing it takes little memory.
_KEPT_CHUNKS = 64

#: What reading a file, or unpacking a damaged or locked one, may raise.
UNREADABLE = (
    *(OSError, EOFError, RuntimeError, UnicodeError),
    *(zlib.error, lzma.LZMAError, zipfile.BadZipFile),
)

_AS_TEXT = "save the alignment as plain text (UTF-8)"
_NOT_TEXT = (
    (rb"\xff\xfe|\xfe\xff|(?:[^\0]\0){8}", f"is UTF-16 text; {_AS_TEXT}"),
    (rb"\xd0\xcf\x11\xe0|\{\\rtf|%PDF", f"is a Word, RTF or PDF document; {_AS_TEXT}"),
    (rb"(?s).{257}ustar(?:\0|  \0)", "is a tar archive; unpack it and give one file"),
    (
        rb"\x1f\x8b|PK\x03\x04|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a",
        "is packed twice, or not with gzip, bzip2, xz or zip; unpack it first",
    ),
    (
        rb"(?s).{0,2000}?(?:[\x02-\x08\x0e-\x19]|\0{4}[^\0]|\0{64})",
        "is a binary file; give an alignment in text, such as a3m, FASTA or Stockholm",
    ),
)


def read_text(path: Path) -> bytes:
    """Return a file's text, without a byte-order mark and with line feeds only."""
    try:
        chunks: list[bytes] = []
        for count, chunk in enumerate(_chunks(path), 1):
            chunks.append(chunk)
            if count > _KEPT_CHUNKS:
                chunks.clear()
        text = b"".join(chunks or _chunks(path))
    except FileNotFoundError:
        raise InputError(
            f"no such file in {path.absolute().parent}; check the path"
        ) from None
    except UNREADABLE as error:
        if reason := getattr(error, "strerror", None):
            raise InputError(
                f"cannot be read ({reason}); check the path and its permissions"
            ) from None
        raise InputError(
            "the archive is cut short, damaged or locked; fetch or pack it again"
        ) from None
    text = text.removeprefix(codecs.BOM_UTF8)
    if b"\r" in text:
        text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if not text or text.isspace():
        raise InputError("is empty; check the step that wrote it")
    return text


def checksum(path: Path) -> str:
    """Return the SHA-256 of a file as it is stored."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _chunks(path: Path) -> Iterator[bytes]:
    """Yield the unpacked content, and stop as soon as it is seen to be unusable."""
    if path.is_dir():
        raise InputError("is a folder; give the alignment file inside it")
    check_size(size=path.stat().st_size)
    size = lines = records = 0
    with ExitStack() as stack:
        stream = open_unpacked(path, stack)
        while chunk := stream.read(_CHUNK):
            if not size:
                _check_text(chunk)
            size += len(chunk)
            if len(chunk) == _CHUNK:
                symbols = np.frombuffer(chunk, np.uint8)
                ends = symbols[:-1] == ord("\n")
                lines += int(np.count_nonzero(ends))
                records += int(np.count_nonzero(ends & (symbols[1:] == ord(">"))))
                if not any(end in chunk for end in (b"\n", b"\r", b"\\n")):
                    check_size(columns=_CHUNK)
            check_size(rows=records, lines=lines, size=size)
            yield chunk


def open_unpacked(path: Path, stack: ExitStack) -> IO[bytes] | BufferedIOBase:
    """Open a plain or packed file, for as long as `stack` lasts."""
    file = stack.enter_context(path.open("rb"))
    magic = file.peek(6)
    if magic.startswith(b"\x1f\x8b"):
        return stack.enter_context(gzip.open(file))
    if re.match(rb"BZh\d", magic):
        return stack.enter_context(bz2.open(file))
    if magic.startswith(b"\xfd7zXZ"):
        return stack.enter_context(lzma.open(file))
    if magic.startswith(b"PK\x03\x04"):
        archive = stack.enter_context(zipfile.ZipFile(file))
        return stack.enter_context(archive.open(_only_member(archive)))
    return file


def _only_member(archive: zipfile.ZipFile) -> str:
    """Return the name of a zip's one file, ignoring those that macOS adds."""
    names = [
        name
        for name in archive.namelist()
        if not re.search(r"/$|(^|/)(__MACOSX/|\.DS_Store$)", name)
    ]
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise InputError(f"is a Word or other office document; {_AS_TEXT}")
    if len(names) != 1:
        raise InputError(
            f"is a zip archive of {len(names)} files; unpack it and give one alignment"
        )
    return names[0]


def _check_text(start: bytes) -> None:
    for pattern, complaint in _NOT_TEXT:
        if re.match(pattern, start):
            raise InputError(complaint)

"""The ``.smrf`` format: a whole analysis in one file, without pickle.

It is a zip archive. One JSON member holds the version and the fields of `Analysis`, by
name and nested as they are; ``{"array": "7.npy"}`` stands for the member of that name.
Which class is built where is decided by the annotations here, and never by the file.

So a change to any class within `Analysis` changes the format. After a release it needs
a new `FORMAT_VERSION`, and a step in `from_bytes` that brings the old JSON up to date.
"""

import io
import json
import zlib
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

import numpy as np

from ..errors import InputError
from ..lineage import Member
from ..result import Analysis
from ..version import __version__

FORMAT_VERSION = 1
#: The name of the JSON member, by which a file is known as ours.
MARK = "smrf_pymol-analysis.json"
#: Twice what the largest alignment that can be read takes.
_MOST_BYTES = 8 << 30
#: A relative of an analysed protein has only its place in the family to keep.
_KINDS = {"analysis": Analysis, "relative": Member}
_DAMAGE = (
    *(BadZipFile, zlib.error, EOFError, RuntimeError),
    *(LookupError, ValueError, TypeError, AttributeError),
)


def to_bytes(result: Analysis | Member) -> bytes:
    """Return the file's content. The same result always gives the same bytes."""
    arrays: dict[int, tuple[str, np.ndarray]] = {}
    index = {
        "format_version": FORMAT_VERSION,
        "version": __version__,
        "kind": next(name for name, kind in _KINDS.items() if type(result) is kind),
        "result": _plain(result, arrays),
    }
    content = io.BytesIO()
    with ZipFile(content, "w") as archive:
        archive.writestr(ZipInfo(MARK), json.dumps(index), ZIP_DEFLATED, 1)
        for name, array in arrays.values():
            np.save(data := io.BytesIO(), array, allow_pickle=False)
            # Fitted values hardly shrink, and take long to try.
            method = ZIP_STORED if array.dtype.kind == "f" else ZIP_DEFLATED
            archive.writestr(ZipInfo(name), data.getbuffer(), method, 1)
    return content.getvalue()


def from_bytes(content: bytes, origin: str) -> Analysis | Member:
    """Rebuild a result. `origin` names its file in messages."""
    return _read(io.BytesIO(content), origin)


def read_analysis(path: Path) -> Analysis:
    """Read a ``.smrf`` file."""
    try:
        with path.open("rb") as stream:
            result = _read(stream, path.name)
    except OSError as error:
        raise InputError(
            f"Cannot read {path} ({error.strerror}); give a .smrf file from smrf_save."
        ) from None
    if not isinstance(result, Analysis):
        raise InputError(f"{path.name}: holds no analysis; save one with smrf_save.")
    return result


def _read(stream: io.BufferedIOBase, origin: str) -> Analysis | Member:
    try:
        with ZipFile(stream) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise InputError(
                    f"{origin}: unpacks to over {_MOST_BYTES >> 30} GB, which no "
                    "analysis does; save it again."
                )
            index = json.loads(archive.read(MARK))
            if index["format_version"] > FORMAT_VERSION:
                raise InputError(
                    f"{origin}: comes from a newer smrf_pymol; upgrade yours."
                )

            @cache
            def array(name: str) -> Any:
                return np.load(io.BytesIO(archive.read(name)), allow_pickle=False)

            result: Analysis | Member
            result = _built(_KINDS[index["kind"]], index["result"], array)
            return result
    except InputError:
        raise
    except _DAMAGE:
        raise InputError(
            f"{origin}: is damaged, or is not a saved analysis; write one with: "
            "smrf_save obj, name.smrf"
        ) from None


@cache
def _fields(kind: type) -> dict[str, Any]:
    """Return the annotations of a dataclass or named tuple; none for other types."""
    if is_dataclass(kind):
        names = [field.name for field in fields(kind)]
    else:
        names = list(getattr(kind, "_fields", ()))
    return {name: get_type_hints(kind)[name] for name in names}


def _plain(value: Any, arrays: dict[int, tuple[str, np.ndarray]]) -> Any:
    """Return a value as JSON's types, and put its arrays aside, each once."""
    if isinstance(value, str | int | float | None):
        return value
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return {"array": arrays.setdefault(id(value), (f"{len(arrays)}.npy", value))[0]}
    kind: type = type(value)
    if names := _fields(kind):
        return {name: _plain(getattr(value, name), arrays) for name in names}
    if isinstance(value, Mapping):
        return {key: _plain(item, arrays) for key, item in value.items()}
    return [item if type(item) is str else _plain(item, arrays) for item in value]


def _built(hint: Any, value: Any, array: Callable[[str], np.ndarray]) -> Any:
    """Undo `_plain` for a value with this annotation."""
    if not isinstance(value, dict | list):
        return value
    if isinstance(value, dict) and value.keys() == {"array"}:
        return array(value["array"])
    origin, inner = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        (kind,) = set(inner) - {NoneType}
        return _built(kind, value, array)
    if isinstance(value, list):
        fixed = origin is tuple and inner[-1] is not ...
        hints = inner if fixed else inner[:1] * len(value)
        items = [_built(*pair, array) for pair in zip(hints, value, strict=True)]
        return items if origin is list else tuple(items)
    if origin is not None:
        return {key: _built(inner[1], item, array) for key, item in value.items()}
    known = _fields(hint)
    return hint(**{key: _built(known[key], item, array) for key, item in value.items()})

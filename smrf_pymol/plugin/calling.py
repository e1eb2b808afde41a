"""What all commands share: their arguments arrive as text, and errors are one line."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..dependencies import explain_import_error, require_dependencies
from ..errors import InputError, explain_path_error
from ..options import expand_path, flag, suggest, unquote
from . import Cmd

#: Every command, by name.
COMMANDS: dict[str, Callable[..., Any]] = {}


def command[**P, R](function: Callable[P, R]) -> Callable[P, R]:
    """Make a function with ``quiet`` and ``_self`` arguments into a PyMOL command."""
    signature = inspect.signature(function)

    @functools.wraps(function)
    def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
        import pymol

        try:
            require_dependencies()
            call = _bind(function.__name__, signature, args, kwargs)
            call.arguments["quiet"] = flag("quiet", call.arguments["quiet"])
            call.arguments["_self"] = call.arguments["_self"] or pymol.cmd
            return function(*call.args, **call.kwargs)
        except InputError as error:
            message = str(error)
        except ImportError as error:
            message = explain_import_error(error)
        except OSError as error:
            message = explain_path_error(error)
        except MemoryError:
            message = "Out of memory; close other programs, or use fewer sequences."
        raise pymol.CmdException(message)

    COMMANDS[function.__name__] = wrapper
    return wrapper


def _bind(
    name: str, signature: inspect.Signature, args: Any, kwargs: Any
) -> inspect.BoundArguments:
    """Match arguments to parameters. An empty slot (``a, , 3``) is the default."""
    try:
        call = signature.bind(*args, **kwargs)
    except TypeError as error:
        known = [known for known in signature.parameters if known != "_self"]
        if "unexpected keyword" in str(error):
            unknown = next(key for key in kwargs if key not in signature.parameters)
            message = f"{name} has no option {unknown!r}; {suggest(unknown, known)}"
        else:
            message = (
                f"{name} got {error}; write options as name=value, and put quotes "
                "around a file name that holds a comma."
            )
        raise InputError(message) from None
    for key in [key for key, value in call.arguments.items() if value is None]:
        del call.arguments[key]
    call.apply_defaults()
    return call


def object_and_path(cmd: Cmd, obj: object, path: object) -> tuple[str, Path | None]:
    """Return a command's object, which may be left out, and its file, if given."""
    first, space, rest = str(obj).partition(" ")
    if not path and space and first in cmd.get_names():
        raise InputError(f"Put a comma after the object, as in: {first}, {rest}")
    name, path = without_object(cmd, obj, path)
    return name, expand_path(path) if path else None


def without_object(cmd: Cmd, obj: object, second: object) -> tuple[str, Any]:
    """Return a command's first two arguments, if the object was left out or not."""
    if not second and obj not in cmd.get_names():
        return "", obj
    return unquote(obj), second

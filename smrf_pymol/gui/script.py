"""Write a call of a command as the line that a user would type."""

import re
from collections.abc import Callable
from typing import Any

from ..plugin import Cmd
from ..plugin.calling import COMMANDS

_IMPORT = "import smrf_pymol"
#: What PyMOL's parser passes on unchanged: alone, and between double quotes.
_BARE = re.compile(r"""(?!")[\w ./\\:~+@%&*!?^-]*(""[\w ./\\:+-]*)*(?<![\\ "])""")
_QUOTABLE = re.compile(r"[\w ./\\:~+@%&*!?^,;=#$-]*")


class Call:
    """A command with its arguments. Options that are None are left out."""

    def __init__(self, function: Callable[..., Any], *args: Any, **options: Any):
        self.function, self.args = function, args
        self.options = {k: v for k, v in options.items() if v is not None}

    def run(self, cmd: Cmd, quiet: int) -> Any:
        """Return the command's result."""
        return self.function(*self.args, **self.options, quiet=quiet, _self=cmd)

    def __str__(self) -> str:
        name = self.function.__name__
        ours = name in COMMANDS
        keys = [""] * len(self.args) + [f"{key}=" for key in self.options]
        values = [str(value) for value in (*self.args, *self.options.values())]
        words = [_word(value, may_quote=ours) for value in values]
        if all(words):
            return f"{name} {', '.join(map(str.__add__, keys, words))}".rstrip()
        # The parser has no escapes, but hands a line that starts with / to Python.
        literals = map(str.__add__, keys, map(_literal, values))
        module = f"{_IMPORT}\n/smrf_pymol" if ours else "/cmd"
        return f"{module}.{name}({', '.join(literals)}, quiet=0)"

    def echo(self) -> None:
        """Show it in PyMOL's console."""
        for line in str(self).splitlines():
            print(f"PyMOL>{line}")

    def log(self, cmd: Cmd) -> None:
        """Add it to PyMOL's log file, if one is open."""
        state = vars(cmd._pymol)
        # Without a window PyMOL loads no plugins, so each log imports the commands.
        if state.get("_smrf_log") is not state.get("_log_file"):
            state["_smrf_log"] = state.get("_log_file")
            cmd.log(f"{_IMPORT}\n")
        cmd.log(f"{self}\n")


def _word(value: str, may_quote: bool) -> str:
    """Return a value as a typed argument; empty if there is no way to type it."""
    if value == value.strip() and _BARE.fullmatch(value):
        return value
    return f'"{value}"' if may_quote and _QUOTABLE.fullmatch(value) else ""


def _literal(value: str) -> str:
    """Return a Python string without the characters by which PyMOL splits a line."""
    text = value.encode("unicode_escape").decode()
    return '"{}"'.format(re.sub(r"""["';()[\]{}]""", _escaped, text))


def _escaped(found: re.Match[str]) -> str:
    return f"\\x{ord(found[0]):02x}"

"""How the engines report on their work without printing."""

from collections.abc import Callable

#: Called with the name of a stage and the share of it that is done. An exception
#: that it raises cancels the work.
type Progress = Callable[[str, float], None]

#: The stage that is reported once when kernels have to be compiled.
COMPILING = "Compiling for this computer (first run only)"


def silent(stage: str, done: float) -> None:
    """Ignore progress."""

"""Compiling kernels and running them on threads."""

import hashlib
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba import njit
from numba.core import event
from numba.extending import register_jitable

from .progress import COMPILING, Progress

#: Sums may be reordered so that they vectorise, but infinities and NaN keep their
#: meaning.
_ARITHMETIC = {
    "error_model": "numpy",
    "fastmath": {"reassoc", "contract", "nsz", "arcp"},
}


@cache
def _engines_checksum() -> str:
    """Return a checksum of all the code that a kernel may take in."""
    root, digest = Path(__file__).parent, hashlib.sha256()
    for part in "alignment", "hierarchy", "lanes", "mrf", "sites", "structure":
        for file in sorted((root / part).rglob("*.py")):
            digest.update(file.read_bytes())
    digest.update(Path(__file__).read_bytes())
    return digest.hexdigest()[:8]


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function once per machine, to run without the GIL."""
    # numba's cache looks only at a kernel's own file, and outlives an upgrade. Under
    # its old name, a kernel would keep the old code of those that it calls.
    function.__qualname__ += f"_{_engines_checksum()}"
    compiled = njit(nogil=True, no_cfunc_wrapper=True, **_ARITHMETIC)(function)
    # numba raises this if it can write neither beside the code nor in the user's home.
    with suppress(RuntimeError):
        compiled.enable_caching()
    return compiled


#: Compile a function only into the kernels that call it. It may not allocate: it skips
#: the counting of references to arrays, over which threads would fight.
inner: Callable[[Callable[..., Any]], Any] = register_jitable(
    _nrt=False, forceinline=True, no_cfunc_wrapper=True, **_ARITHMETIC
)


def available_cores() -> int:
    """Return the number of cores that this process may use."""
    return os.process_cpu_count() or 1


class Workers:
    """Threads that share out the items of a kernel. Use it in a ``with`` block.

    A kernel writes each item's result to that item's own place, so what it computes
    does not depend on the number of threads. Plain threads are used because numba's
    own are not safe under two simultaneous analyses on every platform.
    """

    def __init__(self, threads: int = 0) -> None:
        self.threads = min(threads, available_cores()) or available_cores()
        self._pool = ThreadPoolExecutor(self.threads, "smrf")

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.shutdown()

    def run(self, function: Callable[..., None], items: int, *args: object) -> None:
        """Call ``function(start, stop, *args)`` on ranges that cover `items`."""
        pieces = 8 * self.threads if self.threads > 1 else 1
        size = max(1, -(-items // pieces))
        starts = iter(range(0, items, size))

        def work() -> None:
            for start in starts:
                function(start, min(start + size, items), *args)

        helpers = [self._pool.submit(work) for _ in range(self.threads - 1)]
        try:
            work()
        finally:
            wait(helpers := [helper for helper in helpers if not helper.cancel()])
        for helper in helpers:
            helper.result()


class _CompileNotice(event.Listener):
    def __init__(self, progress: Progress) -> None:
        self._pending = [progress]

    def on_start(self, _: object) -> None:
        if self._pending:
            self._pending.pop()(COMPILING, 0.0)

    def on_end(self, _: object) -> None:
        pass


@contextmanager
def announcing_compilation(progress: Progress) -> Iterator[None]:
    """Report `COMPILING`, once, if a kernel turns out not to be in the cache."""
    with event.install_listener("numba:compile", _CompileNotice(progress)):
        yield

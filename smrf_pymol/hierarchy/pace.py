"""Running long steps in pieces, so that progress is reported and can cancel them."""

from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from functools import partial
from threading import Event

from ..compute import Workers
from ..progress import Progress

#: Work is given in rough nanoseconds. Below this, waking a thread costs more.
_WORTH_SHARING = 3e5
_BETWEEN_REPORTS = 1e8
#: Of a job, the share that `Pace.each` stands for.
_SHARE_OF_STEPS = 0.85


class Pace:
    """The threads and the progress callback of one job."""

    def __init__(
        self, workers: Workers, progress: Progress, stage: str = "Finding subgroups"
    ) -> None:
        self._workers = workers
        self._progress = progress
        self._stage = stage
        self._done = 0.0

    def report(self, done: float = 0.0) -> None:
        """Call the callback. The share that is done never goes back."""
        self._done = max(self._done, done)
        self._progress(self._stage, self._done)

    def run(
        self, function: Callable[..., None], items: int, work: float, *args: object
    ) -> None:
        """Share out a kernel's items, of which each takes about `work` nanoseconds."""
        if items * work < _WORTH_SHARING:
            function(0, items, *args)
            return
        size = max(self._workers.threads, int(_BETWEEN_REPORTS / work))
        for first in range(0, items, size):
            self.report()
            shifted = partial(_shifted, function, first)
            self._workers.run(shifted, min(size, items - first), *args)

    def each[Result](
        self, step: Callable[[int, "Pace"], Result], count: int
    ) -> list[Result]:
        """Return ``step(number, pace)`` for each number, several at a time.

        Whole steps keep more threads busy than their short kernels can.
        """
        abreast = min(count, self._workers.threads)
        stop = Event()

        def check(stage: str, done: float) -> None:
            if stop.is_set():
                raise CancelledError

        def run(number: int) -> Result:
            with Workers(self._workers.threads // abreast) as workers:
                return step(number, Pace(workers, check))

        pool = ThreadPoolExecutor(abreast, "smrf")
        futures = [pool.submit(run, number) for number in range(count)]
        try:
            while unfinished := len(wait(futures, timeout=0.05).not_done):
                self.report(_SHARE_OF_STEPS * (1 - unfinished / count))
        finally:
            stop.set()
            pool.shutdown(wait=False, cancel_futures=True)
        return [future.result() for future in futures]

    def wait_for[Result](self, step: Callable[[], Result]) -> Result:
        """Return the result of a step that cannot be cut up, reporting meanwhile."""
        pool = ThreadPoolExecutor(1, "smrf")
        future = pool.submit(step)
        pool.shutdown(wait=False)
        while not wait([future], timeout=0.1).done:
            self.report()
        return future.result()


def _shifted(
    function: Callable[..., None], first: int, start: int, stop: int, *args: object
) -> None:
    function(first + start, first + stop, *args)

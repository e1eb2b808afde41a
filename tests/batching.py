"""Start batches and Dask clusters as processes, for tests and benchmarks."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

ENVIRONMENT = os.environ | {"PYTHONPATH": str(Path(__file__).resolve().parents[1])}
#: Seconds to wait for what must happen, even if kernels compile on a busy machine.
PATIENCE = 600


def write_manifest(path, rows, titles=("name", "structure", "alignment")):
    path.write_text("".join("\t".join(map(str, r)) + "\n" for r in [titles, *rows]))
    return path


@contextmanager
def started(*words, **streams):
    """Run a Python module, and end it and its children afterwards."""
    command = [sys.executable, "-m", *map(str, words)]
    with psutil.Popen(command, env=ENVIRONMENT, text=True, **streams) as process:
        try:
            yield process
        finally:
            members = []
            with suppress(psutil.NoSuchProcess):
                members = [process, *process.children(recursive=True)]
            for member in members:
                with suppress(psutil.NoSuchProcess):
                    member.kill()


def batch_process(manifest, folder, *words):
    """Run ``smrf batch`` with no pictures or hierarchy; its output can be read."""
    words = ["batch", manifest, "-o", folder, "--no-image", "--no-hierarchy", *words]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return started("smrf_pymol", *words, **pipes)


@contextmanager
def cluster(scratch):
    """Give the address and the workers of a two-worker Dask cluster on loopback."""
    from distributed import Client

    file = scratch / "scheduler.json"
    common = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", file]
    common += ["--dashboard-address", "127.0.0.1:0"]
    worker = ["--nthreads", "1", "--no-nanny", "--local-directory", scratch]
    with ExitStack() as stack:

        def start(program, *words):
            module = f"distributed.cli.dask_{program}"
            process = started(module, *common, *words, stderr=subprocess.DEVNULL)
            return stack.enter_context(process)

        start("scheduler", "--port", "0")
        # Dask creates the file before it fills it, and its readers may give up.
        wait_until(lambda: file.exists() and file.read_text().rstrip().endswith("\n}"))
        address = json.loads(file.read_text())["address"]
        workers = [start("worker", *worker) for _ in range(2)]
        with Client(address, timeout=PATIENCE, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=PATIENCE)
        yield address, workers


def wait_until(condition, seconds=PATIENCE):
    """Return the first true value of `condition`."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.02)
    return value


def gone(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            if process.status() != psutil.STATUS_ZOMBIE:
                return False
    return True


def tables(folder):
    """Return the content of a batch's tables, by their paths in its folder."""
    files = folder.rglob("*.tsv")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}

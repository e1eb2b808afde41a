"""Time a batch, follow its memory, and check that it survives being killed.

    python tests/benchmarks/batch.py speed [ENTRIES]
    python tests/benchmarks/batch.py kill

Both run ``smrf batch --no-image --no-hierarchy``. `speed` goes round the proteins of
230 to 420 residues with 1,500 to 5,000 rows. `kill` takes the first fifty proteins and
three broken entries: undisturbed, killed and resumed, and on a cluster that loses a
worker.
"""

import os
import statistics
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from batching import batch_process, cluster, gone, tables, wait_until, write_manifest
from datasets import DATA, entry_files, read_tsv

TITLES = ("name", "structure", "alignment", "chain")


def manifest_row(name, entry):
    return name, *entry_files(DATA / "sites" / entry["id"]), entry["chain"]


def finished_entries(process):
    return (line for line in process.stdout if line.startswith(" ["))


def speed(scratch, count="40"):
    typical = [
        entry
        for entry in read_tsv(DATA / "sites" / "index.tsv")
        if 230 <= int(entry["L"]) <= 420 and 1500 <= int(entry["N"]) <= 5000
    ]
    chosen = [typical[n % len(typical)] for n in range(int(count))]
    rows = [manifest_row(f"entry{n}", entry) for n, entry in enumerate(chosen)]
    manifest = write_manifest(scratch / "manifest.tsv", rows, TITLES)
    sizes = (statistics.mean(int(entry[key]) for entry in chosen) for key in "LN")
    print("{} proteins of {:.0f} residues and {:,.0f} rows".format(count, *sizes))
    memory, start = [], time.monotonic()
    with batch_process(manifest, scratch / "out") as process:
        for _ in finished_entries(process):
            if len(memory) < len(rows) - 1:
                family = [process, *process.children()]
                memory.append(sum(p.memory_info().rss for p in family) / 1e6)
        assert process.wait() == 0
    wall, cpu = time.monotonic() - start, sum(os.times()[2:4])
    print(f"{60 * len(rows) / wall:.0f} a minute; {cpu / len(rows):.2f} CPU s each")
    for first in range(0, len(memory), 2 * len(typical)):
        part = memory[first : first + 2 * len(typical)]
        print(
            f"entries {first + 1} to {first + len(part)}: all processes take "
            f"{statistics.median(part):.0f} MB, at most {max(part):.0f}"
        )
    start = time.monotonic()
    with batch_process(manifest, scratch / "out") as process:
        assert process.wait() == 0
    print(f"a rerun takes {time.monotonic() - start:.1f} s")


def kill(scratch):
    entries = read_tsv(DATA / "sites" / "index.tsv")[:50]
    rows = [manifest_row(entry["id"], entry) for entry in entries]
    (scratch / "junk.pdb").write_text("not a structure\n")
    rows.insert(5, ("missing", rows[0][1], "none.a3m", ""))
    rows.insert(20, ("junk", "junk.pdb", rows[0][2], ""))
    rows.insert(40, ("unrelated", rows[0][1], rows[1][2], ""))
    manifest = write_manifest(scratch / "manifest.tsv", rows, TITLES)

    def report(title, process, folder):
        printed, _ = process.communicate()
        summary = read_tsv(folder / "summary.tsv")
        statuses = [row["status"] for row in summary]
        print(f"{title}: status {process.returncode};{printed.splitlines()[-1]}")
        assert (statuses.count("ok"), statuses.count("failed")) == (50, 3)
        assert not list(folder.rglob(".smrf-*"))
        assert tables(folder) == tables(scratch / "whole")
        print(f"  {len(tables(folder))} tables, all as in the undisturbed batch")
        return [row for row in summary if row["status"] == "failed"]

    def wait_for_half(folder):
        wait_until(lambda: len(list(folder.glob("*/summary.json"))) >= 25, 1000)

    with batch_process(manifest, scratch / "whole") as process:
        for row in report("undisturbed", process, scratch / "whole"):
            print(f"  {row['name']}: {row['message']}")

    with batch_process(manifest, scratch / "resumed") as process:
        wait_for_half(scratch / "resumed")
        workers = process.children()
        process.kill()
        wait_until(lambda: gone(workers))
    with batch_process(manifest, scratch / "resumed") as process:
        report("killed and resumed", process, scratch / "resumed")

    with (
        cluster(scratch) as (address, workers),
        batch_process(manifest, scratch / "dask", "--scheduler", address) as process,
    ):
        wait_for_half(scratch / "dask")
        workers[0].kill()
        report("on a cluster that loses a worker", process, scratch / "dask")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        {"speed": speed, "kill": kill}[sys.argv[1]](Path(folder), *sys.argv[2:])

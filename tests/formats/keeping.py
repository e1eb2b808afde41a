"""Write the files that pin a format version: ``python tests/formats/keeping.py``.

Run it once for each new version, and never replace the files of a released one.
"""

import gzip
import json
import sys
import tempfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from helpers import trypsin_rows, write_fasta

from smrf_pymol import smrf, smrf_save
from smrf_pymol.export.stored import FORMAT_VERSION
from smrf_pymol.export.tables import table_files
from smrf_pymol.plugin.commands import EXAMPLE_STRUCTURE

FOLDER = Path(__file__).parent
TABLES = ("residues.tsv", "pairs.tsv", "nodes.tsv", "sequences.tsv", "patterns.tsv")


def load_fragment(cmd):
    cmd.load(str(EXAMPLE_STRUCTURE), "fragment")
    cmd.remove("not (chain E and polymer and resi 16-58)")


def analyse_fragment(cmd, folder):
    load_fragment(cmd)
    rows = [row[:41] for row in trypsin_rows()]
    family = write_fasta(folder / "family.fasta", rows)
    return smrf("fragment", family, cutoff=5, runs=2, min_size=30, _self=cmd)


if __name__ == "__main__":
    from pymol import cmd
    from pymol.exporting import get_psestr

    with tempfile.TemporaryDirectory() as scratch:
        analysis = analyse_fragment(cmd, Path(scratch))
    stem = FOLDER / f"version{FORMAT_VERSION}"
    smrf_save(stem.with_suffix(".smrf"))
    # Unlike PyMOL's save, this keeps the file's own path out of it.
    stem.with_suffix(".pze").write_bytes(
        gzip.compress(get_psestr("", 0, 1, cmd), mtime=0)
    )
    tables = {name: text for name, text in table_files(analysis) if name in TABLES}
    stem.with_suffix(".json.gz").write_bytes(gzip.compress(json.dumps(tables).encode()))

"""The real data sets beside the checkout, for tests and benchmarks."""

from pathlib import Path

from smrf_pymol.training.entries import analyse_entry, entry_files, read_tsv

__all__ = ["DATA", "analyse_entry", "entry_files", "read_tsv"]

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

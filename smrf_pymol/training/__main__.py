"""Retrain the site predictors from a folder of proteins with known sites."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

from ..errors import InputError
from ..sites.models import BUNDLED
from ..sites.scoring import weak_scores
from .entries import read_entries
from .fitting import train


def main(arguments: Sequence[str] | None = None) -> None:
    """Train, write the coefficients, and print each score's cross-validated AUC."""
    parser = argparse.ArgumentParser("python -m smrf_pymol.training", None, __doc__)
    parser.add_argument("folder", type=Path, help="holds index.tsv and the entries")
    parser.add_argument(
        "-o", "--output", type=Path, default=BUNDLED, help="default: the bundled file"
    )
    given = parser.parse_args(arguments)
    try:
        found = tqdm(read_entries(given.folder), unit=" entries", disable=None)
        entries = [entry for entry, _ in found]
        predictors = train(entries)
        predictors.write(given.output)
    except (InputError, OSError) as error:
        sys.exit(str(error))
    print(f"Trained on {len(entries)} entries, and wrote {given.output}")
    for name, value in predictors.auc.items():
        print(
            f"{name:<16}AUC {value:.3f}", "(weak)" * (name in weak_scores(predictors))
        )


if __name__ == "__main__":
    main()

"""The options of the hierarchy search."""

from dataclasses import dataclass

from ..errors import InputError
from ..options import Options


@dataclass(frozen=True)
class Settings:
    """How hard to search, and what a subgroup must show to be admitted.

    Attributes
    ----------
    min_size
        The least number of rows in a subgroup; 0 chooses it from the number of rows.
    runs
        The number of independent searches. With one, support is not measured.
    seed
        The seed of all random choices.
    height
        The greatest number of levels below the root.
    most_columns, least_columns
        The limits on the number of columns in a pattern.
    bits
        The least score of a pattern, in bits for each weighted row.
    """

    min_size: int = Options.min_size
    runs: int = Options.runs
    seed: int = Options.seed
    height: int = Options.height
    most_columns: int = Options.most_columns
    least_columns: int = Options.least_columns
    bits: float = Options.bits

    def __post_init__(self) -> None:
        floors = {"min_size": 0, "runs": 1, "seed": 0, "height": 1, "bits": 0}
        floors |= {"least_columns": 1, "most_columns": self.least_columns}
        for name, floor in floors.items():
            if not (value := getattr(self, name)) >= floor:
                raise InputError(f"{name} is {value}; it must be at least {floor}.")

    def least_rows(self, rows: int) -> int:
        """Return the size of the smallest subgroup allowed among so many rows."""
        return self.min_size or max(6, round(rows**0.8 / 23))

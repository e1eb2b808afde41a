"""An analysis whose every name would do harm if it were run."""

import pytest
from helpers import trypsin_rows

from smrf_pymol import smrf


@pytest.fixture
def hostile_names():
    return ["<script>alert(1)</script>", "=1+1", 'a");cmd.quit(', "b\\';quit;#\\"]


@pytest.fixture
def hostile(trypsin, hostile_names, tmp_path):
    """Trypsin, with such names for its chain, its file, its rows and its subgroups."""
    rows = trypsin_rows()
    names = hostile_names + [f"row{n}" for n in range(len(hostile_names), len(rows))]
    path = tmp_path / "a&b$x$;'.a3m"
    path.write_text("".join(f">{n}\n{r}\n" for n, r in zip(names, rows, strict=True)))
    # Subgroups need patterns, so they follow the S1 pocket's residue.
    groups = {"D": "<script>$\\x$</script>", "S": 'a");cmd.quit(', "G": "=1+1;quit"}
    table = tmp_path / "groups.tsv"
    table.write_text(
        "".join(
            f"{name}\t{groups.get(row[170], 'rest')}\n"
            for name, row in zip(names, rows, strict=True)
        )
    )
    trypsin.alter("chain E", "chain = new", space={"new": '<i>");quit;\\'})
    return smrf("3tgi", path, groups=table, realign=0, _self=trypsin)

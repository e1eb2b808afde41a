"""The PyMOL command that runs a batch. It imports its libraries late."""

import textwrap
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..options import expand_path, unquote
from ..plugin import Cmd
from ..plugin.calling import command
from ..plugin.console import Console
from .settings import describe_picture_options


@command
def smrf_batch(
    manifest: str | Path = "",
    folder: str | Path = "",
    jobs: Any = 0,
    scheduler: str = "",
    *,
    quiet: Any = 1,
    _self: Cmd = None,
    **options: Any,
) -> list[dict[str, Any]]:
    """
    DESCRIPTION

        Analyse many proteins in other processes; your scene stays as it is. Each gets
        a folder of pictures, tables and a session, and all are listed in index.html
        and summary.tsv. A rerun skips what is unchanged. If an entry fails, the rest
        go on, and the command ends in an error. Returns the rows of summary.tsv.

    USAGE

        smrf_batch manifest, folder [, jobs [, scheduler [, option=value ... ]]]

    ARGUMENTS

        manifest = a table with the columns name, structure and alignment, and perhaps
            chain and any option; or a folder of files to pair, such as ColabFold's
        folder = where the results go
        jobs = the most proteins to analyse at once (default: one for each core)
        scheduler = the address, or the scheduler file, of a Dask cluster

    OPTIONS

        These, and those of smrf, hold wherever the manifest has no value:

    {options}

    EXAMPLES

        smrf_batch proteins.csv, results/
        smrf_batch colabfold_output/, results/, hierarchy=0, views=sites+conservation
    """
    from .running import run_batch

    if not manifest or not folder:
        raise InputError(
            "smrf_batch needs a manifest and a folder, with a comma between them, as "
            "in: smrf_batch proteins.csv, results/"
        )
    return run_batch(
        expand_path(manifest),
        expand_path(folder),
        jobs=jobs,
        scheduler=unquote(scheduler),
        defaults=options,
        console=Console(quiet),
    )


smrf_batch.__doc__ = textwrap.dedent(smrf_batch.__doc__ or "").format(
    options="\n".join(f"    {k} = {v}" for k, v in describe_picture_options().items())
)

"""The command that writes a figure. It imports its libraries late."""

import textwrap
from pathlib import Path
from typing import Any

from .. import disk
from ..errors import InputError
from ..options import unquote
from ..scales import SCALES
from . import Cmd
from .calling import command, object_and_path
from .console import Console
from .figure_options import VIEWS, FigureOptions, describe_figure_options
from .state import Record


@command
def smrf_figure(
    obj: str | Path = "",
    image: str | Path = "",
    view: str = "sites",
    *,
    quiet: Any = 1,
    _self: Cmd = None,
    **options: Any,
) -> Path:
    """
    DESCRIPTION

        Write a finished, ray-traced figure with labels and a legend. It needs no
        display, and your scene stays as it is. Returns the file's path.

    USAGE

        smrf_figure [ obj, ] image [, view [, option=value ... ]]

    ARGUMENTS

        obj = the object; not needed if only one has been analysed
        image = the file to write: .png, .tif, .pdf or .svg
        view = sites (the default); edges, as smrf_edges last chose them; lineage;
            current, for the scene as you have arranged it; or a score:
    {scores}

    OPTIONS

    {options}

    EXAMPLES

        smrf_figure 3tgi, sites.png
        smrf_figure 3tgi, family.pdf, view=lineage, width=8.5cm, dpi=600, font=6
        smrf_figure 3tgi, mine.png, view=conservation, orient=0
    """
    from ..export.folder import check_file, save_file
    from ..export.plate import FIGURE_MARK, FORMATS
    from .figure import draw_figure

    if unquote(image).lower() in VIEWS and obj not in _self.get_names():
        obj, image, view = "", obj, str(image)
    name, path = object_and_path(_self, obj, image)
    if path is None:
        raise InputError("smrf_figure needs a file, as in: smrf_figure 3tgi, sites.png")
    if path.name and not path.suffix and not disk.is_dir(path):
        path = path.with_suffix(".png")
    file_format = {".tif": "tiff"}.get(path.suffix.lower(), path.suffix.lower()[1:])
    if file_format not in FORMATS:
        raise InputError(f"{path} must be a file ending in .png, .tif, .pdf or .svg.")
    if FigureOptions.parse(options).node and unquote(view).lower() != "lineage":
        raise InputError("node applies only to a lineage; add view=lineage.")
    check_file(path, FIGURE_MARK)
    # A relative that smrf_lineage has painted has a record, but no analysis.
    painted = Record.matching(_self, name) if name else []
    record = painted[0] if len(painted) == 1 else Record.find(_self, name)
    figure = draw_figure(record, view, file_format=file_format, **options)
    save_file(path, figure, FIGURE_MARK)
    Console(quiet).say(f"Wrote {path}")
    return path


smrf_figure.__doc__ = textwrap.dedent(smrf_figure.__doc__ or "").format(
    scores=textwrap.indent(textwrap.fill(", ".join(SCALES), 68), " " * 8),
    options="\n".join(f"    {k} = {v}" for k, v in describe_figure_options().items()),
)

"""The command that writes a report. It imports its libraries late."""

from pathlib import Path
from typing import Any

from ..errors import InputError
from ..options import flag
from . import Cmd
from .calling import command, object_and_path
from .console import Console
from .state import Record

#: Half as large again as the page shows a picture, for sharp screens and for print.
_WIDTH, _HEIGHT = 864, 720


@command
def smrf_report(
    obj: str | Path = "",
    page: str | Path = "",
    pictures: Any = 1,
    *,
    quiet: Any = 1,
    _self: Cmd = None,
) -> Path:
    """
    DESCRIPTION

        Write one web page that explains an analysis to someone without PyMOL: sites,
        scores, pairs, subgroups, mutations, warnings and methods. It needs no other
        file and no network, and it prints. Returns its path.

    USAGE

        smrf_report [ obj, ] page [, pictures ]

    ARGUMENTS

        obj = the object; not needed if only one has been analysed
        page = the file to write, ending in .html
        pictures = 0 leaves out the ray-traced pictures, which take most of the time

    EXAMPLE

        smrf_report 3tgi, report.html
    """
    from ..export.folder import check_file, save_file
    from ..export.page import PAGE_MARK
    from ..export.report import report_page
    from .edges import EdgeChoice
    from .figure import draw_figure

    obj, path = object_and_path(_self, obj, page)
    if path is None or path.suffix.lower() not in (".html", ".htm"):
        raise InputError("smrf_report needs a page, as in: smrf_report report.html")
    check_file(path, PAGE_MARK)
    record = Record.find(_self, obj)
    analysis = record.analysis()
    views = ["sites", "edges"]
    if analysis.member and analysis.member.node >= 0:
        views.append("lineage")
    images = {}
    with Console(quiet) as console:
        for number, view in enumerate(views * flag("pictures", pictures)):
            console.progress("Drawing the pictures", number / len(views))
            images[view] = draw_figure(
                record, view, choice=EdgeChoice(), width=_WIDTH, height=_HEIGHT
            )
        save_file(path, report_page(analysis, images), PAGE_MARK)
    console.say(f"Wrote {path}")
    return path

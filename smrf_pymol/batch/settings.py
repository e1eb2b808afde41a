"""The options of a batch's entry. Only the standard library is imported."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..errors import InputError
from ..options import Options, describe_options, flag, one_of, suggest, unquote
from ..plugin.figure_options import VIEWS, FigureOptions, describe_figure_options

#: The options of figures, by their names in a batch, where ``height`` is the tree's.
_FIGURE_OPTIONS = {
    f"image_{name}" if name in ("width", "height") else name: name
    for name in describe_figure_options()
    if name != "orient"
}
_DEFAULT_VIEWS = "sites+edges+lineage"


def describe_picture_options() -> dict[str, str]:
    """Return the help text of the options that a batch adds to those of ``smrf``."""
    described = describe_figure_options()
    return {
        "image": "draw pictures (default: 1)",
        "views": f"the pictures to draw (default: {_DEFAULT_VIEWS})",
        **{ours: described[theirs] for ours, theirs in _FIGURE_OPTIONS.items()},
    }


#: Everything that a manifest's column or a batch's default can set.
NAMES = ("chain", *describe_options(), *describe_picture_options())


class Settings(NamedTuple):
    """An entry's options, checked and sorted by what they apply to."""

    chain: str | None
    analysis: Options
    views: tuple[str, ...]
    figure: dict[str, Any]

    @classmethod
    def parse(cls, values: Mapping[str, object]) -> "Settings":
        """Check and convert values as a user gave them. None means the default."""
        for name in values.keys() - set(NAMES):
            raise InputError(f"There is no option {name!r}; {suggest(name, NAMES)}")
        given = {name: value for name, value in values.items() if value is not None}
        analysis = Options.parse({k: given.get(k) for k in describe_options()})
        figure = FigureOptions.parse(
            {theirs: given.get(ours) for ours, theirs in _FIGURE_OPTIONS.items()}
        )
        listing = given.get("views", _DEFAULT_VIEWS)
        if isinstance(listing, list | tuple):
            listing = "+".join(listing)
        parse_view = one_of(view for view in VIEWS if view != "current")
        words = re.findall(r"[^\s+,;]+", unquote(listing))
        views = tuple(dict.fromkeys(parse_view("views", word) for word in words))
        for view in views:
            if view not in ("edges", "lineage"):
                figure.colouring(view)
        chain = unquote(given.get("chain", "")) or None
        if not flag("image", given.get("image", True)):
            return cls(chain, analysis, (), {})
        return cls(chain, analysis, views, vars(figure))

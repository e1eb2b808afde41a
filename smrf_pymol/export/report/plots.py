"""The report's plots, as SVG."""

import io
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from ...alignment.alphabet import AMINO_ACIDS
from ...arrays import Table
from ...result import Analysis
from ...scales import DEFAULT_PALETTE, PALETTES
from ...words import listed
from .ruler import Ruler

#: In inches: the page's width, and the margins beside a plot that fills it.
_WIDTH, _LEFT, _RIGHT = 10.0, 0.45, 0.15
_FONT = 9
_GREY, _UNSCORED = "#666666", "#dddddd"
#: Amino acids from aromatic and aliphatic, through small and polar, to charged.
_BY_CHEMISTRY = "WFYMLIVCAGPSTNQHKRDE"
_MOST_BLOCKS, _LEAST_BLOCK = 10, 130


class Track(NamedTuple):
    """A value for each node, with the least range to show and labels for some nodes."""

    title: str
    values: Table
    colour: str
    span: tuple[float, float]
    labels: Mapping[int, str] = {}


def tracks(ruler: Ruler, shown: list[Track]) -> bytes:
    """Plot values along the sequence, one track above another."""
    top = 0.25 * (len(ruler.proteins) > 1)
    heights = [1.7 if track.labels else 1.1 for track in shown]
    figure = Figure((_WIDTH, sum(heights) + top + 0.45))
    steps = np.arange(len(ruler) + 1) - 0.5
    for track, height in zip(shown, heights, strict=True):
        axes = _axes(figure, _LEFT, top + 0.3, _WIDTH - _LEFT - _RIGHT, height - 0.35)
        top += height
        values = track.values[ruler.nodes]
        known = np.nan_to_num(values)
        low, high = min(track.span[0], known.min()), max(track.span[1], known.max())
        room = high + (high - low) * 0.25 * bool(track.labels)
        missing = np.where(np.isnan(values), room, low)
        axes.stairs(missing, steps, baseline=low, fill=True, color=_UNSCORED, lw=0)
        axes.stairs(known, steps, fill=True, color=track.colour, lw=0)
        axes.set(xlim=steps[[0, -1]], ylim=(low, room), yticks=track.span, xticks=[])
        axes.set_title(track.title, loc="left", size=_FONT + 1, pad=4, y=1)
        _label(axes, ruler, track, high)
        for start, _, _ in ruler.proteins[1:]:
            axes.axvline(start - 0.5, color="black", lw=0.8)
        ruler.number(axes.xaxis, 14)
        axes.tick_params(labelbottom=track is shown[-1])
    axes.set_xlabel("Residue", size=_FONT)
    _name_chains(figure.axes[0], ruler, 20)
    return _svg(figure)


def _label(axes: Any, ruler: Ruler, track: Track, height: float) -> None:
    """Write labels in a row above the bars, pushed apart until they fit."""
    nodes = sorted(track.labels)
    letters = max((len(text) for text in track.labels.values()), default=0)
    width = min((letters + 1) * 0.0086, 0.09) * len(ruler)
    room = np.arange(len(nodes)) * width
    packed = np.clip(ruler.places[nodes] - room, width / 2, None)
    # Pushing all to the right and all to the left both work, and so does their mean.
    pushed = np.maximum.accumulate(packed) + np.minimum.accumulate(packed[::-1])[::-1]
    last = len(ruler) - (len(nodes) - 0.5) * width
    for node, x in zip(nodes, np.minimum(pushed / 2, last) + room, strict=True):
        line = [ruler.places[node], x], [track.values[node], height * 1.08]
        axes.plot(*line, color="#999999", lw=0.5)
        axes.text(x, height * 1.1, track.labels[node], ha="center", **_TEXT)


def contact_map(analysis: Analysis, ruler: Ruler) -> bytes:
    """Plot every edge, and colour those whose Z-score is over 1."""
    figure, side = Figure((5.2, 4.8)), 3.9
    axes = _axes(figure, 0.6, 0.35, side, side)
    order = np.argsort(analysis.pair_z)
    ends = ruler.places[analysis.contacts.edges[order]]
    x, y, z = ends.ravel(), ends[:, ::-1].ravel(), analysis.pair_z[order].repeat(2)
    cell, strong = max(72 * side / len(ruler), 0.9) ** 2, z >= 1
    axes.scatter(
        x[~strong], y[~strong], cell, "#bbbbbb", marker="s", lw=0, rasterized=True
    )
    dots = axes.scatter(
        x[strong],
        y[strong],
        np.maximum(cell, 4 * np.minimum(z[strong], 5)),
        z[strong],
        cmap=_ramp((0x8FD3EE, 0x4A9BE0, 0x1F5FC9)),
        vmin=1,
        vmax=5,
        lw=0,
        rasterized=True,
    )
    for start, _, _ in ruler.proteins[1:]:
        axes.axvline(start - 0.5, color="black", lw=0.6)
        axes.axhline(start - 0.5, color="black", lw=0.6)
    for axis in axes.xaxis, axes.yaxis:
        ruler.number(axis, 8)
        axis.set_label_text("Residue", size=_FONT)
    axes.set(xlim=(-0.5, len(ruler) - 0.5), ylim=(len(ruler) - 0.5, -0.5))
    axes.spines[:].set_visible(True)
    _name_chains(axes, ruler, 4)
    bar = figure.colorbar(dots, _axes(figure, 4.62, 1.4, 0.12, 1.8), ticks=[1, 3, 5])
    bar.set_label("Z-score", size=_FONT)
    return _svg(figure)


def mutation_maps(analysis: Analysis, ruler: Ruler) -> list[bytes]:
    """Plot the effect of every substitution, in blocks that fit on a printed page."""
    model, order = analysis.mutations, [AMINO_ACIDS.index(a) for a in _BY_CHEMISTRY]
    effects = np.where(model.thin[:, None], np.nan, model.effects)[ruler.nodes]
    own = np.argsort([*order, len(order)])[model.wild_type[ruler.nodes]]
    scored = ~np.isnan(effects[:, 0])
    worst = min(np.percentile(np.nan_to_num(effects), 2), -1)
    colours = _ramp(PALETTES[DEFAULT_PALETTE][::-1]).with_extremes(bad=_UNSCORED)
    blocks = min(-(-len(ruler) // _LEAST_BLOCK), _MOST_BLOCKS)
    width, plots = -(-len(ruler) // blocks), []
    for start in range(0, len(ruler), width):
        figure = Figure((_WIDTH, 2.55))
        axes = _axes(figure, 0.25, 0.22, _WIDTH - 1.05, 2.05)
        places = np.arange(len(ruler))[start : start + width]
        cells = axes.imshow(
            effects[places][:, order].T,
            colours,
            vmin=worst,
            vmax=0,
            aspect="auto",
            interpolation="none",
            extent=(start - 0.5, places[-1] + 0.5, len(order) - 0.5, -0.5),
        )
        marked = places[scored[places]]
        axes.plot(marked, own[marked], ".", color="#333333", ms=min(3, 400 / width))
        for row, letter in enumerate(_BY_CHEMISTRY):
            axes.text(start - 0.01 * width - 0.5, row, letter, size=7, **_CENTRED)
        for first, stop, chains in ruler.proteins * (len(ruler.proteins) > 1):
            if first < start + width and stop > start:
                axes.text(max(first, start), -1.1, _chains(chains), **_TEXT)
                axes.axvline(first - 0.5, color="black", lw=0.8)
        ruler.number(axes.xaxis, 14, start, width)
        axes.set(xlim=(start - 0.5, start + width - 0.5), yticks=[])
        axes.spines[:].set_visible(False)
        if start == 0:
            bar = figure.colorbar(cells, _axes(figure, _WIDTH - 0.7, 0.4, 0.1, 1.7))
            bar.set_ticks(np.ceil([worst, worst / 2, 0]).astype(int).tolist())
            bar.set_label("Effect", size=_FONT)
        plots.append(_svg(figure))
    return plots


_TEXT: dict[str, Any] = {"size": _FONT, "parse_math": False}
_CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}


def _axes(figure: Figure, left: float, top: float, width: float, height: float) -> Any:
    """Add axes at a place given in inches from the top left corner."""
    across, down = figure.get_size_inches()
    box = left / across, 1 - (top + height) / down, width / across, height / down
    axes = figure.add_axes(box)
    axes.spines[["top", "right"]].set_visible(False)
    axes.spines[:].set(color=_GREY, linewidth=0.6)
    axes.tick_params(labelsize=_FONT - 1, color=_GREY, length=2.5, width=0.6)
    return axes


def _name_chains(axes: Any, ruler: Ruler, points_above: float) -> None:
    for start, stop, chains in ruler.proteins * (len(ruler.proteins) > 1):
        axes.annotate(
            _chains(chains),
            ((start + stop) / 2 / len(ruler), 1),
            (0, points_above),
            "axes fraction",
            "offset points",
            ha="center",
            weight="bold",
            **_TEXT,
        )


def _chains(names: list[str]) -> str:
    return f"Chain {listed(names, 3)}"


def _ramp(colours: tuple[int, ...]) -> LinearSegmentedColormap:
    return LinearSegmentedColormap.from_list("", [f"#{rgb:06x}" for rgb in colours])


def _svg(figure: Figure) -> bytes:
    stream = io.BytesIO()
    figure.savefig(stream, format="svg", dpi=250, metadata={"Date": None})
    return stream.getvalue()

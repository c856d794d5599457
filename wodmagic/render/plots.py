"""A result's first chart in matplotlib, for a picture to keep."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import cycle
from numbers import Real
from typing import Any

from wodmagic.core.errors import WodmagicError
from wodmagic.core.telling import blocks as b

from .amounts import aim_said, figure
from .markup import SERIES, TONES

_MARKERS = "os^DvP*Xhd"  # as near as it has to the shapes of the charts in HTML


def _values(amounts: Sequence[b.Amount | None], scale: int = 100) -> list[float]:
    return [float("nan") if each is None else scale * float(each.value) for each in amounts]


def _plain(text: object) -> str:
    """Matplotlib would take a pair of `$` for mathematics."""
    return str(text).replace("$", r"\$")


def plot(blocks: Iterable[b.Block], ax: Any) -> Any:
    found = list(b.flat(blocks))
    chart = next((each for each in found if isinstance(each, b.Bars | b.Histogram | b.Curve | b.Grid)), None)
    if chart is None:
        raise WodmagicError("This result has no chart to plot. Plot odds, a table or a forecast.")
    if ax is None:
        try:
            from matplotlib import pyplot
        except ImportError:
            raise WodmagicError(
                "`plot` needs matplotlib. Install the `plot` extra, or `pip install matplotlib`."
            ) from None
        ax = pyplot.subplots(layout="constrained")[1]
    if not hasattr(ax, "set_title"):
        raise WodmagicError(f"`ax` is matplotlib's axes, not {type(ax).__name__}.")
    ax.set_title(_plain(next((each.text for each in found if isinstance(each, b.Title)), chart.title)))
    notes = [each.game for each in found if isinstance(each, b.Title)][:1]
    notes += [each.on_a_plot for each in found if isinstance(each, b.Line) and each.on_a_plot]
    for at, note in enumerate(filter(None, notes)):
        place = {"xy": (0, 0), "xycoords": "axes fraction", "xytext": (0, -40 - 11 * at), "textcoords": "offset points"}
        ax.annotate(_plain(note), va="top", fontsize=8, **place)
    if isinstance(chart, b.Curve):
        _curve(chart, ax)
    elif isinstance(chart, b.Grid):
        _grid(chart, ax)
    else:
        _bars(chart, ax)
    if len(getattr(chart, "series", ())) > 1:
        ax.legend(frameon=False)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def _bars(chart: b.Bars | b.Histogram, ax: Any) -> None:
    upright, number = isinstance(chart, b.Histogram), len(chart.bars[0].amounts)
    for at in range(number):
        places = [place + 0.8 * ((at + 0.5) / number - 0.5) for place in range(len(chart.bars))]
        colour = SERIES[at] if number > 1 else [TONES[bar.tone] for bar in chart.bars]
        heights = _values([bar.amounts[at] for bar in chart.bars])
        name = chart.series[at] if at < len(chart.series) else ""
        draw = ax.bar if upright else ax.barh
        draw(places, heights, 0.8 / number, color=colour, label=_plain(name))
    every = 1 + len(chart.bars) // 13 if upright else 1
    labels, chances = (ax.xaxis, ax.yaxis) if upright else (ax.yaxis, ax.xaxis)
    labels.set_ticks(range(0, len(chart.bars), every), [_plain(bar.label) for bar in chart.bars[::every]])
    labels.set_label_text(_plain(chart.title or "outcome"))
    chances.set_label_text("chance (%)")
    if not upright:
        ax.invert_yaxis()


def _curve(chart: b.Curve, ax: Any) -> None:
    scale = 100 if chart.chances else 1
    numbered = all(isinstance(x, Real) for x in chart.xs)
    xs = list(chart.xs) if numbered else list(range(len(chart.xs)))
    for (name, line), colour, marker in zip(chart.series, cycle(SERIES), cycle(_MARKERS)):
        heights = _values(line, scale)
        ax.plot(xs, heights, marker=marker, color=colour, label=_plain(name))
        if chart.mark is not None and line[chart.mark]:
            said, point = figure(line[chart.mark], chart.chances), (xs[chart.mark], heights[chart.mark])
            ax.annotate(said, point, (-6, 6), textcoords="offset points", ha="right", color=colour, weight="bold")
    if chart.mark is not None:
        ax.axvline(xs[chart.mark], color=TONES["plain"], linewidth=1, zorder=1)
    if chart.aim is not None:
        level = scale * float(chart.aim)
        ax.axhline(level, color=TONES["plain"], linestyle="--", linewidth=1, zorder=1)
        ax.annotate(aim_said(chart), (0.01, level), xycoords=("axes fraction", "data"), va="bottom")
    if numbered:
        ax.xaxis.get_major_locator().set_params(integer=True)
    else:
        ax.set_xticks(xs, list(map(_plain, chart.xs)))
    what = chart.title or ("chance" if chart.chances else "mean")
    ax.set(xlabel=_plain(chart.x_name), ylabel=_plain(what) + (" (%)" if chart.chances else ""))


def _grid(chart: b.Grid, ax: Any) -> None:
    image = ax.imshow([_values(row, 100 if chart.chances else 1) for row in chart.cells], cmap="Blues", aspect="auto")
    ax.set_xticks(range(len(chart.columns)), list(chart.columns))
    ax.set_yticks(range(len(chart.rows)), list(chart.rows))
    ax.set(xlabel=_plain(chart.column_name), ylabel=_plain(chart.row_name))
    ax.figure.colorbar(image, ax=ax, label=_plain(chart.title) + (" (%)" if chart.chances else ""))

"""Lines through figures, with a mark where a slider stands and a level that is aimed at."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from wodmagic.core.telling import blocks as b

from ..amounts import aim_said, figure, in_full, said_at
from ..markup import div, only_with_styles, safe, span, tag
from .frames import across, axis, colour_of, gridline, length, picture, scale, shape_of, sign_of, titled, whole_percent
from .looks import part

_MOST_LABELS = 7  # that fit across a phone
_MOST_FLAGS = 3  # more would hide the lines, so their figures go in the legend
_DENSE = 24  # xs, beyond which the dots are small
_FLAG = 0.12  # its height, as a share of the plot's
_FLAG_REACH = 0.32  # from the mark, as a share of the plot's width on a phone
_HALF_LINE = 1.3  # pixels
_ASPECT = 2  # about how many times as wide as high a plot is


class _Point(NamedTuple):
    """Shares of the plot, from its left and its bottom."""

    x: float
    y: float

    @property
    def place(self) -> str:
        return f"left:{length(self.x)};bottom:{length(self.y)}"


def _band(points: Sequence[_Point], colour: str) -> str:
    """A line of even thickness, cut out of a sheet of colour. Without a stylesheet there is no sheet."""

    def moved(share: float, pixels: float) -> str:
        return f"calc({length(share)} + {pixels:.1f}px)" if abs(pixels) > 0.25 else length(share)

    above, below = [], []
    for at, (x, y) in enumerate(points):
        before, after = points[max(at - 1, 0)], points[min(at + 1, len(points) - 1)]
        slope = math.atan2(after.y - before.y, _ASPECT * (after.x - before.x))
        right, down = _HALF_LINE * math.sin(slope), _HALF_LINE * math.cos(slope)
        above.append(f"{moved(x, -right)} {moved(1 - y, -down)}")
        below.append(f"{moved(x, right)} {moved(1 - y, down)}")
    return part("line", "", f"color:{colour};clip-path:polygon({','.join(above + below[::-1])})")


def _leaning(line: Sequence[_Point | None], at: int) -> str:
    """How a line goes at this dot, if it is so steep that a figure must stand aside."""
    near = [point for point in line[max(at - 1, 0) : at + 2] if point]
    rise, run = near[-1].y - near[0].y, near[-1].x - near[0].x
    if abs(rise) <= 0.9 * run or at in (0, len(line) - 1):
        return ""
    return "rising" if rise > 0 else "falling"


def _apart(heights: Sequence[float]) -> list[float]:
    """The nearest heights at which flags, given from the lowest up, are within the plot and off each other."""
    placed: list[float] = []
    for height in heights:
        placed.append(max(height, placed[-1] + _FLAG if placed else _FLAG / 2))
    return [min(height, 1.04 - _FLAG * (len(placed) - 1 - at)) for at, height in enumerate(placed)]


_LAST_LIVE: list[object] = []


class _Plot:
    def __init__(self, block: b.Curve) -> None:
        self.block = block
        values = [float(each.value) for _, line in block.series for each in line if each]
        self.ticks = scale([*values, float(block.aim or 0)], block.chances)
        self.lines = [
            [each and _Point(across(at, len(line)), self.up(float(each.value))) for at, each in enumerate(line)]
            for _, line in block.series
        ]

    def up(self, value: float) -> float:
        return (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])

    def gridlines(self) -> str:
        return "".join(gridline(tick, self.up(tick), self.block.chances) for tick in self.ticks)

    def bands(self) -> str:
        """A line breaks off at a blank."""
        return "".join(
            _band([point for point in run if point], colour_of(series))
            for series, line in enumerate(self.lines)
            for present, run in groupby(line, bool)
            if present
        )

    def dots(self) -> str:
        block, dots = self.block, ""
        usual = "dot dense" if len(block.xs) > _DENSE else "dot"
        for series, (name, line) in enumerate(block.series):
            for at, point in enumerate(self.lines[series]):
                if point:
                    said = f"{name}, {block.x_name} {block.xs[at]}: {in_full(line[at], block.chances)}"
                    look = "dot marked" if at == block.mark else usual
                    dots += part(look, shape_of(series), f"{point.place};color:{colour_of(series)}", title=said)
        return dots

    def figures(self) -> str:
        """Over some dots of a line that is alone, but for those beside the mark."""
        block, figures = self.block, ""
        every = math.ceil(len(block.xs) / _MOST_LABELS)
        reach = _FLAG_REACH * len(block.xs) if len(block.xs) > 5 else 1
        for at, (point, amount) in enumerate(zip(self.lines[0], block.series[0][1], strict=True)):
            beside_the_mark = block.mark is not None and abs(at - block.mark) < reach
            if point and amount and (len(block.xs) - 1 - at) % every == 0 and not beside_the_mark:
                text = whole_percent(amount) if block.chances and len(block.xs) > 5 else figure(amount, block.chances)
                figures += part(f"point {_leaning(self.lines[0], at)}", safe(text), point.place)
        return figures

    def flags(self, mark: int) -> str:
        """Each line's figure at the mark. They fly toward the middle, on the side that the lines leave free."""
        x = across(mark, len(self.block.xs))
        toward, side = (1, f"left:{length(x)}") if x < 0.6 else (-1, f"right:{length(1 - x)}")
        here = sorted((point.y, series) for series, line in enumerate(self.lines) if (point := line[mark]))
        neighbour = min(mark + toward, len(self.block.xs) - 1)
        rise = sum(point.y - y for y, series in here if (point := self.lines[series][neighbour]))
        shift = -_FLAG / 2 if rise > 0 else _FLAG / 2
        flags = {}
        for (_, series), y in zip(here, _apart([y + shift for y, _ in here]), strict=True):
            text = safe(figure(self.block.series[series][1][mark], self.block.chances))
            if len(self.lines) > 1:
                text = f"{sign_of(series)} {text}"
            flags[series] = part("flag backed", text, f"{side};bottom:{length(y)};border-color:{colour_of(series)}")
        return "".join(flags[series] for series in sorted(flags))

    def aim(self, aim: float) -> str:
        """Its name is at the end where the first line is lower."""
        heights = [point.y for point in self.lines[0] if point] or [0]
        name = part("goal", aim_said(self.block), "left:4px" if heights[0] <= heights[-1] else "right:4px")
        return part("aim", name, f"bottom:{length(self.up(aim))}")

    def drawn(self) -> str:
        mark, aim = self.block.mark, self.block.aim
        drawn = self.gridlines()
        if aim is not None:
            drawn += self.aim(float(aim))
        if mark is not None:
            drawn += part("mark", "", f"left:{length(across(mark, len(self.block.xs)))}")
        drawn += self.bands() + self.dots()
        if len(self.lines) == 1:
            drawn += self.figures()
        if mark is not None and len(self.lines) <= _MOST_FLAGS:
            drawn += self.flags(mark)
        return part("plot", drawn, element="div")


def _keys(block: b.Curve) -> list[str]:
    keys = []
    for series, (name, line) in enumerate(block.series):
        key = f"{span(f'━{shape_of(series)}━', f'color:{colour_of(series)}')} {safe(name)}"
        if block.mark is not None and len(block.series) > _MOST_FLAGS:
            key += " " + tag("b", safe(figure(line[block.mark], block.chances)))
        keys.append(key)
    return keys if len(keys) > 1 else []


def _said(block: b.Curve) -> list[str]:
    said = [] if block.mark is None else [f"marked at {said_at(block, block.mark)}"]
    if block.aim is not None:
        said.append(aim_said(block))
    for name, line in block.series:
        figures = (f"{x} {figure(each, block.chances)}" for x, each in zip(block.xs, line, strict=True))
        said.append(f"{name}: {', '.join(figures)}")
    return said


def _stops(block: b.Curve) -> str:
    """A button over each x. Tab comes to the marked one, and the page's script takes the arrow keys from there."""
    buttons = "".join(
        tag(
            "button",
            type="button",
            title=said_at(block, at),
            data_act=action,
            data_key=action,
            tabindex=0 if at == (block.mark or 0) else -1,
            aria_current="true" if at == block.mark else "",
        )
        for at, action in enumerate(block.actions)
    )
    return part("stops", buttons, element="div", role="toolbar", aria_label=f"Set {block.x_name}")


def _bare_table(block: b.Curve) -> str:
    """It shows only where the styles are stripped."""
    rows = [[block.x_name, *(name for name, _ in block.series)]]
    rows += [[x, *(figure(line[at], block.chances) for _, line in block.series)] for at, x in enumerate(block.xs)]
    cells = "".join(tag("tr", " ".join(tag("td", safe(cell)) for cell in row)) for row in rows)
    return div(tag("table", cells), "display:none")


def curve(block: b.Curve, live: bool) -> str:
    """A slider's move is first painted beside the curve as it was, so the last live one is kept."""
    if not live:
        return _drawn(block, live)
    last = _LAST_LIVE[:]
    if not last or block.spreads or last[0] != block:
        last = [block, _drawn(block, live)]
        _LAST_LIVE[:] = last
    return str(last[1])


def _drawn(block: b.Curve, live: bool) -> str:
    """The dots and their labels stand alone; the lines between them are an extra."""
    drawing = _Plot(block).drawn() + axis(block.xs, block.x_name, live, block.mark)
    if not live:
        drawing = only_with_styles(drawing) + _bare_table(block)
    stops = _stops(block) if live and block.actions else ""
    return titled(
        block.title, _keys(block), part("frame", picture(block.title, drawing, _said(block)) + stops, "", "div")
    )

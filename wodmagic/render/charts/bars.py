"""Bars that lie down, bars that stand, and bars in layers."""

from __future__ import annotations

from wodmagic.core.telling import blocks as b

from ..amounts import figure, in_full
from ..markup import RULED, SERIES, TONES, bare, safe, span
from .frames import axis, colour_of, gridline, length, picture, scale, shape_of, sign_of, titled, whole_percent
from .looks import part

_ROLLED = SERIES[1]
_PALE = "rgba(31,115,183,0.55)"  # the exact odds, behind a sample
_FEWEST, _FEW = 3, 6  # bars, which may then be thick
_MOST_SHARES, _MOST_IF_SMALL, _MOST_IF_ROOMY = 12, 9, 22  # columns that have their figures over them
_LEAST_COLUMN = 0.005  # of the tallest, so that what can happen is seen


def _keys(block: b.Bars | b.Histogram) -> list[str]:
    keys = [f"{sign_of(at)} {safe(name)}" for at, name in enumerate(block.series)]
    if any(bar.sampled for bar in block.bars):
        keys.append(span("▬", f"color:{_ROLLED}") + " the thin bars were rolled")
    return keys


def _said(block: b.Bars | b.Histogram) -> list[str]:
    return [f"{bar.label} {' and '.join(map(figure, bar.amounts))}" for bar in block.bars]


def _row(bar: b.Bar, width: int, size: str) -> str:
    """A label, with a bar for each series and a thin one for a sample. `width` is that of the figures."""

    def line(track: str, fill: str, value: str, said: str) -> str:
        return part("bar", part(track, fill) + part("value", bare(" ") + value, f"width:{width}px"), title=said)

    several = len(bar.amounts) > 1
    track = "track slim" if several or bar.total else "track"
    lines = ""
    for at, amount in enumerate(bar.amounts):
        colour, value = TONES[bar.tone], safe(figure(amount))
        if several:
            colour, value = colour_of(at), f"{sign_of(at)} {value}"
        elif bar.line is not None:
            colour = colour_of(bar.line)
        fill = part("fill", "", f"width:{length(amount.value if amount else 0)};background:{colour}")
        lines += line(track, fill, value, f"{bar.label}: {in_full(amount)}")
    if bar.sampled:
        value = span(safe(f"rolled {b.percent(bar.sampled.value)}"), "font-size:11px;font-weight:400;opacity:0.8")
        fill = part("fill rolled", "", f"width:{length(bar.sampled.value)};background:{_ROLLED}")
        lines += line("track thin", fill, value, f"rolled: {in_full(bar.sampled)}")
    name = safe(bar.label) if bar.line is None else f"{sign_of(bar.line)} {safe(bar.label)}"
    inner = part("name", name + bare(":")) + part("lines", lines)
    look = "row apart" if bar.total or several or bar.sampled else "row"
    return part(f"{look} {size}", inner, "font-weight:700" if bar.total else "", "div")


def bars(block: b.Bars) -> str:
    series = len(block.bars[0].amounts)
    wide = any(bar.sampled or any(each and each.interval for each in bar.amounts) for bar in block.bars)
    width = 76 if wide else 50
    if series > 1:
        width += 14  # for the series' shape
    size = "few" if series * len(block.bars) <= _FEW else ""
    if series == 1 and len(block.bars) <= _FEWEST:
        size = "fewest"
    rows = "".join(_row(bar, width, size) for bar in block.bars)
    return titled(block.title, _keys(block), picture(block.title, rows, _said(block)))


def _slot(block: b.Histogram, bar: b.Bar, top: float, share_look: str) -> str:
    """The columns of one number. Without a `share_look`, they have no figures over them."""

    def height(amount: b.Amount | None) -> str:
        return length(max(float(amount.value) / top, _LEAST_COLUMN) if amount and amount.value else 0)

    columns, said = "", []
    for at, amount in enumerate(bar.amounts):
        colour = _PALE if bar.sampled else colour_of(at)
        if bar.tone == "plain":
            colour = RULED
        words = bare(f" {figure(amount)}")
        if share_look and amount and amount.value >= 0.005 and not bar.sampled:
            words = bare(" ") + part(share_look, b.in_percent(amount.value, 0))
        columns += part("column", words, f"height:{height(amount)};background:{colour}")
        said.append(" ".join([*block.series[at : at + 1], f"{bar.label}: {in_full(amount)}"]))
    if bar.sampled:
        columns += part("sample rolled", "", f"height:{height(bar.sampled)};background:{_ROLLED}")
        said.append(f"rolled: {in_full(bar.sampled)}")
    return part("slot", bare(f"{bar.label}:") + columns + bare("; "), title="; ".join(said))


def histogram(block: b.Histogram, live: bool, small: bool) -> str:
    top = max(float(each.value) for bar in block.bars for each in (*bar.amounts, bar.sampled) if each) or 1
    columns = len(block.bars) * len(block.bars[0].amounts)
    share_look = ""
    if columns <= (_MOST_IF_SMALL if small else _MOST_SHARES):
        share_look = "share"
    elif live and columns <= _MOST_IF_ROOMY:
        share_look = "share extra"
    ticks = [] if small else [tick for tick in scale([top], True) if 0 < tick <= top]
    inner = "".join(gridline(tick, tick / top) for tick in ticks)
    inner += "".join(_slot(block, bar, top, share_look) for bar in block.bars)
    heading, counted = ("Chance", block.title) if ticks else (block.title, "")
    drawing = part("plot columns small" if small else "plot columns", inner, element="div")
    drawing += axis([bar.label for bar in block.bars], counted, live)
    room = f"max-width:{64 * len(block.bars) + 40}px" + ("" if ticks else ";margin-left:0")
    return titled(heading, _keys(block), part("frame", picture(heading, drawing, _said(block)), room, "div"))


def _layer_label(shape: str, amount: b.Amount) -> str:
    """As much as there is room for."""
    share = float(amount.value)
    if share >= 0.17:
        return f"{shape} {whole_percent(amount)}"
    if share >= 0.12:
        return whole_percent(amount)
    return bare(figure(amount))


def stack(block: b.Stack) -> str:
    """A row for each x, so that its labels have room on a phone."""
    rows, said = "", []
    for at, x in enumerate(block.xs):
        layers = ""
        for place, (name, tone, layer) in enumerate(block.layers):
            if share := float(layer[at].value):
                layers += part(
                    "layer",
                    bare(f" {name} ") + _layer_label(shape_of(place), layer[at]),
                    f"width:{length(share)};background:{TONES[tone]}",
                    title=f"{name} after {block.x_name} {x}: {in_full(layer[at])}",
                )
        turn = part("value", safe(f"{block.x_name} {x}") + bare(":"), "min-width:52px;text-align:right")
        rows += part("row", turn + part("layers", layers), element="div")
        said.append(
            f"{block.x_name} {x}: " + ", ".join(f"{name} {figure(layer[at])}" for name, _, layer in block.layers)
        )
    keys = [
        f"{span(shape_of(place), f'color:{TONES[tone]}')} {safe(name)}"
        for place, (name, tone, _) in enumerate(block.layers)
    ]
    title = f"{block.title}, from left to right:"
    return titled(title, keys, picture(title, rows, said))

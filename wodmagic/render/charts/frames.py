"""What charts share: a heading, a legend, a scale and an axis."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from typing import Any

from wodmagic.core.telling import blocks as b

from ..markup import SERIES, SHAPES, bare, div, safe, span
from .looks import part

_AXIS_LETTERS = 40  # that fit across a phone
_MOST_WORDS = 8  # on an axis that leaves none out, and cuts them short instead


def colour_of(series: int) -> str:
    return SERIES[series % len(SERIES)]


def shape_of(series: int) -> str:
    return SHAPES[series % len(SHAPES)]


def sign_of(series: int) -> str:
    return span(shape_of(series), f"color:{colour_of(series)}")


def length(share: Any) -> str:
    return f"{100 * float(share):.1f}%"


def across(at: int, of: int) -> float:
    """The middle of one of so many places, as a share of their width."""
    return (at + 0.5) / of


def whole_percent(amount: b.Amount) -> str:
    if 0 < amount.value < 0.01 or 0.99 < amount.value < 1:
        return "<1%" if amount.value < 0.5 else ">99%"
    return b.in_percent(amount.value, 0)


def picture(title: str, drawing: str, said: Iterable[str]) -> str:
    """A screen reader is told the figures in place of the drawing."""
    return div(drawing, role="img", aria_label="; ".join([*filter(None, [title]), *said])[:1500])


def titled(title: str, keys: Iterable[str], inner: str) -> str:
    """Each of the legend's `keys` is HTML."""
    heading = part("heading", safe(title), element="div") if title else ""
    if legend := " ".join(map(span, keys)):
        heading += part("legend", legend, element="div")
    return part("figure", heading + inner, element="div")


def scale(values: Sequence[float], chances: bool) -> list[float]:
    """Round gridlines from below the least value to above the greatest."""
    low, high = min(0, *values), max(*values, 0.004 if chances else 1)
    rough = (high - low) / 4
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * times for times in (1, 2, 2.5, 5, 10) if unit * times >= rough * 0.999)
    return [at * step for at in range(math.floor(low / step), math.ceil(high / step - 1e-9) + 1)]


def gridline(tick: float, up: float, chances: bool = True) -> str:
    name = f"{100 * tick:g}%" if chances else f"{tick:,.6g}"
    return part("rule", part("level", name + bare(" ")), f"bottom:{length(up)}")


def axis(labels: Sequence[Any], name: str, live: bool, mark: int | None = None) -> str:
    """As many labels as fit a phone, counted from the `mark`. A live page has more, for where there is room."""
    letters = len(labels) * (max(len(str(label)) for label in labels) + 1)
    roomy = math.ceil(letters / (2 * _AXIS_LETTERS))
    every = roomy * math.ceil(letters / (roomy * _AXIS_LETTERS))
    worded = len(labels) <= _MOST_WORDS and any(letter.isalpha() for label in labels for letter in str(label))
    ticks = []
    for at, label in enumerate(labels):
        look, place = "tick", f"left:{length(across(at, len(labels)))}"
        steps = at - (mark or 0)
        if worded:
            place = f"left:{length(at / len(labels))};width:{length(1 / len(labels))}"
        elif live and steps % every and steps % roomy == 0:
            look = "tick extra"
        elif steps % every:
            continue
        text = safe(label)
        if at == mark:
            text = part("here", text)
        elif worded:
            text = part("word", text)
        ticks.append(part(look, text, place))
    measure = part("measure", safe(name), element="div") if name else ""
    return part("axis", " ".join(ticks), element="div") + measure

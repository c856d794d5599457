"""An explorer as one HTML file. Every setting is worked out here, and the page only looks its chart up."""

from __future__ import annotations

import base64
import gzip
import json
import re
from collections.abc import Callable, Mapping
from html import escape
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from wodmagic.core import limits
from wodmagic.core.errors import TooLarge, WodmagicError
from wodmagic.core.telling.blocks import Bars, Block, Histogram, Title, mistake, percent
from wodmagic.render import html
from wodmagic.render.html import STYLE
from wodmagic.render.markup import SERIES, SHAPES

_HERE = Path(__file__).parent
_PANEL_STYLE = _HERE.parent / "widgets" / "panel.css"
_NARROWED = 2000  # settings, which take some seconds to work out
Settings = dict[str, tuple[str, list[Any]]]  # the kind and the values of each control


def _choices(name: str, control: Any) -> tuple[str, list[Any]]:
    """What kind of control it is, and all its values."""
    if isinstance(control.value, bool):
        return "switch", [False, True]
    if hasattr(control, "options") and not isinstance(control.value, tuple):
        options = control.options.items() if hasattr(control.options, "items") else control.options
        return "list", [each[1] if isinstance(each, tuple) else each for each in options]
    if (
        isinstance(control.value, int | float)
        and getattr(control, "step", False)
        and hasattr(control, "max")
        and not hasattr(control, "base")
    ):
        steps = min(limits.CELLS, int((control.max - control.min) / control.step + 1e-9))
        return "slider", [round(control.min + at * control.step, 10) for at in range(steps + 1)]
    if not hasattr(control, "layout"):  # a fixed argument
        return "", [control.value]
    raise WodmagicError(f"`{name}` has no list of values, so a page cannot hold it. Give it a range or some choices.")


def choices_of(controls: Mapping[str, Any]) -> Settings:
    choices = {name: _choices(name, control) for name, control in controls.items()}
    return {name: (kind, values) for name, (kind, values) in choices.items() if kind}


def _count(choices: Settings) -> int:
    return prod(len(values) for _, values in choices.values())


def held(choices: Settings) -> Settings:
    """The same, unless a page could not hold them."""
    if (total := _count(choices)) > limits.CELLS:
        widest = max(choices, key=lambda name: len(choices[name][1]))
        fit = limits.CELLS * len(choices[widest][1]) // total
        raise TooLarge(
            f"A page holds {limits.CELLS:,} settings, and these controls have {total:,}. Bound `{widest}` with a range"
            + (f" of at most {fit:,} values." if fit > 2 else ", and other sliders too.")
        )
    return choices


def narrowed(choices: Settings, present: Mapping[str, Any]) -> Settings:
    """Where a page could not hold them, the widest sliders are cut down to the values nearest their present ones."""
    if _count(choices) <= limits.CELLS:
        return choices
    sliders = {name: values for name, (kind, values) in choices.items() if kind == "slider"}
    while _count(choices) > _NARROWED and any(values[1:] for values in sliders.values()):
        name = max(sliders, key=lambda name: len(sliders[name]))
        values = sliders[name]
        values.pop(0 if present[name] - values[0] > values[-1] - present[name] else -1)
    return held(choices)


def bounds_said(explorer: Any) -> str:
    """Which sliders a page has less of than the explorer."""
    whole = choices_of(explorer.page_controls())
    cut = [
        f"`{name}` from {explorer.page_caption(name, values[0])} to {explorer.page_caption(name, values[-1])}"
        for name, (_, values) in explorer.page_settings().items()
        if values != whole[name][1]
    ]
    return f"To fit, the page has {', '.join(cut)}. Ranges in the phrase choose other bounds." if cut else ""


def _figures(blocks: list[Block]) -> list[list[Any]]:
    """Its bars, for the chart that pins share."""
    chart = next((block for block in blocks if isinstance(block, Bars | Histogram) and not block.series), None)
    bars = [(bar.label, bar.amounts[0]) for bar in chart.bars] if chart else []
    return [[label, round(float(amount.value), 3), percent(amount.value)] for label, amount in bars if amount]


def page(explorer: Any, report: Callable[[int, int], None], title: str = "") -> str:
    """Without a `title`, the page has the explorer's own."""
    controls, choices = explorer.page_controls(), explorer.page_settings()
    total = _count(choices)
    explorer.page_chart({})
    # Charts are told apart by their figures, so each is kept as those, with the number of the markup around them.
    frames: dict[str, int] = {}
    charts = []

    def keep(blocks: list[Block]) -> None:
        pieces = re.split(r"(\d+(?:[./]\d+)?)", html(blocks, live=True))
        frame = frames.setdefault("\0".join(pieces[::2]), len(frames))
        name = next((block.text for block in blocks if isinstance(block, Title)), "")
        charts.append([frame, " ".join(pieces[1::2]), name, _figures(blocks)])

    for done, values in enumerate(product(*(values for _, values in choices.values()))):
        try:
            keep(explorer.page_chart(dict(zip(choices, values, strict=True))))
        except WodmagicError as error:
            keep([mistake(error)])
        if done % max(1, total // 100) == 0:
            report(done, total)
    for blocks in explorer.page_pins():
        keep(blocks)
    described = [
        {
            "name": name,
            "kind": kind,
            "captions": [explorer.page_caption(name, value) for value in values],
            "start": values.index(controls[name].value) if controls[name].value in values else 0,
        }
        for name, (kind, values) in choices.items()
    ]
    kept = {"controls": described, "frames": list(frames), "charts": charts, "pinned": list(range(total, len(charts)))}
    data = gzip.compress(json.dumps({**kept, "colours": SERIES, "shapes": SHAPES}).encode(), mtime=0)
    parts = {
        "TITLE": escape(title or explorer.page_title()),
        "STYLE": _PANEL_STYLE.read_text("utf-8") + STYLE,
        "DATA": base64.b64encode(data).decode(),
    }
    return re.sub(r"@(TITLE|STYLE|DATA)@", lambda found: parts[found[1]], (_HERE / "page.html").read_text("utf-8"))

"""An explorer as one HTML file. Every setting is worked out here, and the page only looks it up and draws it."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from html import escape
from itertools import product
from math import prod
from operator import contains
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import ipywidgets as widgets

from wodmagic.core import limits
from wodmagic.core.errors import TooLarge, WodmagicError, printable
from wodmagic.core.telling.blocks import Block, mistake
from wodmagic.render import html
from wodmagic.render.html import STYLE
from wodmagic.render.markup import prose, safe, span, tag

from .saved.packing import Packed, as_text, packed

_HERE = Path(__file__).parent
_STYLES = "../widgets/panel.css", "../widgets/stage.css", "saved/page.css"
_SCRIPTS = "../widgets/drawing.js", "saved/charts.js", "saved/page.js"
_NARROWED = 2000  # settings, which take some seconds to work out
_MOST_BYTES = 2_000_000
Settings = dict[str, tuple[str, list[Any]]]  # the kind and the values of each control
_SAVED: WeakKeyDictionary[Any, Settings] = WeakKeyDictionary()  # those of each explorer's last page


def _choices(name: str, control: Any) -> tuple[str, list[Any]]:
    """What kind of control it is, and all its values."""
    if isinstance(control.value, bool):
        return "switch", [False, True]
    if hasattr(control, "options") and not isinstance(control.value, tuple):
        options = control.options.items() if hasattr(control.options, "items") else control.options
        kind = "slider" if isinstance(control, widgets.SelectionSlider) else "list"
        return kind, [each[1] if isinstance(each, tuple) else each for each in options]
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


def _place(values: list[Any], value: Any) -> int:
    """A slider of decimals may stand a hair off its values."""
    if value in values:
        return values.index(value)
    if isinstance(value, int | float):
        return min(range(len(values)), key=lambda at: abs(values[at] - value))
    return 0


def _cut_down(choices: Settings, present: Mapping[str, Any], most: float) -> Settings:
    """The widest sliders lose the values that are furthest from their present ones."""
    choices = {name: (kind, list(values)) for name, (kind, values) in choices.items()}
    sliders = {name: values for name, (kind, values) in choices.items() if kind == "slider"}
    while _count(choices) > most and any(values[1:] for values in sliders.values()):
        name = max(sliders, key=lambda name: len(sliders[name]))
        values = sliders[name]
        values.pop(0 if 2 * _place(values, present[name]) > len(values) - 1 else -1)
    return choices


def narrowed(choices: Settings, present: Mapping[str, Any]) -> Settings:
    """Where a page could not hold them, the widest sliders are cut down to the values nearest their present ones."""
    if _count(choices) <= limits.CELLS:
        return choices
    return held(_cut_down(choices, present, _NARROWED))


def bounds_said(explorer: Any) -> str:
    """Which sliders its page has less of than the explorer."""
    whole = choices_of(explorer.page_controls())
    cut = [
        f"`{name}` from {explorer.page_caption(name, values[0])} to {explorer.page_caption(name, values[-1])}"
        for name, (_, values) in (_SAVED.get(explorer) or explorer.page_settings()).items()
        if len(values) != len(whole[name][1])
    ]
    return f"To fit, the page has {', '.join(cut)}. Narrower ranges of your own choose other bounds." if cut else ""


def _chart(explorer: Any, values: Mapping[str, Any]) -> list[Block]:
    try:
        return list(explorer.page_chart(values))
    except WodmagicError as error:
        return [mistake(error)]


def _setting(explorer: Any, values: Mapping[str, Any]) -> Packed:
    blocks = _chart(explorer, values)
    try:
        return packed(blocks, explorer.page_curve(values))
    except WodmagicError:
        return packed(blocks)


def _control(at: int, name: str, kind: str, captions: list[str]) -> str:
    known = {"id": f"control-{at}", "aria_label": name, "autocomplete": "off"}
    if kind == "list":
        options = "".join(tag("option", _plain(caption), value=place) for place, caption in enumerate(captions))
        return tag("label", span(safe(name)) + tag("select", options, **known))
    if kind == "switch":
        return tag("label", tag("input", type="checkbox", **known).removesuffix("</input>") + span(safe(name)))
    slider = tag("input", type="range", max=str(len(captions) - 1), **known).removesuffix("</input>")
    output = tag("output", "", f"width:{max(2, *map(len, captions)) + 0.5}ch", aria_hidden="true")
    return tag("label", span(safe(name)) + slider + output)


def _plain(text: str) -> str:
    return escape(printable(text))


def _joined(files: tuple[str, ...]) -> str:
    return "".join((_HERE / file).read_text("utf-8") for file in files)


def _document(explorer: Any, title: str, choices: Settings, settings: list[Packed]) -> str:
    """`settings` are those of the `choices` in order, and then the pins."""
    present, axis = explorer.page_controls(), explorer.page_axis()
    controls: list[dict[str, Any]] = [
        {
            "name": name,
            "kind": kind,
            "captions": [explorer.page_caption(name, value) for value in values],
            "start": _place(values, present[name].value),
        }
        for name, (kind, values) in choices.items()
    ]
    aim = explorer.page_aim()
    curve = {
        "along": list(choices).index(axis) if axis in choices else None,
        "title": explorer.page_curve_title(),
        "chances": explorer.page_curve_is_chances(),
        "aim": None if aim is None else float(aim),
    }
    axes = [
        tag("button", safe(name), cls="wod-button", value=str(at))
        for at, (name, (kind, values)) in enumerate(choices.items())
        if name == axis or (kind == "slider" and values[1:])
    ]
    inputs = dict.fromkeys(("slider", "list", "switch"), "")
    for at, control in enumerate(controls):
        inputs[control["kind"]] += _control(at, control["name"], control["kind"], control["captions"])
    parts = {
        "TITLE": _plain(title or explorer.page_title()),
        "CAPTIONS": "".join(tag("p", prose(caption), cls="caption") for caption in explorer.page_captions()),
        "SLIDERS": inputs["slider"],
        "CONTROLS": inputs["list"] + inputs["switch"],
        "CURVE": "curve" if axis in choices else "none",
        "ALONG": " ".join(["Curve along", *axes]) if axes[1:] else "",
        "STILL": html(_chart(explorer, {})),
        "STYLE": STYLE + _joined(_STYLES),
        "SCRIPT": _joined(_SCRIPTS),
        "DATA": as_text(settings, {"controls": controls, "curve": curve}),
    }
    return re.sub("@([A-Z]+)@", lambda found: parts[found[1]], _joined(("saved/page.html",)))


def page(explorer: Any, report: Callable[[int, int], None], title: str = "") -> str:
    """Without a `title`, the page has the explorer's own. One that would be too large has its sliders cut down."""
    choices = explorer.page_settings()
    present = {name: control.value for name, control in explorer.page_controls().items()}
    total = _count(choices)
    if not choices:
        explorer.page_chart({})  # it refuses if this is no explorer to save
    settings = []
    for done, values in enumerate(product(*(values for _, values in choices.values()))):
        settings.append((values, _setting(explorer, dict(zip(choices, values, strict=True)))))
        if done % max(1, total // 100) == 0:
            report(done, total)
    pins = list(map(packed, explorer.page_pins()))
    while True:
        made = _document(explorer, title, choices, [*(setting for _, setting in settings), *pins])
        size = len(made.encode())
        if size < _MOST_BYTES:
            _SAVED[explorer] = choices
            return made
        choices = _cut_down(choices, present, 0.9 * len(settings) * _MOST_BYTES / size)
        if _count(choices) == len(settings):
            raise TooLarge("These charts are too large for a page of 2 MB. Give the explorer fewer choices.")
        kept = [values for _, values in choices.values()]
        settings = [(values, setting) for values, setting in settings if all(map(contains, kept, values))]

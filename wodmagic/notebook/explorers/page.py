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

from ...core import limits
from ...core.blocks import Block, mistake
from ...core.errors import TooLarge, WodmagicError
from ...render import html
from ...render.html import STYLE

_HERE = Path(__file__).parent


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


def settings(controls: Mapping[str, Any]) -> dict[str, tuple[str, list[Any]]]:
    """The kind and the values of each control, unless a page could not hold them."""
    choices = {name: each for name, control in controls.items() if (each := _choices(name, control))[0]}
    total = prod(len(values) for _, values in choices.values())
    if total > limits.CELLS:
        widest = max(choices, key=lambda name: len(choices[name][1]))
        fit = limits.CELLS * len(choices[widest][1]) // total
        raise TooLarge(
            f"A page holds {limits.CELLS:,} settings, and these controls have {total:,}. Bound `{widest}` with a range"
            + (f" of at most {fit:,} values." if fit > 2 else ", and other sliders too.")
        )
    return choices


def page(explorer: Any, report: Callable[[int, int], None]) -> str:
    controls = explorer.page_controls()
    choices = settings(controls)
    total = prod(len(values) for _, values in choices.values())
    explorer.page_chart({})
    # Charts are told apart by their figures, so each is kept as those, with the number of the markup around them.
    frames: dict[str, int] = {}
    charts = []

    def keep(blocks: list[Block]) -> None:
        pieces = re.split(r"(\d+(?:[./]\d+)?)", html(blocks, live=True))
        charts.append([frames.setdefault("\0".join(pieces[::2]), len(frames)), " ".join(pieces[1::2])])

    for done, values in enumerate(product(*(values for _, values in choices.values()))):
        try:
            keep(explorer.page_chart(dict(zip(choices, values, strict=True))))
        except WodmagicError as error:
            keep([mistake(str(error))])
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
    held = {"controls": described, "frames": list(frames), "charts": charts, "pinned": list(range(total, len(charts)))}
    data = gzip.compress(json.dumps(held).encode(), mtime=0)
    parts = {"TITLE": escape(explorer.page_title()), "STYLE": (_HERE.parent / "panel.css").read_text("utf-8") + STYLE}
    parts["DATA"] = base64.b64encode(data).decode()
    return re.sub(r"@(TITLE|STYLE|DATA)@", lambda found: parts[found[1]], (_HERE / "page.html").read_text("utf-8"))

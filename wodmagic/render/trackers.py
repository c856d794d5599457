"""Characters' trackers in HTML, alone or lined up in a roster."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from wodmagic.core.telling import blocks as b

from .markup import QUIET, ROW, RULED, TONES, bare, div, safe, span, tag

Buttons = Sequence[b.Button | None]
_GAP, _BAR, _BESIDE = 2, 134, 19  # pixels: between boxes, of a gauge with its figures, and of a button beside them
_SIDES = {b.Boxes: 14, b.Levels: 14, b.Scale: 10, b.Pips: 12}  # the width of one box
_MOST_COLUMNS = 4
_EMPTY = "", ""


def _marks(block: b.Block) -> tuple[str, list[tuple[str, str]]]:
    """In words, and as each box's sign and fill."""
    if isinstance(block, b.Boxes):
        said = f"{block.boxes} boxes, {block.superficial} superficial, {block.aggravated} aggravated"
        marks = [("✕", TONES["awful"])] * block.aggravated + [("╱", TONES["poor"])] * block.superficial
        return said, marks + [_EMPTY] * (block.boxes - len(marks))
    if isinstance(block, b.Levels):
        said = ", ".join([f"{block.of} levels", *(f"{each.number} {each.name}" for each in block.wounds)])
        marks = [(each.sign, TONES[each.tone]) for each in block.wounds for _ in range(each.number)]
        return said, marks + [_EMPTY] * (block.of - len(marks))
    if isinstance(block, b.Scale):
        said = f"{block.filled} of {block.of}" + (f", {block.crossed_label} {block.crossed}" if block.crossed else "")
        marks = [("", TONES["plain"])] * block.filled + [_EMPTY] * (block.of - block.filled)
        return said, marks[: block.of - block.crossed] + [("╱", TONES["mixed"])] * block.crossed
    marks = [("", TONES[block.tone])] * block.filled + [_EMPTY] * (block.of - block.filled)
    return f"{block.filled} of {block.of}", marks


def _clickable(inner: str, style: str, button: b.Button, name: str, cls: str) -> str:
    said = f"{name}: {button.note or button.label}"
    disabled = "" if button.enabled else "true"
    keys = {
        "data_act": str(button.action),
        "data_key": str(button.action),
        "aria_label": said,
        "aria_disabled": disabled,
    }
    return tag("button", inner, style, type="button", cls=cls, title=said, **keys)


def _drawn(block: b.Block, buttons: Buttons, name: str) -> tuple[str, str, Buttons]:
    """In words, as a picture, and the buttons that are left to stand beside it."""
    if isinstance(block, b.Gauge):
        fill = f"display:block;height:9px;border-radius:5px;background:{TONES[block.tone]}"
        bar = span("", f"{fill};width:{min(100, 100 * block.value // block.of)}%")
        drawn = span(bar, f"width:80px;border-radius:5px;background:{RULED};margin-right:4px")
        return f"{block.value} of {block.of}", drawn + span(f"{block.value}/{block.of}", "font-size:12px"), buttons
    said, marks = _marks(block)
    if isinstance(block, b.Pips) and not buttons:  # far shorter, for a saved notebook
        dots = "●" * block.filled + "○" * (block.of - block.filled)
        return said, span(dots, f"color:{TONES[block.tone]};font-size:14px;line-height:14px"), ()
    shape = f"width:{_SIDES[type(block)] - 2}px;" + ("border-radius:6px;" if isinstance(block, b.Pips) else "")
    boxes = []
    for at, (sign, fill) in enumerate(marks):
        style = f"{shape}border:1px solid {fill or '#888'}" + (f";background:{fill}" if fill else "")
        button = buttons[at] if at < len(buttons) else None
        boxes.append(_clickable(sign, style, button, name, "wod-mark") if button else span(sign, style))
    high = 12 if isinstance(block, b.Pips) else 14
    row = (
        f"display:flex;flex-wrap:wrap;gap:{_GAP}px;color:#fff;font-size:10px;line-height:{high - 2}px;text-align:center"
    )
    return said, span("".join(boxes), f"{row};min-height:{high}px", cls="wod-marks"), buttons[len(marks) :]


def meter(block: b.Block, buttons: Buttons = (), owner: str = "", width: int = 0, stacked: bool = False) -> str:
    name = f"{owner}, {block.label}"
    said, drawn, beside = _drawn(block, buttons, name)
    drawn += "".join(_clickable(safe(each.label), "", each, name, "wod-step") for each in beside if each)
    label = span(safe(block.label), "opacity:0.8;font-size:11px;width:100%" if stacked else f"{QUIET};margin-right:3px")
    shows_its_figures = isinstance(block, b.Gauge) or (isinstance(block, b.Pips) and not buttons)
    words = f" {drawn} " if shows_its_figures else f" {drawn}{bare(f' ({said}); ')}"
    said = f"{block.label}: {said}"
    size = f";width:{width}px;max-width:100%" if width else ""
    role = "group" if any(buttons) else "img"
    return span(label + words, f"{ROW};gap:0 {_GAP}px{size}", title=said, role=role, aria_label=said)


def _width(block: b.Block, buttons: Buttons, stacked: bool) -> int:
    label = 7 * len(block.label) + 6
    if isinstance(block, b.Gauge):
        picture = _BAR + _BESIDE * len(buttons)
    else:
        boxes = b.boxes_of(block)
        picture = min(boxes, 14) * (_SIDES[type(block)] + _GAP) + _BESIDE * len(buttons[boxes:])
    return max(label, picture) if stacked else label + picture


def roster(block: b.Roster, live: bool) -> str:
    """The meters that several have are its columns. Where boxes crowd a row, the labels stand above them."""
    counts = Counter(each.label for one in block.trackers for each in one.meters)
    shared = [label for label, count in counts.items() if count > 1 or len(block.trackers) == 1]
    columns = [label for label in shared if 2 * counts[label] >= sum(len(one.meters) > 1 for one in block.trackers)]
    stacked = any(
        isinstance(each, b.Boxes | b.Levels) and len(one.meters) > 2
        for one in block.trackers
        for each in one.meters[:1]
    )
    widths = {
        label: max(
            _width(each, one.buttons.get(label, ()) if live else (), stacked)
            for one in block.trackers
            for each in one.meters
            if each.label == label
        )
        for label in columns[: _MOST_COLUMNS if stacked else 1]
    }
    return "".join(tracker(each, live, widths, stacked) for each in block.trackers)


def _meters(block: b.Tracker, live: bool, widths: Mapping[str, int], stacked: bool) -> str:
    """First a cell for each of the roster's columns, and then the meters that are left."""

    def one(each: b.Block, width: int = 0) -> str:
        buttons = block.buttons.get(each.label, ()) if live else ()
        if stacked and not width:
            width = _width(each, buttons, True)
        return meter(each, buttons, block.name, width, stacked)

    others = list(block.meters)
    cells = []
    for label, width in widths.items():
        own = next((each for each in others if each.label == label), None)
        if own is None and stacked:  # a meter that has no column fills the gap
            own = next((each for each in others if each.label not in widths), None)
        if own:
            others.remove(own)
            cells.append(one(own, width))
        elif others:
            cells.append(span("", f"width:{width}px"))
    return "".join([*cells, *map(one, others)])


def _who(block: b.Tracker, live: bool) -> str:
    name = safe(block.name)
    if block.dead:
        name = span(name, "text-decoration:line-through")
    if block.current:
        name = span("▶ ", aria_hidden="true") + name
    elif block.dead:
        name = span("✝ ", aria_hidden="true") + name
    if live and block.action:
        keys = {"data_act": str(block.action), "data_key": str(block.action), "aria_pressed": str(block.picked).lower()}
        name = tag("button", name, type="button", cls="wod-name", **keys)
    chip = f"font-size:11px;padding:0 7px;border-radius:9px;border:1px solid {RULED}"
    if block.out and not block.dead:
        chip = f"{chip};color:#fff;font-weight:700;background:{TONES['awful']}"
    badge = ""
    if block.badge:
        badge = span(safe(block.badge), "min-width:18px;text-align:right;opacity:0.8", title="Initiative")
    chips = "".join(bare(" · ") + span(safe(note), chip) for note in block.status)
    return f"{badge} {tag('b', name)} {span(safe(block.side), 'opacity:0.7;font-size:11px')}{chips}".lstrip()


def tracker(
    block: b.Tracker, live: bool = False, widths: Mapping[str, int] | None = None, stacked: bool = False
) -> str:
    """The dying stand out in red, and the dead fade and are struck through."""
    who = div(_who(block, live), f"{ROW};gap:2px 6px;flex:0 0 {116 if stacked else 186}px")
    meters = div(_meters(block, live, widths or {}, stacked), f"{ROW};gap:2px 12px;flex:1 1 230px")
    edge, fill = RULED, "rgba(128,128,128,0.08)"
    if block.out and not block.dead:
        edge, fill = TONES["awful"], "rgba(197,52,63,0.14)"
    elif block.current:
        edge, fill = TONES["good"], "rgba(31,115,183,0.16)"
    style = f"{ROW};gap:2px 10px;padding:5px 8px;margin:3px 0;border-radius:6px;"
    style += f"background:{fill};border-left:4px solid {edge}"
    if block.dead:
        style += ";opacity:0.6"
    classes = "wod-tracker wod-picked" if live and block.picked else "wod-tracker"
    return div(who + meters, style, cls=classes, aria_current="true" if block.current else "")

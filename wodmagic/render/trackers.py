"""Characters' trackers in HTML, alone or lined up in a roster."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from wodmagic.core.telling import blocks as b

from .markup import QUIET, ROW, RULED, TONES, bare, div, safe, span, tag

Buttons = Sequence[b.Button | None]
_GAP, _BAR = 2, 134  # pixels: between boxes, and of a gauge with its figures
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


def _bar(block: b.Gauge) -> str:
    fill = f"display:block;height:9px;border-radius:5px;background:{TONES[block.tone]}"
    bar = span("", f"{fill};width:{min(100, 100 * block.value // block.of)}%")
    drawn = span(bar, f"width:80px;border-radius:5px;background:{RULED};margin-right:4px")
    return drawn + span(f"{block.value}/{block.of}", "font-size:12px")


def _drawn(block: b.Block) -> tuple[str, str]:
    """In words, and as a small picture."""
    if isinstance(block, b.Gauge):
        return f"{block.value} of {block.of}", _bar(block)
    said, marks = _marks(block)
    if isinstance(block, b.Pips):  # far shorter, for a saved notebook
        dots = "●" * block.filled + "○" * (block.of - block.filled)
        return said, span(dots, f"color:{TONES[block.tone]};font-size:14px;line-height:14px")
    boxes = []
    for sign, fill in marks:
        style = f"width:{_SIDES[type(block)] - 2}px;border:1px solid {fill or '#888'}"
        boxes.append(span(sign, f"{style};background:{fill}" if fill else style))
    row = f"display:flex;flex-wrap:wrap;gap:{_GAP}px;color:#fff;font-size:10px;line-height:12px;text-align:center"
    return said, span("".join(boxes), f"{row};min-height:14px", cls="wod-marks")


def meter(block: b.Block, width: int = 0, stacked: bool = False) -> str:
    said, drawn = _drawn(block)
    label = span(safe(block.label), "opacity:0.8;font-size:11px;width:100%" if stacked else f"{QUIET};margin-right:3px")
    words = f" {drawn} " if isinstance(block, b.Gauge | b.Pips) else f" {drawn}{bare(f' ({said}); ')}"
    said = f"{block.label}: {said}"
    size = f";width:{width}px;max-width:100%" if width else ""
    return span(label + words, f"{ROW};gap:0 {_GAP}px{size}", title=said, role="img", aria_label=said)


def _large_boxes(block: b.Block, buttons: Buttons, name: str) -> str:
    classes = "wod-mark wod-dot" if isinstance(block, b.Pips) else "wod-mark"
    boxes = []
    for (sign, fill), button in zip(_marks(block)[1], buttons, strict=False):
        style = f"--wod-fill:{fill}" if fill else ""
        boxes.append(_clickable(sign, style, button, name, classes) if button else span(sign, style, cls=classes))
    return "".join(boxes)


def _large_meter(block: b.Block, owner: b.Tracker, style: str = "", cls: str = "wod-meter") -> str:
    """For a screen, whose stylesheet makes each box large enough for a finger."""
    name, boxes = f"{owner.name}, {block.label}", b.boxes_of(block)
    buttons = owner.buttons.get(block.label) or [None] * boxes
    said, drawn = _drawn(block)
    if boxes and (any(buttons) or not isinstance(block, b.Pips)):  # dots that take no click stay small
        drawn = _large_boxes(block, buttons, name)
    drawn += "".join(_clickable(safe(each.label), "", each, name, "wod-step") for each in buttons[boxes:] if each)
    inner = span(safe(block.label), cls="wod-meter-label") + " " + span(drawn, cls="wod-marks") + " "
    said, role = f"{block.label}: {said}", "group" if any(buttons) else "img"
    return span(inner, style, cls=cls, title=said, role=role, aria_label=said)


def _width(block: b.Block, stacked: bool) -> int:
    label = 7 * len(block.label) + 6
    picture = _BAR if isinstance(block, b.Gauge) else min(b.boxes_of(block), 14) * (_SIDES[type(block)] + _GAP)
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
        label: max(_width(each, stacked) for one in block.trackers for each in one.meters if each.label == label)
        for label in columns[: _MOST_COLUMNS if stacked else 1]
    }
    return "".join(tracker(each, live, widths, stacked) for each in block.trackers)


def _meters(block: b.Tracker, widths: Mapping[str, int], stacked: bool) -> str:
    """First a cell for each of the roster's columns, and then the meters that are left."""
    others = list(block.meters)
    cells = []
    for label, width in widths.items():
        own = next((each for each in others if each.label == label), None)
        if own is None and stacked:  # a meter that has no column fills the gap
            own = next((each for each in others if each.label not in widths), None)
        if own:
            others.remove(own)
            cells.append(meter(own, width, stacked))
        elif others:
            cells.append(span("", f"width:{width}px"))
    cells += [meter(each, _width(each, True) if stacked else 0, stacked) for each in others]
    return "".join(cells)


def _small_row(block: b.Tracker, live: bool, widths: Mapping[str, int], stacked: bool) -> str:
    who = div(_who(block, live), f"{ROW};gap:2px 6px;flex:0 0 {116 if stacked else 186}px")
    return who + div(_meters(block, widths, stacked), f"{ROW};gap:2px 12px;flex:1 1 230px")


def _large_row(block: b.Tracker, widths: Mapping[str, int]) -> str:
    """Tracks of boxes stand in a grid below the name. A bar stands beside the name, with the rest after it."""
    if any(isinstance(each, b.Boxes | b.Levels) for each in block.meters):
        who = div(_who(block, True), f"{ROW};gap:2px 6px;flex:1 1 100%")
        return who + div("".join(_large_meter(each, block) for each in block.meters), cls="wod-sheet")
    cells = [
        _large_meter(each, block, f"min-width:{widths[each.label]}px" if each.label in widths else "")
        for each in block.meters
    ]
    who = div(_who(block, True), f"{ROW};gap:2px 6px;flex:0 0 160px")
    rest = ""
    if cells[1:]:
        rest = div("".join(cells[1:]), f"{ROW};gap:0 12px;flex:1 1 200px;min-width:0")
    return who + "".join(cells[:1]) + rest


def _name(block: b.Tracker, live: bool) -> str:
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
    name = tag("b", name)
    if block.lineage:
        name = span(f"{name} {span(safe(block.lineage), 'font-size:12px;font-style:italic;margin-left:2px')}")
    return name


def _who(block: b.Tracker, live: bool) -> str:
    chip = f"font-size:11px;padding:0 7px;border-radius:9px;border:1px solid {RULED}"
    if block.out and not block.dead:
        chip = f"{chip};color:#fff;font-weight:700;background:{TONES['awful']}"
    badge = ""
    if block.badge:
        badge = span(safe(block.badge), "min-width:18px;text-align:right;opacity:0.8", title="Initiative")
    chips = "".join(bare(" · ") + span(safe(note), chip) for note in block.status)
    return f"{badge} {_name(block, live)} {span(safe(block.side), 'opacity:0.7;font-size:11px')}{chips}".lstrip()


def slim(seat: b.Seat, initiative: str) -> str:
    """For a scene's screen: one line where that will do. `initiative` is the HTML of its box, if it has one."""
    block = seat.tracker
    if initiative or block.badge:
        classes = "wod-total" if block.badge.lstrip("-").isdigit() else "wod-total wod-unset"
        initiative = span(initiative or safe(block.badge), cls=classes, title="Initiative")
    natures = [note for note in block.status if isinstance(note, b.Nature)]
    side = span(safe(block.side if block.lineage else ", ".join([block.side, *natures])), cls="wod-side")
    who = span(f"{_name(block, True)} {side}", cls="wod-who")
    chips = "".join(span(safe(note), cls="wod-chip") + " " for note in block.status if not isinstance(note, b.Nature))
    meters = []
    for each in block.meters:
        classes = f"wod-meter wod-{type(each).__name__.lower()}"
        meters.append(_large_meter(each, block, cls=f"{classes} wod-spare" if each.label in seat.spare else classes))
    states = {
        "wod-tracker wod-slim": True,
        "wod-picked": block.picked,
        "wod-asked": seat.asked,
        "wod-down": block.out and not block.dead,
        "wod-shrunk": seat.shrunk,
    }
    inner = f"{initiative} " + div(f"{who} {''.join(meters[:1])}{chips}{''.join(meters[1:])}", cls="wod-facets")
    classes = " ".join(name for name, holds in states.items() if holds)
    return div(inner, cls=classes, aria_current="true" if block.current else "")


def tracker(
    block: b.Tracker, live: bool = False, widths: Mapping[str, int] | None = None, stacked: bool = False
) -> str:
    """The dying stand out in red, and the dead fade and are struck through."""
    if live and block.action:
        inner, classes = _large_row(block, widths or {}), "wod-tracker wod-large"
    else:
        inner, classes = _small_row(block, live, widths or {}, stacked), "wod-tracker"
    edge, fill = RULED, "rgba(128,128,128,0.08)"
    if block.out and not block.dead:
        edge, fill = TONES["awful"], "rgba(197,52,63,0.14)"
    elif block.current:
        edge, fill = TONES["good"], "rgba(31,115,183,0.16)"
    style = f"{ROW};gap:2px 10px;padding:5px 8px;margin:3px 0;border-radius:6px;"
    style += f"background:{fill};border-left:4px solid {edge}"
    if block.dead:
        style += ";opacity:0.6"
    if live and block.picked:
        classes += " wod-picked"
    return div(inner, style, cls=classes, aria_current="true" if block.current else "")

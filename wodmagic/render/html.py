"""Blocks as HTML. One renderer serves saved notebooks and live widgets."""

from __future__ import annotations

import base64
from collections.abc import Iterable, Sequence
from typing import Any

from wodmagic.core.characters.advice import Drawn
from wodmagic.core.results.odds import Brief
from wodmagic.core.telling import blocks as b
from wodmagic.core.telling.sheets import Particulars, SheetPart
from wodmagic.core.telling.working import WORKED

from . import pieces, sheets, trackers, working
from .charts import chart, looks
from .distributions import brief_blocks
from .markup import FAINT, QUIET, ROW, RULED, TONES, div, heading_cell, prose, safe, span, stylesheet, tag
from .text import clipped

_SIGNS = {"great": "★", "good": "", "mixed": "!", "plain": "", "poor": "✗", "bad": "✗", "awful": "✗"}
_SHAPES = {
    4: "50% 0,100% 96%,0 96%",
    8: "50% 0,100% 50%,50% 100%,0 50%",
    10: "50% 0,100% 42%,100% 64%,50% 100%,0 64%,0 42%",
    12: "50% 0,100% 38%,81% 100%,19% 100%,0 38%",
    20: "50% 0,95% 25%,95% 75%,50% 100%,5% 75%,5% 25%",
}
_DICE_STYLE = (
    "".join(f".wod-d{sides}{{clip-path:polygon({points})}}" for sides, points in _SHAPES.items())
    + ".wod-die{position:relative}.wod-d4{line-height:52px!important}"
    + ".wod-d10::before,.wod-d20::before{content:'';position:absolute;inset:0;background:rgba(0,0,0,.17);"
    + "clip-path:polygon(evenodd,0 0,100% 0,100% 100%,0 100%,0 0,50% 0,84% 64%,50% 82%,16% 64%,50% 0)}"
    + ".wod-d20::before{clip-path:polygon(evenodd,0 0,100% 0,100% 100%,0 100%,0 0,50% 8%,90% 76%,10% 76%,50% 8%)}"
)
_THEME = ".wod{color:var(--vscode-editor-foreground,var(--jp-content-font-color1,inherit));"
_THEME += "background:var(--vscode-editor-background,var(--jp-layout-color0,transparent))}"
STYLE = _THEME + _DICE_STYLE + looks.STYLE
_CARD = (
    f"max-width:720px;padding:10px 14px;margin:2px 0;border:1px solid {RULED};border-radius:10px;box-sizing:border-box"
)
_TYPE = "font-family:system-ui,sans-serif;font-size:13px;line-height:1.45;overflow-wrap:break-word"
_NOTE = f"{QUIET};font-weight:400;margin-left:6px"
_LINES = {
    "": "margin:3px 0",
    "lead": "margin:6px 0;font-size:15px;font-weight:600;line-height:1.35",
    "quiet": f"margin:2px 0;{QUIET}",
    "code": (
        f"margin:6px 0;padding:6px 8px;border-radius:4px;background:{FAINT};white-space:pre-wrap;font-family:monospace"
    ),
}


def html(blocks: Iterable[b.Block], live: bool = False, cls: str = "") -> str:
    """A `live` page gets buttons, and must load STYLE itself: a new <style> on each update would slow its painting."""
    inner = _all(blocks, live)
    style = ""
    if not live:
        dice = _DICE_STYLE if "wod-die" in inner else ""
        style = stylesheet(_THEME + dice + looks.style_for(inner))
    return div(style + inner, f"{_CARD};{_TYPE}", cls=f"wod mathjax_ignore tex2jax_ignore {cls}".strip())


def unframed(blocks: Iterable[b.Block]) -> str:
    """What `html` puts in a live page's frame."""
    return _all(blocks, True)


def _all(blocks: Iterable[b.Block], live: bool, small: bool = False) -> str:
    return "".join([_one(block, live, small) for block in clipped(blocks)])


def _multiline(text: str, as_prose: bool = True) -> str:
    return "\n".join(map(prose if as_prose else safe, text.split("\n")))


def _one(block: Any, live: bool, small: bool) -> str:
    if isinstance(block, WORKED):
        return working.as_html(block, lambda inner: _all(inner, live))
    match block:
        case b.Title():
            return _title(block)
        case b.Headline():
            return _headline(block)
        case b.Line():
            return _line(block)
        case b.Mistake(inner):
            return div(
                _all(inner, live), f"margin:4px 0;padding:2px 10px;border-left:3px solid {TONES['poor']}", role="alert"
            )
        case b.Marked(before, word, after):
            mark = f"border-bottom:2px solid {TONES['bad']};background:rgba(210,115,19,0.25);font-weight:700"
            return div(safe(before) + span(safe(word), mark) + safe(after), _LINES["code"])
        case b.Copy(text):
            return _copy(text, live)
        case b.Download():
            return _download(block)
        case b.DiceRow():
            return pieces.dice_row(block, live)
        case b.Tracker():
            return trackers.tracker(block, live)
        case b.Roster():
            return trackers.roster(block, live)
        case SheetPart():
            return sheets.sheet_part(block)
        case Particulars():
            return sheets.particulars(block)
        case b.Area(inner, names, label):
            classes = " ".join(f"wod-{name}" for name in names.split())
            return div(_all(inner, live), cls=classes, role="region" if label else "", aria_label=label)
        case b.Happening():
            return _happening(block, live)
        case b.Seat():
            return _seat(block)
        case b.Buttons():
            return _buttons(block) if live else ""
        case b.Tray(inner):
            return div(_all(inner, live), cls="wod-tray") if live else ""
        case b.Section():
            return _section(block, live, small)
        case Drawn(section):
            return _section(section, live, small)
        case b.Beside(sections):
            return _beside(sections, live, small)
        case Brief(odds):
            return _all(brief_blocks(odds), live, True)
        case b.Listing():
            return _listing(block)
    return chart(block, live, small)


def _beside(sections: Sequence[b.Section], live: bool, small: bool) -> str:
    lines = next(([name for name, _ in each.series] for each in b.flat(sections) if isinstance(each, b.Curve)), [])
    cells = [div(_one(b.keyed_to(each, lines), live, small), "flex:1 1 290px;min-width:0") for each in sections]
    return div("".join(cells), "display:flex;flex-wrap:wrap;gap:0 20px", cls="wod-beside" if live else "")


def _title(title: b.Title) -> str:
    note = " · ".join(filter(None, (title.note, title.game)))
    heading = tag("b", safe(title.text), "font-size:14px;max-width:100%") + " " + span(safe(note), QUIET)
    row = "display:flex;flex-wrap:wrap;align-items:baseline;justify-content:space-between;gap:0 12px;margin-bottom:4px"
    return div(heading, row)


def _headline(headline: b.Headline) -> str:
    text, tone, note = headline
    pill = f"padding:2px 12px;border-radius:14px;font-weight:700;font-size:15px;color:#fff;background:{TONES[tone]}"
    words = safe(text)
    if _SIGNS[tone]:
        words = span(_SIGNS[tone] + " ", aria_hidden="true") + words
    inner = tag("b", words, pill) + " " + span(prose(note))
    return div(inner, f"{ROW};gap:4px 10px;margin:6px 0", cls="wod-headline")


def _line(line: b.Line) -> str:
    if not line.text:
        return ""
    inner = _multiline(line.text)
    if line.note:
        inner += " " + span(safe(line.note), _NOTE)
    return div(inner, _LINES[line.style])


def _download(block: b.Download) -> str:
    address = "data:text/plain;charset=utf-8;base64," + base64.b64encode(block.text.encode()).decode()
    return div(tag("a", f"Download {safe(block.name)}", "text-decoration:underline", href=address, download=block.name))


def _copy(text: str, live: bool) -> str:
    inner = div(_multiline(text, False), f"{_LINES['code']};flex:1 1 0%;min-width:0", cls="wod-copy")
    if live:
        inner += tag("button", "Copy", type="button", cls="wod-button", data_copy="1", data_key="copy")
    return div(inner, "display:flex;align-items:center;gap:8px")


def _section(section: b.Section, live: bool, small: bool) -> str:
    body = _all(section.blocks, live, small)
    heading = "font-weight:700;font-size:13px"
    if section.folded:
        title, key = safe(section.title), ""
        if section.note:
            title, key = f"{title} {span(safe(section.note), _NOTE)}", section.title
        summary = tag("summary", title, f"{heading};cursor:pointer", data_key=key)
        return tag("details", summary + body, "margin:8px 0", data_act=section.action)
    if section.title:
        body = div(safe(section.title), heading) + body
    return div(body, f"margin:8px 0 0;padding-top:6px;border-top:1px solid {FAINT}")


def _happening(block: b.Happening, live: bool) -> str:
    """On a live page one is unfolded at a time, so that the move stays short."""
    words, dice = prose(block.text), _all(block.blocks, live)
    if not live:
        return tag("details", tag("summary", words, "cursor:pointer") + dice) if dice else div(words, _LINES[""])
    classes = "wod-happening wod-hurts" if block.hurts else "wod-happening"
    if not dice:
        return div(div(span(words), cls="wod-said"), cls=classes)
    words = span(words) + " " + span(safe(block.sign), cls="wod-unfold")
    summary = tag("summary", words, cls="wod-said", data_key=block.key, title="Show the dice")
    return tag("details", summary + div(dice, cls="wod-thrown"), cls=classes, name="wod-happening")


def _seat(seat: b.Seat) -> str:
    box = _entry(seat.initiative, "") if seat.initiative else ""
    inner = trackers.slim(seat, box)
    if seat.tools:
        inner += div(
            _all(seat.tools, True), cls="wod-tools", role="region", aria_label=f"Tools for {seat.tracker.name}"
        )
    return div(inner, cls="wod-seat wod-open" if seat.tools else "wod-seat")


def _listing(listing: b.Listing) -> str:
    cell = "padding:2px 14px 2px 0;text-align:left;border:0;vertical-align:top;max-width:none"
    lines = []
    if listing.header:
        lines.append([heading_cell(text, cell) for text in listing.header])
    lines += [[tag("td", prose(text), cell) for text in row] for row in listing.rows]
    body = "".join(tag("tr", "".join(line), f"background:none;border-bottom:1px solid {FAINT}") for line in lines)
    table = tag("table", body, "border-collapse:collapse;font-size:12px;margin:4px 0;table-layout:auto;color:inherit")
    return div(table, "overflow-x:auto")


def _entry(entry: b.Entry, row: str) -> str:
    said = row or entry.label or entry.hint
    keys = {"data_entry": entry.name, "data_key": entry.name, "placeholder": entry.hint, "aria_label": said}
    return tag("input", type="text", data_enter=entry.action, **keys).removesuffix("</input>")


def _buttons(block: b.Buttons) -> str:
    boxes = "".join(_entry(each, block.label) for each in block.entries)
    buttons = "".join(map(_button, block.buttons))
    row = boxes + buttons if block.label else buttons + boxes
    label = span(safe(block.label), QUIET, cls="wod-label") if block.label else ""
    return div(
        label + span(row, f"{ROW};gap:5px;flex:1 1 200px"),
        f"{ROW};align-items:baseline;gap:2px 6px;margin:6px 0",
        role="group",
        aria_label=block.label,
    )


def _button(button: b.Button) -> str:
    label = safe(button.label)
    if button.note:
        label += " " + span(safe(button.note), cls="wod-note")
    classes = "wod-button"
    if button.main:
        classes += " wod-main"
    if button.switch:
        classes += " wod-switch"
    return tag(
        "button",
        label,
        type="button",
        cls=classes,
        data_act=button.action,
        data_key=button.action,
        aria_label=button.said,
        aria_disabled="" if button.enabled else "true",
        aria_pressed="" if button.pressed is None else str(button.pressed).lower(),
    )

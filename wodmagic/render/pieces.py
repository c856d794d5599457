"""Dice and trackers in HTML."""

from __future__ import annotations

from ..core import blocks as b
from ..core.dice import SPECIAL_DICE
from .markup import FAINT, QUIET, ROW, RULED, TONES, bare, div, safe, span, tag
from .text import MARKS, MOST_DICE

_MEANINGS = {"": "", "miss": "no success", "success": "a success", "pair": "a critical die", "one": "an ill omen"}


def die(face: b.Face, live: bool) -> str:
    """Shape tells the sides, fill and a sign under it tell the meaning, and a letter tells a special die."""
    thrown, mark = face.die, face.mark
    letter, colour = SPECIAL_DICE.get(thrown.kind, ("", ()))
    rgb = ",".join(map(str, colour))
    if not thrown.kept:
        look = f"background:{FAINT};text-decoration:line-through;opacity:0.7"
    elif mark == "miss":
        look = f"background:rgba({rgb or '128,128,128'},0.34)"
    else:
        plain = {"success": TONES["good"], "pair": TONES["great"], "one": "#5b4a56", "": TONES["plain"]}[mark]
        look = f"color:#fff;background:{f'rgb({rgb})' if rgb and mark != 'one' else '#7a2530' if rgb else plain}"
    shown = {-1: "−", 0: "0", 1: "+"}[thrown.face] if thrown.kind == "fate" else str(thrown.face)
    size = (
        "height:40px;line-height:40px;min-width:40px;border-radius:8px;text-align:center;font-weight:700;font-size:16px"
    )
    shape = thrown.sides if thrown.sides in (4, 8, 10, 12, 20) else 6
    body = span(shown, f"display:block;{size};{look}", cls=f"wod-die wod-d{shape}")
    was = bare("was ") + span(str(thrown.was[-1]), "text-decoration:line-through") if thrown.was else ""
    signs = " ".join(
        filter(
            None,
            (was, letter + MARKS[mark] + ("!" if thrown.exploded else ""), ("+" if thrown.kind == "further" else "")),
        )
    )
    caption = span(signs, "display:block;height:15px;line-height:15px;font-size:11px;text-align:center")
    said = [
        f"{thrown.kind.title()} die" if letter else f"d{'F' if thrown.kind == 'fate' else thrown.sides}",
        f"showing {thrown.face}",
        _MEANINGS[mark],
        f"rerolled from {', '.join(map(str, thrown.was))}" if thrown.was else "",
        ("exploded" if thrown.exploded else ""),
        ("dropped" if not thrown.kept else ""),
    ]
    name = ", ".join(filter(None, said))
    if live and face.action:
        pressed = str(face.picked).lower()
        keys = {"data_act": face.action, "data_key": f"die{face.place}", "aria_pressed": pressed, "aria_label": name}
        return tag("button", body + caption, type="button", cls="wod-pick", title=name, **keys)
    words = bare("[") + body + (bare(" ") if signs else "") + caption + bare("] " if thrown.kept else " dropped] ")
    return span(words, "display:block;padding:2px", title=name, role="img", aria_label=name)


def dice_row(row: b.DiceRow, live: bool) -> str:
    dice = "".join(die(face, live) for face in row.faces[:MOST_DICE])
    if len(row.faces) > MOST_DICE:
        dice += span(f"and {len(row.faces) - MOST_DICE:,} more", QUIET)
    label = div(safe(row.label), "font-weight:600;min-width:76px;padding-bottom:14px") if row.label else ""
    aside = "".join(map(meter, row.meters)) + (span(safe(row.note), QUIET) if row.note else "")
    aside = aside and div(aside, f"{ROW};gap:2px 12px;padding-bottom:{14 if dice else 0}px")
    return div(label + (dice and div(dice, f"{ROW};gap:1px")) + aside, f"{ROW};gap:0 12px;margin:4px 0 0")


def meter(block: b.Block) -> str:
    if isinstance(block, b.Boxes):
        said = f"{block.boxes} boxes, {block.superficial} superficial, {block.aggravated} aggravated"
        marks = [("✕", TONES["awful"])] * block.aggravated + [("╱", TONES["poor"])] * block.superficial
        box = (
            "display:inline-block;width:13px;height:13px;line-height:13px;"
            "font-size:10px;text-align:center;border-radius:2px"
        )
        drawn = "".join(
            span(sign, f"{box};color:#fff;background:{fill};border:1px solid {fill}") for sign, fill in marks
        )
        drawn += span("", f"{box};border:1px solid #888") * (block.boxes - len(marks))
    elif isinstance(block, b.Pips):
        said, fill = f"{block.filled} of {block.of}", TONES[block.tone]
        pip = "display:inline-block;width:10px;height:10px;border-radius:6px;border:1px solid"
        drawn = span("", f"{pip} {fill};background:{fill}") * block.filled + span("", f"{pip} #888") * (
            block.of - block.filled
        )
    else:
        said = f"{block.value} of {block.of}"
        fill = f"display:block;height:9px;border-radius:5px;background:{TONES[block.tone]}"
        bar = span("", f"{fill};width:{min(100, 100 * block.value // block.of)}%")
        drawn = span(bar, f"display:inline-block;width:84px;border-radius:5px;background:{RULED};margin-right:4px")
        drawn += span(f"{block.value}/{block.of}", "font-size:12px;min-width:46px")
    label = span(safe(block.label), f"{QUIET};margin-right:3px")
    words = bare(" ") + drawn + bare("; " if isinstance(block, b.Gauge) else f" ({said}); ")
    said = f"{block.label}: {said}"
    return span(label + words, f"{ROW};gap:2px", title=said, role="img", aria_label=said)


def tracker(block: b.Tracker, live: bool = False) -> str:
    """The dying stand out in red, and the dead fade and are struck through."""
    sign = "▶ " if block.current else "✝ " if block.dead else ""
    name = span(sign, aria_hidden="true") + span(safe(block.name), "text-decoration:line-through" if block.dead else "")
    if live and block.action:
        keys = {"data_act": block.action, "data_key": block.action, "aria_pressed": str(block.picked).lower()}
        name = tag("button", name, type="button", cls="wod-name", **keys)
    notes = block.note.split(" · ")
    chip = f"font-size:11px;padding:0 7px;border-radius:9px;white-space:nowrap;border:1px solid {RULED}"
    if block.out and not block.dead:
        chip = f"{chip};color:#fff;font-weight:700;background:{TONES['awful']}"
    chips = "".join(bare(" · ") + span(safe(note), chip) for note in notes[1:])
    who = div(
        tag("b", name) + " " + span(safe(notes[0]), "opacity:0.7;font-size:11px") + chips,
        f"{ROW};gap:2px 6px;flex:1 1 170px;max-width:230px",
    )
    meters = div("".join(map(meter, block.meters)), f"{ROW};gap:2px 14px;flex:3 1 230px")
    edge, fill = RULED, "rgba(128,128,128,0.08)"
    if block.out and not block.dead:
        edge, fill = TONES["awful"], "rgba(197,52,63,0.14)"
    elif block.current:
        edge, fill = TONES["good"], "rgba(31,115,183,0.16)"
    style = f"{ROW};gap:2px 12px;padding:5px 8px;margin:3px 0;border-radius:6px;"
    style += f"background:{fill};border-left:4px solid {edge}"
    return div(
        who + meters,
        style + (";opacity:0.6" if block.dead else ""),
        cls="wod-tracker" + (" wod-picked" if live and block.picked else ""),
        aria_current="true" if block.current else "",
    )

"""Dice in HTML."""

from __future__ import annotations

from wodmagic.core.rules.dice import SPECIAL_DICE
from wodmagic.core.telling import blocks as b

from .markup import FAINT, QUIET, ROW, TONES, bare, div, safe, span, tag
from .text import MARKS, MOST_DICE
from .trackers import meter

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
        keys = {
            "data_act": str(face.action),
            "data_key": f"die{face.place}",
            "aria_pressed": pressed,
            "aria_label": name,
        }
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

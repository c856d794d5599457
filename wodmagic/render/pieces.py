"""Dice in HTML."""

from __future__ import annotations

from wodmagic.core.rules.dice import SPECIAL_DICE, Die
from wodmagic.core.telling import blocks as b

from .markup import FAINT, QUIET, ROW, TONES, bare, div, safe, span, tag
from .text import MARKS, MOST_DICE
from .things import thing
from .trackers import meter

_MEANINGS = {"miss": "no success", "success": "a success", "pair": "a critical die", "one": "an ill omen"}
_HELPS = {"success": "which helps", "one": "which spoils it"}
_FILLS = {"success": TONES["good"], "pair": TONES["great"], "one": "#5b4a56", "": TONES["plain"]}
_SPECIAL_OMEN = "#7a2530"  # the fill of an ill omen on a special die
_FATE_FACES = {-1: "−", 0: "0", 1: "+"}
_SIZE = "height:40px;line-height:40px;min-width:40px;border-radius:8px;text-align:center;font-weight:700;font-size:16px"


def _look(face: b.Face) -> str:
    """The style that tells what a die means. A special die has its own colour."""
    if not face.die.kept:
        return f"background:{FAINT};text-decoration:line-through;opacity:0.7"
    special = SPECIAL_DICE.get(face.die.kind)
    rgb = ",".join(map(str, special.colour)) if special else "128,128,128"
    if face.mark == "miss":
        return f"background:rgba({rgb},0.34)"
    if not special:
        fill = _FILLS[face.mark]
    elif face.mark == "one":
        fill = _SPECIAL_OMEN
    else:
        fill = f"rgb({rgb})"
    return f"color:#fff;background:{fill}"


def _letter(thrown: Die) -> str:
    return SPECIAL_DICE[thrown.kind].letter if thrown.kind in SPECIAL_DICE else ""


def _signs(face: b.Face) -> str:
    """What stands under a die."""
    thrown = face.die
    signs = []
    if thrown.was:
        signs.append(bare("was ") + span(str(thrown.was[-1]), "text-decoration:line-through"))
    meaning = _letter(thrown) + MARKS[face.mark]
    if thrown.exploded:
        meaning += "!"
    if meaning:
        signs.append(meaning)
    if thrown.kind == "further":
        signs.append("+")
    return " ".join(signs)


def _described(face: b.Face) -> str:
    """For a tooltip and a screen reader."""
    thrown = face.die
    if thrown.shows:
        return ", ".join(filter(None, (thrown.shows, _HELPS.get(face.mark))))
    if _letter(thrown):
        name = f"{thrown.kind.title()} die"
    elif thrown.kind == "fate":
        name = "dF"
    else:
        name = f"d{thrown.sides}"
    said = [name, f"showing {thrown.face}"]
    if face.mark:
        said.append(_MEANINGS[face.mark])
    if thrown.was:
        said.append(f"rerolled from {', '.join(map(str, thrown.was))}")
    if thrown.exploded:
        said.append("exploded")
    if not thrown.kept:
        said.append("dropped")
    return ", ".join(said)


def die(face: b.Face, live: bool) -> str:
    """Shape tells the sides, fill and a sign under it tell the meaning, and a letter tells a special die."""
    thrown = face.die
    shown = _FATE_FACES[thrown.face] if thrown.kind == "fate" else str(thrown.face)
    shape = thrown.sides if thrown.sides in (4, 8, 10, 12, 20) else 6
    body = span(shown, f"display:block;{_SIZE};{_look(face)}", cls=f"wod-die wod-d{shape}")
    if thrown.shows:
        body = thing(face)
    signs = _signs(face)
    caption = span(signs, "display:block;height:15px;line-height:15px;font-size:11px;text-align:center")
    name = _described(face)
    if live and face.action:
        keys = {
            "data_act": str(face.action),
            "data_key": f"die{face.place}",
            "aria_pressed": str(face.picked).lower(),
            "aria_label": name,
        }
        return tag("button", body + caption, type="button", cls="wod-pick", title=name, **keys)
    if signs:
        body += bare(" ")
    words = bare("[") + body + caption + bare("] " if thrown.kept else " dropped] ")
    return span(words, "display:block;padding:2px", title=name, role="img", aria_label=name)


def dice_row(row: b.DiceRow, live: bool) -> str:
    dice = "".join(die(face, live) for face in row.faces[:MOST_DICE])
    if len(row.faces) > MOST_DICE:
        dice += span(f"and {len(row.faces) - MOST_DICE:,} more", QUIET)
    aside = "".join(map(meter, row.meters))
    if row.note:
        aside += span(safe(row.note), QUIET)
    parts = ""
    if row.label:
        parts += div(safe(row.label), "font-weight:600;min-width:76px;padding-bottom:14px")
    if dice:
        parts += div(dice, f"{ROW};gap:1px")
    if aside:
        parts += div(aside, f"{ROW};gap:2px 12px;padding-bottom:{14 if dice else 0}px")
    return div(parts, f"{ROW};gap:0 12px;margin:4px 0 0")

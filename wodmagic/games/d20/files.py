"""What the d20 games' files share: the columns of rosters as they are found, plain gear, and present state."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Mapping

from wodmagic.core.characters.sheet import LINES
from wodmagic.core.errors import WodmagicError

_HEADINGS = {
    "init": r"init(iative)? ?(bonus|mod|modifier)",
    "hp": r"(average|avg|max|maximum) (hp|hit points)|(hp|hit points) (max|average|avg)",
    "attack": r"(attack|atk)( 1)?( (bonus|mod|modifier|to hit))?|hit bonus|to ?hit( bonus)?",
    "damage": r"(attack( 1)? |atk )?(damage|dmg)( dice| roll| 1)?",
    "regeneration": r"regen",
}
_PLAIN_GEAR = re.compile(
    r"(?i)(?!.* of )(?!.*\+\d).*\b((back)?pack|bedroll|blanket|tent|rope|rations?|water(skin)?|torch(es)?|lantern|"
    r"lamp|oil|candles?|tinderbox|flint and steel|chalk|soap|pitons?|crowbar|grappling hook|mirror|pouch|sack|"
    r"quiver|tools?|toolkit|supplies|mess kit|writing set|(spell)?book|ink|parchment|cloth(es|ing)|symbol|arrows|"
    r"bolts)( ?[(,].*)?"
)
LONE_DAMAGE = "damage with no attack bonus"  # what such a column is called among all that is not counted
GIVES_WAY = {
    "hp": ("dead", "stable", "death_saves", "dying"),
    "slots": ("spent_slots",),
    "hit_dice": ("spent_hit_dice",),
    "attack": ("spent",),
}


def is_plain_gear(name: str) -> bool:
    return bool(_PLAIN_GEAR.fullmatch(name))


def hit_point_cells(most: int, now: int | None, temporary: int | None) -> dict[str, str]:
    cells = {"hp": str(most) if now is None or now >= most else f"{max(0, now)}/{most}"}
    if temporary and temporary > 0:
        cells["temp hp"] = str(temporary)
    return cells


def _by_entry(found: Mapping[str, str]) -> dict[str, str]:
    cells = dict(found)
    for entry, pattern in _HEADINGS.items():
        heading = next((key for key in cells if re.fullmatch(pattern, key)), None)
        if heading and entry not in cells:
            cells[entry] = cells.pop(heading)
    return cells


def with_attack_bonus(found: Mapping[str, str], bonus: int) -> dict[str, str] | None:
    """A row with this bonus to go with its damage. None if it has no damage."""
    cells = _by_entry(found)
    if "damage" in cells:
        return {**cells, "attack": f"{bonus:+}"}
    if whole := re.fullmatch(r"[-+−]?\d+([ ,].+)", cells.get("attack", "")):
        return {**cells, "attack": f"{bonus:+}{whole[1]}"}
    return None


def roster_cells(found: dict[str, str]) -> dict[str, str]:
    cells = _by_entry(found)
    for key in "hp", "ac":  # `15 (leather armor)`, `7 (2d6)`
        if key in cells:
            cells[key] = re.sub(r"(?<=\d) ?\(.*\)$", "", cells[key])
    if cells.get("init", "").isdigit():  # in a file it is the modifier, however high
        cells["init"] = f"+{cells['init']}"
    if cells.get("regeneration") == "0":
        del cells["regeneration"]
    if "hit dice" in cells and "cr" in cells:  # a monster's are another way to write its hit points
        del cells["hit dice"]
    if "attack parameters" in cells and "attack" not in cells:
        cells |= _packed_attacks(cells.pop("attack parameters"))
    if "damage" in cells and "attack" in cells:
        kind = cells.pop("damage type", "") if not cells["damage"][-1].isalpha() else ""
        cells["attack"] += f" {cells.pop('damage')} {kind}".rstrip()
    elif "damage" in cells and not cells["damage"].isdigit():
        cells[LONE_DAMAGE] = cells.pop("damage")
    return cells


def _packed_attacks(cell: str) -> dict[str, str]:
    """JSON lists of a name, the bonus, the damage bonus and each die. All are made in one turn."""
    try:
        attacks = [
            (str(name), int(bonus), int(extra), Counter(map(int, dice)))
            for name, bonus, extra, *dice in json.loads(cell)
        ]
    except (ValueError, TypeError, OverflowError, RecursionError):
        raise WodmagicError('`attack_parameters` should be JSON, such as [["bite", 4, 2, 6]]. Fix the cell.') from None
    names, lines = [], {}
    for name, bonus, extra, dice in attacks:
        damage = "+".join(f"{number}d{sides}" for sides, number in dice.items()) + f"{extra:+}"
        names.append(re.sub(r"[^\w ]", " ", name).strip().title())
        lines[names[-1]] = f"action {names[-1]}: attack {bonus:+} {damage.removeprefix('+').removesuffix('+0')}"
    written = list(lines.values())
    if len(names) > 1:
        written.insert(0, f"action Multiattack: {', '.join(names)}")
    return {LINES: "\n".join(written)}

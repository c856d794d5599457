"""A stat block's spells: those that are known become lines, and the rest are named as not counted."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from ..sheet.action_drafts import Deed
from ..sheet.spells import Caster, is_harmless, known_spell
from .prose import mean, plain

_GROUP = re.compile(r"(cantrips? ?\([^()]*\)|\d\w\w(?:-\d\w\w)?[ -]?level ?\([^()]*\)|at will|\d/day(?: each)?) ?:")


class Casting(NamedTuple):
    deeds: list[Deed]
    slots: dict[int, int]
    unread: list[str]


def spell_deeds(name: str, caster: Caster, cost: str = "") -> list[Deed]:
    """Empty for a spell that is not known. Healing comes first, since it waits for someone to fall."""
    spell = known_spell(name)
    if spell is None:
        return []
    first, *listed = caster.deeds(spell, cost)
    effect = first.effect
    targets, times = re.search(r"targets (\d+)", effect), re.search(r" x(\d+)", effect)
    worth = mean(listed[0].effect if listed else effect) * (
        int(times[1]) if times else min(3, int(targets[1])) if targets else 1
    )
    worth *= _landing(effect)
    worth *= 1 + spell.level / 10  # a lower spell would spend the higher one's slot
    if effect.startswith("heal"):
        worth = 1000 + worth
    elif "repeats" in effect:
        worth *= 3
    elif "paralyzed" in effect or effect.startswith("gives"):
        worth = 6
    return [first._replace(worth=worth), *(deed._replace(worth=-1) for deed in listed)]


def waiting_for_foes(deed: Deed, rival: float) -> Deed:
    """An area waits for enough foes to beat `rival`, which is the worth of the creature's weapons in a turn.

    A breath does not wait, since it cannot recharge until it is used.
    """
    targets = re.search(r"targets (\d+)", deed.effect)
    chosen = deed.timing == "action" and deed.worth > 0 and not re.search("repeats|recharge", deed.effect)
    if not (chosen and targets and deed.effect.startswith("save") and mean(deed.effect)):
        return deed
    foes = math.ceil(rival / (mean(deed.effect) * _landing(deed.effect)))
    if foes > int(targets[1]):
        return deed._replace(worth=min(deed.worth, rival - 0.1))
    return deed.having(f"when {foes} foes")._replace(worth=max(deed.worth, rival + 0.1)) if foes > 1 else deed


def _landing(effect: str) -> float:
    """About the share of its damage that gets through."""
    return 0.8 if "half" in effect else 1 if "deals" in effect else 0.6


def read_casting(prose: str, level: int) -> Casting:
    """`level` is taken for a caster who names none."""
    text = plain(prose)[:5000]
    dc, hit = re.search(r"dc (\d{1,2})", text), re.search(r"([-+]\d{1,2}) to hit", text)
    stated = re.search(r"(\d{1,2})\w\w[- ]?level spellcaster", text)
    bonus = int(hit[1]) if hit else int(dc[1]) - 8 if dc else 0
    level = int(stated[1]) if stated else level
    caster = Caster(int(dc[1]) if dc else bonus + 8, bonus, level, max(0, bonus - 2 - (level - 1) // 4))
    casting = Casting([], {}, [])
    _, *parts = _GROUP.split(text)
    if not parts and (
        one := re.search(r"casts? (?:the )?([a-z' /]+?)(?: spell)?(?:,|\.| \(| on | at | in response|$)", text)
    ):
        parts = ["at will", one[1]]
    for heading, names in zip(parts[::2], parts[1::2], strict=True):
        cost = f"uses {heading[0]}" if "/day" in heading else "at will"
        if slots := re.match(r"(?:\d\w\w-)?(\d)\w\w[ -]?level ?\((\d)", heading):
            casting.slots[int(slots[1])], cost = int(slots[2]), ""
        for name in re.sub(r"\([^()]*\)", "", re.split(r"\. | the \S+ casts ", names)[0]).split(","):
            name = name.strip(" -.•")
            deeds = spell_deeds(name, caster, cost) if dc or hit else []
            casting.deeds.extend(deeds)
            if name and not deeds and not is_harmless(name):
                casting.unread.append(name[:40])
    higher = re.findall(r"([a-z'/ ]+) \((?:level \d version|\d\w\w[- ]level)\)", text)
    casting.unread.extend(f"{name.strip()} (its higher level)" for name in higher if known_spell(name))
    return casting

"""The party screen's buttons for one character, as phrases."""

from __future__ import annotations

from operator import methodcaller
from typing import Any

from .rules import State
from .sheet import DarkSheet

_USUAL = {
    "strength": "brawl",
    "dexterity": "athletics drive larceny melee stealth",
    "charisma": "leadership performance persuasion",
    "manipulation": "intimidation subterfuge",
    "composure": "etiquette firearms",
    "intelligence": "academics craft finance investigation medicine occult politics science technology",
    "wits": "awareness insight streetwise survival",
}
_MOST_POOLS = 6


def controls(sheet: DarkSheet, state: State) -> dict[str, dict[str, Any]]:
    rows: dict[str, dict[str, Any]] = {}
    for track, word in ("health", ""), ("willpower", " willpower"):
        if state.rating(track) is not None:
            rows[track.title()] = {
                "+ superficial": f"takes 1 unhalved{word}",
                "+ aggravated": f"takes 1 aggravated{word}",
                "− superficial": f"heals 1{word}",
                "− aggravated": f"heals 1 aggravated{word}",
            }
    if state.special == "hunger":
        rows["Hunger"] = {
            "+ Hunger": "takes 1 hunger",
            "− Hunger": "heals 1 hunger",
            "Rouse": "rouse",
            "Mend": "mend",
            "Wake": "wakes",
        }
    elif name := state.special.title():
        rows[name] = {
            f"{sign} {name}": methodcaller("shifted", state.special, by) for sign, by in (("+", 1), ("−", -1))
        }
        rows[name] |= {"Rage check": "ragecheck"} if state.special == "rage" else {}
    if state.humanity is not None:
        rows["Humanity"] = {"+ Stain": "takes 1 stain", "− Stain": "heals 1 stain"}
        rows["Humanity"] |= {f"{sign} Humanity": methodcaller("humanised", by) for sign, by in (("+", 1), ("−", -1))}
        rows["Humanity"] |= {"Remorse": "remorse"} if state.stains else {}
    return rows | {"Pools": _pools(sheet)}


def _pools(sheet: DarkSheet) -> dict[str, str]:
    """The largest of the usual ones."""
    traits = sheet.traits
    pairs = [
        (first, skill)
        for first, skills in _USUAL.items()
        for skill in skills.split()
        if first in traits and traits.get(skill)
    ]
    pairs.sort(key=lambda pair: -traits[pair[0]] - traits[pair[1]])
    pools = {f"{first[:3].title()} + {skill.title()}": f"{first}+{skill}" for first, skill in pairs[:_MOST_POOLS]}
    named = ("attack", "dodge", "argue", "physical", "social", "mental")
    return pools | {name.title(): name for name in named if name in sheet.numbers()}

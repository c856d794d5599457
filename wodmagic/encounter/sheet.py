"""A character sheet: what a cast line or a file says, checked and turned into a starting condition."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..core import limits
from ..core.errors import WodmagicError, either
from ..games import dnd5e, pf2e, wod5
from ..games.traits import SKILLS

GAMES = ("wod5", "dnd5e", "pf2e")
GAME_NAMES = {"wod5": "5th edition World of Darkness", "dnd5e": "D&D 5e", "pf2e": "Pathfinder 2e"}

FLAGS = {
    "wod5": (*wod5.KINDS, "lethal", "aggravated"),
    "dnd5e": ("lucky", "bless", "ruthless"),
    "pf2e": ("diehard", "toughness", "agile", "ruthless"),
}
WOUNDS = ("superficial damage", "aggravated damage", "superficial willpower", "aggravated willpower")
_D20 = {"hp": (1, 9999), "ac": (0, 1000), "init": (-1000, 1000), "attacks": (1, 10), "uses": (0, 100)}
RANGES: dict[str, dict[str, tuple[int, int]]] = {
    "wod5": {
        **dict.fromkeys(("health", "willpower"), (1, limits.POOL)),
        **dict.fromkeys(wod5.SPECIAL, (0, 5)),
        **dict.fromkeys(("humanity", "stains", "blood potency"), (0, 10)),
        **dict.fromkeys(("weapon", "attack", "dodge", *WOUNDS), (0, limits.POOL)),
    },
    "dnd5e": _D20,
    "pf2e": {**_D20, "wounded": (0, 100), "doomed": (0, 3), "hero": (0, 100)},
}
_OWN_DICE = {"vampire": "hunger", "werewolf": "rage"}
_DERIVED = {"health": "`stamina` or `health`", "willpower": "`composure` and `resolve`, or `willpower`"}


def trait_range(game: str, key: str) -> tuple[int, int]:
    return RANGES[game].get(key, (0, limits.POOL) if game == "wod5" else (-1000, 1000))


@dataclass(frozen=True, eq=False)
class Sheet:
    """`entries` holds a number for a trait, True for a flag, and an Attack, a formula or specialties as such."""

    name: str
    group: str  # the bare name of copies
    pc: bool
    game: str
    entries: Mapping[str, Any]
    condition: Any

    def number(self, key: str) -> int | None:
        value = self.entries.get(key)
        if type(value) is int:
            return value
        if key == "dodge" and self.game == "wod5":
            nimble = "dexterity" in self.entries and "athletics" in self.entries
            return self.entries["dexterity"] + self.entries["athletics"] if nimble else self.number("attack")
        return 0 if key in ("init", "weapon") or (key in SKILLS and self.game == "wod5") else None

    def missing(self, key: str) -> WodmagicError:
        mend = _DERIVED.get(key, f"`{key}` with its rating")
        if key == "attack":
            mend = "`attack 5` or `attack strength+brawl`" if self.game == "wod5" else "`attack +4 1d6+2`"
        game = " For a d20 game, add `game dnd5e` or `game pf2e`." * (self.game == "wod5" and "hp" in self.entries)
        return WodmagicError(f"{self.name} has no {key}. Add {mend} to the cast line.{game}")

    def traits(self) -> list[str]:
        """All that a pool can name."""
        numbers = [key for key, value in self.entries.items() if type(value) is int and key not in WOUNDS]
        changing = ("health", "willpower", *wod5.SPECIAL)
        return list(dict.fromkeys(numbers + [key for key in changing if self.condition.present(key) is not None]))


def starting_condition(game: str, pc: bool, entries: Mapping[str, Any], recover: str) -> Any:
    if game == "wod5":
        return _wod5(pc, entries, recover)
    if "hp" not in entries:
        raise WodmagicError("A character of a d20 game needs hit points. Add `hp` with their number.")
    hp, flags = entries["hp"], {flag: flag in entries for flag in FLAGS[game]}
    heals = entries.get("uses", 1) if "heal" in entries else 0
    if game == "dnd5e":
        luck = dnd5e.Luck(0, flags["lucky"], entries.get("bonus", 0), flags["bless"])
        return dnd5e.Vitals(hp, hp, npc=not pc, luck=luck, heals=heals)
    counts = {key: entries.get(key, 0) for key in ("wounded", "doomed", "hero")}
    return pf2e.Vitals(
        hp, hp, npc=not pc, diehard=flags["diehard"], toughness=flags["toughness"], heals=heals, **counts
    )


def _wod5(pc: bool, entries: Mapping[str, Any], recover: str) -> wod5.Condition:
    kinds = [kind for kind in wod5.KINDS if kind in entries]
    special = [kind for kind in wod5.SPECIAL if entries.get(kind)] or [k for k in wod5.SPECIAL if k in entries][:1]
    for given, what in (kinds, "kind"), (special, "kind of special dice"):
        if len(given) > 1:
            raise WodmagicError(f"A character has one {what}, not {either(given, 'and')}. Keep one.")
    kind = kinds[0] if kinds else "mortal"
    dice = special[0] if special else _OWN_DICE.get(kind, "")
    nerve = [entries[key] for key in ("composure", "resolve") if key in entries]
    health = entries.get("health", entries["stamina"] + 3 if "stamina" in entries else None)
    willpower = entries.get("willpower", sum(nerve) if len(nerve) == 2 else None)
    condition = wod5.Condition(
        _track(health, entries, "damage"),
        _track(willpower, entries, "willpower"),
        kind,
        not pc,
        dice,
        entries.get(dice, 0),
        entries.get("humanity"),
        entries.get("stains", 0),
        max(nerve, default=((willpower or 0) + 1) // 2) if recover == "attribute" else None,
    )
    return condition._replace(fell=not condition.standing)


def _track(boxes: int | None, entries: Mapping[str, Any], name: str) -> wod5.Track | None:
    marks = entries.get(f"superficial {name}", 0), entries.get(f"aggravated {name}", 0)
    if sum(marks) > (boxes or 0):
        track = "Health" if name == "damage" else "Willpower"
        raise WodmagicError(f"{sum(marks)} boxes of {track} are marked, but the track has {boxes or 0}. Mark fewer.")
    return wod5.Track(boxes, *marks) if boxes else None

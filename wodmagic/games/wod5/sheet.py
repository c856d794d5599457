"""A 5th edition sheet."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any

from ...core import limits
from ...core.errors import Unused, WodmagicError, either
from ...core.fields import fields_of, flag, number, own, tag
from ...core.sheet import Dial, Entries, Sheet, Vocabulary
from ...syntax.notation import starts_with_dice
from ...syntax.tokens import Cursor
from ...syntax.traits import find_trait, own_name
from ...syntax.words import near_miss, suggestion
from ..darkness.traits import ATTRIBUTES, QUICK, SKILLS
from .rules.state import KINDS, MOST_SPECIAL, SPECIAL, State, Track

Sum = tuple[tuple[int, str | int], ...]  # signs with traits or numbers
DISCIPLINES = (
    *"animalism auspex celerity dominate fortitude obfuscate oblivion potence presence protean".split(),
    *("blood sorcery", "thin-blood alchemy"),
)
VOCABULARY = Vocabulary(
    ATTRIBUTES, SKILLS, (*QUICK, "willpower", "health", "humanity", "hunger", "rage", "stains"), DISCIPLINES
)
_OWN_DICE = {"vampire": "hunger", "werewolf": "rage"}
_AFTER_A_POOL = (*KINDS, "lethal", "aggravated", "weapon", "ranged")
_MARKS = ("superficial damage", "aggravated damage", "superficial willpower", "aggravated willpower")


def _read_sum(cursor: Cursor) -> Sum:
    """`strength+brawl-1`."""
    parts: list[tuple[int, str | int]] = []
    while not parts or cursor.peek().key in ("+", "-"):
        sign = -1 if cursor.peek().key == "-" else 1
        cursor.skip("+", "-")
        if cursor.peek().kind == "number":
            parts.append((sign, int(cursor.take().key)))
        elif cursor.peek().kind == "word":
            length = 1
            while cursor.peek(length).kind == "word" and cursor.peek(length).key not in _AFTER_A_POOL:
                length += 1
            parts.append((sign, cursor.run(length)))
            cursor.at += length
        else:
            raise cursor.error("A pool is a number or traits, as in `attack 5` or `attack strength+brawl`.")
    if cursor.peek().kind == "number" or starts_with_dice(cursor):
        raise cursor.error("This looks like a d20 attack. Add the line `game dnd5e` or `game pf2e`, or give one pool.")
    return tuple(parts)


def _spelled_sum(parts: Sum) -> str:
    return "".join(f"{'-' if sign < 0 else '+'}{part}" for sign, part in parts).removeprefix("+")


def _read_specialties(cursor: Cursor) -> tuple[tuple[str, str], ...]:
    """`larceny "Lockpicking" brawl "Knives"`."""
    specialties = []
    while found := re.compile(r'([^\d",]+)"([^"]+)"').match(cursor.plain, cursor.peek().start):
        skill = own_name(" ".join(found[1].casefold().split()), VOCABULARY)
        specialties.append((skill, cursor.text[slice(*found.span(2))]))
        cursor.seek(found.end())
    if not specialties:
        raise cursor.error('Give the Skill, then the specialty in quotes: `specialty larceny "Lockpicking"`.')
    return tuple(specialties)


def spelled_specialties(specialties: tuple[tuple[str, str], ...]) -> str:
    return " ".join(f'{skill} "{name}"' for skill, name in specialties)


def _special(help: str) -> Any:
    return number(None, 0, MOST_SPECIAL, help, group="special")


def _marked(track: str) -> Any:
    return number(0, 0, limits.POOL, f"marked boxes of {track}")


@dataclass(frozen=True, eq=False)
class DarkSheet(Sheet):
    vocabulary = VOCABULARY
    trait_range = (0, limits.POOL)
    live = ("health", "willpower", *SPECIAL)

    kind: str = tag("mortal", KINDS, "what it is", aliases=("ghoul", "human"))
    health: int | None = number(None, 1, limits.POOL, "boxes, if not Stamina + 3")
    willpower: int | None = number(None, 1, limits.POOL, "boxes, if not Composure + Resolve", aliases=("wp",))
    hunger: int | None = _special("Hunger dice")
    rage: int | None = _special("Rage dice")
    desperation: int | None = _special("Desperation dice")
    humanity: int | None = number(None, 0, 10, "Humanity")
    stains: int = number(0, 0, 10, "Stains")
    blood_potency: int = number(0, 0, 10, "Blood Potency", aliases=("potency", "bp"))
    superficial_damage: int = _marked("Health")
    aggravated_damage: int = _marked("Health")
    superficial_willpower: int = _marked("Willpower")
    aggravated_willpower: int = _marked("Willpower")
    attack: Sum = own((), _read_sum, _spelled_sum, "a pool: a number, or traits")
    dodge: Sum = own((), _read_sum, _spelled_sum, "a pool, if not Dexterity + Athletics")
    argue: Sum = own((), _read_sum, _spelled_sum, "the pool for an `argue` step", optional=True)
    armor: int = number(
        0, 0, limits.POOL, "points of a lethal blow that are superficial", aliases=("armour",), optional=True
    )
    ranged: bool = flag("its attacks always meet a dodge", optional=True)
    weapon: int = number(0, 0, limits.POOL, "added to damage")
    lethal: bool = flag("its damage is aggravated to mortals and hunters")
    aggravated: bool = flag("its damage is aggravated", guide="Write `aggravated damage 2` for marked boxes.")
    specialties: tuple[tuple[str, str], ...] = own(
        (),
        _read_specialties,
        spelled_specialties,
        "a Skill and a name",
        keyword="specialty",
        repeats=True,
        optional=True,
    )

    @classmethod
    def from_columns(cls, cells: dict[str, str]) -> dict[str, str]:
        """Hunger makes a vampire of a row that names no kind."""
        if cells.get("hunger", "0") != "0" and not cells.keys() & {"kind", *KINDS}:
            return {"kind": "vampire", **cells}
        return cells

    def start(self, pc: bool, options: Mapping[str, str]) -> State:
        self.numbers()
        special = [kind for kind in SPECIAL if getattr(self, kind)] or [kind for kind in SPECIAL if kind in self.given][
            :1
        ]
        if len(special) > 1:
            raise WodmagicError(f"A character has one kind of special dice, not {either(special, 'and')}. Keep one.")
        dice = special[0] if special else _OWN_DICE.get(self.kind, "")
        nerve = [self.traits[key] for key in ("composure", "resolve") if key in self.traits]
        health = self.health or (self.traits["stamina"] + 3 if "stamina" in self.traits else 0)
        willpower = self.willpower or (sum(nerve) if len(nerve) == 2 else 0)
        state = State(
            _track("Health", health, self.superficial_damage, self.aggravated_damage),
            _track("Willpower", willpower, self.superficial_willpower, self.aggravated_willpower),
            self.kind,
            not pc,
            dice,
            getattr(self, dice, 0) or 0,
            self.humanity,
            self.stains,
            max(nerve, default=(willpower + 1) // 2) if options.get("recover") == "attribute" else None,
            self.blood_potency,
            self.traits.get("stamina"),
            self.armor,
        )
        return state._replace(fell=not state.standing)

    def state_entries(self, state: State) -> Entries:
        entries: Entries = {"stains": state.stains or None, "humanity": state.humanity}
        entries |= {name: state.special_dice if name == state.special else None for name in SPECIAL}
        for track, word in (state.health, "damage"), (state.willpower, "willpower"):
            if track:
                entries |= {
                    f"superficial_{word}": track.superficial or None,
                    f"aggravated_{word}": track.aggravated or None,
                }
        return entries | ({"health": 1} if state.health and self.start(True, {}).health is None else {})

    def carried(self, state: State, before: State, after: State) -> State:
        merged: State = super().carried(state, before, after)
        health, willpower = (
            track and Track(track.boxes).marked(track.aggravated, True).marked(track.superficial)
            for track in (merged.health, merged.willpower)
        )
        return (
            merged._replace(health=health, willpower=willpower)
            .shifted(merged.special, 0)
            .stained(0)
            ._replace(humanity=merged.humanity and min(10, merged.humanity))
        )

    @property
    def armed(self) -> bool:
        return bool(self.attack)

    def numbers(self) -> dict[str, int]:
        return self._numbers

    @cached_property
    def _numbers(self) -> dict[str, int]:
        numbers = {key: value for key, value in super().numbers().items() if key not in _MARKS}
        pools = {
            name: _pool(name, parts, numbers) for name in ("attack", "dodge", "argue") if (parts := getattr(self, name))
        }
        return numbers | pools

    def number(self, key: str) -> int | None:
        if key == "dodge" and not self.dodge:
            nimble = self.traits.keys() >= {"dexterity", "athletics"}
            return self.traits["dexterity"] + self.traits["athletics"] if nimble else self.number("attack")
        return self.weapon if key == "weapon" else super().number(key)

    def how_to_give(self, key: str) -> str:
        ways = {
            "health": "`stamina` or `health`",
            "willpower": "`composure` and `resolve`, or `willpower`",
            "argue": "`argue 5` or `argue manipulation+persuasion`",
            "attack": "`attack 5` or `attack strength+brawl`",
        }
        return ways.get(key) or super().how_to_give(key)

    def missing(self, name: str, key: str) -> WodmagicError:
        other_game = " For a d20 game, add `game dnd5e` or `game pf2e`." if "hp" in self.traits else ""
        return WodmagicError(f"{super().missing(name, key)}{other_game}")

    def unused(self, used: Collection[str]) -> list[Unused]:
        known = [*VOCABULARY.names(), *DISCIPLINES, *(spec.keyword for spec in fields_of(DarkSheet).values())]
        in_pools = {part for _, part in (*self.attack, *self.dodge, *self.argue)}
        found = []
        for key, rating in self.traits.items():
            if key in known or key in used or key in in_pools:
                continue
            longer = [name for name in known if len(key) >= 4 and name.startswith(key)]
            if meant := near_miss(key, known) or next(iter(longer or get_close_matches(key, known, 1, 0.85)), None):
                found.append(Unused(f"{key} {rating}", f"It is a trait of its own. Did you mean `{meant}`?"))
        return found

    def dials(self) -> dict[str, Dial]:
        attack, health = self.number("attack") or 0, self.health or self.traits.get("stamina", 0) + 3
        return {
            "attack": Dial("attack pool", attack, (min(1, attack), min(95, attack + 8)), (0, limits.POOL)),
            "health": Dial("health", health, (1, min(limits.POOL, max(12, 3 * health))), (1, limits.POOL)),
        }

    def turned(self, dial: str, value: int) -> Entries:
        return {"attack": ((1, value),)} if dial == "attack" else super().turned(dial, value)


def _pool(name: str, parts: Sum, numbers: Mapping[str, int]) -> int:
    size = 0
    for sign, part in parts:
        if isinstance(part, int):
            size += sign * part
            continue
        key = find_trait(part, numbers, VOCABULARY)
        if key not in numbers and key not in SKILLS:
            mend = suggestion(part, numbers) or f" Add `{key or part}` with its rating."
            raise WodmagicError(f"`{name}` uses `{key or part}`, which is not on the sheet.{mend}")
        size += sign * numbers.get(key or "", 0)
    if size > limits.POOL:
        raise WodmagicError(f"`{name}` has {size} dice, and a pool holds at most {limits.POOL}.")
    return max(0, size)


def _track(name: str, boxes: int, superficial: int, aggravated: int) -> Track | None:
    if superficial + aggravated > boxes:
        raise WodmagicError(
            f"{superficial + aggravated} boxes of {name} are marked, but the track has {boxes}. Mark fewer."
        )
    return Track(boxes, superficial, aggravated) if boxes else None

"""A D&D 5e sheet."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction

from wodmagic.core.characters.sheet import Entries, Synonym
from wodmagic.core.errors import Unused
from wodmagic.core.rules.fields import field, flag, number, own, tag
from wodmagic.core.rules.formula import Formula
from wodmagic.games.d20.rules.actions import ALL, WEAPON, WEAPON_TYPES, Action, Attack, Boon, Damage
from wodmagic.games.d20.rules.check import BLESS, Luck
from wodmagic.games.d20.rules.state import Bearing, Creature, Kit
from wodmagic.games.d20.sheet import entries
from wodmagic.games.d20.sheet.abilities import ABILITIES, SCORES, modifier
from wodmagic.games.d20.sheet.entries import Amounts, HitPoints
from wodmagic.games.d20.sheet.sheet import (
    AT_ZERO,
    SYNONYMS,
    THREE_SAVES,
    D20Sheet,
    immune_field,
    immunities,
    resists_field,
    saves_field,
)
from wodmagic.syntax.phrases.options import read_number
from wodmagic.syntax.tokens import Cursor, normalised

from ..rules.rolls import ENOUGH, Body, body_of
from .nonmagical_weapons import NONMAGICAL, RESISTS, read_kinds, spelled_kinds
from .spell_list import known_spell

__all__ = ["ABILITIES", "SCORES", "modifier"]
_CONDITIONS = "poisoned frightened blinded restrained prone incapacitated stunned paralyzed".split()
CONDITIONS = {**{name: name for name in _CONDITIONS}, "paralysed": "paralyzed"}
MOST_LEVEL = 20
RATINGS: tuple[int | Fraction, ...] = (0, *(Fraction(1, part) for part in (8, 4, 2)), *range(1, 31))
MAGIC_WEAPONS, NO_MAGIC_WEAPONS = "magic weapons", "no magic weapons"
_BLESSED = Boon("Bless", attacks=BLESS, saves=BLESS)
_RATING = re.compile(r"[0-9]{1,4}/[1-9]\b|[0-9]{0,4}\.[0-9]{1,3}\b|[0-9]{1,4}\b")


def rating_in(text: str) -> int | Fraction | None:
    """The challenge rating with which a text starts, such as `1/4`, `0.25` or `5 (1,800 XP)`."""
    found = re.match(rf"({_RATING.pattern})(?=$| )", text.replace(",", ".", 1))
    return next((rating for rating in RATINGS if found and rating == Fraction(found[1])), None)


def _read_rating(cursor: Cursor) -> int | Fraction:
    found = _RATING.match(cursor.plain, cursor.peek().start)
    if not found or (rating := rating_in(found[0])) is None:
        raise cursor.error("A challenge rating is 0, 1/8, 1/4, 1/2 or a whole number up to 30, as in `cr 1/4`.")
    cursor.seek(found.end())
    return rating


def _read_death_saves(cursor: Cursor) -> tuple[int, int]:
    return read_number(cursor, "death saves", 0, ENOUGH - 1), read_number(cursor, "death saves", 0, ENOUGH - 1)


def proficiency(level: float) -> int:
    """By a character's level or a monster's challenge rating."""
    return 2 + max(0, int(level) - 1) // 4


@dataclass(frozen=True)
class Resistance:
    immune: bool = False
    resists: bool = False
    vulnerable: bool = False

    @classmethod
    def shared_by(cls, several: Collection[Resistance]) -> Resistance:
        """What holds whichever of them it is."""
        return cls(
            all(each.immune for each in several),
            all(each.resists or each.immune for each in several),
            all(each.vulnerable for each in several),
        )

    def met(self, amount: int) -> int:
        if self.immune:
            return 0
        if self.resists:
            amount //= 2
        return 2 * amount if self.vulnerable else amount

    def reasons(self) -> list[str]:
        if self.immune:
            return ["immunity"]
        return [name for name, holds in (("resistance", self.resists), ("vulnerability", self.vulnerable)) if holds]


@dataclass(frozen=True, eq=False)
class DndSheet(D20Sheet):
    slots_a_turn = 1
    synonyms = SYNONYMS | dict.fromkeys(
        THREE_SAVES, Synonym("saves", "Saves go by ability, as in `saves con +5 dex +2 wis +1`.")
    )

    saves: Amounts = saves_field(ABILITIES)
    resists: Amounts = resists_field(RESISTS)
    immune: tuple[str, ...] = immune_field(
        lambda cursor: read_kinds(cursor, immunities(CONDITIONS), "damage type or condition"), spelled_kinds
    )
    vulnerable: tuple[str, ...] = own(
        (),
        lambda cursor: entries.read_words(cursor, entries.TYPES, "damage type"),
        entries.spelled_words,
        "damage types that it takes twice",
        aliases=("vulnerable to", "vulnerability", "vulnerabilities"),
        repeats=True,
    )
    cr: int | Fraction | None = own(None, _read_rating, str, "its challenge rating")
    enchantment: str = tag(
        "", (MAGIC_WEAPONS, NO_MAGIC_WEAPONS), "whether its attacks pass resistance to nonmagical ones"
    )
    crit: int = number(20, 2, 20, "the lowest natural that is a critical hit")
    evasion: bool = flag("Dexterity saves for half give none, or half if failed")
    magic_resistance: bool = flag("advantage on saves against spells")
    legendary_resistance: int = number(0, 0, 100, "failed saves against conditions that it passes")
    spent_legendary_resistance: int = number(0, 0, 100, "how much of it is gone")
    death_saves: tuple[int, ...] = own(
        (), _read_death_saves, entries.spelled_words, "it is dying: successes, then failures", group=AT_ZERO
    )
    lucky: bool = flag("rerolls a 1 on a death save")
    bless: bool = flag("adds 1d4 to attacks, saves and death saves")
    bonus: Formula = field("formula", 0, "added to death saves")

    @classmethod
    def advice_for(cls, words: str) -> str:
        if spell := known_spell(words):
            return f"A spell goes on a line of its own, under the character: `{spell.deeds[0].timing} {spell.name}`."
        if words.split()[0] in ("silver", "silvered", "adamantine"):
            return f"Write `{MAGIC_WEAPONS}` for weapons that pass resistance to nonmagical ones."
        return ""

    @classmethod
    def from_columns(cls, cells: dict[str, str]) -> dict[str, str]:
        """Six ability scores give the saves and the initiative that are not given."""
        cells = super().from_columns(cells)
        ratings = [cells.pop(key) for key in ("cr", "challenge", "challenge rating") if key in cells]
        if ratings and ratings[0]:
            rating = rating_in(normalised(ratings[0]))
            if rating is None:
                cells["CR, which holds no rating"] = ratings[0]
            else:
                cells["cr"] = str(rating)
        scores = {
            ABILITIES[key]: int(cell)
            for key, cell in cells.items()
            if key in ABILITIES and re.fullmatch("[0-9]{1,2}", cell)
        }
        if len(scores) < len(SCORES) or max(scores.values()) < 10:
            return cells
        if "saves" not in cells:
            cells["saves"] = " ".join(f"{name} {modifier(score):+}" for name, score in scores.items())
        return {"init": f"{modifier(scores['dex']):+}", **cells}

    def unused(self, used: Collection[str]) -> list[Unused]:
        """Each ability gives a save."""
        return super().unused([*used, "level", *self.abilities])

    @property
    def known_saves(self) -> dict[str, int]:
        """One that is not listed is its ability's modifier."""
        plain = {
            name: bonus for name in dict.fromkeys(ABILITIES.values()) if (bonus := self.abilities.get(name)) is not None
        }
        return plain | dict(self.saves)

    @property
    def initiative(self) -> int:
        return self.init if "init" in self.given else self.abilities.get("dex") or 0

    @property
    def own_boons(self) -> tuple[Boon, ...]:
        return (_BLESSED,) if self.bless else ()

    def character_level(self) -> int | None:
        """Its `level`, or else its number of hit dice."""
        level = self.traits.get("level", self.hit_dice.number)
        return level if 1 <= level <= MOST_LEVEL else None

    def body(self, hp: HitPoints, pc: bool) -> Body:
        luck = Luck(0, self.lucky, self.bonus, self.bless)
        status = "" if hp.now else self._status_at_zero(pc)
        successes, failures = self.death_saves if status == "dying" and self.death_saves else (0, 0)
        return Body(*hp, status, successes, failures, npc=not pc, luck=luck, fell=not hp.now, temp=self.temp_hp)

    def _status_at_zero(self, pc: bool) -> str:
        if self.dead or not pc:
            return "dead"
        return "stable" if self.stable else "dying"

    def is_down(self) -> bool:
        return self.dead or bool(self.death_saves)

    def kit_left(self) -> Kit:
        left = max(0, self.legendary_resistance - self.spent_legendary_resistance)
        return super().kit_left()._replace(legendary_resistance=left)

    def state_entries(self, state: Creature) -> Entries:
        body = body_of(state)
        return super().state_entries(state) | {
            "death_saves": (body.successes, body.failures) if body.dying else None,
            "spent_legendary_resistance": self.legendary_resistance - state.kit.legendary_resistance or None,
        }

    def defence(self, bearing: Bearing, damage: Damage) -> Resistance:
        if damage.type == WEAPON:
            return Resistance.shared_by([self.defence(bearing, damage._replace(type=kind)) for kind in WEAPON_TYPES])
        kinds = {damage.type} if damage.magical else {damage.type, f"{NONMAGICAL} {damage.type}"}
        resists = any(name in kinds or name == ALL for name, _ in self.resistances(bearing))
        return Resistance(not kinds.isdisjoint(self.immune), resists, damage.type in self.vulnerable)

    def is_magical(self, action: Action) -> bool:
        """A slot makes a spell, but for the attacks of one who has `no magic weapons`, such as a paladin's smite."""
        if isinstance(action.effect, Attack) and self.enchantment and not (action.magical or action.spell):
            return self.enchantment == MAGIC_WEAPONS
        return action.magical or action.spell or action.slot > 0

    def is_weapon(self, action: Action) -> bool:
        return super().is_weapon(action) or not self.is_magical(action)

    def full_kit(self) -> Kit:
        return super().full_kit()._replace(legendary_resistance=self.legendary_resistance)

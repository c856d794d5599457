"""A D&D 5e sheet."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass

from ...core.errors import Unused
from ...core.fields import field, flag, number, own
from ...core.formula import Formula
from ...core.sheet import Entries
from ...syntax.options import read_number
from ...syntax.tokens import Cursor
from ..d20 import entries
from ..d20.actions import ALL
from ..d20.entries import Amounts, HitPoints
from ..d20.rules import Luck
from ..d20.sheet import D20Sheet, immune_field, resists_field, saves_field
from ..d20.state import Bearing, Creature, Kit
from .rules import ENOUGH, Body, body_of

SCORES = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
ABILITIES = {word: score[:3] for score in SCORES for word in (score[:3], score)}
_CONDITIONS = "poisoned frightened blinded restrained prone incapacitated stunned paralyzed".split()
CONDITIONS = {**{name: name for name in _CONDITIONS}, "paralysed": "paralyzed"}


def _read_death_saves(cursor: Cursor) -> tuple[int, int]:
    return read_number(cursor, "death saves", 0, ENOUGH - 1), read_number(cursor, "death saves", 0, ENOUGH - 1)


def modifier(score: int) -> int:
    return (score - 10) // 2


def proficiency(level: float) -> int:
    """By a character's level or a monster's challenge rating."""
    return 2 + max(0, int(level) - 1) // 4


@dataclass(frozen=True)
class Resistance:
    immune: bool = False
    resists: bool = False
    vulnerable: bool = False

    def met(self, amount: int) -> int:
        if self.immune:
            return 0
        if self.resists:
            amount //= 2
        return 2 * amount if self.vulnerable else amount


@dataclass(frozen=True, eq=False)
class DndSheet(D20Sheet):
    slots_a_turn = 1

    saves: Amounts = saves_field(ABILITIES)
    resists: Amounts = resists_field(entries.read_resisted)
    immune: tuple[str, ...] = immune_field(CONDITIONS)
    vulnerable: tuple[str, ...] = own(
        (),
        lambda cursor: entries.read_words(cursor, entries.TYPES, "damage type"),
        entries.spelled_words,
        "damage types that it takes twice",
        aliases=("vulnerable to", "vulnerability", "vulnerabilities"),
        repeats=True,
        optional=True,
    )
    crit: int = number(20, 2, 20, "the lowest natural that is a critical hit", optional=True)
    evasion: bool = flag("Dexterity saves for half give none, or half if failed", optional=True)
    magic_resistance: bool = flag("advantage on saves against spells", optional=True)
    legendary_resistance: int = number(0, 0, 100, "failed saves against conditions that it passes", optional=True)
    spent_legendary_resistance: int = number(0, 0, 100, "how much of it is gone", optional=True)
    death_saves: tuple[int, ...] = own(
        (), _read_death_saves, entries.spelled_words, "it is dying: successes, then failures", optional=True
    )
    lucky: bool = flag("rerolls a 1 on a death save")
    bless: bool = flag("adds 1d4 to death saves")
    bonus: Formula = field("formula", 0, "added to death saves")

    @classmethod
    def from_columns(cls, cells: dict[str, str]) -> dict[str, str]:
        """Six ability scores give the saves and the initiative that are not given."""
        cells = super().from_columns(cells)
        scores = {
            ABILITIES[key]: int(cell)
            for key, cell in cells.items()
            if key in ABILITIES and re.fullmatch("[0-9]{1,2}", cell)
        }
        if len(scores) < len(SCORES) or max(scores.values()) < 10:
            return cells
        if "saves" not in cells:
            cells["saves"] = " ".join(f"{name} {modifier(score):+}" for name, score in scores.items())
        return {"init": str(modifier(scores["dex"])), **cells}

    def unused(self, used: Collection[str]) -> list[Unused]:
        scores = [key for key in self.traits if key in ABILITIES]
        return super().unused([*used, *scores] if len(scores) == len(SCORES) and self.saves else used)

    def body(self, hp: HitPoints, pc: bool) -> Body:
        luck = Luck(0, self.lucky, self.bonus, self.bless)
        status = "" if hp.now else "dead" if self.dead or not pc else "dying" if self.death_saves else "stable"
        successes, failures = self.death_saves if status == "dying" else (0, 0)
        return Body(*hp, status, successes, failures, npc=not pc, luck=luck, fell=not hp.now, temp=self.temp_hp)

    def is_down(self) -> bool:
        return self.dead or bool(self.death_saves)

    def kit_left(self) -> Kit:
        return (
            super()
            .kit_left()
            ._replace(legendary_resistance=max(0, self.legendary_resistance - self.spent_legendary_resistance))
        )

    def state_entries(self, state: Creature) -> Entries:
        body = body_of(state)
        return super().state_entries(state) | {
            "death_saves": (body.successes, body.failures) if body.dying else None,
            "spent_legendary_resistance": self.legendary_resistance - state.kit.legendary_resistance or None,
        }

    def defence(self, bearing: Bearing, kind: str) -> Resistance:
        resists = any(name in (kind, ALL) for name, _ in self.resistances(bearing))
        return Resistance(kind in self.immune, resists, kind in self.vulnerable)

    def full_kit(self) -> Kit:
        return super().full_kit()._replace(legendary_resistance=self.legendary_resistance)

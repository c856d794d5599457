"""What an action line says, as data."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...core.formula import Formula

Timing = Literal["action", "bonus action", "free action", "reaction"]
DAMAGE_TYPES = (
    "acid bludgeoning cold fire force lightning necrotic piercing poison psychic radiant slashing thunder "
    "bleed chaotic electricity evil good holy lawful mental negative positive precision sonic spirit unholy "
    "vitality void"
).split()
ALL = "all"  # stands for every type, among resistances


class Damage(NamedTuple):
    dice: Formula
    type: str = ""


class Save(NamedTuple):
    ability: str
    dc: int
    magic: bool = False


class Condition(NamedTuple):
    """As an action inflicts it, and as its bearer has it."""

    name: str
    value: int = 0
    damage: Damage | None = None  # taken each turn
    rounds: int | None = None
    save: Save | None = None  # that ends it
    holder: int | None = None  # whose concentration it rests on

    @property
    def key(self) -> str:
        """Conditions of one key replace each other."""
        return f"{self.name} {self.damage.type}".strip() if self.damage else self.name


class Harm(NamedTuple):
    """Damage and conditions, which a save may avoid. `passed` is what a passed save does to the damage."""

    save: Save | None = None
    damage: tuple[Damage, ...] = ()
    conditions: tuple[Condition, ...] = ()
    passed: Literal["none", "half", "basic"] = "none"


class Attack(NamedTuple):
    bonus: int
    damage: tuple[Damage, ...]
    riders: tuple[Harm, ...] = ()


class Healing(NamedTuple):
    dice: Formula
    only_dying: bool = False


class Boon(NamedTuple):
    name: str = ""
    attacks: Formula = 0
    saves: Formula = 0
    ac: int = 0
    damage: Formula = 0
    resists: tuple[tuple[str, int], ...] = ()
    advantage: bool = False
    rounds: int | None = None
    holder: int | None = None


class Guard(NamedTuple):
    """A reaction to a hit."""

    kind: Literal["ac", "halve", "block"]
    amount: int = 0
    rounds: int | None = None


class Series(NamedTuple):
    """Other actions of the sheet, by name, each so many times."""

    names: tuple[tuple[str, int], ...]


class Cost(NamedTuple):
    action: int  # its number on the sheet
    uses: int | None  # that it has in all
    slot: int


@dataclass(frozen=True, eq=False)
class Action:
    name: str
    timing: Timing
    effect: Attack | Harm | Healing | Boon | Guard | Series
    targets: int = 1
    on_self: bool = False
    uses: int | None = None
    per_rest: bool = False
    recharge: int | None = None
    slot: int = 0
    when_foes: int = 0
    when_hurt: bool = False
    concentration: bool = False
    repeats: bool = False
    ranged: bool = False
    spell: bool = False
    advantage: bool = False
    actions: int | None = 1  # that it takes; None is all that are left
    once: bool = False
    agile: bool = False
    deadly: int = 0  # the die's sides

    # Filled in by the sheet
    number: int = 0
    members: tuple[Action, ...] = ()  # of a Series, in order
    held: bool = False  # what it gives rests on concentration

    @property
    def cost(self) -> Cost | None:
        uses = 1 if self.recharge else self.uses
        return Cost(self.number, uses, self.slot) if uses is not None or self.slot else None

    def with_members(self) -> list[Action]:
        return [self, *(each for member in self.members for each in member.with_members())]

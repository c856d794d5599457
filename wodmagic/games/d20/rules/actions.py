"""What an action line says, as data. Each option is declared with its word."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from wodmagic.core import limits
from wodmagic.core.rules.formula import Formula, Handful, bounds
from wodmagic.syntax.dice.notation import at_amount, read_amount
from wodmagic.syntax.encounters.line_options import Word, Words, declared, flag_word, number_word
from wodmagic.syntax.phrases.options import read_number
from wodmagic.syntax.tokens import Cursor

Timing = Literal["action", "bonus action", "free action", "reaction"]
DAMAGE_TYPES = (
    "acid bludgeoning cold fire force lightning necrotic piercing poison psychic radiant slashing thunder "
    "bleed chaotic electricity evil good holy lawful mental negative positive precision sonic spirit unholy "
    "vitality void"
).split()
WEAPON_TYPES = ("bludgeoning", "piercing", "slashing")
WEAPON = "weapon"  # the type of a weapon's damage where none is given, which could be any of those three
UNTYPED = "untyped"  # says that an attack's damage is none of them
PERSISTENT = "persistent"  # the name of every condition that deals damage
Passed = Literal["none", "half", "basic"]
ALL = "all"  # stands for every type, among resistances


class Damage(NamedTuple):
    dice: Formula
    type: str = ""
    magical: bool = False  # it passes resistance to nonmagical weapons

    def size(self) -> int:
        """Of two persistent damages, the one with more of this is the higher."""
        return sum(bounds(self.dice))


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

    @property
    def named(self) -> str:
        return f"{self.key} {self.value}" if self.value else self.key


class Harm(NamedTuple):
    """Damage and conditions, which a save may avoid. `passed` is what a passed save does to the damage."""

    save: Save | None = None
    damage: tuple[Damage, ...] = ()
    conditions: tuple[Condition, ...] = ()
    passed: Passed = "none"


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


GuardKind = Literal["ac", "halve", "block"]


class Guard(NamedTuple):
    """A reaction to a hit."""

    kind: GuardKind
    amount: int = 0
    rounds: int | None = None


class ActionList(NamedTuple):
    """Other actions of the sheet, by name, each so many times."""

    names: tuple[tuple[str, int], ...]


ActionEffect = Attack | Harm | Healing | Boon | Guard | ActionList


class Cost(NamedTuple):
    action: int  # its number on the sheet
    uses: int | None  # that it has in all
    slot: int


class Uses(NamedTuple):
    times: int
    per_rest: bool = False

    def __str__(self) -> str:
        return f"{self.times} per rest" if self.per_rest else str(self.times)


def _read_uses(cursor: Cursor) -> Uses:
    times = read_number(cursor, "uses", 1, 100)
    period = cursor.words("per rest", "per short rest", "per day", "per long rest")
    return Uses(times, period in ("per rest", "per short rest"))


def _read_recharge(cursor: Cursor) -> int:
    """`5`, or `5-6` as the books have it."""
    least = read_number(cursor, "recharge", 1, 6)
    if cursor.peek().key == "-" and cursor.peek(1).key == "6":
        cursor.advance(2)
    return least


def _read_foes(cursor: Cursor) -> int:
    first = cursor.at - 1
    foes = read_number(cursor, "when", 1, limits.COMBATANTS) if cursor.peek().kind == "number" else None
    if not (foes and cursor.words("foes", "foe")):
        raise cursor.error("Write `when hurt` or `when 3 foes`.", first, cursor.at + 1)
    return foes


def _read_deadly(cursor: Cursor) -> int:
    first = cursor.at - 1
    die = read_amount(cursor) if at_amount(cursor) else None
    if not isinstance(die, Handful) or die != Handful(1, die.faces):
        raise cursor.error("`deadly` takes one die, as in `deadly d8`.", first)
    return len(die.faces)


def _on(*effects: type) -> Callable[[Action], bool]:
    return lambda action: isinstance(action.effect, effects)


def _on_a_turn(action: Action) -> bool:
    return action.timing != "reaction"


def _has_targets(action: Action) -> bool:
    return not (isinstance(action.effect, ActionList | Guard) or action.on_self)


@dataclass(frozen=True, eq=False)
class Action:
    name: str
    timing: Timing
    effect: ActionEffect
    actions: int | None = declared(  # that it takes; None is all that are left
        number_word("actions", 1, 1, 3, 2, aliases=("action",), number_first=True, fits=lambda a: a.timing == "action")
    )
    on_self: bool = declared(flag_word("self", fits=_on(Healing, Boon, Guard)))
    targets: int = declared(number_word("targets", 1, 1, limits.COMBATANTS, 2, fits=_has_targets))
    ranged: bool = declared(flag_word("ranged"))
    advantage: bool = declared(flag_word("advantage", fits=_on(Attack, ActionList)))
    agile: bool = declared(flag_word("agile", fits=_on(Attack, ActionList)))
    deadly: int = declared(Word("deadly", 0, _read_deadly, "d{}".format, ("deadly d6",), fits=_on(Attack)))  # its sides
    spell: bool = declared(flag_word("spell"))
    magical: bool = declared(flag_word("magical", fits=_on(Attack, Harm, ActionList)))
    slot: int = declared(number_word("slot", 0, 1, 10, 1))
    limit: Uses | None = declared(Word("uses", None, _read_uses, str, ("uses 2", "uses 1 per rest")))
    recharge: int | None = declared(
        Word("recharge", None, _read_recharge, str, ("recharge 5",), fits=lambda action: not action.limit)
    )
    once: bool = declared(flag_word("once"))
    when_foes: int = declared(Word("when", 0, _read_foes, "{} foes".format, ("when 2 foes",)))
    when_hurt: bool = declared(flag_word("when hurt"))
    concentration: bool = declared(flag_word("concentration", fits=_on_a_turn))
    repeats: bool = declared(flag_word("repeats", fits=_on_a_turn))
    disadvantage: bool = False  # only a phrase gives it

    # Filled in by the sheet
    number: int = 0
    members: tuple[Action, ...] = ()  # of an ActionList, in order
    held: bool = False  # what it gives rests on concentration

    @property
    def uses(self) -> int | None:
        return self.limit.times if self.limit else None

    @property
    def per_rest(self) -> bool:
        return bool(self.limit and self.limit.per_rest)

    @property
    def cost(self) -> Cost | None:
        uses = 1 if self.recharge else self.uses
        return Cost(self.number, uses, self.slot) if uses is not None or self.slot else None

    @property
    def limited(self) -> bool:
        """Whether it, or anything that it lists, has a slot, uses or a recharge."""
        return any(each.cost for each in self.with_members())

    def harms(self) -> tuple[Harm, ...]:
        """What it inflicts with no attack roll, or after a hit."""
        if isinstance(self.effect, Attack):
            return self.effect.riders
        return (self.effect,) if isinstance(self.effect, Harm) else ()

    def damage(self) -> list[Damage]:
        """Every part of it, with that of its riders."""
        parts = list(self.effect.damage) if isinstance(self.effect, Attack) else []
        parts += [part for harm in self.harms() for part in harm.damage]
        parts += [each.damage for harm in self.harms() for each in harm.conditions if each.damage]
        return parts

    def with_members(self) -> list[Action]:
        return [self, *(each for member in self.members for each in member.with_members())]


OPTIONS = Words.of(Action)

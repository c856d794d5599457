"""Steps that change a sheet without a test: damage, healing and a new night."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..core.blocks import Block, DiceRow, Face
from ..core.errors import WodmagicError
from ..core.fields import field, flag
from ..core.formula import Formula, expected_throws, spelled
from ..core.path import Path
from ..core.rule import Rule, register
from ..core.steps import Step, Throw
from ..games import wod5


class Applied(NamedTuple):
    outcome: str
    total: int


def _applied(total: int) -> Applied:
    return Applied("done", max(0, total))


@dataclass(frozen=True)
class Effect(Rule):
    outcomes = ("done",)
    favourable = ("done",)
    tones = {"done": "plain"}
    certain = True


@dataclass(frozen=True)
class _Amount(Effect):
    filler = ("damage", "health", "hp", "point", "points", "of")
    measures = ("total",)

    amount: Formula = field("formula", 0, "a number or dice", positional=True, required=True, slider=(0, 20))
    superficial: bool = flag("superficial damage, the default", aliases=("sup",))
    aggravated: bool = flag("aggravated damage", aliases=("agg",))
    willpower: bool = flag("on the Willpower track", aliases=("wp",))
    condition: Any = None

    def start(self) -> Step:
        return Throw(self.amount, _applied)

    def played_by(self, *conditions: Any) -> Rule:
        return replace(self, condition=conditions[0])

    def throws(self) -> float:
        return expected_throws(self.amount)

    @property
    def track(self) -> str:
        return "willpower" if self.willpower else "health"

    def check(self) -> None:
        boxes = isinstance(self.condition, wod5.Condition)
        if self.condition is None:
            raise WodmagicError(f"`{self.names[0]}` needs a character of an encounter's cast: `{self.example}`.")
        if isinstance(self.amount, int) and self.amount < 0:
            raise WodmagicError("The amount cannot be negative. Use `takes` for damage and `heals` for healing.")
        if self.superficial and self.aggravated:
            raise WodmagicError("Damage is `superficial` or `aggravated`, not both. Use one step for each.")
        for word in ("crit",) if boxes else ("superficial", "aggravated", "willpower", "unhalved", "lethal"):
            if getattr(self, word, False):
                raise WodmagicError(f"`{word}` means nothing in this character's game. Leave it out.")
        if self.condition.present(self.track) is None:
            mend = "`composure` and `resolve`, or `willpower`," if self.willpower else "`stamina` or `health`"
            raise WodmagicError(f"This character has no {self.track} track. Add {mend} to the cast line.")

    def headline(self, outcome: Any) -> str:
        return self.names[0].capitalize()

    def why(self, path: Path) -> str:
        words = [
            word for word in ("aggravated", "willpower", "unhalved", "lethal", "crit") if getattr(self, word, False)
        ]
        return " ".join([f"{spelled(self.amount)} = " * bool(path.dice) + str(path.end.total), *words])

    def picture(self, path: Path) -> list[Block]:
        return [DiceRow([Face(die) for die in path.dice])] if path.dice else []


@register
@dataclass(frozen=True)
class Takes(_Amount):
    """Damage to a character of the cast."""

    names = ("takes", "take", "suffers")
    example = "Mara takes 2 aggravated"

    unhalved: bool = flag("superficial damage that is marked in full")
    lethal: bool = flag("aggravated to a mortal or a hunter")
    crit: bool = flag("from a critical hit, which matters at 0 hit points", aliases=("critical",))

    def aftermath(self, end: Any, *conditions: Any) -> tuple[Any, ...]:
        condition = conditions[0]
        if isinstance(condition, wod5.Condition):
            aggravated = self.aggravated or (self.lethal and condition.bleeds)
            return (condition.hurt(end.total, aggravated, self.track, self.unhalved),)
        return (condition.hurt(end.total, self.crit),)


@register
@dataclass(frozen=True)
class Heals(_Amount):
    """Healing for a character of the cast."""

    names = ("heals", "heal")
    example = "Mara heals 2 willpower"

    def aftermath(self, end: Any, *conditions: Any) -> tuple[Any, ...]:
        condition = conditions[0]
        if isinstance(condition, wod5.Condition):
            return (condition.healed(end.total, self.aggravated, self.track),)
        return (condition.healed(end.total),)


@dataclass(frozen=True)
class NewNight(Effect):
    names = ("new night",)

    def start(self) -> Step:
        return "done"

    def aftermath(self, end: Any, *conditions: Any) -> tuple[Any, ...]:
        return tuple(each.rested() if isinstance(each, wod5.Condition) else each for each in conditions)

    def headline(self, outcome: Any) -> str:
        return "A new night"

    def why(self, path: Path) -> str:
        return "Superficial Willpower damage clears"

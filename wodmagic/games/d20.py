"""What the d20 games have in common."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..core import limits
from ..core.blocks import Block, DiceRow, Face, Mark
from ..core.dice import Die
from ..core.fields import Term, field, number
from ..core.formula import Formula, Handful
from ..core.path import Path
from ..core.rule import Rule

D20 = Handful(1, range(1, 21))


class Attack(NamedTuple):
    bonus: int
    damage: Formula
    agile: bool = False


class Blow(NamedTuple):
    damage: int = 0
    critical: bool = False
    hit: bool = True


MISS = Blow(hit=False)


class Result(NamedTuple):
    outcome: str | int
    total: int
    margin: int | None


class Fate(NamedTuple):
    """The end of dying, with the character as it leaves them."""

    outcome: str
    vitals: Any


def within_field() -> Any:
    return number(None, 1, limits.WITHIN, "stop after so many turns", slider=(1, 10), units=("turns", "rounds"))


def dc_field(**details: Any) -> Any:
    return number(None, -1000, 1000, "the number to reach", slider=(1, 40), **details)


def natural_mark(die: Die, passed: bool) -> Mark:
    if not die.kept or die.sides != 20:
        return ""
    return "pair" if die.face == 20 else "one" if die.face == 1 else "success" if passed else "miss"


def sum_of(dice: Sequence[Die], total: int) -> str:
    """`12 + 5 = 17`, from the die that counts."""
    natural = next(die.face for die in dice if die.kept)
    return (
        str(total)
        if total == natural
        else f"{natural} {'+' if total > natural else '−'} {abs(total - natural)} = {total}"
    )


@dataclass(frozen=True)
class D20Check(Rule):
    """A d20 and a modifier against a DC. Without a DC the outcome is the total."""

    measures = ("total", "margin")

    modifier: tuple[Term, ...] = field("terms", (), "added to the d20", slider=(-5, 30), low=-1000, units=("d20",))
    dc: int | None = dc_field(aliases=("ac", "vs", "diff", "difficulty", "against"))

    @property
    def judged(self) -> bool:
        return self.dc is not None

    def shown(self, path: Path) -> Sequence[Die]:
        return path.dice

    def mark(self, die: Die, passed: bool) -> Mark:
        return natural_mark(die, passed)

    def why(self, path: Path) -> str:
        return sum_of(self.shown(path), path.end.total) + (f" against {self.dc}" if self.judged else "")

    def picture(self, path: Path) -> list[Block]:
        passed = path.outcome in self.favourable
        marks = [(die, self.mark(die, passed) if self.judged else "") for die in self.shown(path)]
        return [DiceRow([Face(die, mark, place) for place, (die, mark) in enumerate(marks)])]

"""Chronicles of Darkness: each 8 or more is a success, and each 10 adds a die."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from wodmagic.core import limits
from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.fields import Term, field, flag, number, total
from wodmagic.core.rules.formula import Explode, Handful, Reroll
from wodmagic.core.rules.rule import Rule, register
from wodmagic.core.rules.steps import Step, Throw

D10 = range(1, 11)
SUCCESSES = range(8, 11)
EXCEPTIONAL = 5
WILLPOWER = 3  # dice


class Result(NamedTuple):
    outcome: str
    successes: int


@register
@dataclass(frozen=True)
class Chronicles(Rule):
    """A Chronicles of Darkness pool."""

    names = ("cofd", "nwod")
    example = "cofd 6"
    outcomes = ("exceptional_success", "success", "failure", "dramatic_failure")
    favourable = outcomes[:2]
    measures = ("successes",)

    pool: tuple[Term, ...] = field(
        "terms", (), "Attribute + Skill + modifiers", needed=True, slider=(0, 20), units=("d10",)
    )
    again: int = number(10, 8, 10, "the lowest face that adds a die")
    noagain: bool = flag("no face adds a die", aliases=("no again",), rare=True)
    rote: bool = flag("each failed die of the first throw is rerolled once")
    willpower: bool = flag("three more dice", aliases=("wp",))
    chance: bool = flag("a chance die, whatever the pool", aliases=("chance die",), rare=True)

    def size(self) -> int:
        """Below 1 it is a chance die."""
        if self.chance:
            return 0
        return total(self.pool) + WILLPOWER if self.willpower else total(self.pool)

    def start(self) -> Step:
        if self.size() < 1:
            return Throw(Handful(1, D10, (Reroll(range(2, 10), False),) if self.rote else ()), _chanced)
        rote = [Reroll(range(1, SUCCESSES.start), False)] if self.rote else []
        again = [] if self.noagain else [Explode(range(self.again, D10.stop))]
        return Throw(Handful(self.size(), D10, (*rote, *again), SUCCESSES), _judged)

    def check(self) -> None:
        if not (self.pool or self.chance):
            raise WodmagicError("This needs a pool, as in `cofd 6`, or `cofd chance`.")
        if self.noagain and self.again < D10[-1]:
            raise WodmagicError("`again` and `noagain` do not go together. Keep one.")
        if self.size() > limits.POOL:
            raise WodmagicError(f"A pool holds at most {limits.POOL} dice, and this one has {self.size():,}.")

    def throws(self) -> float:
        return 3 * max(1, self.size())


def _judged(successes: int) -> Result:
    if successes >= EXCEPTIONAL:
        return Result("exceptional_success", successes)
    return Result("success" if successes else "failure", successes)


def _chanced(face: int) -> Result:
    if face == 1:
        return Result("dramatic_failure", 0)
    return _judged(1 if face == D10[-1] else 0)

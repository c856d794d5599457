"""Classic World of Darkness dice: each die at the difficulty is a success, and each 1 cancels one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from ...core import limits
from ...core.dice import Dice, Hand
from ...core.errors import WodmagicError
from ...core.fields import Term, choice, field, flag, number, total
from ...core.rule import Rule, register
from ...core.steps import Step, Throw, Tick


def difficulty_field() -> Any:
    return number(6, 2, 10, "the number to reach on a die", keyword="diff", aliases=("difficulty", "dc"))


class Count(NamedTuple):
    net: int = 0  # successes less 1s
    hit: bool = False
    further: int = 0  # dice that 10s have earned and that are still to throw


def _together(a: Count, b: Count) -> Count:
    return Count(a.net + b.net, a.hit or b.hit, a.further + b.further)


@lru_cache(maxsize=1024)
def _hand(dice: int, difficulty: int, ten: Count, kind: str = "") -> Hand:
    return Hand((Dice(dice, 10, kind, reader(difficulty, ten, kind)),), _together, Count())


@lru_cache(maxsize=128)
def reader(difficulty: int, ten: Count, kind: str) -> Any:
    faces = {face: Count(1, True) if face >= difficulty else Count() for face in range(1, 10)}
    return (faces | {10: ten} | ({} if kind == "further" else {1: Count(-1)})).__getitem__


@register
@dataclass(frozen=True)
class Classic(Rule):
    """Classic dice, in three editions."""

    names = ("classic",)
    example = "classic 7 diff 6 specialty willpower edition revised"
    outcomes = ("win", "failure", "botch")
    favourable = ("win",)
    counted = ("successes",)

    pool: tuple[Term, ...] = field("terms", (), "Attribute + Ability", required=True, slider=(1, 20), units=("d10",))
    difficulty: int = difficulty_field()
    specialty: bool = flag("10s count twice (v20) or roll a further die", aliases=("spec", "speciality"))
    willpower: bool = flag("one more success, after cancelling", aliases=("wp",))
    edition: str = choice("v20", ("v20", "revised", "second"), "whose botches and specialties")

    def ten(self) -> Count:
        if not self.specialty:
            return Count(1, True)
        return Count(2, True) if self.edition == "v20" else Count(1, True, further=1)

    def start(self) -> Step:
        return Throw(_hand(total(self.pool), self.difficulty, self.ten()), self._counted, (Count(), False))

    def _counted(self, before: Count, won: bool, thrown: Count) -> Step:
        """Further dice cancel nothing, so net successes are safe and can be counted at once."""
        count = _together(before, thrown)
        if count.net > 0:
            return Tick("successes", count.net, self._going_on, (Count(0, True, count.further), True))
        return self._going_on(count, won)

    def _going_on(self, count: Count, won: bool) -> Step:
        if count.further:
            waiting = Count(count.net, True, count.further - 1)
            return Throw(_hand(1, self.difficulty, self.ten(), "further"), self._counted, (waiting, won))
        if self.willpower:
            return Tick("successes", 1, str, ("win",))
        botch = count.net < 0 and (self.edition == "second" or not count.hit)
        return "win" if won else "botch" if botch else "failure"

    def check(self) -> None:
        if not 1 <= total(self.pool) <= limits.POOL:
            raise WodmagicError(f"A classic pool holds 1 to {limits.POOL} dice, and this one has {total(self.pool):,}.")

    def throws(self) -> float:
        return total(self.pool)

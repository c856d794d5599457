"""Classic World of Darkness dice: each die at the difficulty is a success, and each 1 cancels one."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any, ClassVar, NamedTuple

from ...core import limits
from ...core.dice import Dice, Hand
from ...core.errors import WodmagicError
from ...core.fields import Term, choice, field, flag, number, total
from ...core.formula import Explode, Handful
from ...core.rule import Rule, register
from ...core.steps import ROUNDS, Play, Step, Throw, Tick

D10 = range(1, 11)


def difficulty_field() -> Any:
    return number(6, 2, 10, "the number to reach on a die", keyword="diff", aliases=("difficulty", "dc"))


class Count(NamedTuple):
    net: int = 0  # successes less 1s
    hit: bool = False
    further: int = 0  # dice that 10s have earned and that are still to throw


class Net(NamedTuple):
    successes: int
    botch: bool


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

    names: ClassVar[tuple[str, ...]] = ("classic",)
    example = "classic 7 diff 6 specialty willpower edition revised"
    outcomes: ClassVar[tuple[str, ...]] = ("win", "failure", "botch")
    favourable = ("win",)
    counted: ClassVar[tuple[str, ...]] = ("successes",)

    pool: tuple[Term, ...] = field("terms", (), "Attribute + Ability", required=True, slider=(1, 20), units=("d10",))
    difficulty: int = difficulty_field()
    specialty: bool = flag("10s count twice (v20) or roll a further die", aliases=("spec", "speciality"))
    willpower: bool = flag("one more success, after cancelling", aliases=("wp",))
    edition: str = choice("v20", ("v20", "revised", "second"), "whose botches and specialties", rare=True)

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
        return "win" if won else "botch" if self._botches(count) else "failure"

    def _botches(self, count: Count) -> bool:
        return count.net < 0 and (self.edition == "second" or not count.hit)

    def netted(self, who: str = "") -> Step:
        """The same roll, ending in its Net."""
        return Throw(_hand(total(self.pool), self.difficulty, self.ten()), self._with_further, (who,), who)

    def _with_further(self, who: str, count: Count) -> Step:
        if not count.further:
            return self._net(count, 0)
        dice = Handful(count.further, D10, (Explode(D10[-1:]),), range(self.difficulty, D10.stop))
        return Throw(dice, self._net, (count._replace(further=0),), who)

    def _net(self, count: Count, more: int) -> Net:
        count = count._replace(net=count.net + more)
        return Net(max(0, count.net) + self.willpower, not self.willpower and self._botches(count))

    def check(self) -> None:
        if not 1 <= total(self.pool) <= limits.POOL:
            raise WodmagicError(f"A classic pool holds 1 to {limits.POOL} dice, and this one has {total(self.pool):,}.")

    def throws(self) -> float:
        return total(self.pool)


class Opposed(NamedTuple):
    outcome: str
    successes: int
    margin: int


@register
@dataclass(frozen=True)
class ClassicContest(Classic):
    """Both sides roll classic dice, and the actor needs more net successes."""

    names = ("classic contest",)
    example = "classic 7 vs 5 diff 7"
    measures = ("successes", "margin")
    counted = ()

    vs: Classic = field(
        "side", Classic(), "the defender's pool", side=Classic, required=True, aliases=("versus", "against")
    )

    def start(self) -> Step:
        return Play(self.netted("actor"), self._answered)

    def _answered(self, actor: Net) -> Step:
        return Play(self.vs.netted("defender"), _opposed, (actor,))

    def check(self) -> None:
        super().check()
        self.vs.check()


def _opposed(actor: Net, defender: Net) -> Opposed:
    margin = actor.successes - defender.successes
    return Opposed("botch" if actor.botch else "win" if margin > 0 else "failure", actor.successes, margin)


class Gathered(NamedTuple):
    outcome: str
    successes: int


@register
@dataclass(frozen=True)
class ClassicExtended(Classic):
    """Net successes add up, and a botch loses them all."""

    names = ("extended classic", "classic extended", "extended v20")
    example = "extended classic 6 need 10 within 4"
    outcomes = ("done", "out_of_time")
    favourable = ("done",)
    measures = ("successes",)
    counted = (ROUNDS,)

    need: int = number(10, 1, 1000, "the successes to gather", required=True, slider=(1, 40), units=("successes",))
    within: int | None = number(
        None, 1, limits.WITHIN, "the rolls there is time for", slider=(1, 12), units=("rolls", "rounds", "turns")
    )

    def start(self) -> Step:
        return self._gathered(0, self.within, Net(0, False))

    def _gathered(self, before: int, left: int | None, net: Net) -> Step:
        return self._next(0 if net.botch else before + net.successes, left)

    def _next(self, gathered: int, left: int | None) -> Step:
        if gathered >= self.need or left == 0:
            return Gathered("done" if gathered >= self.need else "out_of_time", gathered)
        return Tick(ROUNDS, 1, self._attempt, (gathered, None if left is None else left - 1))

    def _attempt(self, gathered: int, left: int | None) -> Step:
        return Play(self.netted(), self._gathered, (gathered, left))

    def throws(self) -> float:
        return total(self.pool) * (self.within or self.need)


@register
@dataclass(frozen=True)
class ClassicDamage(Rule):
    """A count in which 1s cancel nothing and nothing botches, less another such count for soak."""

    names = ("classic damage",)
    example = "classic 6 damage soak 3"
    filler = ("damage",)
    measures = ("successes",)

    pool: tuple[Term, ...] = field("terms", (), "the damage dice", required=True, slider=(1, 20), units=("d10",))
    difficulty: int = difficulty_field()
    soak: int = number(0, 0, limits.POOL, "the dice that take damage off", slider=(0, 10))

    def _dice(self, number: int) -> Handful:
        return Handful(number, D10, (), range(self.difficulty, D10.stop))

    def start(self) -> Step:
        return Throw(self._dice(total(self.pool)), self._soaking, (), "actor")

    def _soaking(self, damage: int) -> Step:
        return Throw(self._dice(self.soak), _soaked, (damage,), "defender") if self.soak else damage

    def check(self) -> None:
        Classic(self.pool).check()


def _soaked(damage: int, soaked: int) -> int:
    return max(0, damage - soaked)

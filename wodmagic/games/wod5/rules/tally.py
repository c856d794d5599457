"""Reading a pool of d10s: successes, pairs of 10s, special dice, and the outcome that they make."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from ....core.dice import Dice, Die, Hand
from ....core.path import Path

SUCCESS = 6
REROLLS = 3
BRUTAL_BONUS = 4

WINS = ("critical", "win", "messy_critical", "overreach")
CLEAN_WINS = ("critical", "win")
LOSSES = ("failure", "total_failure", "bestial_failure", "brutal_failure", "despair")

# The sorts of dice that Willpower can reroll, as a kind and a typical face. Rage dice only with `ragereroll safe`.
SORTS = (("", 5), ("", 6), ("", 10), ("rage", 5), ("rage", 6), ("rage", 10))
FAILURES = (0, 3)  # their places in SORTS, each before the 6 to 9 of its kind
_ONE_SPARE = [tuple(int(each == sort) for each in SORTS) for sort in SORTS]


class Tally(NamedTuple):
    """All that matters about some dice. One die is a tally too."""

    successes: int = 0
    tens: int = 0  # pairs that no reroll could break, beyond the first, are forgotten: they are in `successes`
    hunger_ten: bool = False
    hunger_one: bool = False
    desperate_one: bool = False
    raging: int = 0  # Rage dice on 1 or 2, up to the two that are brutal
    spare: tuple[int, ...] = ()  # how many of each of SORTS a policy could reroll


def may_reroll(kind: str, face: int, ragereroll: str) -> bool:
    return not kind or (kind == "rage" and ragereroll == "safe" and face >= 3)


def sort_of(kind: str, face: int) -> int:
    return 3 * (kind == "rage") + (face >= SUCCESS) + (face == 10)


@lru_cache(maxsize=64)
def reader(kind: str, policy: str = "", ragereroll: str = "never") -> Callable[[int], Tally]:
    """What each face of a die means. It remembers only the spare dice that the policy could want."""

    def wanted(face: int) -> bool:
        if policy == "failures":
            return not kind and face < SUCCESS
        if policy == "best" and not kind and face == 10:
            return False  # no face is better
        return bool(policy) and may_reroll(kind, face, ragereroll)

    def read(face: int) -> Tally:
        spare = _ONE_SPARE[sort_of(kind, face)] if wanted(face) else ()
        tally = Tally(int(face >= SUCCESS), int(face == 10), spare=spare)
        if kind == "hunger" and face in (1, 10):
            return tally._replace(hunger_ten=face == 10, hunger_one=face == 1)
        if kind == "desperation" and face == 1:
            return tally._replace(desperate_one=True)
        return tally._replace(raging=1) if kind == "rage" and face <= 2 else tally

    return {face: read(face) for face in range(1, 11)}.__getitem__


@lru_cache(maxsize=4096)
def _spare(a: tuple[int, ...], b: tuple[int, ...]) -> tuple[int, ...]:
    """A 6 to 9 is never worth rerolling in place of a failure of its kind, so the failures crowd those out."""
    spare = [min(REROLLS, x + y) for x, y in zip(a, b, strict=True)]
    for failure in FAILURES:
        spare[failure + 1] = min(spare[failure + 1], REROLLS - spare[failure])
    return tuple(spare)


def together(a: Tally, b: Tally) -> Tally:
    """Two tallies as one. An odd 10 on each side makes a pair, which is worth two successes more."""
    successes, tens, hunger_ten, hunger_one, desperate_one, raging, spare = a
    if b.spare:
        spare = _spare(spare, b.spare) if spare else b.spare
    if b.tens:
        successes += 2 * (tens % 2) * (b.tens % 2)
        tens += b.tens
    while tens > 3 and tens > 3 + (min(REROLLS, spare[2] + spare[5]) if spare else 0):
        tens -= 2
    return Tally(
        successes + b.successes,
        tens,
        hunger_ten or b.hunger_ten,
        hunger_one or b.hunger_one,
        desperate_one or b.desperate_one,
        min(2, raging + b.raging) if b.raging else raging,
        spare,
    )


@lru_cache(maxsize=32)
def _up_to(enough: int) -> Callable[[Tally, Tally], Tally]:
    """A fold that stops counting at `enough` successes. Such a roll stands, and only the sort of win still matters."""

    def fold(a: Tally, b: Tally) -> Tally:
        both = together(a, b)
        if both.successes < enough:
            return both
        return Tally(enough, min(2, both.tens), both.hunger_ten, False, both.desperate_one, both.raging)

    return fold


def without(tally: Tally, successes: int, tens: int) -> Tally:
    """What stays on the table when dice with so many successes and 10s are picked up."""
    broken = tally.tens // 2 - (tally.tens - tens) // 2
    return Tally(tally.successes - successes - 2 * broken, tally.tens - tens, *tally[2:6])


@lru_cache(maxsize=4096)
def hand_of(
    regular: int, kind: str = "", special: int = 0, policy: str = "", ragereroll: str = "never", enough: int = 0
) -> Hand:
    groups = (regular, ""), (special, kind)
    dice = tuple(Dice(number, 10, kind, reader(kind, policy, ragereroll)) for number, kind in groups if number)
    return Hand(dice, _up_to(enough) if enough else together, Tally())


class Score(NamedTuple):
    """A roll's successes, with the outcome that follows if they are enough and if they are not."""

    successes: int
    won: str
    lost: str

    def outcome(self, difficulty: int) -> str:
        return self.won if self.successes >= difficulty else self.lost


@lru_cache(maxsize=8192)
def score(tally: Tally, damage: bool = False) -> Score:
    brutal = tally.raging >= 2
    if brutal and not damage:
        return Score(tally.successes, "brutal_failure", "brutal_failure")
    successes = tally.successes + BRUTAL_BONUS * brutal
    if tally.desperate_one:
        return Score(successes, "overreach", "despair")
    won = "win" if tally.tens < 2 else "messy_critical" if tally.hunger_ten else "critical"
    return Score(successes, won, "bestial_failure" if tally.hunger_one else "failure" if successes else "total_failure")


def tally_of(dice: Sequence[Die], policy: str = "", ragereroll: str = "never") -> Tally:
    return reduce(together, (reader(die.kind, policy, ragereroll)(die.face) for die in dice), Tally())


def thrown_by(path: Path, who: str) -> list[Die]:
    return [path.dice[place] for place in path.of(who)]

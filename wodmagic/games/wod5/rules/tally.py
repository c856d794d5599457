"""Reading a pool of d10s: successes, pairs of 10s, special dice, and the outcome that they make."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.path import Path

SUCCESS = 6
REROLLS = 3
BRUTAL_DICE, BRUTAL_BONUS = 2, 4

WINS = ("critical", "win", "messy_critical", "overreach")
CLEAN_WINS = ("critical", "win")
LOSSES = ("failure", "total_failure", "bestial_failure", "brutal_failure", "despair")


class Tally(NamedTuple):
    """All that matters about some dice. One die is a tally too."""

    successes: int = 0
    tens: int = 0
    hunger_ten: bool = False
    hunger_one: bool = False
    desperate_ones: int = 0
    raging: int = 0  # Rage dice on 1 or 2, up to the two that are brutal
    spare: tuple[int, ...] = ()  # the dice that Willpower could reroll


def read(kind: str, face: int) -> Tally:
    """One die: a regular one, or one of Hunger, Rage or Desperation."""
    return Tally(
        successes=int(face >= SUCCESS),
        tens=int(face == 10),
        hunger_ten=kind == "hunger" and face == 10,
        hunger_one=kind == "hunger" and face == 1,
        desperate_ones=int(kind == "desperation" and face == 1),
        raging=int(kind == "rage" and face <= 2),
    )


def added(a: Tally, b: Tally) -> Tally:
    """An odd 10 on each side makes a pair, which is worth two successes more."""
    new_pair = a.tens % 2 and b.tens % 2
    return Tally(
        a.successes + b.successes + 2 * new_pair,
        a.tens + b.tens,
        a.hunger_ten or b.hunger_ten,
        a.hunger_one or b.hunger_one,
        a.desperate_ones + b.desperate_ones,
        min(BRUTAL_DICE, a.raging + b.raging),
    )


def tally_of(dice: Sequence[Die]) -> Tally:
    return reduce(added, (read(die.kind, die.face) for die in dice), Tally())


def may_reroll(kind: str, face: int, ragereroll: str) -> bool:
    """Willpower rerolls regular dice. With `ragereroll safe` it also rerolls Rage dice that show 3 or more."""
    return not kind or (kind == "rage" and ragereroll == "safe" and face >= 3)


class Score(NamedTuple):
    """A roll's successes, with the outcome that follows if they are enough and if they are not."""

    successes: int
    won: str
    lost: str
    danger: int = 0  # what an overreach adds

    def outcome(self, difficulty: int) -> str:
        return self.won if self.successes >= difficulty else self.lost


@lru_cache(maxsize=8192)
def score(tally: Tally, damage: bool = False) -> Score:
    """With `damage` the roll aims at damage, which a brutal result helps."""
    brutal = tally.raging >= BRUTAL_DICE
    if brutal and not damage:
        return Score(tally.successes, "brutal_failure", "brutal_failure")
    successes = tally.successes + BRUTAL_BONUS if brutal else tally.successes
    if tally.desperate_ones:
        return Score(successes, "overreach", "despair", tally.desperate_ones)
    return Score(successes, _if_won(tally), _if_lost(tally, successes))


def _if_won(tally: Tally) -> str:
    if tally.tens < 2:
        return "win"
    return "messy_critical" if tally.hunger_ten else "critical"


def _if_lost(tally: Tally, successes: int) -> str:
    if tally.hunger_one:
        return "bestial_failure"
    return "failure" if successes else "total_failure"


def thrown_by(path: Path, who: str) -> list[Die]:
    return [path.dice[place] for place in path.of(who)]

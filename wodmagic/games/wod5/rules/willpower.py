"""Judging a roll, after the Willpower reroll that a policy asks for."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import NamedTuple

from ....core.dice import Die, Hand
from ....core.steps import Choice, Step, Throw
from .tally import (
    CLEAN_WINS,
    FAILURES,
    REROLLS,
    SORTS,
    WINS,
    Score,
    Tally,
    hand_of,
    reader,
    score,
    sort_of,
    together,
    without,
)

POLICIES = ("failures", "best", "clean")
PAID = "paid"  # in place of a policy: the dice on the table have had their reroll
GOALS = {"best": frozenset(WINS), "clean": frozenset(CLEAN_WINS)}


class Stakes(NamedTuple):
    """What a roll has to reach, and how it goes about it."""

    difficulty: int | None
    damage: bool = False
    policy: str = ""
    who: str = "actor"


class Verdict(NamedTuple):
    outcome: str | int
    successes: int
    margin: int | None
    score: Score
    spent: bool = False
    hungrier: bool = False  # Blood Surge's Rouse check failed
    defender: tuple[bool, bool] = (False, False)  # its `spent` and `hungrier`


@lru_cache(maxsize=8192)
def judge(stakes: Stakes, result: Score, spent: bool) -> Verdict:
    if stakes.difficulty is None:
        return Verdict(result.successes, result.successes, None, result, spent)
    outcome = result.outcome(stakes.difficulty)
    if stakes.who == "defender" and outcome == "brutal_failure":
        # A defender's goal is only that the actor loses, and that goes by the count.
        outcome = "overreach" if result.successes >= stakes.difficulty else outcome
    return Verdict(outcome, result.successes, result.successes - stakes.difficulty, result, spent)


def settle(stakes: Stakes, tally: Tally) -> Step:
    """Stand on a roll that meets the goal; otherwise reroll as the policy says."""
    verdict = judge(stakes, score(tally, stakes.damage), stakes.policy == PAID)
    if not tally.spare or stakes.policy not in POLICIES or verdict.outcome in GOALS.get(stakes.policy, WINS):
        return verdict
    if stakes.policy == "failures":
        return _rerolling(stakes, tally, _pick((0,) * tally.spare[0], "failures"))
    return choice(stakes, tally, GOALS[stakes.policy])


def choice(stakes: Stakes, tally: Tally, goal: frozenset[str]) -> Choice:
    """Standing, then every reroll, in the order of preference among equals."""
    standing = judge(stakes, score(tally, stakes.damage), False)
    return Choice((standing, *[_throw(stakes, pick, kept) for pick, kept in _options(tally, goal)]), goal)


class Pick(NamedTuple):
    sorts: tuple[int, ...]
    successes: int
    tens: int
    hand: Hand
    readings: tuple[Tally, ...]


@lru_cache(maxsize=256)
def _pick(sorts: tuple[int, ...], policy: str = "clean") -> Pick:
    readings = tuple(reader(SORTS[sort][0], policy, "safe")(SORTS[sort][1]) for sort in sorts)
    raging = sum(SORTS[sort][0] == "rage" for sort in sorts)
    hand = hand_of(len(sorts) - raging, "rage", raging)
    return Pick(sorts, sum(die.successes for die in readings), sum(die.tens for die in readings), hand, readings)


@lru_cache(maxsize=4096)
def picks(spare: tuple[int, ...], goal: frozenset[str]) -> list[Pick]:
    """Fewer dice first, then failures before 6-9 before 10s, then regular dice before Rage dice."""
    # Among regular dice, one more failure rerolled can only help to win.
    sure = (0,) * spare[0] if spare and goal == GOALS["best"] and not any(spare[FAILURES[1] :]) else ()
    others = [sort for sort, number in enumerate(spare) if number and sort not in sure]
    sizes = range(0 if sure else 1, REROLLS - len(sure) + 1)
    every = (sure + sorts for size in sizes for sorts in combinations_with_replacement(others, size))
    possible = [_pick(sorts) for sorts in every if _sensible(sorts, spare)]
    return sorted(possible, key=lambda pick: (len(pick.sorts), pick.tens, pick.successes, sum(pick.sorts)))


def _sensible(sorts: tuple[int, ...], spare: tuple[int, ...]) -> bool:
    """The dice are there, and no 6 to 9 is taken while a failure of its kind is left."""
    for sort in sorts:
        if sorts.count(sort) > spare[sort] or (sort - 1 in FAILURES and sorts.count(sort - 1) < spare[sort - 1]):
            return False
    return True


@lru_cache(maxsize=4096)
def _options(tally: Tally, goal: frozenset[str]) -> list[tuple[Pick, Tally]]:
    return [(pick, without(tally, pick.successes, pick.tens)) for pick in picks(tally.spare, goal)]


def _rerolling(stakes: Stakes, tally: Tally, pick: Pick) -> Throw:
    return _throw(stakes, pick, without(tally, pick.successes, pick.tens))


def _throw(stakes: Stakes, pick: Pick, kept: Tally) -> Throw:
    return Throw(pick.hand, _afresh, (stakes, kept), stakes.who, pick.readings)


@lru_cache(maxsize=16384)
def _joined(kept: Tally, new: Tally, damage: bool) -> Score:
    return score(together(kept, new), damage)


def _afresh(stakes: Stakes, kept: Tally, new: Tally) -> Verdict:
    return judge(stakes, _joined(kept, new, stakes.damage), True)


def rerolling(stakes: Stakes, tally: Tally, dice: Sequence[Die]) -> Throw:
    """The future of rerolling these very dice."""
    return _rerolling(stakes, tally, _pick(tuple(sorted(sort_of(die.kind, die.face) for die in dice))))

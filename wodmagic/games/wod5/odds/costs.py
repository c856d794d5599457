"""Roughly the microseconds that exact odds take. The factors are measured, and let a huge request be refused early."""

from __future__ import annotations

from ..rules.contest import Contest
from ..rules.extended import Extended
from ..rules.pool import Pool
from ..rules.test import Test
from ..rules.willpower import POLICIES

_BY_POLICY = {"failures": 10, "best": 50, "clean": 100}
_BY_REROLLERS = {(False, False): (1, 1), (True, False): (15, 1), (False, True): (1, 18), (True, True): (25, 25)}


def _of_pool(pool: Pool) -> float:
    kind, special = pool.special()
    weighs_rage = pool.policy() in ("best", "clean") and pool.ragereroll == "safe" and kind == "rage"
    return pool.size() ** 2 * _BY_POLICY.get(pool.policy(), 2) * (20 if weighs_rage else 1) * (1 if special else 0.3)


def of_test(test: Test) -> float:
    """It counts only as many successes as could matter."""
    counted = 2 * test.size() if test.difficulty is None or test.willpower == "clean" else test.difficulty + 10
    return _of_pool(test) * min(1, counted / test.size() / 1.5)


def of_contest(contest: Contest) -> float:
    """Each side is solved for each count of the other, and a reroll makes that far dearer."""
    mine, theirs = _BY_REROLLERS[contest.policy() in POLICIES, contest.vs.policy() in POLICIES]
    actor = _of_pool(contest) * (contest.vs.size() + 1) * mine
    return (actor + _of_pool(contest.vs) * (contest.size() + 1) * theirs) / 3


def of_extended(test: Extended) -> float:
    rolls = test.within or 1
    states = min(test.need, rolls * test.size()) * rolls * (rolls / 4 if test.setback == "harder" else 1)
    return states * (test.size() + 3) * 2

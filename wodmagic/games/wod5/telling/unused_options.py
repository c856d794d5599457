"""The options of a pool that may change nothing."""

from __future__ import annotations

from wodmagic.core.rules.unused_options import Reasons, idles

from ..rules.contest import Contest
from ..rules.extended import Extended
from ..rules.pool import Pool
from ..rules.test import Test


@idles(Pool)
def _of_pool(rule: Pool) -> Reasons:
    if not rule.rage:
        yield "damage", "It matters only with Rage dice."
    if not (rule.rage and rule.willpower):
        yield "ragereroll", "It matters only with Rage dice and a Willpower reroll."


@idles(Test)
def _of_test(rule: Test) -> Reasons:
    if rule.difficulty is None and not rule.willpower:
        yield from ((name, "That matters only against a difficulty.") for name in ("hunger", "willpower"))


@idles(Contest)
def _of_contest(rule: Contest) -> Reasons:
    if not rule.vs.willpower:
        yield "vs hunger", "The defender's Hunger dice succeed as any others do."


@idles(Extended)
def _of_extended(rule: Extended) -> Reasons:
    if not rule.willpower:
        yield "hunger", "Hunger dice gather successes as any others do."

"""What is solved quickly has the odds of the rule as it is written."""

from itertools import product

import pytest

from tests.slow import few
from wodmagic.engines.budget import Meter
from wodmagic.engines.odds import by_outcome, solve
from wodmagic.games.wod5.rules.contest import Contest
from wodmagic.syntax.phrases.phrase import read_phrases

SIDES = ["3 hunger 1", "3 rage 2", "3 rage 2 damage ragereroll safe", "2 desperation 2", "1 surge 0"]
POLICIES = ["", "willpower failures", "willpower best", "willpower clean"]


def shares(weights):
    return {end: weight / weights.total for end, weight in weights.of.items() if weight}


@pytest.mark.parametrize(("mine", "theirs"), few(product(POLICIES, POLICIES), [("", ""), (POLICIES[2], POLICIES[1])]))
def test_a_contests_shortcuts_agree_with_its_rule(mine, theirs):
    for at, (actor, defender) in enumerate(product(SIDES, SIDES)):
        phrase = f"{actor} {mine} vs {defender} {theirs} ties {('actor', 'defender')[at % 2]}"
        rule = read_phrases(phrase)[0].rule()
        plain = solve(Contest.start(rule), Meter())
        assert shares(solve(rule.reordered(), Meter())) == shares(plain), phrase
        assert shares(by_outcome(solve(rule.outline(True), Meter()))) == shares(by_outcome(plain)), phrase


@pytest.mark.parametrize("policy", POLICIES)
def test_a_tests_shortcut_agrees_with_its_rule(policy):
    for side, difficulty, alone in product([*SIDES, "9 hunger 2"], (1, 3, 6), (True, False)):
        rule = read_phrases(f"{side} {policy} diff {difficulty}")[0].rule()
        quick, plain = (by_outcome(solve(step, Meter())) for step in (rule.outline(alone), rule.start()))
        assert shares(quick) == shares(plain), (side, difficulty)

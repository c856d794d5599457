"""Questions that compare two things, wait for a run, or are about very many dice."""

import operator
from fractions import Fraction
from itertools import product
from math import perm

import pytest

from wodmagic import Rule, WodmagicError, explain, explore, house_rule, odds, roll, throw
from wodmagic.core.rules.rule import RULES
from wodmagic.engines import surveys

SIDES = {
    "first": lambda faces: faces[0],
    "last": lambda faces: faces[-1],
    "highest": max,
    "lowest": min,
    "total": sum,
}
SIGNS = {">": operator.gt, "<=": operator.le, "is": operator.eq, "is not": operator.ne}


@pytest.mark.parametrize("sign", SIGNS)
def test_any_two_numbers_of_a_throw(sign):
    throws = list(product(range(1, 5), repeat=3))
    for left, right in product(SIDES, repeat=2):
        fits = [SIGNS[sign](SIDES[left](faces), SIDES[right](faces) + 1) for faces in throws]
        phrase = f"3d4 {left} {sign} {right} + 1"
        assert odds(phrase).chance == Fraction(sum(fits), len(throws)), phrase
        assert roll(phrase, dice=throws[27]).favourable == fits[27], phrase


def test_against_other_dice():
    throws = [(faces[:2], faces[2]) for faces in product(range(1, 7), range(1, 7), range(1, 9)) if 6 in faces[:2]]
    wins = sum(max(mine) > theirs + 1 for mine, theirs in throws)
    assert odds("2d6 highest > 1d8+1 given has a 6").chance == Fraction(wins, len(throws))
    assert explain("3d6 > 2d8").steps[-1].value == odds("3d6 vs 2d8").chance
    assert odds("5 successes >= 1d4").chance == sum(odds("5").at_least(face) for face in range(1, 5)) / 4


def test_a_card_shows_the_other_dice_of_each_try():
    made = roll("2d6 until > 1d12", dice=[1, 2, 9, 6, 5, 4])
    assert made.outcome == 2 and [die.face for die in made.dice] == [1, 2, 9, 6, 5, 4]
    assert "the total is 11, and a throw of 1d12 is 4" in repr(made)


def test_the_other_dice_have_sliders():
    explorer = explore("3d6 > 2d8")
    explorer.controls["other sides"].value = 6
    assert explorer.result.chance == odds("3d6 vs 2d6").chance


@pytest.mark.parametrize(
    ("phrase", "mean"),
    [
        ("d6 until two 6s in a row", 42),
        ("d6 until 6 twice in a row", 42),
        ("d6 until two 6s", 12),
        ("2d6 until two 7s in a row", 42),
        ("2d6 until two doubles in a row", 42),
        ("coin until 3 heads in a row", 14),
        ("coin until heads 3 times", 6),
        ("1 diff 1 until two wins in a row", 6),
    ],
)
def test_the_mean_of_a_wait(phrase, mean):
    waits = odds(phrase)
    assert abs(waits.mean - mean) < 1e-9 and 0 < waits.tail < 1e-13
    assert explain(phrase).steps[-1].value == mean


def test_a_run_among_tries():
    for tries, run in product(range(1, 9), (2, 3)):
        ways = sum("H" * run in "".join(each) for each in product("HT", repeat=tries))
        phrase = f"coin has {run} heads in a row in {tries} tries"
        assert odds(phrase).chance == explain(phrase).steps[-1].value == Fraction(ways, 2**tries)
    assert odds("8 coins has 3 heads in a row") == odds("coin is heads 3 times in a row in 8 tries")


def test_a_miss_breaks_a_run():
    assert roll("d6 until two 6s in a row", dice=[6, 1, 6, 6]).outcome == 4
    assert roll("d6 until 6 twice", dice=[6, 1, 6]).outcome == 3


@pytest.mark.parametrize("phrase", ["d6 until 4 5", "d6 until 6 0 times", "d20 until ten 20s in a row"])
def test_a_wait_that_is_refused(phrase):
    with pytest.raises(WodmagicError):
        odds(phrase)


def test_very_many_dice():
    assert odds("10000d6 has a 6").chance == 1 - Fraction(5, 6) ** 10000
    assert odds("10000 coins has no heads").chance == Fraction(1, 2**10000)


@pytest.mark.parametrize(
    "asked", ["has exactly two 6s and no 1", "has 4 alike", "highest is 5 or has a run of 4", "has 3 pairs", "all even"]
)
def test_dealing_only_a_few_agrees_with_dealing_all(asked, monkeypatch):
    dealt_all = odds(f"21d6 {asked}")
    monkeypatch.setattr(surveys, "_MANY", 0)
    assert odds(f"21d6 {asked}") == dealt_all


def test_a_wait_follows_a_variable_that_its_house_rule_reads():
    names = {"Rule": Rule, "throw": throw, "SIDES": 1}
    exec("class Mine(Rule):\n    def start(self):\n        return throw(1, SIDES, max)", names)
    house_rule(names["Mine"])
    try:
        with pytest.raises(WodmagicError, match="never"):
            odds("mine until 2")
        names["SIDES"] = 2
        assert odds("mine until 2")[1] == Fraction(1, 2)
    finally:
        del RULES["mine"]


def test_the_birthdays_of_a_room():
    assert odds("60d365 has a pair").chance == 1 - Fraction(perm(365, 60), 365**60)
    assert "23 — the first to reach 50%" in repr(odds("2..40d365 has a pair aim 50%"))


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("d100 <= 65/2", "d100 <= 32"),
        ("d20 is at least 8 - 1", "d20 >= 7"),
        ("d20+3 >= 8+-2*2", "d20+3 >= 4"),
        ("4d6 has at least 1+1 6s", "4d6 has two 6s"),
        ("4dF has at least 2 -1", "4dF has two -1s"),
    ],
)
def test_the_number_after_a_comparison_may_be_a_sum(typed, plain):
    assert odds(typed).chance == odds(plain).chance


@pytest.mark.parametrize(("test", "chance"), [("is at most 3", Fraction(7, 8)), ("> 3", Fraction(1, 8))])
def test_the_length_of_a_wait_is_no_count_of_heads(test, chance):
    with pytest.raises(WodmagicError) as refusal:
        odds(f"coin until heads {test}")
    assert [odds(fix.line).chance for fix in refusal.value.fixes] == [chance]

"""Classic contests and extended tests."""

from fractions import Fraction
from itertools import product

import pytest

from wodmagic import odds, roll


def net(faces, difficulty=6):
    hits = sum(face >= difficulty for face in faces)
    return max(0, hits - faces.count(1)), not hits and 1 in faces


def test_a_classic_contest_against_brute_force():
    outcomes = []
    for faces in product(range(1, 11), repeat=4):
        (mine, botch), (theirs, _) = net(faces[:2]), net(faces[2:], 8)
        outcomes.append("botch" if botch else "win" if mine > theirs else "failure")
    assert odds("classic 2 vs 2 diff 8") == {each: Fraction(outcomes.count(each), 10**4) for each in set(outcomes)}


@pytest.mark.parametrize("options", ["specialty", "specialty edition revised", "specialty edition second", "willpower"])
def test_an_extended_test_of_one_roll_is_the_lone_test(options):
    lone = odds(f"classic 3 {options}").of("successes").at_least(3)
    assert float(odds(f"extended classic 3 {options} need 3 within 1")["done"]) == pytest.approx(float(lone), abs=1e-11)


def test_a_botch_loses_all_that_was_gathered():
    assert roll("extended classic 2 need 3 within 3", dice=[6, 7, 1, 2, 8, 9]).successes == 2

from fractions import Fraction
from itertools import product

import icepool
import pytest
from icepool import d4, d20

from tests import oracle
from wodmagic import odds, roll


def natural(edge, lucky):
    pick = {"": max, "advantage": max, "disadvantage": min}[edge]

    def kept(*faces):
        faces = sorted(faces)
        return d20.map(lambda new: pick(new, *faces[1:] or [new])) if lucky and faces[0] == 1 else pick(faces)

    return icepool.map(kept, *[d20] * (2 if edge else 1), star=False)


@pytest.mark.parametrize(("edge", "lucky"), list(product(["", "advantage", "disadvantage"], [False, True])))
@pytest.mark.parametrize(
    ("words", "bonus"), [("", 0), ("bonus 12", 12), ("bonus -3 bless", d4 - 3), ("bonus -1d4", -d4)]
)
def test_death_saves_agree_with_icepool(edge, lucky, words, bonus):
    save = icepool.map(
        lambda die, more: die if die in (1, 20) else 10 if die + more >= 10 else 9, natural(edge, lucky), bonus
    )

    def step(state, die):
        end, good, bad = state
        good, bad = good + (die == 10), bad + {1: 2, 9: 1}.get(die, 0)
        now = "revived" if die == 20 else "dead" if bad >= 3 else "stable" if good >= 3 else "dying"
        return state if end != "dying" else (now, good, bad)

    for good, bad, turns in (0, 0, 5), (2, 1, 5), (0, 2, 1), (1, 0, 2):
        theirs = icepool.Die([("dying", good, bad)]).map(step, save, star=False, repeat=turns).marginals[0]
        phrase = f"deathsave successes {good} failures {bad} within {turns} {edge} {words}" + " lucky" * lucky
        assert odds(phrase) == oracle.of_die(theirs)


def degree(die, modifier, dc):
    step = sum(die + modifier >= bar for bar in (dc - 9, dc, dc + 10)) + (die == 20) - (die == 1)
    return ("critical_failure", "failure", "success", "critical_success")[max(0, min(3, step))]


@pytest.mark.parametrize(("modifier", "dc"), list(product([-5, 0, 7, 30], [1, 10, 20, 31, 45])))
def test_checks_agree_with_icepool(modifier, dc):
    assert odds(f"pf2e {modifier:+} dc {dc}") == oracle.of_die(d20.map(lambda die: degree(die, modifier, dc)))
    assert odds(f"dnd {modifier:+} dc {dc} disadvantage").chance == (d20.lowest(2) + modifier).probability(">=", dc)
    attack = d20.map(lambda die: "critical" if die == 20 else "hit" if die > 1 and die + modifier >= dc else "miss")
    assert odds(f"dnd attack {modifier:+} ac {dc}") == oracle.of_die(attack)


@pytest.mark.parametrize(("diehard", "toughness", "doomed"), list(product([0, 1], [0, 1], [0, 1, 2])))
def test_recovery_agrees_with_icepool(diehard, toughness, doomed):
    deadly = 4 + diehard - doomed
    change = {"critical_success": -2, "success": -1, "failure": 1, "critical_failure": 2}

    def step(dying, die):
        return (
            dying
            if dying in (0, deadly)
            else max(0, min(deadly, dying + change[degree(die, 0, 10 + dying - toughness)]))
        )

    feats = f"doomed {doomed}" + " diehard" * diehard + " toughness" * toughness
    for start, words in (1, ""), (2, "crit"), (3, "wounded 2"), (1, "dying 1 wounded 2 crit"), (5, "wounded 3 crit"):
        first = icepool.Die([min(start, deadly)])
        assert odds(f"recovery {words} {feats}")["dead"] == first.map(step, d20, repeat="inf").probability(deadly)
        assert odds(f"recovery {words} {feats} within 3")["dead"] == first.map(step, d20, repeat=3).probability(deadly)


@pytest.mark.parametrize(
    ("phrase", "dice", "outcome"),
    [
        ("deathsave bonus 20 failures 1", [1], "dead"),
        ("deathsave bonus 5 within 1", [19], "dying"),
        ("deathsave bless", [20, 1], "revived"),
        ("deathsave advantage disadvantage", [20], "revived"),
        ("deathsave lucky failures 1", [1, 1], "dead"),
        ("deathsave lucky advantage bless", [5, 1, 20, 3], "revived"),
        ("dnd +0 dc 21", [20], "failure"),
        ("dnd +9 dc 10", [1], "success"),
        ("recovery doomed 3", [], "dead"),
    ],
)
def test_naturals_and_the_order_of_faces(phrase, dice, outcome):
    assert roll(phrase, dice=dice).outcome == outcome


def test_how_long_dying_lasts():
    assert odds("deathsave").of("rounds")[1] == Fraction(1, 20)
    assert odds("deathsave").of("rounds").tail == 0
    rounds = odds("recovery").of("rounds")
    assert 0 < rounds.tail < 1e-12
    assert rounds.at_least(3) + rounds.tail == odds("recovery within 2")["dying"]
    assert "after each turn" in repr(odds("recovery"))
    assert "dead by each turn" in repr(odds("deathsave; recovery"))

"""Functions, custom dice, groups and the other notation beyond keep and reroll, against icepool."""

import random
from collections import Counter
from fractions import Fraction
from math import ceil, floor

import icepool
import pytest

from tests import oracle
from tests.slow import few
from wodmagic import WodmagicError, odds, roll
from wodmagic.core.rules.formula import spelled
from wodmagic.syntax.dice.notation import formula

d = icepool.d


def generated(rng, depth):
    """Some notation, and the same in icepool."""
    if not depth:
        sides, number = rng.choice([3, 4, 6]), rng.randint(1, 3)
        odd = icepool.Die([-2, 1, 1, 5])
        return rng.choice(
            [
                (f"{number}d{sides}", number @ d(sides)),
                (f"{number}d{sides}mi2", number @ d(sides).map(lambda face: max(2, face))),
                (f"3d{sides}max2d1", d(sides).map(lambda face: min(2, face)).pool(3).highest(2).sum()),
                (f"{number}d{sides}>=3f1", number @ d(sides).map(lambda face: (face >= 3) - (face == 1))),
                (f"{number}d{{1,-2,5,1}}", number @ odd),
                ("2d{1,-2,5,1}rr1kl1sd", icepool.Die([-2, 5]).pool(2).lowest(1).sum()),
                ("2dF.1", 2 @ icepool.Die([-1, 0, 0, 0, 0, 1])),
                (f"(1d3-1)d{sides}[fire]", (d(3) - 1) @ d(sides)),
            ]
        )
    (a, x), (b, y), (c, z) = (generated(rng, rng.randrange(depth)) for _ in range(3))
    return rng.choice(
        [
            (f"max({a}, {b})", icepool.highest(x, y)),
            (f"min({a},{b})+1", icepool.lowest(x, y) + 1),
            (f"abs(({a})-({b}))", abs(x - y)),
            (f"ceil(({a})/4+({b})/3)", icepool.map(lambda i, j: ceil(Fraction(i, 4) + Fraction(j, 3)), x, y)),
            (f"round(({a})/2)", x.map(lambda i: floor(i / 2 + 0.5))),
            (f"{{{a},{b},{c}}}kh2", icepool.map(lambda *each: sum(sorted(each)[1:]), x, y, z)),
            (f"({a}, {b}, {c})dh1dl1", icepool.map(lambda *each: sorted(each)[1], x, y, z)),
        ]
    )


@pytest.mark.parametrize("seed", few(range(60), 20))
def test_generated_notation_against_icepool(seed):
    text, die = generated(random.Random(seed), 2)
    assert dict(odds(text)) == oracle.of_die(die), text
    assert odds(spelled(formula(text))) == odds(text)
    for each in range(5):
        assert (result := roll(text, seed=each)).total in die.outcomes() and f"= {result.total}" in repr(result)


@pytest.mark.parametrize(
    ("text", "die"),
    [
        ("3d4!!kh2", d(4).explode(depth=24).pool(3).highest(2).sum()),
        ("3d4!!>=4cs>=6", 3 @ d(4).explode(depth=24).map(lambda face: int(face >= 6))),
        ("2d4!p", 2 @ d(4).map(lambda face: face if face < 4 else 4 + icepool.Die([0, 1, 2, 3]).explode(depth=24))),
    ],
    ids=str,
)
def test_dice_that_add_into_themselves_or_penetrate(text, die):
    exact, rolled = odds(text), Counter(each.total for each in roll(f"{text} times 1000", seed=1))
    assert all(abs(exact[outcome] - chance) < 1e-11 for outcome, chance in oracle.of_die(die).items())
    assert oracle.close(rolled[exact.median] / 1000, exact[exact.median], 1000)


@pytest.mark.parametrize(
    "text",
    [
        "(1d10000*9)d6",
        "(1d4-3)d6",
        "2d{1,9999999}",
        "2d6!pkh1",
        "2d6f1",
        "2d{3,3}!",
        "max(1d6)",
        "{4d6}kh3",
        "floor((1d4/2)d6)",
    ],
)
def test_refusals(text):
    with pytest.raises(WodmagicError):
        roll(text)


@pytest.mark.parametrize(
    ("keeps", "window"),
    [("kh1", (3, 4)), ("kl3", (0, 3)), ("kh4", (0, 4)), ("dl1kl1", (1, 2)), ("dh1kh2", (1, 3)), ("dh4", (0, 0))],
)
def test_any_window_of_a_group_against_icepool(keeps, window):
    wanted = icepool.map(lambda *each: sum(sorted(each)[slice(*window)]), d(4), 2 @ d(3), d(6) - 3, 3)
    assert dict(odds(f"{{1d4,2d3,1d6-3,3}}{keeps}")) == oracle.of_die(wanted)

from itertools import permutations

import icepool
import pytest
from icepool import d4, d6, d8, d10, d20

from tests import oracle
from wodmagic import odds, roll

FATE = icepool.Die([-1, 0, 1])


@pytest.mark.parametrize(
    ("phrase", "die"),
    [
        *[(f"{n}d{s}", n @ icepool.d(s)) for n in (0, 1, 2, 3, 7) for s in (1, 2, 3, 6, 20)],
        *[(f"{n}d6kh{k}", d6.highest(n, k)) for n, k in ((1, 1), (4, 3), (9, 2), (3, 3))],
        *[(f"{n}d8kl{k}", d8.lowest(n, k)) for n, k in ((2, 1), (5, 4), (6, 3))],
        ("20d10kh5", d10.highest(20, 5)),
        ("100d6", 10 @ (10 @ d6)),
        ("5d6dh2", d6.lowest(5, 3)),
        ("5d6dl1dh1", d6.middle(5, 3)),
        ("6d4kh4kl2", d4.pool(6)[2:4].sum()),
        ("3d6ro<=2", 3 @ d6.reroll([1, 2], depth=1)),
        ("3d6rr1", 3 @ d6.reroll([1], depth="inf")),
        ("2d8rr>=7ro1", 2 @ d8.reroll([7, 8], depth="inf").map({1: d8})),
        ("4d6ro1kh3", d6.reroll([1], depth=1).highest(4, 3)),
        ("7d10>=6", 7 @ (d10 >= 6)),
        ("5d10<=3", 5 @ (d10 <= 3)),
        ("5d10kh3cs>=8", (0 + (d10 >= 8)).highest(5, 3)),
        ("4dF+1", 4 @ FATE + 1),
        ("4dFkh2", FATE.highest(4, 2)),
        ("(1d8+2)*2-1d4", (d8 + 2) * 2 - d4),
        ("1d20/1d4*2", d20 // d4 * 2),
        ("(1d6-4)/2", (d6 - 4) // 2),
        ("-1d6+10-2*3", -d6 + 4),
        ("30d6-20d8", 30 @ d6 - 20 @ d8),
        ("1d20+1d4 dis", d20.lowest(2) + d4),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_agrees_exactly_with_icepool(phrase, die):
    assert odds(phrase) == oracle.of_die(die)


@pytest.mark.parametrize(
    ("phrase", "die"),
    [
        ("1d6!", d6.explode(depth=30)),
        ("4d4!+1d6!", 4 @ d4.explode(depth=40) + d6.explode(depth=30)),
        ("3d10!>=9", 3 @ d10.explode([9, 10], depth=30)),
        ("5d10!cs>=8", 5 @ d10.explode(depth=20).map(lambda total: total // 10 + (total % 10 >= 8))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_explosions_agree_with_icepool_up_to_the_stated_tail(phrase, die):
    ours = odds(phrase)
    assert 0 < ours.tail < 1e-12
    assert all(abs(ours[total] - die.probability(total)) < 1e-14 for total in die)
    assert "tail" not in repr(ours)


@pytest.mark.parametrize(
    "modifiers", [*permutations(["!", "ro1", "kh1"]), *permutations(["!", "rr2", "dl1"], 2)], ids="".join
)
@pytest.mark.parametrize("counting", ["", "cs>=3"])
def test_every_order_of_modifiers_agrees_with_rolling_every_face(modifiers, counting):
    phrase = "2d4" + "".join(modifiers) + counting
    (rolled, cut), exact = oracle.by_rolling(phrase, most_dice=8), odds(phrase)
    assert cut < 0.01
    assert all(-1e-14 <= exact[total] - rolled.get(total, 0) <= cut for total in {*exact, *rolled})


@pytest.mark.parametrize("phrase", ["3d4kh2ro1", "3d3ro1dl1ro3", "3d4dh5", "2d4kh9"])
def test_finite_orders_agree_exactly(phrase):
    assert oracle.by_rolling(phrase) == (odds(phrase), 0)


def test_dropped_rerolled_and_exploded_dice_stay_visible():
    result = roll("3d6ro1!dl1", dice=[1, 6, 3, 2, 5])
    assert [(die.face, die.was, die.kept, die.exploded) for die in result.dice] == [
        (2, (1,), False, False),
        (6, (), True, True),
        (3, (), True, False),
        (5, (), True, False),
    ]
    assert result.total == 14 and "[(1>2)] [6!] [3] [5]" in repr(result)


def test_a_dc_judges_the_total():
    result = roll("2d6+1 dc 9", dice=[4, 3])
    assert (result.outcome, result.total, result.margin, result.favourable) == ("failure", 8, -1, False)


def test_a_sum_of_d10s_says_how_to_roll_a_pool():
    assert "5d10 diff 3" in repr(roll("5d10"))

import random
from collections import Counter
from fractions import Fraction
from math import ceil, floor

import icepool
import pytest

from tests import oracle
from wodmagic import Rule, WodmagicError, encounter, explore, house_rule, odds, roll, table, throw
from wodmagic.core.rules.formula import spelled
from wodmagic.core.rules.rule import RULES
from wodmagic.syntax.dice.notation import formula

d = icepool.d


def chances(die):
    return {outcome: Fraction(weight, die.denominator()) for outcome, weight in die.items() if weight}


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


@pytest.mark.parametrize("seed", range(60))
def test_generated_notation_against_icepool(seed):
    text, die = generated(random.Random(seed), 2)
    assert dict(odds(text)) == chances(die), text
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
    assert all(abs(exact[outcome] - chance) < 1e-11 for outcome, chance in chances(die).items())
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


def test_a_round_of_attacks_against_icepool():
    def damage(natural, bless):
        return 2 @ d(8) + 4 if natural >= 19 else d(8) + 4 if natural > 1 and natural + bless + 7 >= 22 else 0

    wanted = 2 @ icepool.map(damage, d(20).pool(2).lowest(1).sum(), d(4))
    assert dict(odds("dnd attack +7 1d8+4 slashing ac 22 disadvantage bless crit 19 attacks 2")) == chances(wanted)


def test_agile_deadly_strikes_against_icepool():
    def strike(bonus):
        def damage(natural):
            degree = sum(natural + bonus >= each for each in (9, 18, 28)) + (natural == 20) - (natural == 1)
            return 2 * (d(6) + 2) + d(8) if degree >= 3 else d(6) + 2 if degree == 2 else 0

        return d(20).map(damage)

    assert dict(odds("pf2e attack +9 1d6+2 ac 18 attacks 3 agile deadly d8")) == chances(
        strike(9) + strike(5) + strike(1)
    )


def test_a_rounds_card_has_one_row_for_each_attack():
    assert repr(roll("dnd attack +7 1d8+4 ac 15 attacks 3", dice=[2, 12, 5, 3])).splitlines()[1:5] == [
        "[2]  2 + 7 = 9 against AC 15: a miss, 0 damage",
        "[12✓] [5]  12 + 7 = 19 against AC 15: a hit, 5+4 = 9 damage",
        "[3]  3 + 7 = 10 against AC 15: a miss, 0 damage",
        "9 damage — 0 + 9 + 0",
    ]


@pytest.mark.parametrize(
    ("keeps", "window"),
    [("kh1", (3, 4)), ("kl3", (0, 3)), ("kh4", (0, 4)), ("dl1kl1", (1, 2)), ("dh1kh2", (1, 3)), ("dh4", (0, 0))],
)
def test_any_window_of_a_group_against_icepool(keeps, window):
    wanted = icepool.map(lambda *each: sum(sorted(each)[slice(*window)]), d(4), 2 @ d(3), d(6) - 3, 3)
    assert dict(odds(f"{{1d4,2d3,1d6-3,3}}{keeps}")) == chances(wanted)


def test_a_characters_own_action():
    scene = encounter("game dnd5e\npc Bruna: like fighter 5\nnpc Owlbear\nnpc Skeleton: resists slashing\nnpc Wyvern")
    assert scene.odds("Bruna Extra Attack vs Owlbear") == odds("dnd attack +7 2d6+4 ac 13 crit 19 attacks 2")
    assert scene.odds("Bruna Greatsword vs Skeleton") == odds("dnd attack +7 2d6+4 ac 13 crit 19") // 2
    assert scene.roll("Wyvern Stinger vs Bruna", dice=[15, 1, 1, *[2] * 7, 20]).outcome == 6 + 7
    assert scene.cast["Bruna"].health == 44
    with pytest.raises(WodmagicError, match="Owlbear"):
        scene.odds("Bruna Greatsword")


def test_two_builds_are_said_to_cross():
    said = repr(odds("dnd attack +7 2d6+4 ac 10..22 # plain; dnd attack +2 2d6+14 ac 10..22 # power"))
    assert "`power` is higher at AC 10 to 17, and `plain` is higher at AC 18 to 22" in said


@pytest.mark.parametrize(
    "phrase",
    [
        "dnd attack +7 1d8+4 ac 15",
        "pf2e save +8 dc 21 6d6 basic",
        "2d6 vs 1d12",
        "max(1d8,1d6)",
        "(1d4)d6",
        "3d6 at most 10",
    ],
)
def test_each_gets_sliders(phrase):
    explorer = explore(phrase)
    assert explorer.controls and explorer.result == odds(explorer.phrase) == odds(phrase)
    explorer.close()


def test_odds_are_values():
    die = odds("1d6")
    assert die + die == sum([die, die]) == die.repeat(2) == odds("2d6") != 2 * die == odds("2*1d6")
    assert (7 - die, die - 1, die // 2, -die) == (die, odds("1d6-1"), odds("1d6/2"), odds("-1d6"))
    assert die.combine(die, max) == odds("2d6kh1") and die.given(lambda face: face > 2) == odds("1d6rr<=2")
    assert die.map(lambda face: "odd" if face % 2 else "even") == {"odd": 0.5, "even": 0.5}
    assert (die.at_most(2), die.median, die.quantile(0.9), die.std) == (
        Fraction(1, 3),
        3,
        6,
        pytest.approx((35 / 12) ** 0.5),
    )
    assert 0 < odds("1d6!").tail < (odds("1d6!") + odds("1d6!")).tail == 1 - sum(odds("1d6!").repeat(2).values())
    assert "1d6 + 1" in repr(die + 1) and "True" in repr(die.map(lambda face: face > 2))


@pytest.mark.parametrize(
    "ask",
    [
        lambda a: a / 2,
        lambda a: a + 0.5,
        lambda a: a // (a - 1),
        lambda a: a.given(lambda _: False),
        lambda a: a + odds("7 diff 3"),
        lambda a: a.map(3),
        lambda a: a.quantile(90),
    ],
)
def test_what_odds_cannot_do(ask):
    with pytest.raises(WodmagicError):
        ask(odds("1d6"))


def test_a_table_shows_statistics():
    assert "4 3.42" in " ".join(repr(odds("1..4d6 show std")).split())


@pytest.mark.parametrize(
    "make",
    [
        lambda: odds("2d6"),
        lambda: odds("7 diff 3"),
        lambda: odds("2d6; 1d12"),
        lambda: table("1..4 diff 2"),
        lambda: table("1..4 diff 1..3"),
        lambda: encounter("A: 2 diff 1").forecast(),
    ],
)
def test_plots_are_titled_and_labelled(make):
    from matplotlib.figure import Figure

    ax = Figure().subplots()
    assert make().plot(ax) is ax and ax.get_title() and ax.get_xlabel() and ax.get_ylabel() and ax.has_data()


def test_a_house_rules_error_is_its_own_and_it_may_have_a_built_in_rules_name():
    rules = dict(RULES)

    @house_rule
    class Cofd(Rule):
        def start(self):
            return throw(1, 6, lambda faces: 1 // (faces[0] - faces[0]))

    try:
        for ask in roll, odds:
            with pytest.raises(WodmagicError, match=r"house rule raised ZeroDivisionError.*line \d+: `return throw"):
                ask("cofd")
    finally:
        RULES.clear()
        RULES.update(rules)


def test_chronicles_of_darkness():
    assert roll("cofd 2 rote again 9", dice=[3, 9, 10, 8, 2]).successes == 3
    assert odds("nwod 1 willpower noagain").of("successes") == odds("4d10>=8")
    assert odds("cofd 2-3") == odds("cofd chance") and odds("cofd 3").of("successes").mean == pytest.approx(1)

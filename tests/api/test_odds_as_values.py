"""Odds in arithmetic, in tables and in plots."""

from fractions import Fraction

import pytest

from wodmagic import WodmagicError, encounter, odds, table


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

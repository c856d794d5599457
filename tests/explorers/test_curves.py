"""The curve beside an explorer's odds, and what its page is given."""

from fractions import Fraction
from itertools import product

import pytest

from tests.notebook.clicks import click
from wodmagic import explore, odds
from wodmagic.core.telling.blocks import Bars, Curve, Histogram, flat
from wodmagic.notebook.explorers import following as module


def curves(explorer):
    return [block for block in flat(explorer._saved()) if isinstance(block, Curve) and block.actions]


def lines(curve):
    return {name: [each and each.value for each in line] for name, line in curve.series}


def at_least(dice, sides, target):
    return Fraction(sum(sum(faces) >= target for faces in product(range(1, sides + 1), repeat=dice)), sides**dice)


CELL = "%%explore\nslider dice: 1..3 from 2\nslider target: 3, 5, 7\nBig: $diced6 >= $target\nSmall: $diced4 >= $target"


def test_it_has_a_line_for_each_phrase_and_a_click_moves_the_slider(notebook):
    explorer = notebook(CELL)
    (curve,) = curves(explorer)
    assert lines(curve) == {
        "Big": [at_least(n, 6, 3) for n in (1, 2, 3)],
        "Small": [at_least(n, 4, 3) for n in (1, 2, 3)],
    }
    assert curve.mark == 1
    click(explorer._panel, str(curve.actions[2]), "along target")
    (curve,) = curves(explorer)
    assert (explorer.controls["dice"].value, curve.xs, curve.mark) == (3, [3, 5, 7], 0)
    assert lines(curve)["Small"] == [at_least(3, 4, target) for target in (3, 5, 7)]
    click(explorer._panel, str(curve.actions[2]))
    assert explorer.controls["target"].value == 7
    assert "no longer there" in click(explorer._panel, "slide 3 target")


def test_chances_and_means_have_a_curve_each(notebook):
    chances, means = curves(notebook("%%explore\nslider n: 1..2\nSum: $nd6\nHit: $nd6 >= 4"))
    assert (chances.chances, lines(chances)) == (True, {"Hit": [at_least(1, 6, 4), at_least(2, 6, 4)]})
    assert (means.chances, lines(means)) == (False, {"Sum": [3.5, 7]})


def test_a_long_slider_is_thinned_and_keeps_its_mark(notebook):
    (curve,) = curves(notebook("%%explore\nslider n: 1..500 from 137\n1d4+$n"))
    assert len(curve.xs) <= 41 and curve.xs[curve.mark] == 137 and curve.xs == sorted(curve.xs)
    assert lines(curve)["mean total"] == [x + 2.5 for x in curve.xs]


def test_a_pin_has_a_line_unless_it_differs_only_along_the_curve():
    explorer = explore("1..3d6 >= 4; 2d4 >= 4; 3d6 >= 4")
    wanted = {f"1..3d{sides} >= 4": [at_least(n, sides, 4) for n in (1, 2, 3)] for sides in (6, 4)}
    assert lines(curves(explorer)[0]) == wanted
    click(explorer._panel, "unpin", "pin")
    explorer.controls["sides"].value = 4
    assert lines(curves(explorer)[0]) == wanted


def test_it_is_worked_out_again_only_when_something_else_has_changed(notebook):
    calls, bonus = [], [0]

    def damage(dice=1, sides=4):
        calls.append(dice)
        return f"{dice}d{sides}+{bonus[0]}"

    explorer = explore(damage, dice=(1, 3))
    calls.clear()
    explorer.controls["dice"].value = 2
    assert calls == [2]
    bonus[0] = 1
    explorer.controls["dice"].value = 3
    assert lines(curves(explorer)[0]) == {"mean total": [3.5, 6, 8.5]}


def test_a_function_that_prints_has_no_curve_and_one_that_fails_has_a_blank():
    assert not curves(explore(lambda dice=1: print(dice) or f"{dice}d6", dice=(1, 3)))
    assert lines(curves(explore(lambda n=1: f"{2 // n}d6", n=(0, 2)))[0]) == {"mean total": [None, 7, 3.5]}


def test_a_move_on_the_page_is_painted_before_the_curve_follows(notebook, monkeypatch):
    explorer = notebook(CELL)
    monkeypatch.setattr(module, "is_answering_a_widget", lambda: True)
    with module.LOCK:
        explorer.controls["target"].value = 5
        explorer.controls["target"].value = 7
        assert explorer.result[0].chance == at_least(2, 6, 7) != lines(curves(explorer)[0])["Big"][1]
    explorer._curve.timer.join()
    assert lines(curves(explorer)[0])["Big"] == [at_least(n, 6, 7) for n in (1, 2, 3)]


def test_what_is_too_large_is_left_out_and_said(notebook):
    explorer = notebook("%%explore\nslider n: 2, 3, 9000\n$nd1000kh2 >= 1000\naim 99%")
    assert [each is None for each in lines(curves(explorer)[0])["“yes”"]] == [False, False, True]
    assert "looked only as far as n 3" in repr(explorer)
    assert "99% is not settled" in repr(explorer) and "not reached" not in repr(explorer)


def test_named_outcomes_and_a_yes_or_no_have_a_chart_each(notebook):
    text = repr(notebook("%%explore\nMove: 2d6: 6- miss, 7-9 partial, 10+ full\nHigh: 2d6 has a 6"))
    assert "41.7%" in text and "30.6%" in text and "–" not in text


@pytest.mark.parametrize("phrase", ["2d6 >= 8", "2d6 dc 8"])
def test_a_page_shows_the_whole_distribution_with_the_successes_lit(phrase):
    (chart,) = [block for block in explore(phrase).page_chart({}) if isinstance(block, Bars | Histogram)]
    wanted = [(str(total), Fraction(6 - abs(total - 7), 36), total >= 8) for total in range(2, 13)]
    assert [(bar.label, bar.amounts[0].value, bar.tone == "good") for bar in chart.bars] == wanted


@pytest.mark.parametrize(
    ("phrase", "wanted"),
    [
        ("2 coins has exactly 1 tails", [("1/4", False), ("1/2", True), ("1/4", False)]),
        ("draw 2 from {5 blue, 3 red} all red", [("5/14", False), ("15/28", False), ("3/28", True)]),
        ("draw 2 from {5 blue, 3 red} has no red", [("5/14", True), ("15/28", False), ("3/28", False)]),
    ],
)
def test_a_page_shows_how_many_there_are_of_the_name_that_is_asked_about(phrase, wanted):
    (chart,) = [block for block in explore(phrase).page_chart({}) if isinstance(block, Bars | Histogram)]
    assert [(str(bar.amounts[0].value), bar.tone == "good") for bar in chart.bars] == wanted


def test_pages_and_sliders_have_names_of_their_own():
    def sneak_attack(dice=1):
        return odds(f"{dice}d6")

    titled = explore("2d6 # Luck"), explore("2d6"), explore(sneak_attack), explore(lambda dice=1: "1d6")
    assert [each.page_title() for each in titled] == ["Luck", "Variations on 2d6", "Sneak attack", "Odds by dice"]
    names = ["first dice", "first die's sides", "second dice", "second die's sides", "plus"]
    assert list(explore("max(1d8, 1d6)+1").controls)[:5] == names
    assert list(explore("2d6 vs 1d12").controls) == ["dice", "sides", "vs dice", "vs sides"]
    assert explore("1d4+1..3d6").page_axis() == "second dice"

"""`aim 75%`. Each figure here is that of a die or two, and can be checked by hand."""

import pytest

from wodmagic import WodmagicError, explain, explore, odds, roll, table
from wodmagic.core.telling.blocks import Curve
from wodmagic.render import blocks_of


@pytest.mark.parametrize(
    ("phrase", "said", "marked"),
    [
        ("1..6 diff 1 aim 75%", "pool 2 — the first to reach 75%: it gives 75.0%", 2),
        ("1..6 diff 1, AIM at 75.1 % # aim 5%", "pool 3 — the first to reach 75.1%: it gives 87.5%", 3),
        ("1d20 dc 1..20 aim 3/4", "DC 6 — the last to reach 75%: it gives 75.0%", 6),
        ("1d4! >= 1..4 aim 0.75", "total 2 — the last to reach 75%", 2),
        ("1..2 diff 1 aim 90%", "90% is not reached — the best from pool 1 to 2 is 75.0%, at 2", None),
        ("1..2d6 has a 6 aim 30.6%", "is 30.56%, at 2", None),
        ("2..4 diff 1 aim 50%", "pool 2 — it gives 75.0%, and all from 2 to 4 reach 50%", 2),
        ("2d6 is 2..12 aim 12%", "total 6 — the first to reach 12%: it gives 13.9%, and 9 falls short again", 6),
        ("1d200 at most 1..200 aim 51%", "at most 102 — the first", 102),
        ("1..4 diff 1 # One; 1..4 diff 2 aim 50% # Two", "Two: pool 3 — the first to reach 50%", 1),
        ("1d4+0..3: 3- miss, 4+ hit aim 75%", "hit: plain number 2 — the first to reach 75%", 0),
    ],
)
def test_the_headline_says_where_a_range_reaches_it(phrase, said, marked):
    result = table(phrase)
    (curve,) = [block for block in blocks_of(result) if isinstance(block, Curve)]
    assert said in repr(result) and curve.aim
    assert marked == (None if curve.mark is None else curve.xs[curve.mark])


def test_two_ranges_have_an_answer_for_each_value_of_the_second():
    assert "1 1 50.0% 2 3 50.0% 3 none" in " ".join(repr(odds("1..3 diff 1..3 aim 50%")).split())


@pytest.mark.parametrize(
    ("ask", "phrase", "said"),
    [
        (odds, "7 diff 3 aim 75%", "looks along a range"),
        (odds, "1..3d6 aim 75%", "shows a number"),
        (odds, "1..2 hunger 0..1 diff 1..2 aim 75%", "one range"),
        (odds, "1..9 diff 3 aim 75", "Try `1..9 diff 3 aim 75%`"),
        (odds, "1..9 dif 3 aim 75%", "Try `1..9 diff 3 aim 75%`"),
        (odds, "1..9 diff 3 aim 120%", "up to 100%"),
        (odds, "1..9 diff 3 aim 1/0", "up to 100%"),
        (odds, "1..9 diff 3 aim 50% aim 60%", "one aim"),
        (roll, "7 diff 3 aim 75%", "belongs in `%odds`"),
        (roll, "2d6 >= 7 aim 75%", "belongs in `%odds`"),
        (explain, "2d6 >= 7 aim 75%", "belongs in `%odds`"),
        (explore, "3d6 aim 75%", "shows a number"),
        (explore, "sandbox 3 diff 2 aim 75%", "no chance to aim at"),
    ],
)
def test_it_is_refused_where_it_has_no_answer(ask, phrase, said):
    with pytest.raises(WodmagicError) as refused:
        ask(phrase)
    assert said in str(refused.value)


def test_an_explorers_aim_follows_its_other_sliders(notebook):
    cell = notebook(
        "%%explore\nslider difficulty: 1..2\nslider pool: 1..4\n$pool diff $difficulty\ncurve pool\naim 50%"
    )
    for explorer in cell, notebook("%explore 1..4 diff 1 aim 50%"):
        assert "pool 1 — it gives 50.0%" in repr(explorer)
        explorer.controls["difficulty"].value = 2
        assert "pool 3 — the first to reach 50%: it gives 50.0%" in repr(explorer)
        assert explorer.page_aim() == 0.5

"""`option(..., choices=[4, 6, 8])`."""

from fractions import Fraction

import pytest

from tests.notebook.clicks import click
from wodmagic import Rule, WodmagicError, explore, house_rule, odds, option, throw
from wodmagic.core.rules.rule import RULES
from wodmagic.notebook.commands.completion import phrase_words


@pytest.fixture(autouse=True)
def step_die():
    @house_rule
    class Stepped(Rule):
        sides: int = option(6, choices=[4, 6, 8, 12])
        bonus: int = option(0, choices=[-2, 0, 2])

        def start(self):
            return throw(1, self.sides, self.add)

        def add(self, faces):
            return faces[0] + self.bonus

    yield
    del RULES["stepped"]


def test_a_phrase_takes_only_those_numbers():
    assert [odds(each).mean for each in ("stepped", "stepped 8", "stepped sides 4 bonus -2")] == [3.5, 4.5, 0.5]
    for phrase in "stepped 5", "stepped sides 9..11":
        with pytest.raises(WodmagicError, match="`4`, `6`, `8` or `12`"):
            odds(phrase)
    assert phrase_words("stepped sides ", {}) == ["4", "6", "8", "12"]


def test_a_range_stands_for_those_that_lie_in_it():
    assert {key: each.mean for key, each in odds("stepped 5..20").items()} == {(6,): 3.5, (8,): 4.5, (12,): 6.5}
    assert "sides 8 — the first" in repr(odds("stepped 4..12 >= 5 aim 50%; stepped 4..8 >= 4"))


def test_its_slider_stops_only_at_them():
    explorer = explore("stepped 4..8")
    assert explorer.page_settings()["sides"][1] == [4, 6, 8]
    explorer.controls["sides"].value, explorer.controls["bonus"].value = 8, -2
    assert explorer.result.mean == odds(explorer.phrase).mean == Fraction(5, 2)
    click(explorer._panel, "view heat")
    assert len(explorer.result) == 9 and explorer.result == odds(explorer.phrase)


@pytest.mark.parametrize(
    "wrong", [{"choices": [4, 8]}, {"choices": [6, "a"]}, {"choices": [6, 7.5]}, {"choices": [6, 8], "low": 1}]
)
def test_a_wrong_declaration_is_refused(wrong):
    with pytest.raises(WodmagicError, match="choices"):
        option(6, **wrong)

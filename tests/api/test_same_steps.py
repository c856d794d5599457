"""A function that a house rule makes afresh is the same step as before, and one that differs never is."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from operator import itemgetter, le
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
import pytest

from wodmagic import Rule, choose, encounter, house_rule, odds, roll, throw
from wodmagic.core.rules.likeness import snapshot


def rule_of(start, **attributes):
    return house_rule(type("Mine", (Rule,), {"start": start, **attributes}))


def judged(again, faces):
    """Two dice, until both hit or both miss."""
    return again() if sum(faces) == 1 else sum(faces)


def with_a_lambda(least=5):
    return throw(2, 6, judged, with_a_lambda, read=lambda face: face >= least)


def with_a_closure(least=5):
    hits = [face >= least for face in range(7)]

    def then(faces):
        return judged(with_a_closure, [hits[face] for face in faces]) if then else None

    return throw(2, 6, then)


def with_partials():
    return throw(2, 6, partial(judged, partial(with_partials)), read=partial(le, 5))


def with_a_lambda_in_the_state():
    return throw(2, 6, judged, lambda: with_a_lambda_in_the_state(), read={5: 1, 6: 1}.__contains__)


@pytest.mark.parametrize("step", [with_a_lambda, with_a_closure, with_partials, with_a_lambda_in_the_state])
def test_a_loop_is_found_whatever_makes_its_functions(step):
    rule_of(lambda self: step())
    assert odds("mine") == {0: Fraction(4, 5), 2: Fraction(1, 5)}
    assert odds("mine is 2").chance == encounter("A: mine").forecast().steps["A"][2] == Fraction(1, 5)
    rule_of(lambda self: choose(0, step()))
    assert odds("mine").mean == Fraction(2, 5)


@dataclass(frozen=True)
class Noted:
    history: tuple = field(compare=False)


def test_what_python_takes_for_the_same_step_still_is():
    calls = []

    def then(noted, faces):
        calls.append(faces)
        return throw(1, 3, then, Noted(noted.history + faces)) if faces[0] == 1 else faces[0]

    assert odds(rule_of(lambda self: throw(1, 3, then, Noted(())))()).mean == Fraction(5, 2)


class Hit(NamedTuple):
    size: int


class Miss(NamedTuple):
    size: int


class Helper(Rule):
    def __init__(self, number):
        self.number = number

    def __repr__(self):
        return str(self.number)


def shown(value, faces):
    return repr(value)


@pytest.mark.parametrize(
    "values",
    [
        (1, 2),
        (1, True),
        (1, 1.0),
        ((1,), (True,)),
        ([1], (1,)),
        ({1: 2}, {1: 3}),
        (Hit(1), Miss(1)),
        (np.array([1]), np.array([2])),
        (SimpleNamespace(a=1), SimpleNamespace(a=2)),
        (Helper(1), Helper(2)),
        (itemgetter(0), itemgetter(1)),
    ],
)
@pytest.mark.parametrize(
    "made",
    [
        lambda value: throw(1, 2, lambda faces: repr(value)),
        lambda value: throw(1, 2, lambda faces, value=value: repr(value)),
        lambda value: throw(1, 2, partial(shown, value)),
        lambda value: throw(1, 2, max, read=lambda face: repr(value)),
    ],
)
def test_functions_of_different_values_are_kept_apart(made, values):
    rule = rule_of(lambda self: throw(1, 2, lambda faces: made(values[faces[0] - 1])))
    assert odds(rule()) == {repr(value): Fraction(1, 2) for value in values}


CELL = """
from wodmagic import Rule, choose, house_rule, throw
{setting}
def hit(face):
    return face >= {least}
def half(faces):
    return 2 * sum(face >= {least} for face in faces)
@house_rule
class Mine(Rule):
    def start(self):
        return choose(1, throw(1, 6, half)) if CHOOSES else throw(1, 6, sum, read=hit)
"""


@pytest.mark.parametrize(
    ("setting", "least", "change"),
    [
        ("LEAST = 3", "LEAST", "LEAST = 6"),
        ("LEAST = {'a': [3]}", "LEAST['a'][0]", "LEAST['a'][0] = 6"),
        ("def least(): return 3", "least()", "def least(): return 6"),
        ("class Rules: least = 3", "Rules.least", "Rules.least = 6"),
        ("class Box: pass\nbox = Box(); box.least = 3", "box.least", "box.least = 6"),
        ("import numpy; LEAST = numpy.array([3])", "int(LEAST[0])", "LEAST[0] = 6"),
        ("import types; mine = types.ModuleType('mine'); mine.least = 3", "mine.least", "mine.least = 6"),
        ("LEAST = 3", "globals()['LEAST']", "LEAST = 6"),
    ],
)
def test_a_change_between_runs_is_followed(setting, least, change):
    names = {}
    exec(CELL.format(setting=setting, least=least), names)
    scene = encounter("A: mine")
    for code, hits, chosen in ("", Fraction(2, 3), 2), (change, Fraction(1, 6), 1):
        exec(code, names)
        names["CHOOSES"] = False
        assert odds("mine")[1] == odds("mine is 1").chance == scene.forecast().steps["A"][1] == hits
        names["CHOOSES"] = True
        assert roll("mine", dice=[6] if chosen == 2 else []).outcome == chosen


def test_runs_of_an_unchanged_rule_share_what_is_solved():
    @house_rule
    class Usual(Rule):
        pool: int = 2

        def start(self):
            return choose(Hit(1), throw(self.pool, 6, partial(shown, Fraction(1, 2)), read=lambda face: Noted(face)))

    assert snapshot(Usual()) == snapshot(Usual()) != snapshot(Usual(3))

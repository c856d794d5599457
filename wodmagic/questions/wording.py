"""What a question asks, in words."""

from __future__ import annotations

from math import inf

from wodmagic.core.rules.formula import Handful, spelled

from .clauses import SHAPES
from .conditions import Compared, Condition, Holding, Joined, Measure, Not, Outcome, Pattern, Rival
from .number_words import PLACE_NAMES, compared_in_words, faces_in_words, numbers_in_words, so_many
from .question import Question
from .things.wording import as_a_hand, asks


def _pattern(test: Pattern) -> str:
    feature, numbers = test.feature, test.numbers
    if feature == "showing":
        return f"{so_many(numbers, 'die shows', 'dice show')} {faces_in_words(test.faces)}"
    if feature == "others":
        return f"every die shows {faces_in_words(test.faces)}"
    if feature == "alike" and numbers.spans[0][1] == 1:
        return "the dice are all different"
    if feature == "alike" and numbers.spans[0][1] == inf:
        return so_many(numbers, "die is alike", "dice are alike")
    if feature == "kinds":
        return "the dice are all alike" if numbers.spans == ((1, 1),) else so_many(numbers, "face shows", "faces show")
    if feature == "pairs":
        return so_many(numbers, "face shows", "faces show") + " more than once"
    return f"{_pattern_called(test)} is {numbers_in_words(numbers)}"


def _pattern_called(test: Pattern) -> str:
    names = {"alike": "largest set of like dice", "run": "longest run", "die": f"{PLACE_NAMES[test.place]} die"}
    return f"the {names.get(test.feature, f'{test.feature} die')}"


def called(question: Question, number: Measure | Pattern | Rival) -> str:
    """One side of a comparison."""
    if isinstance(number, Rival):
        return f"a throw of {spelled(number.dice)}"
    return _pattern_called(number) if isinstance(number, Pattern) else f"the {_measure_called(question, number)}"


def called_is(question: Question, number: Measure | Pattern | Rival) -> str:
    return measure_is(question, number) if isinstance(number, Measure) else f"{called(question, number)} is"


def _measure_called(question: Question, test: Measure) -> str:
    name = question.measure_name(test) or "result"
    dice = question.formula
    if name == "total" and isinstance(dice, Handful):
        if dice.counted is not None:
            return "count"
        if dice == Handful(1, dice.faces):
            return "face"
    return name


def measure_is(question: Question, test: Measure) -> str:
    """Such as `the successes are`."""
    name = _measure_called(question, test)
    return f"the {name} {'are' if name.endswith('s') else 'is'}"


def _is_about_one_thing(question: Question, test: Condition) -> bool:
    if not isinstance(test, Holding):
        return False
    return test.feature == "place" or in_words(question, test).startswith("it is ")


def in_words(question: Question, condition: Condition, within: str = "") -> str:
    """A clause that can follow "the chance that"."""
    if supply := question.supply:
        if named := as_a_hand(supply, condition):
            return named
        if isinstance(condition, Holding):
            return asks(supply, condition)
    assert not isinstance(condition, Holding)
    if isinstance(condition, Compared):
        left, right = called_is(question, condition.left), called(question, condition.right)
        return f"{left} {compared_in_words(condition.numbers)} {right}"
    if condition == SHAPES["full house"]:
        return "they are a full house (three or more alike, and a pair of another face)"
    if condition == Not(SHAPES["triple"]):
        return "no three dice are alike"
    if isinstance(condition, Pattern):
        return _pattern(condition)
    if isinstance(condition, Outcome):
        return f"it is “{condition.called}”"
    if isinstance(condition, Measure):
        return f"{measure_is(question, condition)} {numbers_in_words(condition.numbers)}"
    if isinstance(condition, Not):
        words = in_words(question, condition.part, "not")
        verb = next((verb for verb in (" is ", " are ") if verb in words and words.startswith(("the ", "it "))), "")
        if verb == " is " and " or " in words and _is_about_one_thing(question, condition.part):
            return words.replace(verb, f"{verb}neither ", 1).replace(" or ", " nor ")
        if verb and not isinstance(condition.part, Joined | Not):
            return words.replace(verb, f"{verb}not ", 1)
        return f"it is not so that {words}"
    words = f" {condition.word} ".join(in_words(question, part, condition.word) for part in condition.parts)
    return f"({words})" if within not in ("", condition.word) else words

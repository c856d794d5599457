"""The states of a rule.

A rule never rolls. It returns a step that says what to throw and which pure function says what follows:
`then(*args, result)`. Whatever is returned that is not a step is the end: an outcome, or a named tuple with an
`outcome` and further measures. Equal steps have equal futures, which is how the odds engine merges paths and finds
loops, so `args` should hold only what bears on the future.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from .dice import Hand
from .formula import Formula
from .survey import Survey

Step = Any  # Throw, Play, Tick, Choice, or any hashable end
Then = Callable[..., Step]

ROUNDS = "rounds"


class Throw(NamedTuple):
    """Throw dice and go on with their summary, or with a formula's total.

    With `again`, the dice are rerolls: they replace those of `who`'s last throw that have these readings.
    """

    dice: Hand | Survey | Formula
    then: Then
    args: tuple[Any, ...] = ()
    who: str = ""
    again: tuple[Hashable, ...] = ()


class Play(NamedTuple):
    """Play another step to its end and go on with that. Its odds are solved once and shared."""

    step: Step
    then: Then
    args: tuple[Any, ...] = ()


class Tick(NamedTuple):
    """Add to a running measure that does not bear on the future, then go on with `then(*args)`.

    Ticks inside a Play are not counted.
    """

    measure: str
    amount: int
    then: Then
    args: tuple[Any, ...] = ()


class Goal(NamedTuple):
    """What a house rule plays for: one of its `favourable` outcomes, or with none of those the highest mean."""

    favourable: frozenset[str] = frozenset()
    outcomes: tuple[str, ...] = ()


class Choice(NamedTuple):
    """Go on with the option that is worth most: the first, among equals.

    A game's `goal` is the outcomes to reach, and its options lead to no further choice. A house rule's is a Goal.
    """

    options: tuple[Step, ...]
    goal: frozenset[str] | Goal
    names: tuple[tuple[str, ...], ...] = ()  # for each option of a house rule, outermost first; empty text for none


class Stuck(NamedTuple):
    """Where the odds engine puts the chance of a loop that nothing leaves."""

    step: Step


TAIL = Stuck(None)  # an end that the odds leave out: a rule whose outcomes never end stops there
STEPS = frozenset({Throw, Play, Tick, Choice})


def outcome_of(end: Any) -> Any:
    return getattr(end, "outcome", end)


def added_up(steps: tuple[Step, ...], before: int = 0, end: Any = 0) -> Step:
    """Play each step in turn, and end in the sum of their outcomes. The odds engine adds their odds up at once."""
    before += outcome_of(end)
    return Play(steps[0], added_up, (steps[1:], before)) if steps else before


def itself(result: Any) -> Any:
    """The `then` of a throw whose result is the end."""
    return result

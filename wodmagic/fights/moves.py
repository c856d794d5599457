"""The moves that a fight's rules are written in.

A creature is a few small frozen parts. A rule is a chain: a generator that yields moves and is sent their answers. It
may depend on nothing but its arguments and those answers, which must be hashable, because the runners remember where
each answer leads. So look at the least that you need, and give a piece of work its own chain: once that has returned,
only its result is remembered.
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass
from functools import wraps
from types import GeneratorType
from typing import Any, Concatenate, NamedTuple, ParamSpec

from wodmagic.core.rules.steps import Step

P = ParamSpec("P")
Answer = Any  # its type goes by the move that was yielded, which a generator's type cannot say
Moves = Generator[object, Answer, Answer]
View = Callable[..., Answer]
Arguments = tuple[object, ...]


class Reading(NamedTuple):
    """Something about one part of a creature: `view(part, *args)`. It must make sense of any value of that part."""

    part: int
    view: View
    args: Arguments = ()

    def of(self, value: object) -> Answer:
        return self.view(value, *self.args)


class Look(NamedTuple):
    who: int
    reading: Reading


class Change(NamedTuple):
    """Replace a part by `change(part, *args)`. The answer is `view(before, after)`, or None without a view."""

    who: int
    part: int
    change: View
    args: Arguments = ()
    view: View | None = None

    def of(self, before: object) -> tuple[object, Answer]:
        after = self.change(before, *self.args)
        return after, self.view(before, after) if self.view else None


class Pick(NamedTuple):
    """The creature that passes every test and has the lowest rank, the first among equals. None if there is none.

    A rank is a whole number of 0 or more. With `random`, all who pass are as likely. With both, it is random in the
    trials that are `Spreading`.
    """

    among: tuple[int, ...]
    tests: tuple[Reading, ...]
    rank: Reading | None = None
    random: bool = False


class Spreading(NamedTuple):
    """Whether this trial spreads its attacks, in a simulation of both tactics at once. No other runner meets it."""


class HowMany(NamedTuple):
    """How many pass the test."""

    among: tuple[int, ...]
    test: Reading


class Thrower(NamedTuple):
    """Whose dice some are, and what to call them when they are asked for. A `{}` in that is the name of `about`."""

    who: int | Aside | None
    what: str
    about: int | Aside | None = None
    dice: str | None = None  # the `who` of their throws. None is for all that no other thrower claims


class Consult(NamedTuple):
    """Ask a live creature's player. The answer is the option that is taken, counted from 1, or 0 for none.

    Only play meets it, since nobody is live in a forecast. A `{}` in the text is the name of `about`.
    """

    who: int
    text: str
    options: tuple[str, ...] = ("Yes",)
    about: int | Aside | None = None


class RollDice(NamedTuple):
    """Play an ordinary step, whose dice are thrown `by` these, or else by the game master. The answer is its end.

    An end that is `held` may only be passed on, told, or read with `recalled`. A simulation then charts the chains that
    carry it once, and not once for every end.
    """

    step: Step
    by: tuple[Thrower, ...]
    held: bool = False


@dataclass(frozen=True)
class Held:
    """What a simulation answers in place of an end that it holds."""

    number: int


class Recall(NamedTuple):
    held: Held
    view: View
    args: Arguments

    def of(self, end: object) -> object:
        return self.view(*self.args, end)


class Initiative(NamedTuple):
    """Order the turns by a step for each creature, the highest total first, and equal ones as in `precedence`."""

    steps: tuple[Step, ...]
    precedence: tuple[int, ...]

    def order(self, totals: list[int]) -> tuple[int, ...]:
        return tuple(sorted(self.precedence, key=totals.__getitem__, reverse=True))


class NextTurn(NamedTuple):
    """Whose turn it is, or None when the rounds have run out. Play pauses here."""


class MoveUp(NamedTuple):
    """Put a creature just before the present turn."""

    who: int


class Tell(NamedTuple):
    """Leave an event for the story, with the dice rolled since the last one. Only play reads it."""

    event: object


class Call(NamedTuple):
    """Run another chain. The answer is what it returns."""

    function: View
    args: Arguments

    def moves(self) -> Moves:
        moves = self.function(*self.args)
        return moves if type(moves) is GeneratorType else _returning(moves)


def _returning(result: object) -> Moves:
    yield from ()
    return result


MOVES = frozenset({Look, Change, Pick, Spreading, HowMany, RollDice, Recall, Initiative, NextTurn, MoveUp, Call})


def chain(function: Callable[P, object]) -> Callable[P, Call]:
    """Calling a chain gives the move that runs it. If it returns a move, that move's answer is its own."""

    @wraps(function)
    def call(*args: P.args, **keywords: P.kwargs) -> Call:
        if keywords:
            raise TypeError(f"The chain {function.__name__} takes its arguments by position, not by keyword.")
        return Call(function, args)

    return call


@chain
def recalled(end: object, view: View, args: Arguments) -> object:
    """It returns `view(*args, end)`, for the end of a roll that may be held."""
    return Recall(end, view, args) if isinstance(end, Held) else view(*args, end)


SHARED: set[View] = set()


def shared_chain(function: Callable[P, object]) -> Callable[P, Call]:
    """A chain that many callers run alike. In a crowd it is charted once, not once for each. They do not nest."""
    SHARED.add(function)
    return chain(function)


class Aside:
    """A creature's place that only events use. All are equal, so that chains which differ in nothing else are one.

    A forecast therefore meets only one of them, and a move that used the place would act on the wrong creature.
    """

    __slots__ = ("_place",)

    def __init__(self, place: int) -> None:
        self._place = place

    def tell(self, event: Callable[Concatenate[int, P], object], *args: P.args, **keywords: P.kwargs) -> Tell:
        """The move that leaves an event, whose first field is the place."""
        return Tell(event(self._place, *args, **keywords))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Aside)

    def __hash__(self) -> int:
        return 0


def place_of(who: object) -> int:
    """For play alone, where an Aside is the creature that it says."""
    place = who._place if isinstance(who, Aside) else who
    assert isinstance(place, int)
    return place


class Turns(NamedTuple):
    """Where the order of turns stands."""

    order: tuple[int, ...]
    taken: int  # of this round
    rounds_left: int | None  # that may still begin

    def following(self) -> Turns | None:
        """With the next turn begun."""
        if self.taken < len(self.order):
            return Turns(self.order, self.taken + 1, self.rounds_left)
        if self.rounds_left == 0:
            return None
        return Turns(self.order, 1, None if self.rounds_left is None else self.rounds_left - 1)

    @property
    def current(self) -> int:
        return self.order[self.taken - 1]

    def moved_up(self, who: int) -> Turns:
        if who == self.current:
            return self
        others = [each for each in self.order if each != who]
        at = others.index(self.current)
        return Turns((*others[:at], who, *others[at:]), at + 2, self.rounds_left)

"""The steps that a house rule returns, made fit for the engines.

A user writes a lambda wherever one is handy, reads globals, and never tells `choose` what the rule hopes for. The
engines need steps that are equal just when their futures are, and a Choice that knows its goal. So each step is adopted
as it leaves the rule's code. It then carries all that, and is the same under a question or in a scene.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property, lru_cache, partial, wraps
from itertools import groupby
from typing import Any

from ..errors import WodmagicError
from .dice import Hand
from .likeness import likeness, snapshot
from .steps import Choice, Goal, Step, Then, Throw

_MOST_REMEMBERED = 500


def going_on(then: Then, state: tuple[Any, ...], faces: Any) -> Step:
    """The `then` of a house rule's throw, until it is adopted."""
    return then(*state, faces)


def adopting(start: Callable[..., Step]) -> Callable[..., Step]:
    """A house rule's `start`, with its step and all that follow adopted."""

    @wraps(start)
    def adopted(rule: Any, /, *args: Any, **keywords: Any) -> Step:
        own = start.__get__(rule, type(rule)) if hasattr(start, "__get__") else start
        return _Run(rule).adopted(own(*args, **keywords))

    return adopted


@lru_cache(maxsize=64)
def _edition(_snapshot: Hashable) -> object:
    """A stand-in that is quick to compare."""
    return object()


class _Run:
    """All that follows from one call of `start`."""

    def __init__(self, rule: Any) -> None:
        self.rule = rule
        self.goal = Goal(frozenset(rule.favourable), tuple(rule.outcomes))
        self._keys: dict[Hashable, tuple[Hashable, Any]] = {}
        self._readings: dict[Hashable, _Reading] = {}

    @cached_property
    def edition(self) -> object:
        """Two runs have the same one if nothing that the rule can read has changed, and then share what is solved."""
        return _edition(snapshot(self.rule))

    def adopted(self, step: Step) -> Step:
        """A step that another run has adopted, as when a rule goes on with `self.start()`, changes hands."""
        if type(step) is Choice and type(step.goal) is Goal:
            return Choice(tuple(map(self.adopted, step.options)), self.goal, step.names)
        if type(step) is not Throw:
            return step
        if step.then is going_on:
            then, state = step.args
        elif type(step.then) is Onward:
            then, state = step.then.function, step.then.state
        else:
            return step
        return Throw(self._hand(step.dice), Onward(self, then, state))

    def _hand(self, hand: Any) -> Any:
        dice = hand.groups[0]
        if dice.read is int:
            return hand
        read = dice.read.function if type(dice.read) is _Reading else dice.read
        key = self.key_of(read), dice.sides
        reading = self._readings.get(key) or _remember(self._readings, key, _Reading(read, dice.sides))
        return Hand((dice._replace(read=reading),))

    def key_of(self, function: Any) -> Hashable:
        """A function keeps the key that it first had, even if it fills a list or a cache as it runs."""
        owner = getattr(function, "__self__", None)
        if owner is self.rule and hasattr(function, "__func__"):
            function = function.__func__
        place = id(function), owner is self.rule
        known = self._keys.get(place)
        if known is None:
            known = _remember(self._keys, place, (_Key((likeness(function, self.rule), place[1])), function))
        return known[0]


def _remember(memory: dict[Hashable, Any], key: Hashable, value: Any) -> Any:
    if len(memory) >= _MOST_REMEMBERED:
        memory.clear()
    memory[key] = value
    return value


class _Key:
    """Compares by its `key`, which is hashed only once."""

    def __init__(self, key: Hashable) -> None:
        self.key, self._hash = key, hash(key)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Key) and self.key == other.key


class _Reading:
    """A `read` function. It equals any that makes the same of every face."""

    def __init__(self, function: Callable[[int], Any], sides: int) -> None:
        self.function, self.sides = function, sides

    def __call__(self, face: int) -> Any:
        return self.function(face)

    @cached_property
    def _key(self) -> _Key:
        runs = groupby(map(self.function, range(1, self.sides + 1)))
        return _Key(tuple((likeness((reading,), self), len(list(faces))) for reading, faces in runs))

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Reading) and self._key == other._key


class Onward:
    """A `then` function with its state. It equals any that does the same."""

    __slots__ = ("_key", "_run", "function", "state")

    def __init__(self, run: _Run, function: Then, state: tuple[Any, ...]) -> None:
        self._run, self.function, self.state = run, function, state
        self._key: Hashable = None

    def __call__(self, faces: Any) -> Step:
        return self._run.adopted(self.function(*self.state, faces))

    def _keyed(self) -> Hashable:
        """A roll that meets no choice never asks."""
        run = self._run
        try:
            hash(self.state)
        except TypeError:
            raise WodmagicError(
                "A throw's `state` holds something that can change, such as a list or a dict.",
                advice="Use numbers, names and tuples: `tuple(kept)` makes a tuple of a list.",
            ) from None
        self._key = run.edition, run.key_of(self.function), likeness(self.state, run.rule)
        return self._key

    def __hash__(self) -> int:
        return hash(self._key or self._keyed())

    def __eq__(self, other: object) -> bool:
        return type(other) is Onward and (self._key or self._keyed()) == (other._key or other._keyed())

    def __reduce__(self) -> tuple[Any, ...]:
        """In a pickled roll it is only a record of what was called."""
        return partial, (self.function, *self.state)

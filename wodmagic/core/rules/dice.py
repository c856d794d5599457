"""Dice as a rule asks for them, and as they lie on the table."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import Any, NamedTuple


class Dice(NamedTuple):
    """Some dice of one sort. `read` says what a face means; faces that mean the same are solved as one."""

    number: int
    sides: int
    kind: str = ""
    read: Callable[[int], Hashable] = int


def collect(seen: tuple[Any, ...], reading: Any) -> tuple[Any, ...]:
    """The fold that forgets only the order of the dice."""
    return tuple(sorted((*seen, reading)))


class Hand(NamedTuple):
    """Dice thrown together, and folded one at a time into the summary that the rule needs.

    The summary must not depend on the order of the dice. The smaller it is, the faster the odds.
    """

    groups: tuple[Dice, ...]
    fold: Callable[[Any, Any], Hashable] = collect
    start: Hashable = ()


class Special(NamedTuple):
    """How a kind of dice that a game sets apart is shown."""

    letter: str
    colour: tuple[int, int, int]


SPECIAL_DICE: dict[str, Special] = {}


class Die(NamedTuple):
    """A die after the roll. `was` holds the faces it showed before any reroll."""

    face: int
    sides: int
    kind: str = ""
    who: str = ""
    was: tuple[int, ...] = ()
    kept: bool = True
    exploded: bool = False

    def rerolled(self, face: int) -> Die:
        return self._replace(face=face, was=(*self.was, self.face))

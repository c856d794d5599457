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
    """A die after the roll.

    Attributes:
        face: What it shows.
        sides: How many sides it has.
        kind: What sets it apart, such as "hunger". It may be empty.
        who: Which part of the roll threw it, such as the defender. It may be empty.
        was: The faces that it showed before any reroll, the first one first.
        kept: False if it was dropped.
        exploded: Whether it brought another die.
        shows: For a coin, a card or the like, what it is, such as "heads". Its `face` is then the place of that name.

    Example:
        >>> from wodmagic import roll
        >>> [(die.face, die.kept) for die in roll("2d20kh1", dice=[4, 17]).dice]
        [(4, False), (17, True)]
    """

    face: int
    sides: int
    kind: str = ""
    who: str = ""
    was: tuple[int, ...] = ()
    kept: bool = True
    exploded: bool = False
    shows: str = ""

    def rerolled(self, face: int) -> Die:
        return self._replace(face=face, was=(*self.was, self.face))

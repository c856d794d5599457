"""One way through a rule, with every die that was thrown on it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from .dice import Die
from .steps import Then, outcome_of


class Beat(NamedTuple):
    """A step that was taken: its `then` and `args`, what it came to, and the places of its dice."""

    then: Then
    args: tuple[Any, ...]
    result: Any
    places: range


class Decision(NamedTuple):
    """A house rule's choice, as it was made."""

    names: tuple[str, ...]
    worths: tuple[tuple[int, int], ...]  # of each option, as a weight and its total
    taken: int
    is_chance: bool  # or else they are means
    places: range = range(0)  # of the dice that were thrown since the choice before


class Path(NamedTuple):
    end: Any
    dice: tuple[Die, ...]
    beats: tuple[Beat, ...]  # in the order finished
    counts: Mapping[str, int]
    draws: Mapping[int, int]  # for the place of each die thrown, which draw gave the face it shows
    drawn: tuple[int, ...] = ()  # every face, in the order thrown
    first_draws: Mapping[int, int] = {}  # as `draws`, before any reroll
    decisions: tuple[Decision, ...] = ()

    @property
    def outcome(self) -> Any:
        return outcome_of(self.end)

    def at(self, then: Then) -> list[Beat]:
        """The steps that went on with this function."""
        return [beat for beat in self.beats if beat.then == then]

    def yielding(self, kind: type) -> list[Beat]:
        """The steps that came to a result of this kind."""
        return [beat for beat in self.beats if isinstance(beat.result, kind)]

    def of(self, who: str) -> list[int]:
        """The places of one thrower's dice."""
        return [place for place, die in enumerate(self.dice) if die.who == who]

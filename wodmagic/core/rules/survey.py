"""Dice that are read one face at a time: how many 6s there are, then how many 5s, and so on down.

A pattern such as a pair or a run needs only a small summary that way, however many dice there are.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from math import inf
from typing import Any, NamedTuple

from .formula import Handful


class Showing(NamedTuple):
    """The dice that show one face."""

    face: int
    counts: tuple[int, ...]  # from each handful
    places: frozenset[int]  # those among them that the survey tells apart


class Survey(NamedTuple):
    """Handfuls that neither explode nor reroll, folded from the highest face to the lowest.

    The fold may or may not be told of a face that no die shows. Neighbouring faces that `read` alike are solved as one.
    """

    groups: tuple[Handful, ...]
    fold: Callable[[Any, Showing], Hashable]
    start: Hashable
    read: Callable[[int], Hashable] = int
    apart: tuple[int, ...] = ()  # the places, in the order thrown, of the dice that it tells apart
    enough: float = inf  # the fold takes any larger count of one face as it takes this one
    put_back: bool = True  # if not, a face of an Assortment is used up as it is drawn
    onward: bool = False  # a roll goes on drawing from what the survey before it left
    effort: float = 6  # roughly the microseconds of one fold
    final: Hashable = None  # if it has one, the summary that no further face changes

    def owners(self) -> list[int]:
        """For each die in the order thrown, the place of its handful."""
        return [at for at, dice in enumerate(self.groups) for _ in range(dice.number)]

    def summary(self, faces: Sequence[int]) -> Any:
        """Of one throw, whose faces are in the order thrown."""
        counts = {face: [0] * len(self.groups) for face in sorted(set(faces), reverse=True)}
        for face, owner in zip(faces, self.owners(), strict=True):
            counts[face][owner] += 1
        summary = self.start
        for face, numbers in counts.items():
            places = frozenset(place for place in self.apart if faces[place] == face)
            summary = self.fold(summary, Showing(face, tuple(numbers), places))
        return summary

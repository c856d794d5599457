"""Things that have names in place of numbers: coins, cards, marbles in a bag, and the faces of dice with symbols."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, NamedTuple

from .fields import ClauseNumber, as_typed
from .formula import Handful
from .rule import Rule

Form = Literal["coin", "card", "token", "symbols"]


@dataclass(frozen=True)
class Assortment(Sequence[int]):
    """The faces 1, 2, 3 and so on, each so many times. Each face stands for one kind of thing."""

    counts: tuple[int, ...]
    shown: tuple[str, ...]  # for each face
    form: Form

    @cached_property
    def _ends(self) -> list[int]:
        return list(accumulate(self.counts))

    def __len__(self) -> int:
        return self._ends[-1]

    def __getitem__(self, place: Any) -> Any:
        return bisect_right(self._ends, range(len(self))[place]) + 1

    def __iter__(self) -> Iterator[int]:
        return (face for face, count in self.by_face().items() for _ in range(count))

    def __contains__(self, face: object) -> bool:
        return face in self.by_face()

    def by_face(self) -> dict[int, int]:
        """How many there are of each that is there at all."""
        return {face: count for face, count in enumerate(self.counts, 1) if count}

    def place_of(self, face: int) -> int:
        """Of the last that has this face."""
        return self._ends[face - 1] - 1

    def without(self, face: int) -> Assortment:
        """Once one such thing is taken out."""
        return replace(self, counts=(*self.counts[: face - 1], self.counts[face - 1] - 1, *self.counts[face:]))


class Sort(NamedTuple):
    """What a name counts: for each face, how many times."""

    worths: tuple[int, ...]
    one: str
    many: str
    article: str = ""  # before `one`, where that is a noun

    def worth(self, face: int) -> int:
        return self.worths[face - 1]

    @property
    def as_one(self) -> str:
        return f"{self.article} {self.one}" if self.article else self.many

    def so_many(self, count: int) -> str:
        return f"{count:,} {self.one if count == 1 else self.many}"


class Suited(NamedTuple):
    rank: int
    suit: int


@dataclass(frozen=True)
class Supply:
    """What is drawn or tossed. Each handful has an Assortment for its faces, and a face means the same in all."""

    handfuls: tuple[Handful, ...] = ()
    words: tuple[str | ClauseNumber, ...] = field(default=(), compare=False)  # as typed
    sorts: Mapping[str, Sort] = field(default_factory=dict, compare=False)  # by each way to type a name
    charted: tuple[Sort, ...] = field(default=(), compare=False)
    cards: tuple[Suited, ...] = ()  # for each face of playing cards. Those of one rank are neighbours

    def __str__(self) -> str:
        return as_typed(self.words)

    @property
    def number(self) -> int:
        return sum(each.number for each in self.handfuls)

    @property
    def stocks(self) -> list[Assortment]:
        return [each.faces for each in self.handfuls if isinstance(each.faces, Assortment)]

    @property
    def form(self) -> Form:
        return self.stocks[0].form

    def likeness(self, face: int) -> int:
        """What two things share if they are alike."""
        return self.cards[face - 1].rank if self.cards else face


class NamedThings(Rule):
    """A rule that only draws from a supply, so that a question may ask what came out."""

    supply: Supply
    counting: str  # the name whose count is its outcome, where that is not the first

    @property
    def puts_back(self) -> bool:
        return True

    @property
    def sort(self) -> Sort:
        """That its outcome counts."""
        named = (each for each in self.supply.sorts.values() if each.many == self.counting)
        return next(named, self.supply.charted[0])

    def the_other_way(self) -> NamedThings:
        """Put back where this is not, and the other way round, if there is a choice."""
        return self

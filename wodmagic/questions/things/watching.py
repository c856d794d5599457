"""Following tests of named things through a survey. Each keeps the least that it must."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from math import inf
from typing import Any

from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.survey import Showing, Survey
from wodmagic.core.rules.things import NamedThings, Supply

from ..conditions import Holding

ACE = 14
SETS = ("alike", "pairs", "kinds")
_SUITS = 4


class _Gauge:
    """One test. A survey tells it of each face in turn, from the last to the first."""

    start: Hashable = 0
    enough = inf  # of one face: more would change nothing

    def __init__(self, test: Holding, supply: Supply) -> None:
        self.test, self.supply = test, supply

    def reading(self, face: int) -> Hashable:
        """All that matters about a face."""
        return self.supply.likeness(face)

    def after(self, state: Any, face: int, count: int, places: frozenset[int]) -> Hashable:
        raise NotImplementedError

    def number(self, state: Any) -> int:
        """That the test's numbers judge."""
        return int(state)


class _Count(_Gauge):
    def __init__(self, test: Holding, supply: Supply) -> None:
        super().__init__(test, supply)
        self.worths = test.worths()
        if min(self.worths) >= 0:
            self.enough = max(0, test.numbers.enough)

    def reading(self, face: int) -> Hashable:
        return self.worths[face - 1]

    def after(self, state: int, face: int, count: int, places: frozenset[int]) -> Hashable:
        return min(self.enough, state + count * self.worths[face - 1])


class _Place(_Count):
    def after(self, state: int, face: int, count: int, places: frozenset[int]) -> Hashable:
        return self.worths[face - 1] if self.test.places[0] % self.supply.number in places else state


class _Same(_Gauge):
    """Its state is the likeness of the one that was met first, and then whether the other has it too."""

    start = None

    def after(self, state: Any, face: int, count: int, places: frozenset[int]) -> Hashable:
        likeness = self.supply.likeness(face)
        for place in self.test.places:
            if place % self.supply.number in places:
                state = (likeness,) if state is None else state == (likeness,)
        return state  # type: ignore[no-any-return]


class _Sets(_Gauge):
    """Its state is the number so far, then the present likeness and how many have it."""

    start = (0, 0, 0)

    def after(self, state: tuple[int, int, int], face: int, count: int, places: frozenset[int]) -> Hashable:
        number, likeness, before = state
        if likeness != self.supply.likeness(face):
            before = 0
        now = before + count
        if self.test.feature == "alike":
            number = max(number, now)
        elif before < (2 if self.test.feature == "pairs" else 1) <= now:
            number += 1
        if number >= self.test.numbers.enough:
            return int(self.test.numbers.enough), 0, 0
        return (number, self.supply.likeness(face), now) if now and self.supply.cards else (number, 0, 0)

    def number(self, state: tuple[int, int, int]) -> int:
        return state[0]


class _OfCards(_Gauge):
    """Its state is the best so far, the cards that are still to come, and a lane for each suit or one for all."""

    lanes = _SUITS
    empty: Hashable = 0

    def __init__(self, test: Holding, supply: Supply) -> None:
        super().__init__(test, supply)
        self.start = 0, supply.number, (self.empty,) * self.lanes
        self.needed = test.numbers.enough
        self.all_or_nothing = test.numbers.spans == ((self.needed, inf),)

    def stepped(self, lane: Any, face: int, count: int) -> tuple[Hashable, int]:
        """The lane once so many show this face, and what it has come to."""
        raise NotImplementedError

    def promise(self, lane: Any) -> int:
        """The cards in it that could be a part of what is wanted."""
        raise NotImplementedError

    def after(self, state: Any, face: int, count: int, places: frozenset[int]) -> Hashable:
        best, left, lanes = state
        if not lanes:
            return best, 0, ()
        at, left = self.supply.cards[face - 1].suit % self.lanes, left - count
        lane, reached = self.stepped(lanes[at], face, count)
        lanes = (*lanes[:at], lane, *lanes[at + 1 :])
        if reached >= self.needed:
            return int(self.needed), 0, ()
        if not self.all_or_nothing:
            return max(best, reached), left, lanes
        return 0, left, tuple(each if self.promise(each) + left >= self.needed else self.empty for each in lanes)

    def number(self, state: Any) -> int:
        return int(state[0])


class _Suited(_OfCards):
    def _counts(self, face: int) -> bool:
        return all(sort.worth(face) for sort in self.test.sorts)

    def reading(self, face: int) -> Hashable:
        return self.supply.cards[face - 1].suit if self._counts(face) else None

    def stepped(self, lane: int, face: int, count: int) -> tuple[Hashable, int]:
        cards = lane + count if self._counts(face) else lane
        return cards, cards

    def promise(self, lane: int) -> int:
        return lane


class _SuitedRun(_OfCards):
    """A lane is the length of its run, that run's last rank, and whether there is an ace, which may also be low."""

    empty = (0, 0, False)

    def reading(self, face: int) -> Hashable:
        return face

    def stepped(self, lane: tuple[int, int, bool], face: int, count: int) -> tuple[Hashable, int]:
        (length, last, has_an_ace), rank = lane, self.supply.cards[face - 1].rank
        if last > rank + 1:
            length, last = 0, 0
        if count and last != rank:
            length, last, has_an_ace = length + 1, rank, has_an_ace or rank == ACE
        goes_on_to_the_ace = has_an_ace and last == 2 and length < ACE - 1
        return (length, last, has_an_ace), length + 1 if goes_on_to_the_ace else length

    def promise(self, lane: tuple[int, int, bool]) -> int:
        return lane[0] + 1 if lane[2] else lane[0]


class _AnyRun(_SuitedRun):
    lanes = 1

    def reading(self, face: int) -> Hashable:
        return self.supply.likeness(face)


_GAUGES: dict[str, type[_Gauge]] = {
    "count": _Count,
    "all": _Count,
    "place": _Place,
    "same": _Same,
    **dict.fromkeys(SETS, _Sets),
    "suited": _Suited,
    "run": _AnyRun,
    "suited run": _SuitedRun,
}


class ThingWatch:
    """Follows these tests in one draw, and the count that is the rule's outcome too if `adding`."""

    def __init__(self, rule: NamedThings, tests: Sequence[Holding], adding: bool) -> None:
        supply = rule.supply
        self.adding, self.number = adding, supply.number
        self.gauges = [_GAUGES[test.feature](test, supply) for test in dict.fromkeys(tests)]
        places = {place for test in tests for place in test.places}
        if not self.number or max(places, default=0) >= self.number:
            raise WodmagicError("Too few are drawn for that question. Draw more, or ask about an earlier one.")
        self._sort = rule.sort
        self.survey = Survey(
            supply.handfuls,
            self._fold,
            (tuple(gauge.start for gauge in self.gauges), 0),
            self.reading,
            tuple(sorted({place % self.number for place in places})),
            inf if adding else max((gauge.enough for gauge in self.gauges), default=0),
            rule.puts_back,
            effort=8 + 6 * len(self.gauges),
        )

    def reading(self, face: int) -> Hashable:
        return *(gauge.reading(face) for gauge in self.gauges), self._sort.worth(face) if self.adding else 0

    def _fold(self, summary: Any, showing: Showing) -> Hashable:
        (states, total), face, count = summary, showing.face, sum(showing.counts)
        pairs = zip(self.gauges, states, strict=True)
        states = tuple([gauge.after(state, face, count, showing.places) for gauge, state in pairs])
        return states, total + count * self._sort.worth(face) if self.adding else 0

    def passed(self, summary: Any) -> frozenset[Holding]:
        pairs = zip(self.gauges, summary[0], strict=True)
        return frozenset(gauge.test for gauge, state in pairs if gauge.number(state) in gauge.test.numbers)

    def compared(self, _summary: Any) -> tuple[()]:
        return ()

    def total(self, summary: Any) -> int:
        return int(summary[1])

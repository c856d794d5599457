"""The working of pairs, full houses and the like: choose the ranks, and then the cards of each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import cycle
from typing import NamedTuple

from wodmagic.core.errors import in_words
from wodmagic.core.telling.maths import Maths, NoShortWay, added, comb, multiplied, whole
from wodmagic.core.telling.working import Work

from ..things.poker import FLUSH, HAND, STRAIGHT, STRAIGHT_FLUSH
from ..things.watching import SETS
from .dice import Cases
from .things import ThingEvent, all_draws

_MOST_CARDS = 8
_RANKS, _SUITS = 13, 4
_STRAIGHTS = 10  # by their lowest card, from the ace to the ten
_SETS_CALLED = {2: ("a pair", "pairs"), 3: ("three of a kind", "sets of three"), 4: ("four of a kind", "sets of four")}


class _Hands(NamedTuple):
    """All hands of one shape."""

    called: str
    how: str
    ways: Maths
    example: list[int]


def _face(rank: int, suit: int) -> int:
    """Both count from 0."""
    return rank * _SUITS + suit + 1


def _partitions(number: int, most: int) -> Iterator[tuple[int, ...]]:
    if not number:
        yield ()
    for first in range(min(number, most), 0, -1):
        yield from ((first, *rest) for rest in _partitions(number - first, first))


def _with_sets(sizes: tuple[int, ...]) -> _Hands:
    """`sizes` says how many cards there are of each rank."""
    factors, said, names, left = [], [], [], _RANKS
    for size, ranks in Counter(sizes).items():
        factors += [comb(left, ranks), comb(_SUITS, size) ** ranks]
        said.append(f"{ranks} of {left} ranks, with {size} of the {_SUITS} cards of {'each' if ranks > 1 else 'it'}")
        if size > 1:
            names.append(_SETS_CALLED[size][0] if ranks == 1 else f"{ranks} {_SETS_CALLED[size][1]}")
        left -= ranks
    suits = cycle(range(_SUITS))
    example = [_face(rank + rank // 2, next(suits)) for rank, size in enumerate(sizes) for _ in range(size)]
    return _Hands(in_words(names) or "no pair", f"Choose {', then '.join(said)}.", multiplied(factors), example)


def _with_no_pair() -> Iterator[_Hands]:
    """Five ranks are in a row or not, and of one suit or not."""
    ranks = {
        True: (whole(_STRAIGHTS), f"one of the {_STRAIGHTS} runs of five ranks", (0, 1, 2, 3, 4)),
        False: (comb(_RANKS, HAND) - _STRAIGHTS, f"five ranks that are none of the {_STRAIGHTS} runs", (0, 1, 2, 3, 5)),
    }
    suits = {
        True: (whole(_SUITS), "one suit for them all", 0),
        False: (whole(_SUITS) ** HAND - _SUITS, "a suit for each, but not the same for all", 1),
    }
    called = {(True, True): "a straight flush", (True, False): "a plain straight", (False, True): "a plain flush"}
    for in_a_row, (rank_ways, which_ranks, example) in ranks.items():
        for suited, (suit_ways, which_suits, odd_suit) in suits.items():
            faces = [_face(rank, 0 if rank else odd_suit) for rank in example]
            how = f"Choose {which_ranks}, and then {which_suits}."
            yield _Hands(called.get((in_a_row, suited), "only a high card"), how, rank_ways * suit_ways, faces)


def by_hands(asked: ThingEvent, work: Work) -> Maths:
    number, others = asked.supply.number, [test for test in asked.tests if test.feature not in SETS]
    if not asked.supply.cards or asked.put_back or number > _MOST_CARDS:
        raise NoShortWay
    if others and not (number == HAND and set(others) <= {STRAIGHT, FLUSH, STRAIGHT_FLUSH}):
        raise NoShortWay
    shapes = list(map(_with_sets, _partitions(number, _SUITS)))
    if others:
        shapes[-1:] = _with_no_pair()
    cases: Cases[_Hands] = Cases()
    for hands in shapes:
        cases.add(hands, asked.fits(hands.example))
    draws = all_draws(asked, work)
    counts = [
        work.step(f"Count the hands with {each.called}. {each.how}", f"ways({each.called})", each.ways, is_chance=False)
        for each in cases.to_count
    ]
    says = f"{'Add these up, and divide' if counts[1:] else 'Divide'} by the number of all draws."
    return asked.concluded(work, added(counts) / draws, says, cases.by_opposite)

"""The exact odds of a survey: each face in turn is dealt to any number of the dice that have none yet."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from math import comb, prod
from typing import Any, NamedTuple

from wodmagic.core.results.odds import Weights
from wodmagic.core.rules.survey import Showing, Survey

from .budget import Meter, multiplying

Counts = tuple[int, ...]  # a number for each heap of dice


class _Heap(NamedTuple):
    """Dice that the survey cannot tell from each other."""

    owner: int
    number: int
    place: int | None = None


def surveyed(survey: Survey, meter: Meter) -> Weights:
    owners = survey.owners()
    heaps = [_Heap(owners[place], 1, place) for place in survey.apart]
    for at, dice in enumerate(survey.groups):
        heaps.append(_Heap(at, dice.number - sum(owners[place] == at for place in survey.apart)))
    total = prod(len(dice.faces) ** dice.number for dice in survey.groups)
    each = 0.4 + multiplying(total.bit_length(), total.bit_length() // 4)

    # For each summary so far, and each count of the dice that are left, the ways to deal the others.
    states: dict[Any, dict[Counts, int]] = {survey.start: {tuple(heap.number for heap in heaps): 1}}
    unused = [len(survey.groups[heap.owner].faces) for heap in heaps]
    known: dict[Counts, dict[Counts, list[tuple[Counts, Counts, int]]]] = {}  # most faces are dealt alike
    for face, by_handful in _faces(survey, meter):
        sides = [by_handful[heap.owner] for heap in heaps]
        unused = [before - now for before, now in zip(unused, sides, strict=True)]
        deals = known.setdefault((*sides, *map(bool, unused)), {})
        for left in set().union(*states.values()) - deals.keys():
            deals[left] = _deals(left, sides, unused, each, meter)
        after: dict[Any, dict[Counts, int]] = defaultdict(dict)
        for summary, lefts in states.items():
            meter.spend(each * sum(len(deals[left]) for left in lefts))
            onward: dict[Counts, dict[Counts, int]] = {}
            for left, weight in lefts.items():
                for dealt, rest, ways in deals[left]:
                    if dealt not in onward:
                        onward[dealt] = after[survey.fold(summary, _showing(survey, heaps, face, dealt))]
                    onward[dealt][rest] = onward[dealt].get(rest, 0) + weight * ways
            meter.spend(6 * len(onward))
        states = after
    return Weights({summary: sum(lefts.values()) for summary, lefts in states.items()}, total)


def _faces(survey: Survey, meter: Meter) -> Iterator[tuple[int, list[int]]]:
    """From the highest down, one of each run of faces that read alike, and how many sides of each handful it holds."""
    meter.spend(3 * sum(len(dice.faces) for dice in survey.groups))
    sides = [Counter(dice.faces) for dice in survey.groups]
    for _, run in groupby(sorted(set().union(*sides), reverse=True), survey.read):
        faces = list(run)
        yield faces[0], [sum(each[face] for face in faces) for each in sides]


def _deals(
    left: Counts, sides: list[int], unused: list[int], each: float, meter: Meter
) -> list[tuple[Counts, Counts, int]]:
    """How many of each heap may show this face, how many that leaves, and in how many ways."""
    options = list(map(_how_many_may_show, left, sides, unused))
    meter.spend((3 + each) * prod(map(len, options)))
    deals = []
    for dealt in product(*options):
        rest = tuple(number - taken for number, taken in zip(left, dealt, strict=True))
        deals.append((dealt, rest, prod(map(comb, left, dealt)) * prod(map(pow, sides, dealt))))
    return deals


def _how_many_may_show(left: int, sides: int, unused: int) -> Sequence[int]:
    """Of a heap's dice that are left, when so many of their sides have this face and so many have lower ones."""
    if not sides:
        return [0]
    if not unused:
        return [left]
    return range(left + 1)


def _showing(survey: Survey, heaps: list[_Heap], face: int, dealt: Counts) -> Showing:
    counts, places = [0] * len(survey.groups), []
    for heap, number in zip(heaps, dealt, strict=True):
        counts[heap.owner] += number
        if number and heap.place is not None:
            places.append(heap.place)
    return Showing(face, tuple(counts), frozenset(places))

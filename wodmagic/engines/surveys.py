"""The exact odds of a survey: each face in turn is dealt to any number of the dice that have none yet."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, product
from math import comb, perm, prod
from operator import getitem
from typing import Any, NamedTuple

from wodmagic.core.results.odds import Weights
from wodmagic.core.rules.survey import Showing, Survey
from wodmagic.core.rules.things import Assortment

from .budget import Meter, multiplying

Counts = tuple[int, ...]  # a number for each heap of dice
_MANY = 50  # dice


class _Heap(NamedTuple):
    """Dice that the survey cannot tell from each other."""

    owner: int
    number: int
    place: int | None = None


def surveyed(survey: Survey, meter: Meter) -> Weights:
    faces = list(_faces(survey, meter))
    if _counts_only_a_few_of_many(survey, len(faces)):
        return _by_the_few(survey, faces, meter)
    owners = survey.owners()
    heaps = [_Heap(owners[place], 1, place) for place in survey.apart]
    for at, dice in enumerate(survey.groups):
        heaps.append(_Heap(at, dice.number - sum(owners[place] == at for place in survey.apart)))
    in_order = pow if survey.put_back else perm
    total = prod(in_order(len(dice.faces), dice.number) for dice in survey.groups)
    each = 0.4 + multiplying(total.bit_length(), total.bit_length() // 4)

    # For each summary so far, and each count of the dice that are left, the ways to deal the others.
    states: dict[Any, dict[Counts, int]] = {survey.start: {tuple(heap.number for heap in heaps): 1}}
    unused = [len(survey.groups[heap.owner].faces) for heap in heaps]
    known: dict[Counts, dict[Counts, list[tuple[Counts, Counts, int]]]] = {}  # most faces are dealt alike
    for face, by_handful in faces:
        sides = [by_handful[heap.owner] for heap in heaps]
        unused = [before - now for before, now in zip(unused, sides, strict=True)]
        deals = known.setdefault((*sides, *map(bool, unused)), {})
        for left in set().union(*states.values()) - deals.keys():
            deals[left] = _deals(left, sides, unused, survey.put_back, each, meter)
        after: dict[Any, dict[Counts, int]] = defaultdict(dict)
        for summary, lefts in states.items():
            most = _deals_that_matter(survey, heaps, summary, face)
            meter.spend(each * sum(len(deals[left][:most]) for left in lefts))
            onward: dict[Counts, dict[Counts, int]] = {}
            for left, weight in lefts.items():
                for dealt, rest, ways in deals[left][:most]:
                    if dealt not in onward:
                        onward[dealt] = after[survey.fold(summary, _showing(survey, heaps, face, dealt))]
                    onward[dealt][rest] = onward[dealt].get(rest, 0) + weight * ways
            meter.spend(survey.effort * len(onward))
        states = {summary: lefts for summary, lefts in after.items() if survey.final is None or summary != survey.final}
    weights = {summary: sum(lefts.values()) for summary, lefts in states.items() if lefts}
    if settled := total - sum(weights.values()):
        weights[survey.final] = settled
    return Weights(weights, total)


def _deals_that_matter(survey: Survey, heaps: list[_Heap], summary: Any, face: int) -> int | None:
    """How many, from the smallest, or None for all. The throws that end in the final summary are all the others."""
    if survey.final is None or heaps[1:]:
        return None
    enough = int(survey.enough)
    return enough if survey.fold(summary, Showing(face, (enough,), frozenset())) == survey.final else None


def _counts_only_a_few_of_many(survey: Survey, faces: int) -> bool:
    number = survey.groups[0].number
    is_one_heap = len(survey.groups) == 1 and not survey.apart
    if survey.final is not None and number <= faces:
        return False  # with so many faces, it is quicker to drop the throws that are settled
    return is_one_heap and survey.put_back and number > max(_MANY, 4 * survey.enough)


def _by_the_few(survey: Survey, faces: list[tuple[int, list[int]]], meter: Meter) -> Weights:
    """The throws in which `enough` dice or more show a face are all throws, less those in which fewer do.

    So only a few dice are ever dealt. The rest may show any of the faces that were left open.
    """
    (dice,), enough = survey.groups, int(survey.enough)
    states: dict[tuple[Any, int, int], int] = {(survey.start, dice.number, 0): 1}  # by summary, dice left, open sides
    for face, (sides,) in faces:
        meter.spend(8 * len(states) * (enough + 1))
        after: dict[tuple[Any, int, int], int] = defaultdict(int)
        for (summary, left, open_sides), weight in states.items():
            full = survey.fold(summary, Showing(face, (enough,), frozenset()))
            after[full, left, open_sides + sides] += weight
            for count in range(min(enough, left + 1)):
                ways = weight * comb(left, count) * sides**count
                after[survey.fold(summary, Showing(face, (count,), frozenset())), left - count, open_sides] += ways
                after[full, left - count, open_sides] -= ways
        states = {state: weight for state, weight in after.items() if weight}
    total = len(dice.faces) ** dice.number
    meter.spend(len(states) * multiplying(total.bit_length(), total.bit_length()))
    weights: dict[Any, int] = defaultdict(int)
    for (summary, left, open_sides), weight in states.items():
        weights[summary] += weight * open_sides**left
    return Weights({summary: weight for summary, weight in weights.items() if weight}, total)


def _sides(faces: Sequence[int], meter: Meter) -> Counter[int]:
    """How many show each face."""
    if isinstance(faces, Assortment):
        return Counter(faces.by_face())
    meter.spend(3 * len(faces))
    return Counter(faces)


def _faces(survey: Survey, meter: Meter) -> Iterator[tuple[int, list[int]]]:
    """From the highest down, one of each run of faces that read alike, and how many sides of each handful it holds."""
    sides = [_sides(dice.faces, meter) for dice in survey.groups]
    for _, run in groupby(sorted(set().union(*sides), reverse=True), survey.read):
        faces = list(run)
        yield faces[0], [sum(each[face] for face in faces) for each in sides]


def _deals(
    left: Counts, sides: list[int], unused: list[int], put_back: bool, each: float, meter: Meter
) -> list[tuple[Counts, Counts, int]]:
    """How many of each heap may show this face, how many that leaves, and in how many ways.

    What is not put back comes from one stock, whatever its heap.
    """
    options = list(map(_how_many_may_show, left, sides, unused))
    meter.spend((3 + each) * prod(map(len, options)))
    choices = list(map(_choices, left, options))
    deals = []
    for dealt in product(*options):
        if not put_back and not sum(left) - unused[0] <= sum(dealt) <= sides[0]:
            continue
        rest = tuple(number - taken for number, taken in zip(left, dealt, strict=True))
        showings = prod(map(pow, sides, dealt)) if put_back else perm(sides[0], sum(dealt))
        deals.append((dealt, rest, prod(map(getitem, choices, dealt)) * showings))
    return deals


def _choices(left: int, counts: Sequence[int]) -> dict[int, int]:
    """The ways to choose each of these counts, which follow one another. Each comes cheaply from the last."""
    ways = {counts[0]: comb(left, counts[0])}
    for count in counts[1:]:
        ways[count] = ways[count - 1] * (left - count + 1) // count
    return ways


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

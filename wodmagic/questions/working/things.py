"""The working of a draw: a tree for a few, and C(n, k) for more."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from math import prod
from typing import NamedTuple

from wodmagic.core.errors import in_words
from wodmagic.core.rules.things import Assortment
from wodmagic.core.telling.maths import Maths, NoShortWay, comb, multiplied, stated
from wodmagic.core.telling.working import Cell, Chips, Tree, Work
from wodmagic.engines.working.counting import MOST_TERMS, split_chance, splits, summed

from ..conditions import Condition, Holding, holds, tests_in
from ..number_words import PLACE_NAMES
from ..question import Question
from ..wording import in_words as condition_in_words
from .dice import Cases, Concluding

_MOST_LEAVES = 9
_MOST_GROUPS = 6
_MOST_CASES = 5000


class Lot(NamedTuple):
    """The things in one stock that the condition does not tell apart."""

    face: int  # of one of them
    size: int
    called: str


class ThingEvent(Concluding):
    """A condition on named things. `name` is what the formulas call it."""

    def __init__(self, question: Question, condition: Condition, name: str) -> None:
        assert question.supply
        self.question, self.condition, self.supply = question, condition, question.supply
        self.name, self.words = name, condition_in_words(question, condition)
        self.tests = [test for test in tests_in(condition) if isinstance(test, Holding)]
        self.watch = question.watch(False)
        self.put_back = self.watch.survey.put_back

    def fits(self, faces: Sequence[int]) -> bool:
        seen = self.question.seen_in(self.watch, self.watch.survey.summary(faces))
        return holds(self.condition, partial(self.question.passes, seen))

    def groups(self, stock: Assortment) -> list[Lot]:
        alike: dict[object, list[int]] = {}
        for face in stock.by_face():
            alike.setdefault(self.watch.reading(face), []).append(face)
        if len(alike) > _MOST_GROUPS:
            raise NoShortWay
        groups = [
            Lot(faces[0], sum(stock.counts[face - 1] for face in faces), self._called(stock, faces))
            for faces in alike.values()
        ]
        return sorted(groups, key=lambda group: group.called.startswith(("other", "not ")))

    def _called(self, stock: Assortment, faces: list[int]) -> str:
        if len(faces) == 1 or (len(faces) == 2 and not self.supply.cards):
            return in_words([stock.shown[face - 1] for face in faces], "or")
        sorts = dict.fromkeys(sort for test in self.tests for sort in test.sorts)
        whole = [sort for sort in self.supply.sorts.values() if [*filter(sort.worth, stock.by_face())] == faces]
        of = [sort.one for sort in sorts if sort.worth(faces[0])]
        return whole[0].one if whole else " and ".join(of) or "other"


def by_branches(asked: ThingEvent, work: Work) -> Maths:
    """One thing after another. Only those are followed that the condition is about."""
    supply, apart = asked.supply, asked.watch.survey.apart
    places = list(apart if all(test.places for test in asked.tests) else range(supply.number))
    groups = asked.groups(supply.stocks[0])
    if supply.handfuls[1:] or not places or len(groups) ** min(len(places), 9) > max(_MOST_LEAVES, len(groups)):
        raise NoShortWay
    paths: list[Maths] = []

    def branches(before: tuple[Lot, ...], chances: tuple[Maths, ...]) -> Iterator[Tree]:
        gone = () if asked.put_back else before
        for group in (each for each in groups if each.size > gone.count(each)):
            chance = stated(group.size - gone.count(group)) / stated(len(supply.stocks[0]) - len(gone))
            drawn = (*before, group)
            if len(drawn) < len(places):
                yield Tree(Cell(group.called, "plain"), "", chance, list(branches(drawn, (*chances, chance))))
                continue
            faces = dict(zip(places, (each.face for each in drawn), strict=True))
            fits = asked.fits([faces.get(place, group.face) for place in range(supply.number)])
            if fits:
                paths.append(multiplied([*chances, chance]))
            yield Tree(Cell(group.called, "lit" if fits else ""), "", chance)

    tree = Tree(Cell("Start", "plain"), branches=list(branches((), ())))
    return asked.concluded(work, summed(paths), _how_to_follow(asked, places), False, None, [tree])


def _how_to_follow(asked: ThingEvent, places: list[int]) -> str:
    says = ""
    if len(places) < asked.supply.number:
        named = in_words([f"the {PLACE_NAMES.get(place, 'last')}" for place in places])
        says = f"Only {named} {'matter' if places[1:] else 'matters'}, and any place is like any other. "
    if len(places) == 1:
        return f"{says}Each of the {len(asked.supply.stocks[0]):,} is as likely as any other. Add up the lit branches."
    if asked.put_back:
        says += "The tree follows them one at a time, and each has the same chances as the one before. "
    else:
        says += "The tree follows them one at a time. None is put back, so each comes from one fewer. "
    return f"{says}Multiply along each path that ends lit, and add those up."


def by_choices(asked: ThingEvent, work: Work) -> Maths:
    """Add up each way to share those that are drawn among the groups."""
    supply = asked.supply
    if asked.watch.survey.apart:
        raise NoShortWay
    groups = [asked.groups(stock) for stock in supply.stocks]
    shares = [list(splits(handful.number, len(each))) for handful, each in zip(supply.handfuls, groups, strict=True)]
    if prod(map(len, shares)) > _MOST_CASES:
        raise NoShortWay
    cases: Cases[list[Counter[Lot]]] = Cases()
    for share in product(*shares):
        case = [Counter(dict(zip(*each, strict=True))) for each in zip(groups, share, strict=True)]
        if asked.put_back or all(count <= group.size for group, count in case[0].items()):
            cases.add(case, asked.fits([group.face for each in case for group in each.elements()]))
    opposite, counted = cases.by_opposite, cases.to_count
    if len(counted) > MOST_TERMS:
        raise NoShortWay
    cells = [Cell(_spelled(case), "" if opposite else "lit") for case in counted]
    picture = [Chips(cells)] if cells else []
    opening = "It is shorter to work out the opposite. " if opposite else ""
    if asked.put_back:
        chances = [_chances_of_one(asked, place, each, work) for place, each in enumerate(groups)]
        terms = [multiplied(map(split_chance, ([*each.values()] for each in case), chances)) for case in counted]
        says = (
            "Each term is one of the cases shown. Its powers say how many there are of each kind, "
            "and its other factors choose which ones those are."
        )
        return asked.concluded(work, summed(terms), opening + says, opposite, None, picture)
    draws = all_draws(asked, work)
    terms = [multiplied(comb(stated(group.size), count) for group, count in case[0].items()) for case in counted]
    sizes = in_words([f"{group.size:,} × {group.called}" for group in groups[0]])
    says = f"There are {sizes}. For each case shown, choose so many out of each kind, and multiply."
    ways = work.step(opening + says, "ways", summed(terms), None, picture, is_chance=False)
    return asked.concluded(work, ways / draws, "Divide by the number of all draws.", opposite)


def all_draws(asked: ThingEvent, work: Work) -> Maths:
    size, number = len(asked.supply.stocks[0]), asked.supply.number
    says = f"The order does not matter, and any {number} of the {size:,} are as likely as any other {number}."
    return work.step(says, "draws", comb(stated(size), number), is_chance=False)


def _spelled(case: list[Counter[Lot]]) -> str:
    return "; ".join(", ".join(f"{count} × {group.called}" for group, count in each.items() if count) for each in case)


def _chances_of_one(asked: ThingEvent, place: int, groups: list[Lot], work: Work) -> list[Maths]:
    size = len(asked.supply.stocks[place])
    of = f" on a die of kind {place + 1}" if asked.supply.handfuls[1:] else ""
    chances = []
    for group in groups:
        says = f"The chance of “{group.called}”{of} is {group.size:,} in {size:,}, each time."
        chances.append(work.step(says, f"P({group.called}{of})", stated(group.size) / stated(size)))
    return chances

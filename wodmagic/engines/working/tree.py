"""Any rule as the tree of its throws, from its own steps."""

from __future__ import annotations

from functools import reduce
from typing import Any, NamedTuple

from wodmagic.core.rules.dice import Hand
from wodmagic.core.rules.formula import Handful, Keep, evaluated, handfuls, kept_places, spelled, thrown_once
from wodmagic.core.rules.path import Decision
from wodmagic.core.rules.steps import Choice, Goal, Play, Step, Then, Throw, Tick, outcome_of
from wodmagic.core.rules.survey import Survey
from wodmagic.core.telling.blocks import Block, Listing, worded
from wodmagic.core.telling.choices import weighed
from wodmagic.core.telling.maths import Maths, NoShortWay, whole
from wodmagic.core.telling.working import MOST_STEPS, Cell, Event, Tree, Work

from ..budget import Meter
from ..odds import chosen, decided
from .counting import Combination, Heap, all_throws, combinations, in_groups, spanned
from .states import Backward, End, Ways, reachable

_MOST_BRANCHES = 120
_MOST_VISITED = 3000  # combinations, in all its throws
_EXAMPLES = 3
_MOST_CHOICES = 24  # that are listed


def by_tree(work: Work, start: Step, event: Event) -> Maths:
    made: list[Decision] = []
    first = _next_throw(start, made)
    opening = [("At the start", decision) for decision in made]
    if type(first) is not Throw:
        says, listing = _choices(opening)
        says = f"No dice are thrown, so the result is certain.{says}"
        return work.step(says, event.symbol, whole(event.worth(first)), None, listing)
    return _Throws(work, event).solved(first, opening)


def _choices(made: list[tuple[str, Decision]]) -> tuple[str, list[Block]]:
    """A sentence and a table about a house rule's choices, each of which comes with when it is made."""
    if not made:
        return "", []
    aim = "chance of a favourable end" if made[0][1].is_chance else "mean"
    rows = [[when, *weighed(decision)] for when, decision in made[:_MOST_CHOICES]]
    if len(made) > _MOST_CHOICES:
        rows.append([f"and {len(made) - _MOST_CHOICES} more", "", ""])
    says = f" Where it has a choice, it takes the best {aim}, which the table gives in brackets."
    return says, [Listing(["When", "It takes", "Over"], rows)]


def _next_throw(step: Step, made: list[Decision]) -> Step:
    """The next Throw, or the end. A house rule's choices on the way are added to those `made`."""
    while True:
        if type(step) is Choice and isinstance(step.goal, Goal):
            made.append(decided(step, step.goal, Meter()))
        step = chosen(step, Meter())
        if type(step) is Tick:
            step = step.then(*step.args)
        elif type(step) is not Play:
            return step
        elif type(inner := _next_throw(step.step, made)) is Throw:
            return Throw(inner.dice, _resumed, (inner.then, inner.args, step.then, step.args))
        else:
            step = step.then(*step.args, inner)


def _resumed(then: Then, args: tuple[Any, ...], outer: Then, outer_args: tuple[Any, ...], result: Any) -> Step:
    return Play(then(*args, result), outer, outer_args)


def heaps_of(dice: Any) -> list[Heap]:
    if isinstance(dice, Hand):
        return [Heap.of(group.number, range(1, group.sides + 1), group.read) for group in dice.groups]
    if isinstance(dice, Survey) or not thrown_once(dice):
        raise NoShortWay
    return [Heap.of(each.number, each.faces, int if each.modifiers else each.worth) for each in handfuls(dice)]


def result_of(dice: Any, faces: list[int]) -> Any:
    left = iter(faces)
    if isinstance(dice, Hand):
        return reduce(
            dice.fold, (group.read(next(left)) for group in dice.groups for _ in range(group.number)), dice.start
        )

    def worth(handful: Handful) -> int:
        shown = sorted(next(left) for _ in range(handful.number))
        kept = kept_places([each for each in handful.modifiers if isinstance(each, Keep)], handful.number)
        return sum(handful.worth(shown[place]) for place in kept)

    return evaluated(dice, worth)


def _named(dice: Any) -> str:
    return (
        " + ".join(f"{each.number}d{each.sides}" for each in dice.groups) if isinstance(dice, Hand) else spelled(dice)
    )


def _examples(listed: list[Combination]) -> str:
    if all(len(each.kinds()) == 1 for each in listed):
        return spanned(face for each in listed for face in each.kinds()[0])
    more = f" and {len(listed) - _EXAMPLES} more" if len(listed) > _EXAMPLES + 1 else ""
    return ", ".join(map(str, listed[:_EXAMPLES] if more else listed)) + more


class _Branch(NamedTuple):
    chance: Maths
    target: Any
    outcome: str  # empty, if it leads to another throw
    listed: list[Combination]
    picture: list[Block]


class _Throws:
    def __init__(self, work: Work, event: Event) -> None:
        self.work, self.event, self.visited = work, event, 0
        self.branches: dict[Throw, list[_Branch]] = {}
        self.choices: dict[Throw, dict[Decision, list[Combination]]] = {}

    def _ways(self, throw: Throw) -> Ways:
        heaps = heaps_of(throw.dice)
        leading: dict[tuple[Any, str], list[Combination]] = {}
        for each in combinations(heaps):
            made: list[Decision] = []
            step = _next_throw(throw.then(*throw.args, result_of(throw.dice, each.faces())), made)
            for decision in made:
                self.choices.setdefault(throw, {}).setdefault(decision, []).append(each)
            key = (step, "") if type(step) is Throw else (End(self.event.worth(step)), worded(outcome_of(step)))
            leading.setdefault(key, []).append(each)
            self.visited += 1
            if len(leading) > MOST_STEPS or self.visited > _MOST_VISITED:
                raise NoShortWay
        self.branches[throw] = []
        for (target, outcome), listed in leading.items():
            ways, picture = in_groups(listed)
            self.branches[throw].append(_Branch(ways / all_throws(heaps), target, outcome, listed, picture))
        if sum(map(len, self.branches.values())) > _MOST_BRANCHES:
            raise NoShortWay
        return [(branch.chance, branch.target) for branch in self.branches[throw]]

    def _number(self, throw: Throw) -> int:
        return list(self.branches).index(throw) + 1

    def _tree(self, throw: Throw, drawn: set[Throw]) -> Tree:
        name = f"Throw {self._number(throw)}"
        if throw in drawn:
            return Tree(Cell(f"{name} again", "plain"))
        drawn.add(throw)
        branches = []
        for chance, target, outcome, listed, _ in self.branches[throw]:
            if isinstance(target, End):
                leaf = Tree(Cell(outcome, "lit" if target.worth and self.event.is_chance else ""))
            else:
                leaf = self._tree(target, drawn)
            branches.append(leaf._replace(way=_examples(listed), chance=Maths(number=chance.value)))
        return Tree(Cell(f"{name}: {_named(throw.dice)}", "plain"), branches=branches)

    def _chances(self, throw: Throw) -> Ways:
        """A branch that counts gets a step of its own, unless its faces can be counted in the tree."""
        ways = []
        for branch in self.branches[throw]:
            if branch.target != End(0):
                plain = len(branch.chance.leaves()) <= 2
                ways.append((branch.chance if plain else self._counted(throw, branch), branch.target))
        return ways

    def _counted(self, throw: Throw, branch: _Branch) -> Maths:
        leads = f"“{branch.outcome}”" if branch.outcome else f"throw {self._number(branch.target)}"
        example = max(branch.listed, key=lambda each: each.ways().value)
        says = (
            f"Throw {self._number(throw)} leads to {leads} on these. Count each as often as it can be thrown, and "
            f"divide by all the throws of {_named(throw.dice)}. Take {example}. {example.how()}"
        )
        name = f"P({branch.outcome or leads} after throw {self._number(throw)})"
        return self.work.step(says, name, branch.chance, None, branch.picture)

    def _made(self) -> list[tuple[str, Decision]]:
        """Each choice once, with the first throw that leads to it."""
        when: dict[Decision, str] = {}
        for throw, decisions in self.choices.items():
            for decision, listed in decisions.items():
                when.setdefault(decision, f"Throw {self._number(throw)} shows {_examples(listed)}")
        return [(said, decision) for decision, said in when.items()]

    def solved(self, first: Throw, opening: list[tuple[str, Decision]]) -> Maths:
        work, event, states = self.work, self.event, reachable(first, self._ways)
        choosing, listing = _choices(opening + self._made())
        says = (
            "The tree shows every way that the rule can go, and on each branch the share of the throws that take it."
            f"{choosing} First count the equally likely throws of {_named(first.dice)}."
        )
        picture = [self._tree(first, set()), *listing]
        work.step(says, "throws", all_throws(heaps_of(first.dice)), None, picture, is_chance=False)

        def name(throw: Throw) -> str:
            later = "" if throw == first else f" from throw {self._number(throw)}"
            return event._replace(name=event.name + later).symbol if event.is_chance else event.symbol + later

        def said(throw: Throw) -> str:
            what = f"chance {event.words}" if event.is_chance else "mean"
            start = "" if throw == first else f" from throw {self._number(throw)} on"
            return f"Multiply each branch's chance by what it leads to, and add up. That is the {what}{start}."

        backward = Backward(work, {throw: self._chances(throw) for throw in states}, name, said)
        if backward.loops():
            work.conclude(*backward.equations())
        return backward.values(event.is_chance)[first]

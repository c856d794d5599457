"""The odds engine: explores a rule's states and solves them exactly."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import lcm
from typing import Any

from wodmagic.core.errors import TooLarge
from wodmagic.core.results.odds import Weights
from wodmagic.core.rules.dice import Hand
from wodmagic.core.rules.path import Decision
from wodmagic.core.rules.steps import (
    STEPS,
    TAIL,
    Choice,
    Goal,
    Play,
    Step,
    Stuck,
    Throw,
    Tick,
    added_up,
    itself,
    outcome_of,
)
from wodmagic.core.rules.survey import Survey
from wodmagic.core.telling.choices import option_names

from .budget import Cache, Meter, footprint, multiplying
from .folds import spread
from .goals import endless, leads_back, too_many_states, worth_of
from .graph import Edges, Graph, Worth, highest
from .surveys import surveyed
from .totals import operated, totals

Future = tuple[tuple[tuple[Any, int], ...], int]  # outcomes with their weights, and the total

_PLAYED: Cache[Weights] = Cache(400_000)
_OUTCOMES: Cache[Future] = Cache(200_000)
_CHANCES: Cache[tuple[int, int]] = Cache(50_000)
_WORTHS: Cache[Worth] = Cache(600_000)  # of the throws that a house rule may choose, with its goal


def results(step: Throw | Play, meter: Meter) -> Weights:
    """The odds of what the step hands to its `then`."""
    if isinstance(step, Play):
        return shared(step.step, meter)
    if isinstance(step.dice, Survey):
        return surveyed(step.dice, meter)
    return spread(step.dice, meter) if isinstance(step.dice, Hand) else totals(step.dice, meter)


def _key(step: Step) -> Any:
    """Who throws, and which dice a reroll replaces, do not bear on the odds."""
    return step[:3] if type(step) is Throw else step


def shared(step: Step, meter: Meter) -> Weights:
    """The odds of a step's ends, kept for whoever asks next."""
    step = chosen(step, meter)
    if type(step) not in STEPS:
        return Weights({step: 1}, 1)
    key = _key(step)
    weights = _PLAYED.get(key)
    if weights is None:
        weights = solve(step, meter)
        _PLAYED.put(key, weights, footprint(len(weights.of), weights.total))
    return weights


def solve(step: Step, meter: Meter) -> Weights:
    """The odds of a step's ends."""
    if type(step) is not Throw and type(step) is not Play:
        return Solver(meter).ends({step: 1})
    if type(step) is Play and step.then is added_up:
        return _sum((step.step, *step.args[0]), step.args[1], meter)
    thrown, then, args = results(step, meter), step.then, step.args
    if then is itself:
        return thrown
    meter.spend(5 + 3 * len(thrown.of))
    onward: dict[Step, int] = {}
    for result, weight in thrown.of.items():
        child = then(*args, result)
        onward[child] = onward.get(child, 0) + weight
    if STEPS.isdisjoint(map(type, onward)):
        return Weights(onward, thrown.total)
    if all(type(child) is Play and child.then is itself for child in onward):
        return _mixed([(shared(child.step, meter), weight) for child, weight in onward.items()], thrown.total, meter)
    return Solver(meter).ends(onward, thrown.total)


def _sum(steps: tuple[Step, ...], before: int, meter: Meter) -> Weights:
    weights = Weights({before: 1}, 1)
    for at, step in enumerate(steps):
        if not at or step is not steps[at - 1]:
            part = by_outcome(solve(step, meter))
        weights = operated("+", weights, part, meter) if at or before else part
    return weights


def _mixed(parts: list[tuple[Weights, int]], total: int, meter: Meter) -> Weights:
    """One of several parts, each with its weight out of `total`."""
    scale = lcm(*[part.total for part, _ in parts])
    meter.spend(sum([len(part.of) for part, _ in parts]) * (0.5 + multiplying(scale.bit_length(), 60)))
    ends: dict[Any, int] = {}
    for part, weight in parts:
        factor = weight * (scale // part.total)
        for end, each in part.of.items():
            ends[end] = ends.get(end, 0) + each * factor
    return Weights(ends, total * scale)


def by_outcome(ends: Weights) -> Weights:
    return ends if {int, str}.issuperset(map(type, ends.of)) else ends.mapped(outcome_of)


def outcomes(step: Step, meter: Meter) -> Future:
    """The odds of a step's outcomes, in a form that can be a key."""
    key = _key(step)
    future = _OUTCOMES.get(key)
    if future is None:
        weights, total = by_outcome(shared(step, meter))
        future = _OUTCOMES.put(key, (tuple(weights.items()), total), footprint(len(weights), total))
    return future


def reaching(step: Step, goal: frozenset[str], meter: Meter) -> tuple[int, int]:
    """The chance that a step ends in one of these outcomes, as a weight and its total."""
    if type(step) not in STEPS:
        return int(outcome_of(step) in goal), 1
    key = _key(step), goal
    chance = _CHANCES.get(key)
    if chance is None:
        ends, total = shared(step, meter)
        chance = _CHANCES.put(key, (sum([weight for end, weight in ends.items() if outcome_of(end) in goal]), total))
    return chance


def best(choice: Choice, meter: Meter) -> int:
    """The place of the option to take."""
    meter.spend(15 + 5 * len(choice.options))
    if isinstance(choice.goal, Goal):
        return highest(_worths(choice.options, choice.goal, meter))
    place, top, out_of = 0, -1, 1
    for at, option in enumerate(choice.options):
        weight, total = reaching(option, choice.goal, meter)
        if weight * out_of > top * total:
            place, top, out_of = at, weight, total
            if weight == total:
                break
    return place


def _worths(options: tuple[Step, ...], goal: Goal, meter: Meter) -> list[Worth]:
    """What a house rule's options are worth, if every later choice is made as well as it can be."""
    known = [_WORTHS.get((each, goal)) if type(each) in STEPS else worth_of(each, goal) for each in options]
    if None not in known:
        return list(filter(None, known))
    try:
        return _Foresight(goal, meter).worths(options)
    except TooLarge:
        raise too_many_states() from None


def decided(choice: Choice, goal: Goal, meter: Meter) -> Decision:
    """A house rule's choice, with all that a card says of it."""
    worths = _worths(choice.options, goal, meter)
    return Decision(option_names(choice), tuple(worths), highest(worths), bool(goal.favourable))


def chosen(step: Step, meter: Meter) -> Step:
    """The step itself, or for a Choice what its best option leads to."""
    while type(step) is Choice:
        step = step.options[best(step, meter)]
    return step


class Solver:
    """The graph of the states reached so far. Asking again from other starts reuses it."""

    def __init__(self, meter: Meter) -> None:
        self.meter = meter
        self._nodes: dict[Step, int] = {}
        self._steps: list[Step] = []
        self._explored = 0
        self.graph = Graph(meter)

    def _explore(self, starts: Mapping[Step, int]) -> Edges:
        """Add all that can follow from these steps to the graph, and give their own nodes' weights."""
        nodes, steps = self._nodes, self._steps
        for start in starts:
            if start not in nodes:
                nodes[start] = len(steps)
                steps.append(start)
        while self._explored < len(steps):
            step = steps[self._explored]
            if type(step) in STEPS:
                onward, total = self._onward(step)
                edges: Edges = {}
                for child, weight in onward:
                    node = nodes.setdefault(child, len(steps))
                    if node == len(steps):
                        steps.append(child)
                    edges[node] = edges.get(node, 0) + weight
                self.graph.edges[self._explored] = edges
                self.graph.totals[self._explored] = total
            self._explored += 1
        return {nodes[start]: weight for start, weight in starts.items()}

    def _onward(self, step: Step) -> tuple[Iterable[tuple[Step, int]], int]:
        """Each step or end that can follow, with its weight, and the total of the weights."""
        if type(step) is Tick:
            step = step.then(*step.args)
        if type(step) is Choice and isinstance(step.goal, Goal):  # many may take one throw, which is then made once
            return [(chosen(step, self.meter), 1)], 1
        step = chosen(step, self.meter)
        if type(step) is not Throw and type(step) is not Play:
            self.meter.spend(12)
            return [(step, 1)], 1
        weights, total = results(step, self.meter)
        self.meter.spend(12 + 3.5 * len(weights))
        then, args = step.then, step.args
        return zip([then(*args, result) for result in weights], weights.values(), strict=True), total

    def _end(self, node: int) -> Any:
        return Stuck(self._steps[node]) if node in self.graph.edges else self._steps[node]

    def ends(self, starts: Mapping[Step, int], total: int = 1) -> Weights:
        """The odds of each end, from starts that have these weights out of `total`."""
        mass, scale = self.graph.ends(self._explore(starts))
        cut = self._nodes.get(TAIL)
        return Weights({self._end(node): weight for node, weight in mass.items() if node != cut}, scale * total)

    def counts(self, starts: Mapping[Step, int], measure: str, most: int | None = None) -> Weights:
        """The odds of (count, outcome) for a measure that Ticks add up."""
        roots = self._explore(starts)
        self.graph.ticks = {
            node: step.amount for node, step in enumerate(self._steps) if type(step) is Tick and step.measure == measure
        }
        return self.graph.counts(roots, most).mapped(lambda key: (key[0], outcome_of(self._steps[key[1]])))


@dataclass(frozen=True)
class _Weighed:
    """Stands for a step whose worth is known already."""

    worth: Worth


class _Foresight(Solver):
    """Follows every option of every choice, and then works back from the ends. Each state is weighed once."""

    def __init__(self, goal: Goal, meter: Meter) -> None:
        super().__init__(meter)
        self.goal = goal

    def _onward(self, step: Step) -> tuple[Iterable[tuple[Step, int]], int]:
        if type(step) is Choice and step.goal == self.goal:
            return [(option, 1) for option in step.options], len(step.options)
        if known := _WORTHS.get((step, self.goal)):
            return [(_Weighed(known), 1)], 1
        onward, total = super()._onward(step)
        onward = list(onward)
        self.meter.spend(sum([15 + 8 * len(child.options) for child, _ in onward if type(child) is Choice]))
        return onward, total

    def _worth_of(self, node: int) -> Worth:
        end = self._steps[node]
        if type(end) in STEPS:
            raise endless()
        return end.worth if type(end) is _Weighed else worth_of(end, self.goal)

    def worths(self, options: tuple[Step, ...]) -> list[Worth]:
        roots, steps, graph = self._explore(dict.fromkeys(options, 1)), self._steps, self.graph
        choices = {node for node in graph.edges if type(steps[node]) is Choice and steps[node].goal == self.goal}
        for loop in graph.loops(roots):
            if back := choices.intersection(loop):
                raise leads_back(steps[min(back)])
        worths = graph.worths(roots, choices, self._worth_of)
        offered = {*roots, *(option for node in choices for option in graph.edges[node])} & graph.edges.keys()
        self._keep({steps[node]: worths[node] for node in offered})
        return [worths[self._nodes[option]] for option in options]

    def _keep(self, worths: Mapping[Step, Worth]) -> None:
        """All of them or none, since a roll that found only some would weigh the rest again at every choice."""
        sizes = [footprint(2, total) for _, total in worths.values()]
        if sum(sizes) > _WORTHS.capacity:
            raise too_many_states()
        if _WORTHS.size + sum(sizes) > _WORTHS.capacity:
            _WORTHS.clear()
        for (step, worth), size in zip(worths.items(), sizes, strict=True):
            _WORTHS.put((step, self.goal), worth, size)

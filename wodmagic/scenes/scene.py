"""A scene: its cast, and its steps in order."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import and_, or_
from typing import Any, NamedTuple

from wodmagic.core.characters.game import Game, Member
from wodmagic.core.characters.sheet import State
from wodmagic.core.errors import Unused
from wodmagic.core.rules.rule import Rule
from wodmagic.core.rules.steps import outcome_of
from wodmagic.core.telling.telling import telling_of
from wodmagic.fights.fight import Fight, Order, Routine
from wodmagic.fights.played import Pause

from .cast import Cast

SKIPPED = "skipped"
QUICK_TRIALS = 1_600  # within 2.5 points, 19 times in 20
States = tuple[State, ...]


class Gate(NamedTuple):
    """`if LABEL wins:`, `if LABEL fails:` or `if LABEL is OUTCOME:`."""

    step: int
    outcomes: frozenset[object]
    negated: bool = False

    def admits(self, outcome: object) -> bool:
        if self.negated:
            return outcome not in self.outcomes and outcome != SKIPPED
        return outcome in self.outcomes

    def gates(self) -> list[Gate]:
        return [self]

    def holds(self, is_open: Callable[[Gate], Any]) -> Any:
        return is_open(self)


class Conditions(NamedTuple):
    """Those joined by `and`, of which `every` one must hold, or else by `or`."""

    parts: tuple[Condition, ...]
    every: bool

    def gates(self) -> list[Gate]:
        return [gate for part in self.parts for gate in part.gates()]

    def holds(self, is_open: Callable[[Gate], Any]) -> Any:
        """`is_open` gives a truth value for one gate, or an array of them with one for each trial."""
        return reduce(and_ if self.every else or_, (part.holds(is_open) for part in self.parts))


Condition = Gate | Conditions


@dataclass(frozen=True, eq=False)
class SceneStep:
    """A roll, or a routine such as a fight. Its methods take the states of those it involves, in the order of `who`."""

    key: str
    text: str
    rule: Rule
    roles: tuple[int | None, ...]  # the places in the cast of actor and defender, or of all that a routine involves
    gate: Condition | None = None
    routine: Routine | None = None
    seed: int | None = None
    dice: tuple[int, ...] | None = None
    endangered: bool = False  # an earlier step could have felled the actor

    @property
    def who(self) -> tuple[int, ...]:
        return tuple(place for place in self.roles if place is not None)

    @property
    def gates(self) -> list[Gate]:
        """All that its condition asks about earlier steps."""
        return self.gate.gates() if self.gate else []

    @property
    def fight(self) -> Fight | None:
        return self.routine if isinstance(self.routine, Fight) else None

    @property
    def passes_time(self) -> bool:
        """Whether it is a rest, a new night or the like."""
        return not self.fight if self.routine else telling_of(self.rule).passes_time

    def own(self, cast: States) -> States:
        return tuple([cast[place] for place in self.who])

    def runs(self, states: States) -> bool:
        return (
            self.routine.runs(states)
            if self.routine
            else self.rule.runs(states, self.endangered) and not self.rule.obstacle(states)
        )

    def _by_role(self, states: States) -> list[State | None]:
        given = iter(states)
        return [None if place is None else next(given) for place in self.roles]

    def bound(self, states: States) -> Rule:
        return self.rule.played_by(*self._by_role(states)) if states else self.rule

    def finish(self, end: object, states: States, rule: Rule) -> tuple[object, States]:
        """The outcome of the bound rule, and the states that it leaves."""
        if not states:
            return outcome_of(end), ()
        after = rule.aftermath(end, *self._by_role(states))
        return outcome_of(end), tuple(each for each, place in zip(after, self.roles, strict=True) if place is not None)


class Battle(NamedTuple):
    """A deadly fight with PCs on one side only."""

    party: Sequence[Member]  # with their allies
    foes: Sequence[Member]
    loss: str  # the outcome in which the party loses


@dataclass(frozen=True, eq=False)
class Scene:
    title: str
    game: Game
    members: tuple[Member, ...]
    steps: tuple[SceneStep, ...]
    options: Mapping[str, str]
    seed: int | None = None
    trials: int | None = None
    unused: tuple[Unused, ...] = ()
    cast_text: str = ""

    def new_cast(self) -> Cast:
        return Cast(self.members, self.options, self.cast_text)

    def with_step(self, old: SceneStep, new: SceneStep) -> Scene:
        return replace(self, steps=tuple(new if step is old else step for step in self.steps))

    def reinforced(self, step: SceneStep, members: Sequence[Member], side: int) -> Scene:
        assert step.fight
        places = range(len(self.members), len(self.members) + len(members))
        joined = replace(step, roles=(*step.roles, *places), routine=step.fight.joined(members, side))
        return replace(self.with_step(step, joined), members=(*self.members, *members))

    def battles(self) -> dict[str, Battle]:
        """By the keys of their steps."""
        found = {}
        for step in self.steps:
            if step.fight and step.fight.deadly:
                first, second = ([step.fight.members[who] for who in side] for side in step.fight.sides)
                pcs = [any(member.pc for member in side) for side in (first, second)]
                if pcs[0] != pcs[1]:
                    found[step.key] = Battle(first, second, "defeat") if pcs[0] else Battle(second, first, "victory")
        return found

    def beginning(self) -> Situation:
        return Situation(tuple(member.start for member in self.members))


class Situation(NamedTuple):
    """Where a scene stands."""

    states: States
    outcomes: tuple[object, ...] = ()  # of the steps that are over
    pause: Pause | None = None  # of the fight under way
    aims: tuple[tuple[int, int], ...] = ()  # targets that the game master chose for this fight, by places in it
    orders: tuple[tuple[int, ...], ...] = ()  # and for one turn, a fighter with its action's number and its targets
    midway: bool = False  # as the start of a forecast, to which what has happened is no chance
    totals: tuple[tuple[int, int], ...] = ()  # of initiative, by places in this fight
    rolled: tuple[int, ...] = ()  # those in it who have made the dying roll of their coming turn
    labels: tuple[tuple[int, str], ...] = ()  # conditions in this fight that change no dice, by places in the cast

    def labels_of(self, place: int) -> list[str]:
        return [name for who, name in self.labels if who == place]

    def mortal_pcs(self, scene: Scene) -> list[int]:
        return [
            at for at, member in enumerate(scene.members) if member.pc and not (self.midway and self.states[at].dead)
        ]

    def opens(self, condition: Condition | None) -> bool:
        return condition is None or bool(condition.holds(lambda gate: gate.admits(self.outcomes[gate.step])))

    def routine(self, scene: Scene, place: int) -> Routine | None:
        """The routine of a step, with the game master's choices if it is the present one."""
        step = scene.steps[place]
        if step.fight and place == len(self.outcomes):
            return step.fight.directed(dict(self.aims), self.ordered(), frozenset(self.rolled))
        return step.routine

    def ordered(self) -> dict[int, tuple[Order, ...]]:
        """By fighter. One who stands in `orders` alone does nothing."""
        found: dict[int, tuple[Order, ...]] = {}
        for fighter, *action in self.orders:
            if action:
                number, *targets = action
                found[fighter] = (*found.get(fighter, ()), Order(number, tuple(targets)))
            else:
                found[fighter] = ()
        return found

    def pause_at(self, place: int) -> Pause | None:
        return self.pause if place == len(self.outcomes) else None


def usual_trials(scene: Scene) -> int:
    """Fewer for a large cast, whose trials cost more."""
    if len(scene.members) <= 20:
        return 20_000
    if len(scene.members) <= 60:
        return 5_000
    return 1_000

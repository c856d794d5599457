"""A scene: its cast, and its steps in order."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..core.rule import Rule
from ..core.steps import Step, Stuck, outcome_of
from .effects import Effect
from .fights import Fight, State
from .sheet import Sheet

SKIPPED = "skipped"


class Gate(NamedTuple):
    """`if LABEL wins:` or `if LABEL fails:`."""

    step: int
    wins: bool


@dataclass(frozen=True, eq=False)
class Action:
    """One step. Its methods take the conditions of those it involves, in the order of `who`."""

    key: str
    text: str
    rule: Rule
    roles: tuple[int | None, ...]  # the places in the cast of actor and defender, or of all that a fight involves
    gate: Gate | None = None
    fight: Fight | None = None
    seed: int | None = None
    dice: tuple[int, ...] | None = None
    endangered: bool = False  # an earlier step could have felled the actor

    @property
    def who(self) -> tuple[int, ...]:
        return tuple(place for place in self.roles if place is not None)

    def runs(self, conditions: tuple[Any, ...]) -> bool:
        if self.fight:
            return any(condition.standing for condition in conditions[: self.fight.split])
        if isinstance(self.rule, Effect):
            return not self.rule.measures or not conditions[0].dead
        if conditions and "dead" in self.rule.outcomes and self.rule.game:
            # A dying roll for someone whom the scene might have felled, and did not, has nothing to decide.
            return not conditions[0].dead and not (self.endangered and conditions[0].standing)
        return all(condition.standing for condition in conditions)

    def _by_role(self, conditions: tuple[Any, ...]) -> list[Any]:
        given = iter(conditions)
        return [None if place is None else next(given) for place in self.roles]

    def bound(self, conditions: tuple[Any, ...]) -> Rule:
        return self.rule.played_by(*self._by_role(conditions)) if conditions else self.rule

    def start(self, conditions: tuple[Any, ...], state: State | None = None) -> Step:
        """The first step of a fight, or for any other rule the one to solve."""
        if self.fight:
            return self.fight.resumed(state) if state else self.fight.opening(conditions)
        return self.bound(conditions).reordered()

    def work(self, conditions: tuple[Any, ...]) -> float:
        return self.fight.work(conditions) if self.fight else self.bound(conditions).work()

    def finish(self, end: Any, conditions: tuple[Any, ...], rule: Rule | None = None) -> tuple[Any, tuple[Any, ...]]:
        """The outcome, and the conditions that it leaves. `rule` is the bound rule, if at hand."""
        if self.fight:
            return (
                ("undecided", end.step.args[0].conditions) if isinstance(end, Stuck) else (end.outcome, end.conditions)
            )
        if not conditions:
            return outcome_of(end), ()
        after = (rule or self.bound(conditions)).aftermath(end, *self._by_role(conditions))
        return outcome_of(end), tuple(each for each, place in zip(after, self.roles, strict=True) if place is not None)

    def verdict(self, outcome: Any) -> bool | None:
        """What a gate on this step sees."""
        return None if outcome == SKIPPED else outcome in self.rule.favourable


@dataclass(frozen=True, eq=False)
class Scene:
    title: str
    game: str
    sheets: tuple[Sheet, ...]
    actions: tuple[Action, ...]
    options: Mapping[str, str]
    seed: int | None = None
    trials: int | None = None

    def beginning(self) -> Situation:
        return Situation(tuple(sheet.condition for sheet in self.sheets))


class Situation(NamedTuple):
    """Where a scene stands."""

    conditions: tuple[Any, ...]
    outcomes: tuple[Any, ...] = ()  # of the steps that are over
    state: State | None = None  # of the fight under way

    def opens(self, scene: Scene, gate: Gate | None) -> bool:
        return gate is None or scene.actions[gate.step].verdict(self.outcomes[gate.step]) is gate.wins

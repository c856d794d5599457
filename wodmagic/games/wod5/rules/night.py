"""A vampire's night: waking, feeding and mending."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

from ....core.effects import Amount, Applied
from ....core.errors import WodmagicError
from ....core.fields import flag
from ....core.rule import Rule
from ....core.steps import Step
from . import rousing
from .base import DarkRule, helpless
from .state import MOST_SPECIAL, NOBODY, State

MENDED = (1, 1, 2, 2, 3, 3, 3, 3, 4, 4, 5)  # superficial boxes, by Blood Potency


def _needs_hunger(rule: Rule, state: State) -> None:
    if state.special != "hunger":
        raise WodmagicError(f"`{rule.names[0]}` is for those who have Hunger. Add `vampire` to the cast line.")


@dataclass(frozen=True)
class Feeds(Amount):
    """Hunger falls, but only a kill takes it below 1."""

    game = "wod5"
    names = ("feeds", "feed", "slakes", "slake")
    example = "Mara feeds 2"
    filler = ("hunger", "point", "points", "of")

    kill: bool = flag("the victim is drained", aliases=("kills", "killing"))

    def check(self) -> None:
        super().check()
        _needs_hunger(self, self.state)

    def obstacle(self, states: Sequence[State]) -> str:
        return helpless(states)

    def aftermath(self, end: Applied, *states: State) -> tuple[State, ...]:
        return (states[0].fed(end.total, self.kill),)


class Roused(NamedTuple):
    outcome: str
    failures: int


@dataclass(frozen=True)
class Rousing(DarkRule):
    """Rouse checks that are all thrown, and what they pay for. A failure at Hunger 5 is torpor."""

    outcomes: ClassVar[tuple[str, ...]] = ("win", "failure")
    favourable: ClassVar[tuple[str, ...]] = ("win",)
    endangers = True

    state: State = NOBODY

    def checks(self) -> int:
        return 1

    def gained(self, state: State) -> State:
        raise NotImplementedError

    def start(self) -> Step:
        return _roused(self.checks(), 0, True)

    def played_by(self, *states: State) -> Rule:
        return replace(self, state=states[0])

    def check(self) -> None:
        if not self.state.kind:
            raise WodmagicError(f"`{self.names[0]}` needs a character of a cast: `{self.example}`.")

    def aftermath(self, end: Roused, *states: State) -> tuple[State, ...]:
        state = self.gained(states[0])
        if not end.failures:
            return (state,)
        hungrier = state.shifted("hunger", end.failures)
        return (hungrier.in_torpor() if state.special_dice + end.failures > MOST_SPECIAL else hungrier,)


def _roused(left: int, failures: int, passed: bool) -> Step:
    failures += not passed
    if left:
        return rousing.check(1, _roused, (left - 1, failures))
    return Roused("failure" if failures else "win", failures)


@dataclass(frozen=True)
class Wakes(Rousing):
    """A new night, and its Rouse check."""

    names = ("wakes", "wake", "wakes up", "awakens")
    example = "Mara wakes"

    def check(self) -> None:
        super().check()
        _needs_hunger(self, self.state)

    def gained(self, state: State) -> State:
        return state.rested()


@dataclass(frozen=True)
class Mend(Rousing):
    """Healing by the Blood, whether the checks pass or fail. A mortal mends Stamina, with no check."""

    names = ("mend", "mends")
    example = "Mara mend aggravated"
    filler = ("superficial", "damage", "health")

    aggravated: bool = flag("one aggravated box, for three Rouse checks", aliases=("agg", "aggro"))

    def checks(self) -> int:
        health = self.state.health
        damage = health and (health.aggravated if self.aggravated else health.superficial)
        if self.state.bleeds or not damage:
            return 0
        return 3 if self.aggravated else 1

    def gained(self, state: State) -> State:
        if self.aggravated:
            return state.healed(1, aggravated=True)
        return state.healed((state.stamina or 0) if state.bleeds else MENDED[state.potency])

    def check(self) -> None:
        super().check()
        if self.state.health is None or (self.state.bleeds and self.state.stamina is None):
            raise WodmagicError("Mending needs Stamina. Add `stamina` to the cast line.")
        if self.state.kind == "werewolf" or (self.state.bleeds and self.aggravated):
            raise WodmagicError(f"A {self.state.kind} does not mend so. Write `heals 1`, with `aggravated` if it is.")

    def runs(self, states: Sequence[State], endangered: bool) -> bool:
        return not states[0].dead

    def obstacle(self, states: Sequence[State]) -> str:
        state = states[0]
        if not (state.dead or state.bleeds) and state.special_dice == MOST_SPECIAL:
            return f"Nobody can mend at Hunger {MOST_SPECIAL}. Feed first."
        return super().obstacle(states)

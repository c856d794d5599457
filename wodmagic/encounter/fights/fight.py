"""What every fight shares: two sides, picking targets, and how it ends."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from ...core import limits
from ...core.blocks import Block
from ...core.dice import Die
from ...core.fields import choice, number
from ...core.formula import Handful
from ...core.path import Path
from ...core.rule import Rule
from ...core.steps import ROUNDS, Step, Then, Throw
from ...games.wod5 import TIES
from ..sheet import Sheet

OUTCOMES = ("victory", "draw", "undecided", "defeat")


@dataclass(frozen=True)
class FightRule(Rule):
    """The options of a `fight` step."""

    names = ("fight",)
    outcomes = OUTCOMES
    favourable = ("victory",)
    tones = {"draw": "mixed", "undecided": "plain", "defeat": "awful"}
    counted = (ROUNDS,)

    within: int | None = number(None, 1, limits.WITHIN, "stop after so many rounds", units=("rounds", "round"))
    target: str = choice("weakest", ("weakest", "first", "random"), "whom everyone attacks")
    ties: str = choice("defender", TIES, "who wins a tied contest")


class State(NamedTuple):
    conditions: tuple[Any, ...]  # of the fighters, the first side's first
    rounds_left: int | None
    aims: tuple[tuple[int, int], ...] = ()  # targets that the game master chose, as (fighter, target)
    order: tuple[int, ...] = ()
    turn: int = 0  # the next place in the order


class Ending(NamedTuple):
    outcome: str
    conditions: tuple[Any, ...]


class Report(NamedTuple):
    """One thing that happened in play."""

    text: str
    outcome: Any
    dice: Sequence[Die] = ()
    blocks: Sequence[Block] = ()
    rule: Rule | None = None  # with `path` and `who`, for a roll that Willpower might change
    path: Path | None = None
    who: tuple[int | None, ...] = ()


class Fight:
    pause: str  # the Ticks at which play waits

    def __init__(self, rule: FightRule, first: Sequence[Sheet], second: Sequence[Sheet]) -> None:
        self.rule = rule
        self.sheets = (*first, *second)
        self.split = len(first)
        self.sides = range(self.split), range(self.split, len(self.sheets))

    def opening(self, conditions: tuple[Any, ...]) -> Step:
        raise NotImplementedError

    def resumed(self, state: State) -> Step:
        """The Tick that goes on from a pause."""
        raise NotImplementedError

    def work(self, conditions: tuple[Any, ...]) -> float:
        """Roughly the microseconds that exact odds take."""
        raise NotImplementedError

    def reports(self, path: Path) -> list[Report]:
        raise NotImplementedError

    def up_next(self, state: State) -> int | None:
        """Whose turn comes next, where there are turns."""
        return None

    def foes(self, fighter: int) -> range:
        return self.sides[fighter < self.split]

    def allies(self, fighter: int) -> range:
        return self.sides[fighter >= self.split]

    def name(self, fighter: int) -> str:
        return self.sheets[fighter].name

    def outcome(self, conditions: tuple[Any, ...]) -> str | None:
        standing = [condition.standing for condition in conditions]
        first, second = any(standing[: self.split]), any(standing[self.split :])
        return None if first and second else "victory" if first else "defeat" if second else "draw"

    def candidates(self, state: State, fighter: int) -> tuple[int, ...]:
        """Whom this fighter may pick: one, unless targets are random."""
        conditions = state.conditions
        for aiming, target in state.aims:
            if aiming == fighter and conditions[target].standing:
                return (target,)
        foes = [foe for foe in self.foes(fighter) if conditions[foe].standing]
        if foes and "ruthless" in self.sheets[fighter].entries:
            foes = [foe for foe in self.foes(fighter) if conditions[foe].dying] or foes
        if len(foes) > 1 and self.rule.target == "weakest":
            return (min(foes, key=lambda foe: conditions[foe].left),)
        return tuple(foes if self.rule.target == "random" else foes[:1])


def lot(candidates: tuple[int, ...], then: Then, *args: Any) -> Step:
    """Go on with one of the candidates, by a die if there are several."""
    if len(candidates) == 1:
        return then(*args, candidates[0])
    return Throw(Handful(1, range(1, len(candidates) + 1)), _drawn, (candidates, then, args), "lot")


def _drawn(candidates: tuple[int, ...], then: Then, args: tuple[Any, ...], face: int) -> Step:
    return then(*args, candidates[face - 1])

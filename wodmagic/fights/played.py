"""One fight, played: the moves are made as they come, with real faces, and every event is kept."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from wodmagic.core import limits
from wodmagic.core.characters.sheet import State
from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.formula import Handful
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.rule import Rule
from wodmagic.core.rules.steps import Step, Throw, itself
from wodmagic.core.telling.blocks import Block
from wodmagic.engines.faces import GivenFaces
from wodmagic.engines.roll import walk

from .asking import Hands
from .fight import Routine
from .moves import (
    MOVES,
    Call,
    Change,
    Consult,
    HowMany,
    Initiative,
    Look,
    MoveUp,
    NextTurn,
    Pick,
    RollDice,
    Tell,
    Thrower,
    Turns,
)

States = tuple[Any, ...]


class Told(NamedTuple):
    """An event, with the rolls since the one before, and all as it then stood."""

    event: Any
    paths: tuple[Path, ...]
    states: States
    turns: Turns
    before: States = ()  # the states as the event before left them

    @property
    def dice(self) -> list[Die]:
        return [die for path in self.paths for die in path.dice]


class Report(NamedTuple):
    """One thing that happened in play, as it is shown and logged."""

    text: str
    outcome: object
    dice: Sequence[Die] = ()
    blocks: Sequence[Block] = ()
    rule: Rule | None = None  # with `path` and `who`, for a roll that may be rerolled by hand
    path: Path | None = None
    who: tuple[int | None, ...] = ()
    asides: Sequence[str] = ()  # the parts of the text that only say why

    @property
    def logged(self) -> str:
        text = self.text
        for aside in self.asides:
            text = text.replace(aside, "", 1)
        return text


class Pause(NamedTuple):
    """Where a fight under way stands."""

    turns: Turns
    round: int = 0

    def reordered(self, order: tuple[int, ...], taken: int) -> Pause:
        """With so many turns of its round taken in this order. With none, it is the end of the round before."""
        rounds_left = self.turns.rounds_left
        if taken:
            return Pause(Turns(order, taken, rounds_left), self.round)
        return Pause(Turns(order, len(order), None if rounds_left is None else rounds_left + 1), self.round - 1)


class Played:
    """Runs a chain up to its next pause or its end."""

    def __init__(
        self,
        routine: Routine,
        states: Sequence[State],
        pause: Pause | None,
        hands: Hands,
        totals: Mapping[int, int] | None = None,
    ) -> None:
        """`totals` are the initiatives that are known already, and so not rolled."""
        self.routine, self.hands, self.totals = routine.with_live(hands.live), hands, dict(totals or {})
        self.turns, self.round = pause or Pause(routine.first_turns())
        self.told: list[Told] = []
        self.paths: list[Path] = []  # of every throw, drawing lots included
        self.decisions: list[int] = []
        self.outcome: Any = None
        self._parts = [list(routine.parts(state)) for state in states]
        self._states = list(map(routine.whole, self._parts))
        self._began, self._as_told = states, self.states
        self._changes: dict[int, list[Change]] = {}
        self._untold: list[Path] = []
        self._moved = False
        hands.played = self

    @property
    def states(self) -> States:
        return tuple(self._states)

    def alterations(self) -> dict[int, Callable[[State], State]]:
        """What was done to each whom it touched, to do again in whatever state that one is."""
        touched = [who for who, state in enumerate(self._states) if who in self._changes or state != self._began[who]]
        return {who: partial(_changed_again, self.routine, self._changes.get(who, [])) for who in touched}

    def run(self, chain: Callable[[Any], Call]) -> Pause | None:
        """The chain is taken from the routine that knows who is live. None, once it has ended in its `outcome`."""
        stack, answer = [chain(self.routine).moves()], None
        while stack:
            try:
                move = stack[-1].send(answer)
            except StopIteration as stop:
                stack.pop()
                move = answer = stop.value
                if type(move) not in MOVES:
                    continue
            if type(move) is Call:
                stack.append(move.moves())
                answer = None
            elif type(move) is NextTurn and self._moved and upcoming(self.routine, self._states, self.pause):
                return self.pause
            else:
                answer = self._made(move)
        self.outcome = answer
        return None

    @property
    def pause(self) -> Pause:
        return Pause(self.turns, self.round)

    def _made(self, move: object) -> Any:
        parts = self._parts
        match move:
            case Look(who, reading):
                return reading.of(parts[who][reading.part])
            case Change(who, part):
                parts[who][part], answer = move.of(parts[who][part])
                if part < len(parts[who]) - len(self.routine.scratch):
                    self._states[who] = self.routine.whole(parts[who])
                    self._changes.setdefault(who, []).append(move)
                return answer
            case Pick():
                return self._picked(move)
            case HowMany(among, test):
                return sum(bool(test.of(parts[who][test.part])) for who in among)
            case RollDice(step, by):
                self._untold.append(self._thrown(step, by))
                return self._untold[-1].end
            case Consult():
                self.decisions.append(self.hands.decide(move))
                return self.decisions[-1]
            case Initiative(steps):
                for who, step in enumerate(steps):
                    if who not in self.totals:
                        by = () if who in self.routine.gone else (Thrower(who, "initiative"),)
                        self.totals[who] = self._made(RollDice(step, by))
                order = move.order([self.totals[who] for who in range(len(steps))])
                self.turns = Turns(order, len(order), self.turns.rounds_left)
                self._moved = True
            case NextTurn():
                if pause := upcoming(self.routine, self._states, self.pause):
                    self.turns, self.round = pause
                    self._moved = True
                    return self.turns.current
            case MoveUp(who):
                self.turns = self.turns.moved_up(who)
            case Tell(event):
                self.told.append(Told(event, tuple(self._untold), self.states, self.turns, self._as_told))
                self._untold = []
                self._as_told = self.told[-1].states
        return None

    def _thrown(self, step: Step, by: Sequence[Thrower] = ()) -> Path:
        self.paths.append(self.hands.throw(step, by))
        return self.paths[-1]

    def _picked(self, pick: Pick) -> int | None:
        parts, rank = self._parts, pick.rank
        fit = [who for who in pick.among if all(test.of(parts[who][test.part]) for test in pick.tests)]
        if len(fit) > 1 and pick.random:
            lot: int = self._thrown(Throw(Handful(1, range(1, len(fit) + 1)), itself)).end
            return fit[lot - 1]
        return min(fit, key=lambda who: rank.of(parts[who][rank.part]) if rank else 0, default=None)


class AsItWas(Hands):
    """For playing a move again with its dice and choices as they were, but for any one throw that is `changed`."""

    def __init__(self, played: Played, changed: Path | None = None, instead: Sequence[Die] = ()) -> None:
        super().__init__(GivenFaces([]))
        self._were_live, self._changed, self._instead = played.routine.live, changed, instead
        self._paths, self._decisions = iter(played.paths), iter(played.decisions)

    @property
    def live(self) -> frozenset[int]:
        return self._were_live

    def throw(self, step: Step, by: Sequence[Thrower] = ()) -> Path:
        earlier = next(self._paths)
        return walk(step, self.source, lying=self._instead) if earlier is self._changed else earlier

    def decide(self, consult: Consult) -> int:
        return next(self._decisions, 0)


def _changed_again(routine: Routine, changes: Sequence[Change], state: State) -> State:
    parts = list(routine.parts(state))
    for move in changes:
        parts[move.part] = move.change(parts[move.part], *move.args)
    changed: State = routine.whole(parts)
    return changed


def upcoming(routine: Routine, states: Sequence[State], pause: Pause) -> Pause | None:
    """With the next turn begun that anyone takes. None when the rounds have run out."""
    turns: Turns | None = pause.turns
    rounds, lingering = pause.round, routine.lingering(states)
    while turns and (turns := turns.following()):
        if turns.taken == 1:
            rounds += 1
        if rounds > limits.WITHIN:
            break
        if lingering and turns.current not in lingering:
            continue
        if routine.takes_turn(states[turns.current]) and (len(turns.order) == 1 or turns.current not in routine.gone):
            return Pause(turns, rounds)
    return None

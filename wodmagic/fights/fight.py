"""What every fight shares: two sides, turns until one has nobody standing, and picking targets."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, ClassVar, NamedTuple, TypeVar

from wodmagic.core import limits
from wodmagic.core.characters.game import Member
from wodmagic.core.characters.sheet import State
from wodmagic.core.rules.effects import Effect
from wodmagic.core.rules.fields import choice, number
from wodmagic.core.rules.rule import Rule
from wodmagic.core.rules.steps import ROUNDS
from wodmagic.core.telling.telling import Telling, tells

from .moves import Call, Initiative, Moves, NextTurn, Pick, Reading, Spreading, Tell, Turns, chain

F = TypeVar("F", bound="Fight")
R = TypeVar("R", bound="Routine")
OwnState = Any  # a State of the routine's own game, which an override names
BODY = 0  # the first part says whether a creature is `standing`, and how much it has `left`
STANDING = Reading(BODY, attrgetter("standing"))
LEFT = Reading(BODY, attrgetter("left"))
BOTH = "both"  # a `target` for simulations only: `weakest` in some trials and `random` in the others, with one chart


class Routine:
    """Something that befalls several characters, such as a rest: a chain that ends in an outcome of `rule`."""

    rule: Rule = Effect()
    gone: frozenset[int] = frozenset()  # those who have left it
    live: frozenset[int] = frozenset()  # those whose players are consulted before anything is spent
    scratch: ClassVar[tuple[object, ...]] = ()  # further parts, as they are between turns

    def __init__(self, members: Sequence[Member]) -> None:
        self.members = tuple(members)
        self.everyone = tuple(range(len(members)))

    def with_live(self: R, live: frozenset[int]) -> R:
        if not live:
            return self
        routine = copy(self)
        routine.live = live
        return routine

    def start(self) -> Call:
        raise NotImplementedError

    def resumed(self) -> Call:
        """The chain that goes on from a pause."""
        return self.start()

    def runs(self, states: Sequence[State]) -> bool:
        return True

    def first_turns(self) -> Turns:
        return Turns((0,), 1, None)

    def takes_turn(self, state: OwnState) -> bool:
        """Play does not stop for the turns of those who do not."""
        return True

    def lingering(self, states: Sequence[OwnState]) -> list[int]:
        """Those of a beaten side who still have turns. While there are any, nobody else has one."""
        return []

    def parts(self, state: OwnState) -> tuple[object, ...]:
        return (state, *self.scratch)

    def whole(self, parts: Sequence[Any]) -> State:
        state: State = parts[0]
        return state


@dataclass(frozen=True)
class FightRule(Rule):
    """The options of a `fight` step."""

    names = ("fight",)
    outcomes = ("victory", "draw", "undecided", "defeat")
    favourable = ("victory",)
    counted = (ROUNDS,)

    within: int | None = number(None, 1, limits.WITHIN, "stop after so many rounds", units=("rounds", "round"))
    target: str = choice("weakest", ("weakest", "first", "random"), "whom everyone attacks")
    ties: str = choice("defender", ("defender", "actor"), "who wins a tied contest")


@tells(FightRule)
class _OutcomeTelling(Telling[Rule]):
    sums = ("victory", "no victory")
    tones = {"draw": "mixed", "undecided": "plain", "defeat": "awful"}


class Ordered(NamedTuple):
    """The event of rolling initiative."""


class Passed(NamedTuple):
    """The event of a turn that was played at the table."""

    who: int


class Order(NamedTuple):
    """An action that the game master chose, by its number among the `choices`. Without targets the tactic aims it."""

    action: int
    targets: tuple[int, ...] = ()


class Playable(NamedTuple):
    name: str
    aimed: bool  # at others than its doer
    several: bool  # it can have more than one target


class Fight(Routine):
    """A game gives `turn`. Without `initiative` a round is one turn, in which everyone acts."""

    rule: FightRule
    options: ClassVar[type[FightRule]] = FightRule  # a game may add fields
    deadly: ClassVar[bool] = True
    aims: Mapping[int, int] = {}  # targets that the game master chose, by attacker
    orders: Mapping[int, tuple[Order, ...]] = {}  # and all that it does in its next turn, which may be nothing
    rolled: frozenset[int] = frozenset()  # those who have made the one roll that their coming turn calls for
    unending: bool = False  # what follows its last turn is left out
    chosen: tuple[int, ...] = ()  # the targets of the order under way
    conditions: ClassVar[tuple[str, ...]] = ()  # that the game master can give

    def __init__(self, rule: FightRule, first: Sequence[Member], second: Sequence[Member]) -> None:
        super().__init__((*first, *second))
        self.rule = rule
        self.sides = self.everyone[: len(first)], self.everyone[len(first) :]

    def initiative(self) -> Initiative | None:
        return None

    def turn(self, actor: int) -> Call:
        """It returns whether a side may now have nobody standing."""
        raise NotImplementedError

    @chain
    def ordered_turn(self, actor: int) -> Moves:
        """A turn with only its upkeep and its orders."""
        yield Tell(Passed(actor))

    @chain
    def ending(self, outcome: str) -> object:
        """What follows the last turn. It returns the outcome."""
        return outcome

    def intervention(self, who: int, rule: Rule) -> Call | None:
        """The chain of an effect that the game master gives during the fight, where it differs from one outside."""
        return None

    def owes_a_roll(self, state: OwnState) -> bool:
        """Whether its turn starts with a roll that the game master can also make by hand."""
        return False

    def is_that_roll(self, rule: Rule) -> bool:
        return False

    @chain
    def anyone_lingers(self, beaten: tuple[int, ...]) -> object:
        """It returns whether a live one of these still has turns."""
        return False

    @chain
    def choices(self, who: int) -> object:
        """It returns each action that the game master can pick now as a Playable, by its number."""
        return {}

    def conditions_of(self, state: OwnState) -> list[str]:
        return []

    def condition_named(self, typed: str) -> str:
        """As `toggling` takes it, if these words name a condition that the rules play. Otherwise it is empty."""
        return ""

    def toggling(self, who: int, condition: str) -> Call:
        """The chain that gives one of `conditions`, or ends one that the creature has."""
        raise NotImplementedError

    def felled_outside(self, turns: Turns, who: int) -> Turns:
        """The turns, once something other than the present turn's own actions has felled someone who lives."""
        return turns

    def foes(self, fighter: int) -> tuple[int, ...]:
        first, second = self.sides
        return second if fighter in first else first

    def allies(self, fighter: int) -> tuple[int, ...]:
        """Itself too."""
        first, second = self.sides
        return first if fighter in first else second

    def directed(
        self: F, aims: Mapping[int, int], orders: Mapping[int, tuple[Order, ...]], rolled: frozenset[int]
    ) -> F:
        fight = copy(self)
        fight.aims, fight.orders, fight.rolled = aims, orders, rolled
        return fight

    def ruled_by(self: F, rule: FightRule) -> F:
        """The same fight with other options, before anyone has joined it."""
        return type(self)(rule, *([self.members[who] for who in side] for side in self.sides))

    def without(self: F, fighter: int) -> F:
        """It keeps its place, and is on neither side."""
        fight = copy(self)
        first, second = (tuple(each for each in side if each != fighter) for side in self.sides)
        fight.sides, fight.gone = (first, second), self.gone | {fighter}
        return fight

    def joined(self: F, members: Sequence[Member], side: int) -> F:
        """Everyone keeps their place, so the newcomers' places come last on either side."""
        fight = type(self)(self.rule, self.members, members)
        sides = [list(each) for each in self.sides]
        sides[side] += fight.sides[1]
        fight.sides, fight.gone = (tuple(sides[0]), tuple(sides[1])), self.gone
        return fight

    def runs(self, states: Sequence[State]) -> bool:
        return any(states[fighter].standing for fighter in self.sides[0])

    def first_turns(self) -> Turns:
        return Turns((0,), 1, self.rule.within)

    @chain
    def start(self) -> Moves:
        if initiative := self.initiative():
            yield initiative
            yield Tell(Ordered())
        return self.going_on()

    def resumed(self) -> Call:
        return self.going_on()

    @chain
    def going_on(self) -> Moves:
        first = (yield Pick(self.sides[0], (STANDING,))) is not None
        return self._decided(first)

    @chain
    def _decided(self, first: bool) -> Moves:
        second = (yield Pick(self.sides[1], (STANDING,))) is not None
        if first and second:
            return self._turns()
        outcome = "defeat" if second else "draw"
        if first:
            outcome = "victory"
        if self.live:
            beaten = (() if first else self.sides[0]) + (() if second else self.sides[1])
            if (yield self.anyone_lingers(beaten)):
                return self._turns(outcome)
        return outcome if self.unending else self.ending(outcome)

    @chain
    def _turns(self, at_the_limit: str = "undecided") -> Moves:
        actor = yield NextTurn()
        if actor is None:
            return self.ending(at_the_limit)
        if actor in self.gone and self.initiative():
            return self._turns()
        if actor in self.orders:
            yield self.ordered_turn(actor)
            return self.going_on()
        may_be_over = yield self.turn(actor)
        return self.going_on() if may_be_over or self.live else self._turns()

    def by_tactic(self, among: tuple[int, ...], *tests: Reading) -> Pick:
        """One of those who pass the tests, in the fight's `target` order."""
        rank = LEFT if self.rule.target in ("weakest", BOTH) else None
        return Pick(among, tests, rank, random=self.rule.target in ("random", BOTH))

    @chain
    def spreads(self) -> object:
        """It returns whether targets are picked at random."""
        return Spreading() if self.rule.target == BOTH else self.rule.target == "random"

    @chain
    def by_aim(self, aim: int | None, pick: Pick) -> Moves:
        """The target that the game master chose, while it stands and passes the tests. Otherwise the pick."""
        if aim in pick.among and (yield Pick((aim,), (STANDING, *pick.tests))) is not None:
            return aim
        return pick

"""What every rule is: a frozen set of parameters and the first step of a pure state machine."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeVar

from ..errors import WodmagicError
from .house_steps import adopting
from .steps import Choice, Step

if TYPE_CHECKING:
    from .path import Path


class Price(NamedTuple):
    """What a reroll costs a character."""

    trait: str
    paid: Callable[[Any], Any]  # the state that paying leaves

    @property
    def name(self) -> str:
        return self.trait.capitalize()


class Obstacle(NamedTuple):
    """Why a character cannot make a roll."""

    cause: str  # a sentence without its full stop. A scene gives it as the reason for skipping the step
    advice: str = ""

    def error(self) -> WodmagicError:
        return WodmagicError(f"{self.cause}.", advice=self.advice)


class Offer(NamedTuple):
    """A reroll that one side of a finished roll may buy."""

    side: int  # 0 for the actor, 1 for the defender
    places: frozenset[int]  # of the dice that may be picked
    limit: int
    after: Callable[[Sequence[int]], Step]  # the future of rerolling these places
    choice: Callable[[frozenset[str]], tuple[Choice, Sequence[Sequence[int]]]]  # and each option's places
    goals: Mapping[str, frozenset[str]]
    affordable: Callable[[Any], bool]  # to a character in this state
    rule: Rule  # judges the dice afresh once the reroll is paid for
    price: Price
    unmet: frozenset[str]  # the goals that the roll has not reached


class Toggle(NamedTuple):
    """Something that could apply to a roll, and that its card shows as a switch."""

    name: str
    note: str  # what it adds or takes
    on: bool
    rule: Rule  # the same roll, once it is pressed
    side: int = 0

    @property
    def key(self) -> str:
        return f"{self.side} {self.name}"


@dataclass(frozen=True)
class Rule:
    """The base of every rule. A rule never rolls: it says what to throw, and what follows.

    A subclass gives `start`, and its annotated attributes are its options. The rest has defaults that suit a simple
    game. With `house_rule` above it, it can be used in phrases.

    Attributes:
        outcomes: The names of its outcomes, from best to worst. Leave it out if the outcome is a number.
        favourable: Those of them that the roller hopes for.

    Example:
        >>> from wodmagic import Rule, house_rule, odds, throw
        >>> @house_rule
        ... class Omen(Rule):
        ...     pool: int = 2
        ...     outcomes = ("fair", "foul")
        ...     favourable = ("fair",)
        ...     def start(self):
        ...         return throw(self.pool, 6, self.judge)
        ...     def judge(self, faces):
        ...         return "fair" if 6 in faces else "foul"
        >>> odds("omen 3").chance
        Fraction(91, 216)
    """

    names: ClassVar[tuple[str, ...]] = ()  # the first word of its phrases, then aliases
    game: ClassVar[str] = ""  # whose characters can roll it; anyone's if empty
    example: ClassVar[str] = ""
    spoken: ClassVar[bool] = True  # false for a rule that is known by its shape, and not by a first word
    filler: ClassVar[tuple[str, ...]] = ()  # words that may stand among its options and mean nothing
    outcomes: ClassVar[tuple[str, ...]] = ()  # from best to worst
    favourable: ClassVar[tuple[str, ...]] = ()
    measures: ClassVar[tuple[str, ...]] = ()  # of its end; the first is what an unjudged outcome counts
    counted: ClassVar[tuple[str, ...]] = ()  # measures that its Ticks add up
    endangers: ClassVar[bool] = False  # it can fell its actor
    certain: ClassVar[bool] = False  # it throws no dice, so its result is not shown as a chance

    def __init_subclass__(cls) -> None:
        """A `start` that is written outside this package is a house rule's, whether or not that has been named."""
        super().__init_subclass__()
        home = next(kind for kind in cls.__mro__ if "start" in vars(kind))
        is_adopted = home is not cls and issubclass(home, Rule)
        if not is_adopted and not home.__module__.startswith("wodmagic."):
            cls.start = adopting(vars(home)["start"])  # type: ignore[method-assign]

    def start(self) -> Step:
        """The first step of the rule: a `throw`, a `choose`, or an outcome where no dice are needed.

        Example:
            >>> from wodmagic import Rule, odds, throw
            >>> class BestOfTwo(Rule):
            ...     def start(self):
            ...         return throw(2, 6, max)
            >>> odds(BestOfTwo())[6]
            Fraction(11, 36)
        """
        raise WodmagicError(f"{type(self).__name__} needs a `start` method that returns `throw(...)` or an outcome.")

    def reordered(self) -> Step:
        """A first step with the same odds of each end, which may throw its dice in an order quicker to solve."""
        return self.start()

    def outline(self, alone: bool) -> Step:
        """A first step with the same odds of each outcome, which may also forget what only a measure needs.

        Unless it is solved `alone`, it does better to throw the same dice as its neighbours in a table.
        """
        return self.reordered()

    @property
    def judged(self) -> bool:
        """Whether the outcome is a name, favourable or not, rather than a number."""
        return bool(self.outcomes)

    def check(self) -> None:
        """Refuse parameters that cannot go together."""

    def work(self) -> float:
        """Roughly the microseconds that exact odds take, where that can be many."""
        return 0

    def throws(self) -> float:
        """Roughly the dice that one roll throws, where that can be many."""
        return 1

    # Characters

    def with_sheets(self, *sheets: Any) -> Rule:
        """This rule for characters with these sheets: the actor's, then any defender's. None is no character."""
        return self

    def played_by(self, *states: Any) -> Rule:
        """This rule as rolled by characters in these states: the actor's, then any defender's."""
        return self

    def aftermath(self, end: Any, *states: Any) -> tuple[Any, ...]:
        """Their states once the rule has come to this end."""
        return states

    def runs(self, states: Sequence[Any], endangered: bool) -> bool:
        """Whether a scene plays it for characters in these states. An earlier step may have `endangered` the actor."""
        return all(state.standing for state in states)

    def obstacle(self, states: Sequence[Any]) -> Obstacle | None:
        """Why characters in these states cannot roll it. A scene skips it, and a roll by hand is refused."""
        return None

    def without_sheet(self) -> Rule:
        """The same roll with the character's numbers written out, so that a phrase can say it."""
        return self

    def toggles(self) -> list[Toggle]:
        """What may be switched on or off once the dice lie. They stay, and only the difference is thrown or taken."""
        return []

    # Rerolls by hand

    def offers(self, path: Path) -> list[Offer]:
        raise WodmagicError("This kind of roll cannot be rerolled by hand. Roll it again instead.")

    def spenders(self, end: Any) -> tuple[bool, ...]:
        """For each side, whether it paid for a reroll."""
        return ()

    def companions(self) -> list[Rule]:
        """Where its dice can be counted in several ways: the same roll for each, to chart side by side."""
        return []

    def counterpart(self) -> Rule | None:
        """The dice that a certain result stands in for."""
        return None


@dataclass(frozen=True)
class SheetRule(Rule):
    """A rule that asks its character's sheet. A phrase only names the character."""

    sheet: Any = field(default=None, kw_only=True)

    def with_sheets(self, *sheets: Any) -> Rule:
        return replace(self, sheet=sheets[0])


RULES: dict[str, type[Rule]] = {}
R = TypeVar("R", bound=type[Rule])


def register(rule: R) -> R:
    """Make a rule known to the parser, the cheat sheet and completion."""
    RULES[rule.names[0]] = rule
    return rule

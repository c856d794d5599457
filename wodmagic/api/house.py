"""House rules: a class in a cell that gets rolls, odds and an explorer."""

from __future__ import annotations

import dataclasses
import linecache
import re
import traceback
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from wodmagic.core import limits
from wodmagic.core.errors import WodmagicError, either
from wodmagic.core.results.odds import Caption, Distribution
from wodmagic.core.rules.dice import Dice, Hand
from wodmagic.core.rules.fields import fields_of, option
from wodmagic.core.rules.house_steps import going_on
from wodmagic.core.rules.rule import RULES, Rule
from wodmagic.core.rules.steps import STEPS, Choice, Goal, Step, Throw
from wodmagic.syntax.phrases.draft import Draft, Phrase
from wodmagic.syntax.phrases.options import COMMON
from wodmagic.syntax.phrases.phrase import Scope, built_in, read_phrases
from wodmagic.syntax.phrases.spelling import spelled_rule


def house_rule(rule: Any) -> Any:
    """Make a subclass of Rule usable in phrases, under its name in lower case.

    Defining it again replaces it. If a built-in rule has the same name, yours goes first.

    Args:
        rule: The class that it decorates. Each annotated attribute becomes an option of its phrases.

    Example:
        >>> from wodmagic import Rule, house_rule, odds, throw
        >>> @house_rule
        ... class Highest(Rule):
        ...     pool: int = 2
        ...
        ...     def start(self):
        ...         return throw(self.pool, 6, max)
        >>> odds("highest 3")[6]
        Fraction(91, 216)
    """
    if Rule not in getattr(rule, "__mro__", ())[1:]:
        raise WodmagicError("`house_rule` decorates a subclass of `Rule`: `class Blades(Rule): ...`.")
    if "names" not in vars(rule):
        rule.names = (re.sub(r"(?<=[a-z])(?=[A-Z])", " ", rule.__name__).lower(), rule.__name__.lower())
    if unknown := [outcome for outcome in rule.favourable if outcome not in rule.outcomes]:
        raise WodmagicError(f"`favourable` has {either(unknown, 'and')}, which `outcomes` lacks. Add it there.")
    for place, name in enumerate(rule.__annotations__):
        _declare_option(rule, name, is_first=place == 0)
    rule = dataclasses.dataclass(frozen=True)(rule)
    key = rule.names[0]
    if RULES.get(key) in built_in():
        key = f"house {key}"  # the built-in rule stays, for its other names and for phrases that need none
    RULES[key] = rule
    return rule


def _declare_option(rule: type[Rule], name: str, is_first: bool) -> None:
    """Turn an annotated attribute into a field. A first number needs no keyword."""
    if name in COMMON or name in vars(Rule):
        raise WodmagicError(f"`{name}` already means something in every phrase or rule. Rename the parameter.")
    given: Any = vars(rule).get(name)
    declared = given if isinstance(given, dataclasses.Field) else option(given)
    spec = declared.metadata.get("field")
    if is_first and spec and spec.kind == "number":
        declared.metadata = {"field": spec._replace(positional=True)}
    setattr(rule, name, declared)


@contextmanager
def own_errors() -> Iterator[None]:
    """An error in a house rule's code is reported as that rule's, with its line."""
    try:
        yield
    except WodmagicError:
        raise
    except Exception as error:
        modules = {rule.__module__ for rule in RULES.values() if rule not in built_in()}
        frames = [
            each for each in traceback.walk_tb(error.__traceback__) if each[0].f_globals.get("__name__") in modules
        ]
        if not frames:
            raise
        frame, number = frames[-1]
        source = linecache.getline(frame.f_code.co_filename, number).strip()
        where = f"`{frame.f_code.co_name}`, line {number}"
        if source:
            where += f": `{source}`"
        if isinstance(error, RecursionError):
            raise WodmagicError(
                f"Your house rule leads back to itself, or goes too deep, without a throw in {where}.",
                advice="Give the method to `throw` without calling it, as in `throw(1, 6, self.look)`.",
            ) from error
        raise WodmagicError(
            f"Your house rule raised {type(error).__name__} ({error}) in {where}. Fix it, and run its cell again."
        ) from error


def throw(
    number: int, sides: int, then: Callable[..., Step], *state: Hashable, read: Callable[[int], Any] = int
) -> Step:
    """Say which dice a house rule throws, and what follows once they have fallen.

    Args:
        number: How many dice.
        sides: The sides of each.
        then: Is called as `then(*state, faces)`, with the faces in ascending order. It returns an outcome, a
            `choose` or another `throw`.
        *state: Whatever `then` needs to know of earlier throws. It must be hashable.
        read: Turns each face into what it means, such as `lambda face: face >= 6`. It keeps large pools quick.

    Example:
        >>> from wodmagic import Rule, house_rule, roll, throw
        >>> @house_rule
        ... class Hits(Rule):
        ...     def start(self):
        ...         return throw(4, 6, sum, read=lambda face: face >= 5)
        >>> roll("hits", dice=[1, 5, 6, 3]).outcome
        2
    """
    if not callable(then) or not callable(read):
        raise WodmagicError("`then` and `read` are functions, as in `throw(2, 6, self.judge)`.")
    hand = _hand(limits.whole(number, "number", 0, limits.DICE), limits.whole(sides, "sides", 1, limits.SIDES))
    if read is not int:
        hand = Hand((Dice(*hand.groups[0][:3], read),))
    return Throw(hand, going_on, (then, state))


@lru_cache(maxsize=256)
def _hand(number: int, sides: int) -> Hand:
    return Hand((Dice(number, sides),))


def choose(*options: Any, **named: Any) -> Step:
    """Let a house rule take the best of several throws or outcomes, as a perfect player would.

    The best has the highest chance of a `favourable` end, or the highest mean where the outcome is a number. Later
    choices are taken to be made as well. Among equals, the first is taken.

    Args:
        *options: Each is a `throw`, an outcome or another `choose`. One list of them will do, or one dict of names
            to options.
        **named: Options under the names that a card should give them, as in `choose(stop=5, go_on=throw(...))`.

    Example:
        >>> from wodmagic import Rule, choose, house_rule, odds, throw
        >>> @house_rule
        ... class SecondChance(Rule):
        ...     def start(self):
        ...         return throw(1, 6, self.look)
        ...
        ...     def look(self, faces):
        ...         return choose(keep=faces[0], reroll=throw(1, 6, max))
        >>> odds("second chance").mean
        Fraction(17, 4)
    """
    given = [*_listed(options), *named.items()]
    if not given:
        raise WodmagicError(
            "`choose` has nothing to choose from.",
            advice="Give it at least one throw or outcome, as in `choose(total, throw(1, 6, self.add, total))`.",
        )
    for _, step in given:
        if type(step) not in STEPS and not _is_an_end(step):
            raise WodmagicError(
                f"An option of `choose` is a `throw(...)` or an outcome, not {type(step).__name__}.",
                advice="Call a method to get what it returns, and write `*` before a list that stands among others.",
            )
    if len(given) == 1:
        return given[0][1]
    if any(type(step) is Choice for _, step in given):
        return _flattened(given)
    return Choice(tuple([step for _, step in given]), Goal(), tuple([(name,) for name, _ in given]))


def _listed(options: tuple[Any, ...]) -> list[tuple[str, Step]]:
    """Each with its name. One that has none has an empty name."""
    only = options[0] if len(options) == 1 else None
    if isinstance(only, set | frozenset):
        raise WodmagicError("`choose` takes the first among equals, and a set has no first. Give it a list.")
    if isinstance(only, Mapping) and not isinstance(only, Distribution):
        return [(str(name), step) for name, step in only.items()]
    is_one = isinstance(only, str | Distribution) or type(only) in STEPS or hasattr(only, "outcome")
    return [("", step) for step in (only if isinstance(only, Iterable) and not is_one else options)]


def _is_an_end(step: Any) -> bool:
    try:
        hash(step)
    except TypeError:
        return False
    holds_steps = type(step) is tuple and not STEPS.isdisjoint(map(type, step))
    return not (step is None or callable(step) or holds_steps or isinstance(step, Iterator))


def _flattened(given: list[tuple[str, Step]]) -> Choice:
    """A choice among choices is one among all their options. However deep they go, each option is listed once."""
    found: dict[int, tuple[Step, tuple[str, ...]]] = {}
    for name, step in given:
        if type(step) is not Choice:
            found.setdefault(id(step), (step, (name,)))
            continue
        for inner, names in zip(step.options, step.names, strict=True):
            found.setdefault(id(inner), (inner, (name, *names) if name else names))
    options, paths = zip(*found.values(), strict=True)
    return Choice(options, Goal(), paths)


def phrases_of(phrase: str | Rule, scope: Scope | None = None) -> list[Phrase]:
    """A phrase's parts, or a house rule's instance as a phrase."""
    if not isinstance(phrase, Rule):
        return read_phrases(phrase, scope)
    for name, spec in fields_of(type(phrase)).items():
        spec.check(getattr(phrase, name))
    values = {field.name: getattr(phrase, field.name) for field in dataclasses.fields(phrase)}
    return [Phrase(Draft(type(phrase), values), Caption(spelled_rule(phrase)), [], ())]

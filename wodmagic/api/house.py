"""House rules: a class in a cell that gets rolls, odds and an explorer."""

from __future__ import annotations

import dataclasses
import linecache
import re
import traceback
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from wodmagic.core import limits
from wodmagic.core.errors import WodmagicError, either
from wodmagic.core.results.odds import Caption
from wodmagic.core.rules.dice import Dice, Hand
from wodmagic.core.rules.fields import fields_of, option
from wodmagic.core.rules.rule import RULES, Rule, register
from wodmagic.core.rules.steps import Step, Throw
from wodmagic.syntax.encounters.cast import released_keywords
from wodmagic.syntax.phrases.draft import Draft, Phrase
from wodmagic.syntax.phrases.options import COMMON
from wodmagic.syntax.phrases.phrase import Scope, built_in, heads, read_phrases
from wodmagic.syntax.phrases.spelling import spelled_rule
from wodmagic.syntax.words import english, fold


def house_rule(rule: Any) -> Any:
    """Make a subclass of Rule usable in phrases, under its name in lower case. Defining it again replaces it."""
    if Rule not in getattr(rule, "__mro__", ())[1:]:
        raise WodmagicError("`house_rule` decorates a subclass of `Rule`: `class Blades(Rule): ...`.")
    if "names" not in vars(rule):
        rule.names = (re.sub(r"(?<=[a-z])(?=[A-Z])", " ", rule.__name__).lower(), rule.__name__.lower())
    for name in rule.names:
        key = english(fold(name))  # a house rule goes before a built-in one whose name came after the first release
        shaped = any(name == each.names[0] for each in built_in() if not each.spoken)
        if shaped or (heads().get(key) in built_in() and key in released_keywords()):
            raise WodmagicError(f"`{name}` is a built-in rule. Give the class another name.")
    if unknown := [outcome for outcome in rule.favourable if outcome not in rule.outcomes]:
        raise WodmagicError(f"`favourable` has {either(unknown, 'and')}, which `outcomes` lacks. Add it there.")
    for place, name in enumerate(rule.__annotations__):
        if name in COMMON or name in vars(Rule):
            raise WodmagicError(f"`{name}` already means something in every phrase or rule. Rename the parameter.")
        given: Any = vars(rule).get(name)
        declared = given if isinstance(given, dataclasses.Field) else option(given)
        spec = declared.metadata.get("field")
        if place == 0 and spec and spec.kind == "number":
            declared.metadata = {"field": spec._replace(positional=True)}
        setattr(rule, name, declared)
    return register(dataclasses.dataclass(frozen=True)(rule))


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
        where = f"`{frame.f_code.co_name}`, line {number}" + (f": `{source}`" if source else "")
        raise WodmagicError(
            f"Your house rule raised {type(error).__name__} ({error}) in {where}. Fix it, and run its cell again."
        ) from error


def throw(
    number: int, sides: int, then: Callable[..., Step], *state: Hashable, read: Callable[[int], Any] = int
) -> Step:
    """Throw dice, and go on with `then(*state, faces)`: the faces in ascending order, each passed through `read`."""
    if not callable(then) or not callable(read):
        raise WodmagicError("`then` and `read` are functions, as in `throw(2, 6, self.judge)`.")
    dice = Dice(limits.whole(number, "number", 0, limits.DICE), limits.whole(sides, "sides", 1, limits.SIDES), "", read)
    return Throw(Hand((dice,)), then, state)


def phrases_of(phrase: str | Rule, scope: Scope | None = None) -> list[Phrase]:
    """A phrase's parts, or a house rule's instance as a phrase."""
    if not isinstance(phrase, Rule):
        return read_phrases(phrase, scope)
    for name, spec in fields_of(type(phrase)).items():
        spec.check(getattr(phrase, name))
    values = {field.name: getattr(phrase, field.name) for field in dataclasses.fields(phrase)}
    return [Phrase(Draft(type(phrase), values), Caption(spelled_rule(phrase)), [], ())]

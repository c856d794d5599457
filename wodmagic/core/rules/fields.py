"""A rule's parameters. The parser, the cheat sheet, completion and the sliders are all derived from these."""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache
from numbers import Integral
from typing import Any, Literal, NamedTuple, TypeVar

from .. import limits
from ..errors import WodmagicError, either

T = TypeVar("T")
Kind = Literal["number", "flag", "choice", "word", "terms", "formula", "side", "tag", "own", "rule", "clause"]


class Term(NamedTuple):
    """One part of a pool or a modifier, such as `Dexterity 3` or `-1`."""

    value: int
    name: str = ""  # as shown
    key: str = ""  # the trait's own name, whatever prefix or language was typed
    sign: int = 1
    live: bool = False  # read from a character's present state when rolled
    stands_for: tuple[str, ...] = ()  # the traits that were named, where one whole pool takes their place

    @property
    def keys(self) -> tuple[str, ...]:
        return self.stands_for or (self.key,)


def total(terms: Sequence[Term]) -> int:
    return terms[0].value * terms[0].sign if len(terms) == 1 else sum(term.value * term.sign for term in terms)


def rated(terms: tuple[Term, ...], state: Any) -> tuple[Term, ...]:
    """With the live terms read from a character's state."""
    return tuple(term._replace(value=state.rating(term.key) or 0) if term.live else term for term in terms)


class ClauseNumber(NamedTuple):
    """A number in the words of a `clause`, which gets a slider."""

    value: int
    name: str
    span: tuple[int, int] = (0, 10)


def as_typed(words: tuple[str | ClauseNumber, ...]) -> str:
    return "".join(each if isinstance(each, str) else str(each.value) for each in words)


class Field(NamedTuple):
    kind: Kind
    help: str = ""
    low: int = 0
    high: int = 0
    slider: tuple[int, int] | None = None  # the usual range, where the legal one is too wide to drag over
    aliases: tuple[str, ...] = ()
    keyword: str = ""  # as spelled back; the field's name unless given
    choices: tuple[str, ...] = ()
    among: tuple[int, ...] = ()  # the only numbers that it may be, ascending
    names: Mapping[str, int] = {}  # words for numbers
    units: tuple[str, ...] = ()  # words that may follow the number and mean nothing
    bare: Any = None  # the value of the keyword alone
    positional: bool = False  # may come first, without its keyword
    required: bool = False
    needed: bool = False  # required, unless a character's sheet gives it
    rare: bool = False  # the explorer folds it away
    group: str = ""  # at most one field of a group is in use
    guide: str = ""  # shown under its control
    side: Any = None  # the rule that a `side` is read as
    read: Callable[[Any], Any] | None = None  # takes an `own` value from a cursor
    spell: Callable[[Any], str] = str  # and writes it back
    repeats: bool = False  # it may be given again, and the values are joined
    signed: bool = False  # terms that each start with a sign
    name: str = ""
    default: Any = None

    def check(self, value: Any) -> None:
        if value is None and self.default is None:
            return
        if self.among and value not in self.among:
            raise WodmagicError(f"`{self.keyword}` is {either(self.among)}, not {value}.")
        if self.kind == "number" and not (isinstance(value, int) and self.low <= value <= self.high):
            raise WodmagicError(f"`{self.keyword}` goes from {self.low:,} to {self.high:,}, not {value}.")
        if self.kind == "choice" and value not in self.choices:
            raise WodmagicError(f"`{self.keyword}` is {either(self.choices)}, not `{value}`.")


def field(kind: Kind, default: Any, help: str, **details: Any) -> Any:
    return dataclasses.field(default=default, metadata={"field": Field(kind, help, **details)})


def number(default: int | None, low: int, high: int, help: str, **details: Any) -> Any:
    return field("number", default, help, low=low, high=high, **details)


def flag(help: str, **details: Any) -> Any:
    return field("flag", False, help, **details)


def choice(default: str | None, choices: Sequence[str], help: str, **details: Any) -> Any:
    return field("choice", default, help, choices=tuple(choices), **details)


def tag(default: str, choices: Sequence[str], help: str, **details: Any) -> Any:
    """A choice that is written as the bare word."""
    return field("tag", default, help, choices=tuple(choices), **details)


def own(default: Any, read: Callable[[Any], Any], spell: Callable[[Any], str], help: str, **details: Any) -> Any:
    """A value with a grammar of its own."""
    return field("own", default, help, read=read, spell=spell, **details)


def option(
    default: int | bool | str,
    low: int | None = None,
    high: int | None = None,
    *,
    choices: Sequence[str] | Sequence[int] = (),
    aliases: Sequence[str] = (),
    help: str = "",
) -> Any:
    """Declare an option of a house rule: a number, a switch, or one of some words or numbers.

    Args:
        default: Its value where a phrase leaves it out: a whole number, False for a switch, or one of `choices`.
        low: The least that a number may be. If left out it is 0, or the default where that is less.
        high: The most that a number may be. If left out it is 10, or twice the default where that is more.
        choices: The words that it may be, or the whole numbers, such as [4, 6, 8].
        aliases: Other keywords for it in a phrase.
        help: What the cheat sheet and an explorer say about it.

    Example:
        >>> from wodmagic import Rule, house_rule, odds, option, throw
        >>> @house_rule
        ... class Volley(Rule):
        ...     arrows: int = option(2, 1, 6, help="d6s to throw")
        ...     def start(self):
        ...         return throw(self.arrows, 6, sum)
        >>> odds("volley 4").mean
        Fraction(14, 1)
    """
    if not _all_are(str, aliases):
        raise WodmagicError("`aliases` takes a list of words, such as aliases=['a', 'b'].")
    if not _all_are(str, choices):
        return _one_of_some_numbers(default, choices, (low, high), help, tuple(aliases))
    if isinstance(default, bool) and not default:
        return flag(help, aliases=tuple(aliases))
    if isinstance(default, str) and default in choices:
        return choice(default, list(map(str, choices)), help, aliases=tuple(aliases))
    if isinstance(default, int) and not isinstance(default, bool):
        low = min(0, default) if low is None else limits.whole(low, "low", -limits.TOTAL, limits.TOTAL)
        high = max(10, 2 * default) if high is None else limits.whole(high, "high", -limits.TOTAL, limits.TOTAL)
        if low <= default <= high:
            return number(default, low, high, help, aliases=tuple(aliases))
    raise WodmagicError(
        f"{default!r} cannot be an option's default. Use a whole number from `low` to `high`, False, "
        "or one of `choices`: option(3, 1, 10), option(False), option('a', choices=['a', 'b'])."
    )


def _all_are(kind: type, given: object) -> bool:
    return isinstance(given, Collection) and not isinstance(given, str) and all(isinstance(w, kind) for w in given)


def _one_of_some_numbers(
    default: Any, choices: Any, bounds: tuple[int | None, int | None], help: str, aliases: tuple[str, ...]
) -> Any:
    if not _all_are(Integral, choices):
        raise WodmagicError("`choices` takes a list of words or of whole numbers, such as ['a', 'b'] or [4, 6, 8].")
    if bounds != (None, None):
        raise WodmagicError("`choices` already says which numbers it may be. Leave out `low` and `high`.")
    among = tuple(sorted({limits.whole(each, "choices", -limits.TOTAL, limits.TOTAL) for each in choices}))
    if isinstance(default, bool) or default not in among:
        raise WodmagicError(f"{default!r} cannot be this option's default. Use one of its `choices`: {either(among)}.")
    return number(int(default), among[0], among[-1], help, among=among, aliases=aliases)


def per_rule(function: Callable[[Any], T]) -> Callable[[type], T]:
    """Remember what is derived from a rule's class."""
    return lru_cache(maxsize=128)(function)


@per_rule
def fields_of(rule: type) -> dict[str, Field]:
    """The parameters that a phrase can set, in the order declared."""
    return {
        each.name: spec._replace(
            name=each.name, default=each.default, keyword=spec.keyword or each.name.replace("_", " ")
        )
        for each in dataclasses.fields(rule)
        if (spec := each.metadata.get("field"))
    }


def terms_field(rule: type) -> Field | None:
    """Its pool or its modifier, if it has one."""
    return next((spec for spec in fields_of(rule).values() if spec.kind == "terms"), None)

"""A phrase as read, before its ranges are given values."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from wodmagic.core.errors import WodmagicError
from wodmagic.core.results.odds import Caption
from wodmagic.core.rules.fields import Term
from wodmagic.core.rules.rule import Rule
from wodmagic.scenes.cast import Character

Point = Sequence[int]  # a value for each range, in the order typed


class Slot(NamedTuple):
    """A range, in place of a number."""

    place: int
    values: Sequence[int]  # ascending. It has gaps where an option takes only some numbers
    name: str

    def __str__(self) -> str:
        return f"{self.values[0]}..{self.values[-1]}"


class Template(NamedTuple):
    """Dice notation, or a clause, with ranges in it."""

    pieces: tuple[str | Slot, ...]
    read: Callable[[str], Any]

    def filled(self, point: Point) -> Any:
        """What it reads as, with a number for each range."""
        texts = [str(point[piece.place]) if isinstance(piece, Slot) else piece for piece in self.pieces]
        return self.read("".join(texts))

    def __str__(self) -> str:
        """A minus that touches a range would be read as a part of it."""
        marked = "".join(f"\0{piece}" if isinstance(piece, Slot) else piece for piece in self.pieces)
        return re.sub(r"(?<![\w)])-\0", "- ", marked).replace("\0", "")


@dataclass
class Draft:
    rule: type[Rule]
    values: dict[str, Any] = field(default_factory=dict)
    base: Rule | None = None  # it has what the values do not say

    def builder(self) -> Callable[[Point], Rule]:
        fillers = {name: filler for name, value in self.values.items() if (filler := _filler(value))}
        fixed = {name: value for name, value in self.values.items() if name not in fillers}
        rule: Callable[..., Rule] = partial(replace, self.base) if self.base else self.rule
        varying = list(fillers.items())

        def build(point: Point) -> Rule:
            values = fixed.copy()
            for name, fill in varying:
                values[name] = fill(point)
            return rule(**values)

        return build


def _is_terms(value: Any) -> bool:
    return type(value) is tuple and all(isinstance(each, Term) for each in value)


def _filler(value: Any) -> Callable[[Point], Any] | None:
    """What gives this value at a point, or None if it holds no range."""
    if isinstance(value, Slot):
        return lambda point: point[value.place]
    if isinstance(value, Draft):
        return value.builder()
    if isinstance(value, Template):
        return value.filled
    if _is_terms(value) and any(isinstance(term.value, Slot) for term in value):
        return _terms_filler(value)
    return None


def _terms_filler(terms: tuple[Any, ...]) -> Callable[[Point], tuple[Term, ...]]:
    """It remembers, since a table meets the same terms once for each value of its other ranges."""
    numbers_at = itemgetter(*(term.value.place for term in terms if isinstance(term.value, Slot)))
    known: dict[Any, tuple[Term, ...]] = {}

    def fill(point: Point) -> tuple[Term, ...]:
        numbers = numbers_at(point)
        if numbers not in known:
            known[numbers] = _filled(terms, point)
        return known[numbers]

    return fill


def _filled(terms: tuple[Any, ...], point: Point) -> tuple[Term, ...]:
    return tuple([Term(point[term.value.place], *term[1:]) if isinstance(term.value, Slot) else term for term in terms])


@dataclass
class Phrase:
    draft: Draft
    caption: Caption
    slots: list[Slot]
    actors: tuple[Character | None, ...]  # the actor, then any defender
    seed: int | None = None
    times: int | None = None
    dice: tuple[int, ...] | None = None

    def unplayed(self, points: Sequence[Point]) -> list[Rule]:
        """The rule at each point, with its characters' sheets, and as yet without their states."""
        rules = list(map(self.draft.builder(), points))
        if not any(self.actors):
            return rules
        sheets = [actor and actor.member.sheet for actor in self.actors]
        return [rule.with_sheets(*sheets) for rule in rules]

    def rules(self, points: Sequence[Point], states: Sequence[Any] = ()) -> list[Rule]:
        """The checked rule at each point, as rolled by its characters in these states, or their present ones."""
        rules = self.unplayed(points)
        if any(self.actors):
            states = states or [actor and actor.state for actor in self.actors]
            rules = [rule.played_by(*states) for rule in rules]
        for rule in rules:
            rule.check()
        return rules

    def rule(self, states: Sequence[Any] = ()) -> Rule:
        if self.slots:
            values = self.slots[0].values
            raise WodmagicError(
                f"`{values[0]}..{values[-1]}` is a range, and this needs one number. "
                "Ranges belong in `%odds`, `%explore` and `table(...)`."
            )
        return self.rules([()], states)[0]

    def traits(self) -> set[str]:
        """All that its terms name, on either side."""
        drafts = [self.draft, *(value for value in self.draft.values.values() if isinstance(value, Draft))]
        sums = [value for draft in drafts for value in draft.values.values() if _is_terms(value)]
        return {term.key for terms in sums for term in terms}

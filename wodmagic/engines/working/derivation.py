"""How a rule's figures are derived. A rule holds none of this itself."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any, Generic, TypeVar

from wodmagic.core.rules.rule import Rule
from wodmagic.core.rules.steps import outcome_of
from wodmagic.core.telling.maths import Maths, NoShortWay
from wodmagic.core.telling.telling import telling_of
from wodmagic.core.telling.working import Event, Slip, Work

from .tree import by_tree

R = TypeVar("R", bound=Rule)
T = TypeVar("T", bound=type[Any])


class Derivation(Generic[R]):
    """Where a rule has no way of its own, the tree of its throws serves."""

    def __init__(self, rule: R) -> None:
        self.rule = rule

    def figure(self, work: Work, event: Event) -> Maths:
        return work.first_of(
            lambda work: self.own_way(work, event), lambda work: by_tree(work, self.rule.start(), event)
        )

    def own_way(self, work: Work, event: Event) -> Maths:
        raise NoShortWay

    def slips(self, event: Event) -> list[Slip]:
        return []


_DERIVATIONS: dict[type, type[Derivation[Any]]] = {Rule: Derivation}


def derives(*rules: type[Rule]) -> Callable[[T], T]:
    """Make a class the derivation of these rules and their subclasses."""

    def register(derivation: T) -> T:
        _DERIVATIONS.update(dict.fromkeys(rules, derivation))
        return derivation

    return register


def derivation_of(rule: Rule) -> Derivation[Any]:
    return next(_DERIVATIONS[kind] for kind in type(rule).__mro__ if kind in _DERIVATIONS)(rule)


def event_of(rule: Rule, outcomes: Collection[Any] = ()) -> Event:
    """That it ends in one of these outcomes. With none, it is a favourable one, or else the mean that is wanted."""
    if not (rule.judged or outcomes):
        return Event("", "", _number, is_chance=False)
    telling, wanted = telling_of(rule), frozenset(outcomes or rule.favourable)
    names = [telling.called(each) for each in outcomes or rule.favourable]
    name = " or ".join(names)
    words = "of " + " or ".join(f"“{each}”" for each in names)
    if wanted == frozenset(rule.favourable):
        words = telling.event()
        if len(names) != 1:
            name = telling.sums[0]
    return Event(name, words, lambda end: outcome_of(end) in wanted, wanted)


def _number(end: Any) -> int:
    number = outcome_of(end)
    if not isinstance(number, int):
        raise NoShortWay
    return number

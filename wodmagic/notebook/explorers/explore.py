"""`explore`, which picks the kind of explorer that suits a phrase, a rule or a function."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from wodmagic.api.chances import phrases_to_chart
from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.effects import Effect
from wodmagic.core.rules.fields import fields_of
from wodmagic.core.rules.rule import RULES, Rule
from wodmagic.syntax.phrases.draft import Phrase
from wodmagic.syntax.phrases.grammar import GRAMMARS, grammar_of
from wodmagic.syntax.phrases.party import refuse_the_party
from wodmagic.syntax.phrases.phrase import Scope, heads, read_phrases
from wodmagic.syntax.phrases.spelling import spelled_values
from wodmagic.syntax.words import english, fold

from .explorer import Explorer
from .of_function import FunctionExplorer
from .of_phrase import PhraseExplorer
from .sandbox import Sandbox

_TO_REACH = ("dc", "difficulty", "within")


def explore(subject: str | Callable[..., Any] | Rule = "", /, **controls: Any) -> Explorer:
    """A live chart with controls.

    Args:
        subject: A phrase, a house rule, or a function. A function gets a control for each argument, and may return
            odds, a table, a forecast, a phrase, a list or dict of odds, tables or phrases, or a dict of numbers.
        controls: For a function, a range or a widget for any of its arguments, as with `ipywidgets.interact`.

    Example:
        >>> from wodmagic import explore
        >>> def damage(dice=2):
        ...     return f"{dice}d6"
        >>> explore(damage, dice=(1, 8)).result.mean
        Fraction(7, 1)
    """
    if isinstance(subject, type) and issubclass(subject, Rule):
        subject = subject()
    if callable(subject):
        return FunctionExplorer(subject, controls)
    if controls:
        raise WodmagicError(
            "Keywords are for a function's arguments. In a phrase, a range bounds a slider: `1..10 diff 3`."
        )
    if isinstance(subject, Rule) and type(subject) not in RULES.values():
        raise WodmagicError("Put `@house_rule` above this rule's class, so that its explorer can spell it.")
    return explore_in(subject, Scope())


def explore_in(subject: str | Rule, scope: Scope) -> Explorer:
    if isinstance(subject, str):
        first, _, rest = subject.strip().partition(" ")
        if fold(first) == "sandbox":
            return _sandbox(_phrases(_whole(rest), scope)[0])
        subject = _whole(subject)
    phrases = _phrases(subject, scope)
    if any(issubclass(phrase.draft.rule, Effect) for phrase in phrases):
        raise WodmagicError("Damage and healing have no odds to explore. Explore their dice alone, as in `2d6+1`.")
    return _sandbox(phrases[0]) if phrases[0].dice else PhraseExplorer(phrases)


def _sandbox(phrase: Phrase) -> Sandbox:
    if phrase.caption.aim:
        raise WodmagicError("The sandbox shows one throw, so it has no chance to aim at. Leave out `aim`.")
    return Sandbox(phrase)


def _phrases(subject: str | Rule, scope: Scope) -> list[Phrase]:
    phrases = phrases_to_chart(subject, scope)
    refuse_the_party(phrases)
    return phrases


def _whole(text: str) -> str:
    """A rule's bare name opens on its example, if it cannot do without parameters."""
    key = english(fold(text[:100]))
    rule = heads().get(key) or RULES.get(key)
    if not key:
        return next(grammar.opening for grammar in GRAMMARS.values() if grammar.opening)
    if rule and grammar_of(rule).opening:
        return grammar_of(rule).opening
    lacking = rule and any(spec.required or spec.needed or spec.name == "dc" for spec in fields_of(rule).values())
    return _plain(rule.example) if rule and lacking and rule.example else text


def _plain(example: str) -> str:
    """Without the options that it only shows off."""
    rule = read_phrases(example)[0].rule()
    return spelled_values(type(rule), _needed(rule))


def _needed(rule: Rule) -> dict[str, Any]:
    values = {}
    for name, spec in fields_of(type(rule)).items():
        if spec.required or spec.needed or spec.kind == "terms" or name in _TO_REACH:
            values[name] = _needed(getattr(rule, name)) if spec.kind == "side" else getattr(rule, name)
    return values

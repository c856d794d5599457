"""Where a rule's phrases are more than its fields say. Most rules need none of this."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from wodmagic.core.rules.rule import Rule

T = TypeVar("T", bound=type["Grammar"])


class Grammar:
    """Each hook is given the phrase's reader."""

    stops: ClassVar[tuple[str, ...]] = ()  # words that end its terms, besides its options
    words: ClassVar[tuple[str, ...]] = ()  # for the cheat sheet, besides its options
    anywhere: ClassVar[tuple[str, ...]] = ()  # for completion: words that may follow any phrase
    opening: ClassVar[str] = ""  # the phrase on which its explorer opens
    summable: ClassVar[tuple[str, ...]] = ()  # options whose words, after a `+`, are terms
    signed_faces: ClassVar[bool] = False
    last_resort: ClassVar[bool] = False  # other grammars are asked for a shape first

    def around(self, text: str, label: str, scope: Any) -> Any:
        """The whole phrase, if it is this grammar's own words around another phrase. It is asked before all else."""
        return None

    def end_of_roll(self, cursor: Any, scope: Any) -> int | None:
        """Where a question must start in the text, if the line starts with a roll whose own words it may use."""
        return None

    def has_a_part(self, words: str, rule: type[Rule]) -> bool:
        """Whether these words, left over after a phrase of that rule, may be a part of this grammar's own."""
        return False

    def prefix(self, reader: Any) -> type[Rule] | None:
        """Take a game's name that is no rule's first word, and give the rule if that settles it."""
        return None

    def shape(self, reader: Any) -> type[Rule] | None:
        """The rule of a phrase that has no first word, if this grammar knows it."""
        return None

    def has_no_terms(self, reader: Any) -> bool:
        """Whether what could be a first term is an option here."""
        return False

    def after_terms(self, reader: Any, draft: Any, terms: Any) -> None:
        """Take what may follow the terms without a keyword."""

    def bare_value(self, reader: Any, draft: Any) -> bool:
        """Take a value that stands among the options without a keyword."""
        return False

    def before_option(self, reader: Any) -> None:
        """Take words that mean nothing before an option."""

    def after_side(self, reader: Any) -> None:
        """Refuse what cannot follow one side's options."""

    def after_phrase(self, reader: Any, draft: Any) -> None:
        """Refuse a line that can be read whole, but cannot have been meant so."""


GRAMMARS: dict[type[Rule], Grammar] = {}


def reads(rule: type[Rule]) -> Callable[[T], T]:
    def register(grammar: T) -> T:
        GRAMMARS[rule] = grammar()
        return grammar

    return register


def grammar_of(rule: type[Rule]) -> Grammar:
    return next((GRAMMARS[kind] for kind in rule.__mro__ if kind in GRAMMARS), Grammar())

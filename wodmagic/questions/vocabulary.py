"""The words in which a question can ask about one rule."""

from __future__ import annotations

from wodmagic.core.rules.rule import Rule
from wodmagic.core.rules.things import NamedThings
from wodmagic.core.telling.telling import telling_of
from wodmagic.syntax.tokens import Cursor
from wodmagic.syntax.words import fold

from .clauses import Askable, ClauseReader
from .conditions import Outcome
from .things.reading import ThingReader


def vocabulary_of(rule: Rule) -> Askable:
    """Its outcomes by every name that they have, alone and as all that are good or bad, and its measures."""
    named = telling_of(rule).named()
    outcomes = {fold(word): Outcome(frozenset(each.outcomes), each.called) for word, each in named.items()}
    return Askable(outcomes, rule.measures + rule.counted, rule.supply if isinstance(rule, NamedThings) else None)


def reader_for(cursor: Cursor, vocabulary: Askable) -> ClauseReader:
    return ThingReader(cursor, vocabulary) if vocabulary.supply else ClauseReader(cursor, vocabulary)

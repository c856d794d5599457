"""A count alone, as in `has five 1s`, means so many or more. Whoever reads it may well take it for exactly so many."""

from __future__ import annotations

from dataclasses import replace

from wodmagic.syntax.tokens import Cursor

from .question import Question
from .vocabulary import reader_for, vocabulary_of


def with_counts_closed(question: Question, words: str) -> Question:
    """With `exactly` or `at least` before each count that says neither."""
    vocabulary, text = vocabulary_of(question.rule), str(question.asked)
    reader = reader_for(Cursor(text), vocabulary)
    reader.asked()
    for start, _ in reversed(reader.open_counts):
        text = f"{text[:start]}{words} {text[start:]}"
    return replace(question, asked=reader_for(Cursor(text), vocabulary).asked())

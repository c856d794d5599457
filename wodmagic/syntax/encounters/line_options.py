"""The words of a line under a character, such as an action. Each is declared once, with the field that it sets.

Reading, spelling, completion and the tests' generated casts all follow from that.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from wodmagic.core.errors import WodmagicError, either

from ..phrases.options import read_number
from ..tokens import Cursor
from ..words import closest


class Word(NamedTuple):
    keyword: str
    default: Any  # the field's value where the word is not given
    read: Callable[[Cursor], Any]  # takes what follows the keyword
    spell: Callable[[Any], str]  # and writes that back
    examples: tuple[str, ...]  # whole, such as `slot 1`
    aliases: tuple[str, ...] = ()
    repeats: bool = False  # it may be given again, and its field holds a tuple of the values
    number_first: bool = False  # it is written `2 actions`
    fits: Callable[[Any], bool] = lambda line: True  # whether it goes with the rest of a line

    def spelled(self, value: Any) -> str:
        pieces = [self.keyword, self.spell(value)]
        return " ".join(reversed(pieces) if self.number_first else pieces).strip()


def flag_word(keyword: str, **details: Any) -> Word:
    return Word(keyword, False, lambda cursor: True, lambda value: "", (keyword,), **details)


def number_word(keyword: str, default: int | None, low: int, high: int, example: int, **details: Any) -> Word:
    word = Word(keyword, default, lambda cursor: read_number(cursor, keyword, low, high), str, (), **details)
    return word._replace(examples=(word.spelled(example),))


def declared(word: Word) -> Any:
    """The field of a dataclass that this word sets."""
    return dataclasses.field(default=word.default, metadata={"word": word})


class Words:
    """The words of one kind of line, by the field that each sets, in the order in which they are spelled."""

    def __init__(self, by_field: Mapping[str, Word]) -> None:
        self.by_field = by_field
        self._fields = {key: name for name, word in by_field.items() for key in (word.keyword, *word.aliases)}

    @classmethod
    def of(cls, line: type) -> Words:
        """Those that a dataclass declares."""
        return cls({each.name: each.metadata["word"] for each in dataclasses.fields(line) if "word" in each.metadata})

    def keywords(self) -> list[str]:
        return [word.keyword for word in self.by_field.values()]

    def examples(self) -> list[str]:
        return [example for word in self.by_field.values() for example in word.examples]

    def read(self, cursor: Cursor, values: dict[str, Any]) -> Word | None:
        """Take the word at the cursor, if there is one, and put its value in `values`, under its field."""
        first = cursor.at
        number_first = cursor.peek().kind == "number"
        with cursor.lookahead(1 if number_first else 0):
            name = cursor.match(self._fields)
            after_keyword = cursor.at
        if name is None or (number_first and not self.by_field[name].number_first):
            return None
        word = self.by_field[name]
        if number_first:
            value = word.read(cursor)
            cursor.seek(cursor.tokens[after_keyword].start)
        else:
            cursor.advance(after_keyword - first)
            value = word.read(cursor)
        if name in values and not word.repeats:
            raise cursor.error(f"`{word.keyword}` is given twice. Keep one.", first)
        values[name] = (*values.get(name, ()), value) if word.repeats else value
        return word

    def read_all(self, cursor: Cursor, kind: str) -> dict[str, Any]:
        """Take the rest of a line that holds only these words. `kind` names such lines, as `action lines` does."""
        values: dict[str, Any] = {}
        while not cursor.done:
            if not cursor.skip(",") and not self.read(cursor, values):
                typed = cursor.typed(cursor.at, cursor.at + 1)
                meant = closest(cursor.peek().key, self.keywords())
                advice = "" if meant else f"The words are {either(self.keywords(), 'and')}."
                raise cursor.error(f"`{typed}` is not a word of {kind}.", meant=meant, advice=advice)
        return values

    def check(self, line: Any, given: Mapping[str, Any], name: str, fix: str = "Leave it out.") -> None:
        """Refuse a word that does not go with the rest of its line."""
        for word in (self.by_field[each] for each in given):
            if not word.fits(line):
                raise WodmagicError(f"`{word.keyword}` does not go with the rest of `{name}`. {fix}")

    def spelled(self, line: object) -> list[str]:
        """Each word of a line as it reads back. Defaults are left out."""
        pieces = []
        for name, word in self.by_field.items():
            value = getattr(line, name)
            if value != word.default:
                pieces += [word.spelled(each) for each in (value if word.repeats else [value])]
        return pieces

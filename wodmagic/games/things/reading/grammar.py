"""How a draw is known without a first word."""

from __future__ import annotations

import re

from wodmagic.core.errors import Spot, WodmagicError
from wodmagic.core.rules.fields import ClauseNumber, fields_of
from wodmagic.syntax.phrases.draft import Draft, Slot, Template
from wodmagic.syntax.phrases.grammar import Grammar, reads
from wodmagic.syntax.phrases.options import COMMON, options_of, put
from wodmagic.syntax.phrases.phrase import PhraseReader, Scope, heads
from wodmagic.syntax.tokens import Cursor

from ..rules import Draw, Toss
from .supplies import SHAPES, read_supply

_NUMBER = re.compile(r"(\d+)(?:\.\.(\d+))?")
_KEPT_OUT = ("without replacement", "no replacement", "not replaced", "not put back")


def _supply_at(cursor: Cursor) -> re.Match[str] | None:
    """A house rule's name goes first."""
    if cursor.done or cursor.look(heads())[0]:
        return None
    return next(filter(None, (shape.match(cursor.plain, cursor.peek().start) for shape in SHAPES.values())), None)


def _refuse_a_bag_in_words(cursor: Cursor) -> None:
    if cursor.peek().key == "draw" and not cursor.look(heads())[0] and re.search(r"(?i)\bfrom\b", cursor.plain):
        advice = "List what it holds between `{` and `}`, as in `draw 2 from {3 red, 5 blue}`. A deck is `5 cards`."
        raise cursor.error("This does not say what is drawn from.", None, len(cursor.tokens) - 1, advice=advice)


@reads(Toss)
class ThingsGrammar(Grammar):
    anywhere = ("replacement",)

    def prefix(self, reader: PhraseReader) -> type[Toss] | None:
        found = _supply_at(reader.cursor)
        if found is None:
            _refuse_a_bag_in_words(reader.cursor)
            return None
        return Draw if found.re in (SHAPES["token"], SHAPES["card"]) else Toss

    def end_of_roll(self, cursor: Cursor, scope: Scope) -> int | None:
        with cursor.lookahead(scope.look(cursor)[1]):
            found = _supply_at(cursor)
            if found is None:
                return None
            cursor.seek(found.end())
            while cursor.skip(",") or cursor.words(*options_of(Draw), *_KEPT_OUT):
                pass
            if cursor.done or cursor.peek().key in (*COMMON, "+"):
                return None
            return cursor.peek().start

    def bare_value(self, reader: PhraseReader, draft: Draft) -> bool:
        cursor, first = reader.cursor, reader.cursor.at
        if "supply" in draft.values:
            if draft.rule is not Draw or not cursor.words(*_KEPT_OUT):
                return False
            put(cursor, draft.values, fields_of(Draw)["with_replacement"], False, first)
            return True
        found = _supply_at(cursor)
        assert found
        try:
            draft.values["supply"] = _template(reader, found[0])
        except WodmagicError as error:
            raise error.at(Spot(cursor.text, *found.span())) from None
        cursor.seek(found.end())
        if cursor.peek().key == "+":
            advice = "Write every side of each die, as in `2d{hit, blank} + 1d{block, blank}`."
            raise cursor.error("Only dice with symbols can be added together, and only to each other.", advice=advice)
        return True

    def after_phrase(self, reader: PhraseReader, draft: Draft) -> None:
        """`show blue` counts the blue ones."""
        if names := [word for word in reader.shown if word in reader.outcomes]:
            draft.values["counting"] = names[0]
        if names[1:]:
            raise WodmagicError("`show` takes one name. Leave it out to see them all.")


def _template(reader: PhraseReader, text: str) -> Template:
    """Each range in it is named after the dial that it stands for."""
    supply = read_supply(_NUMBER.sub(r"\1", text))
    reader.outcomes += tuple(dict.fromkeys(sort.many for sort in supply.sorts.values()))
    dials = [each for each in supply.words if isinstance(each, ClauseNumber)]
    pieces: list[str | Slot] = []
    done = 0
    for found, dial in zip(_NUMBER.finditer(text), dials, strict=True):
        if found[2]:
            pieces += [text[done : found.start()], reader.values.slot(int(found[1]), int(found[2]), dial.name)]
            done = found.end()
    return Template((*pieces, text[done:]), read_supply)

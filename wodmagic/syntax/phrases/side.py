"""One side of a phrase: its leading pool, number or dice, and then its terms and options in any order."""

from __future__ import annotations

from typing import Any, NamedTuple

from wodmagic.core.errors import WodmagicError, pointing
from wodmagic.core.rules.fields import Field, fields_of
from wodmagic.scenes.cast import Character

from ..dice.notation import read_formula
from ..tokens import Cursor, Token
from .draft import Draft
from .grammar import grammar_of
from .options import COMMON, ValueReader, options_of, put, skip_link
from .terms import NUMERIC, TermReader

_WORST_PENALTY = 5


class _Dashed(NamedTuple):
    """`2-4` takes away more than there is, so it may have been meant as a range."""

    low: Token
    high: Token

    def error(self, cursor: Cursor) -> WodmagicError:
        low, high = self
        before, after = cursor.text[: low.end], cursor.text[high.start :]
        cause = f"Is `{low.key}-{high.key}` a range, or does it take {high.key} away?"
        error = pointing(cause, cursor.text, low.start, high.end)
        return error.offering(f"{before}..{after}", "for a range").offering(f"{before} -{after}", "to take it away")


def _dashed(cursor: Cursor) -> _Dashed | None:
    low, dash, high = cursor.peek(), cursor.peek(1), cursor.peek(2)
    is_dashed = low.kind == high.kind == "number" and dash.key == "-" and cursor.touches(1) and cursor.touches(2)
    return _Dashed(low, high) if is_dashed and int(low.key) < int(high.key) else None


def _dashed_pool(cursor: Cursor) -> _Dashed | None:
    """The same after a word such as `pool`."""
    with cursor.lookahead(1 if cursor.peek().kind == "word" else 0):
        return _dashed(cursor)


def _refuse_a_sum(cursor: Cursor, spec: Field) -> None:
    """An option takes one number, so the `+2` of `dc 15+2` would go to the roller."""
    if dashed := _dashed(cursor):
        raise dashed.error(cursor)
    own, sign, more = cursor.peek(), cursor.peek(1), cursor.peek(2)
    is_a_sum = own.kind == more.kind == "number" and sign.key in ("+", "-") and cursor.touches(1) and cursor.touches(2)
    if is_a_sum and not cursor.touches(3):
        before, after = cursor.text[: own.start], cursor.text[more.end :]
        total = int(own.key) + int(sign.key + more.key)
        cause = f"Does `{sign.key}{more.key}` change `{spec.keyword}`, or the roll?"
        error = pointing(cause, cursor.text, own.start, more.end)
        error = error.offering(f"{before}{total}{after}", "for that number")
        raise error.offering(f"{before}{own.key} {sign.key}{more.key}{after}", "for the roll")


class SideReader:
    """`reader` is the whole phrase's. A defender's side has the contest as its `parent`, and takes its options too."""

    def __init__(self, reader: Any, draft: Draft, actor: Character | None, parent: Draft | None) -> None:
        self.reader, self.draft, self.parent = reader, draft, parent
        self.cursor: Cursor = reader.cursor
        self.values: ValueReader = reader.values
        self.member = actor.member if actor else None
        self.grammar = grammar_of(draft.rule)
        self.options = options_of(draft.rule)
        self.parents_options = options_of(parent.rule) if parent else {}
        self.known = {**COMMON, **self.parents_options, **self.options}
        self.terms: TermReader | None = None
        self.dashed: _Dashed | None = None  # how its pool starts, if that looks like a range

    def read(self) -> None:
        self.read_leading()
        while self._goes_on() and (self.read_term() or self.read_option() or self._words_before_more()):
            pass
        self._keep_terms()
        if self.dashed:
            self._weigh_dashed_pool(self.dashed)
        grammar_of((self.parent or self.draft).rule).after_side(self.reader)

    def _goes_on(self) -> bool:
        return self.cursor.skip(",") or not self.cursor.done

    def _keep_terms(self) -> None:
        if self.terms and self.terms.terms:
            self.draft.values[self.terms.spec.name] = tuple(self.terms.terms)

    def _words_before_more(self) -> bool:
        """Take words that change nothing, if more of the roll follows them: `1d20+5 stealth dc 15`."""
        self._keep_terms()
        return self.cursor.attempt(
            lambda: self.reader.plain_words(self.draft) and self._goes_on() and (self.read_term() or self.read_option())
        )

    def _words_before_a_modifier(self, terms: TermReader) -> bool:
        """The same before a modifier, as `stealth` is in `stealth +5`."""
        return self.reader.plain_words(self.draft) and terms.signed() and self.cursor.peek(1).kind in NUMERIC

    def read_leading(self) -> None:
        """Take what comes first and has no keyword."""
        cursor, fields = self.cursor, fields_of(self.draft.rule).values()
        leading = next((spec for spec in fields if spec.kind == "terms" or spec.positional), None)
        if leading is None:
            return
        if leading.kind == "terms":
            stops = {**self.known, **dict.fromkeys(self.grammar.stops, COMMON["show"])}
            terms = self.terms = TermReader(cursor, leading, stops, self.member, self.values.number)
            terms.summable = self.grammar.summable
            if not leading.required:
                cursor.attempt(lambda: self._words_before_a_modifier(terms))
            if terms.starts() and not self.grammar.has_no_terms(self.reader):
                self.dashed = _dashed_pool(cursor) if leading.required else None
                terms.read()
            self.grammar.after_terms(self.reader, self.draft, terms)
        elif leading.kind == "formula" and not cursor.done:
            if not self.grammar.has_no_terms(self.reader):
                self.draft.values[leading.name] = read_formula(cursor, self.values.slot)
        elif self.values.at_number():
            self.draft.values[leading.name] = self.values.value(leading, None, cursor.at)

    def read_term(self) -> bool:
        """Take a value without a keyword: one that the rule's grammar knows, a modifier, or a pool that comes late."""
        if self.grammar.bare_value(self.reader, self.draft):
            return True
        terms = self.terms
        if terms is None:
            return False
        late_pool = self.cursor.peek().kind in NUMERIC and not terms.terms and not terms.spec.signed
        if terms.signed() or late_pool:
            terms.read()
            return True
        return False

    def read_option(self) -> bool:
        """Take an option. If there is none, the dashes or the `with` before it are not taken either."""
        first = self.cursor.at
        return self.cursor.attempt(lambda: self._number_then_keyword(first) or self._keyword_then_value(first))

    def _number_then_keyword(self, first: int) -> bool:
        if self.cursor.peek(1).kind in NUMERIC:
            self.cursor.words("with", "and")
        spec = self.reader.option_after_number(self.options)
        if spec:
            put(self.cursor, self.draft.values, spec, self.values.value(spec, None, first), first)
            self.cursor.match(self.options)
        return bool(spec)

    def _keyword_then_value(self, first: int) -> bool:
        cursor = self.cursor
        cursor.skip("-", "+")
        skip_link(cursor, self.known)
        self.grammar.before_option(self.reader)
        keyword = cursor.at
        spec = cursor.match(self.options) or cursor.match(self.parents_options)
        if spec is None:
            whole = (self.parent or self.draft).rule
            return bool(self.reader.common_option(whole, self.options) or cursor.words(*self.draft.rule.filler))
        if spec.kind != "side":
            self._value(spec, first, keyword)
        elif self.parent:
            raise cursor.error("A contest has two sides. Keep one `vs`.", first)
        else:
            self.reader.defender(self.draft, spec)
        return True

    def _value(self, spec: Field, first: int, keyword: int) -> None:
        cursor = self.cursor
        if (
            spec.kind == "number"
            and cursor.tokens[first].key in ("vs", "versus", "against")
            and cursor.look(self.options)[0] is spec
        ):
            cursor.match(self.options)  # `vs dc 15` names the option twice
        owner = self.parent if self.parent and spec.name not in fields_of(self.draft.rule) else self.draft
        if spec.kind == "number":
            with cursor.lookahead(cursor.past(("=", ":"))):
                _refuse_a_sum(cursor, spec)
        value = self.values.value(spec, self.member.sheet if self.member else None, keyword)
        put(cursor, owner.values, spec, value, first)

    def _weigh_dashed_pool(self, dashed: _Dashed) -> None:
        """A penalty may leave a pool its one last die. That is believed where one die could do."""
        difficulty = self.draft.values.get("difficulty")
        is_likely = int(dashed.high.key) <= _WORST_PENALTY if difficulty is None else difficulty == 1
        if not is_likely:
            raise dashed.error(self.cursor)
        low, high = dashed.low.key, dashed.high.key
        self.reader.hints.append(f"`{low}-{high}` subtracts. For a range write `{low}..{high}`.")

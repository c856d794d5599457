"""One side of a phrase: its leading pool, number or dice, and then its terms and options in any order."""

from __future__ import annotations

from typing import Any

from wodmagic.core.rules.fields import Field, fields_of, total
from wodmagic.scenes.cast import Character

from ..dice.notation import read_formula
from ..tokens import Cursor
from .draft import Draft, Slot
from .grammar import grammar_of
from .options import COMMON, ValueReader, options_of, put, skip_link
from .terms import NUMERIC, TermReader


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

    def read(self) -> None:
        self.read_leading()
        while self._goes_on() and (self.read_term() or self.read_option()):
            pass
        if self.terms and self.terms.terms:
            self.draft.values[self.terms.spec.name] = tuple(self.terms.terms)
            self._hint_at_range(self.terms)
            self.reader.unused += self.terms.unused()
        grammar_of((self.parent or self.draft).rule).after_side(self.reader)

    def _goes_on(self) -> bool:
        return self.cursor.skip(",") or not self.cursor.done

    def read_leading(self) -> None:
        """Take what comes first and has no keyword."""
        cursor, fields = self.cursor, fields_of(self.draft.rule).values()
        leading = next((spec for spec in fields if spec.kind == "terms" or spec.positional), None)
        if leading is None:
            return
        if leading.kind == "terms":
            stops = {**self.known, **dict.fromkeys(self.grammar.stops, COMMON["show"])}
            self.terms = TermReader(cursor, leading, stops, self.member, self.values.number)
            self.terms.summable = self.grammar.summable
            if self.terms.starts() and not self.grammar.has_no_terms(self.reader):
                self.terms.read()
            self.grammar.after_terms(self.reader, self.draft, self.terms)
        elif leading.kind == "formula" and not cursor.done:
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
        """Take an option. If there is none, the dashes or the `with` before it are left for the label."""
        first = self.cursor.at
        return self.cursor.attempt(lambda: self._number_then_keyword(first) or self._keyword_then_value(first))

    def _number_then_keyword(self, first: int) -> bool:
        spec = self.reader.option_after_number(self.options)
        if spec:
            put(self.cursor, self.draft.values, spec, self.values.value(spec, None, first), first)
            self.cursor.match(self.options)
        return bool(spec)

    def _keyword_then_value(self, first: int) -> bool:
        cursor = self.cursor
        cursor.skip("-", "+")
        skip_link(cursor, self.known)
        keyword = cursor.at
        if self.grammar.ends_here(self.reader):
            return False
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
        if spec.kind == "number" and cursor.tokens[first].key == "vs" and cursor.look(self.options)[0] is spec:
            cursor.match(self.options)  # `vs dc 15` names the option twice
        owner = self.parent if self.parent and spec.name not in fields_of(self.draft.rule) else self.draft
        value = self.values.value(spec, self.member.sheet if self.member else None, keyword)
        put(cursor, owner.values, spec, value, first)
        self._hint_at_option_range(spec, value)

    def _hint_at_range(self, terms: TermReader) -> None:
        """A pool of `2-6` comes to less than nothing, so it was likely meant as a range."""
        if len(terms.terms) != 2 or any(term.name or isinstance(term.value, Slot) for term in terms.terms):
            return
        low, high = terms.terms
        if high.sign < 0 < low.sign and total(terms.terms) < 0 and terms.spec.required:
            self.reader.hints.append(
                f"`{low.value}-{high.value}` subtracts. For a range write `{low.value}..{high.value}`."
            )

    def _hint_at_option_range(self, spec: Field, value: Any) -> None:
        """The same for `diff 2-4`."""
        cursor = self.cursor
        dash = cursor.peek().key == "-" and cursor.touches() and cursor.touches(1) and cursor.peek(1).kind == "number"
        if not dash or type(value) is not int:
            return
        high = cursor.peek(1).key
        if int(high) > value:
            self.reader.hints.append(
                f"`-{high}` is a modifier here. For a range write `{spec.keyword} {value}..{high}`."
            )

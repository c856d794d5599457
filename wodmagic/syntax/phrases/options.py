"""Reading a rule's options, as its fields describe them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import Any

from wodmagic.core import limits
from wodmagic.core.characters.sheet import Sheet
from wodmagic.core.errors import WodmagicError, either
from wodmagic.core.rules.fields import Field, fields_of, per_rule
from wodmagic.core.rules.rule import Rule
from wodmagic.engines.faces import MAX_SEED

from ..dice.notation import read_formula
from ..tokens import Cursor, range_ends
from ..words import closest, fold, near_miss
from .draft import Slot
from .terms import NUMERIC

COMMON = {
    "seed": Field("number", "repeat the same dice", 0, MAX_SEED, name="seed", keyword="seed"),
    "times": Field("number", "roll it so many times", 1, limits.TIMES, name="times", keyword="times"),
    "dice": Field("word", "faces from a real table", name="dice", keyword="dice"),
    "show": Field("word", "what the chart shows", name="show", keyword="show"),
}
_LINKS = "with and at using spend spending с со и при на con y usando gastando".split()


@per_rule
def options_of(rule: type[Rule]) -> dict[str, Field]:
    """The rule's fields by each English word that sets them."""
    options = {}
    for spec in fields_of(rule).values():
        if spec.kind in ("terms", "clause") or (spec.kind == "formula" and spec.positional):
            continue
        words = spec.choices if spec.kind == "tag" else (spec.keyword, spec.name, *spec.aliases)
        options.update(dict.fromkeys(map(fold, words), spec))
    return options


def skip_link(cursor: Cursor, options: Mapping[str, Field]) -> None:
    """Take the `with` of `1d20 with advantage`, but not where a label may start, as in `with damage to spare`."""
    links = 0
    while cursor.peek(links).key in _LINKS:
        links += 1
    if links and _is_linked_option(cursor, links, options):
        cursor.advance(links)


def _is_linked_option(cursor: Cursor, ahead: int, options: Mapping[str, Field]) -> bool:
    """An option that needs no value counts only if no unknown word follows it."""
    with cursor.lookahead(ahead):
        spec = cursor.match(options)
        if spec and (spec.kind == "flag" or spec.bare) and cursor.peek().kind == "word":
            may_follow = dict.fromkeys((*options, *_LINKS, *spec.choices), True)
            return bool(cursor.look(may_follow)[0])
        return spec is not None


class ValueReader:
    """Takes the values of options, and keeps the ranges met."""

    def __init__(self, cursor: Cursor, ranges: bool = True) -> None:
        self.cursor, self.ranges = cursor, ranges
        self.slots: list[Slot] = []
        self.prefix = ""  # of the names of the defender's ranges

    def slot(self, low: int, high: int, name: str) -> Slot:
        if not self.ranges:
            raise WodmagicError("A range cannot stand here. Give one number.")
        if low > high:
            raise WodmagicError(f"A range goes from low to high: write `{high}..{low}`.")
        if high - low >= limits.CELLS or max(-low, high) > limits.TOTAL:
            raise WodmagicError(f"A table has at most {limits.CELLS:,} cells. Narrow this range.")
        name = self.prefix + name
        same = sum(slot.name.rstrip("0123456789 ") == name for slot in self.slots)
        self.slots.append(Slot(len(self.slots), range(low, high + 1), f"{name} {same + 1}" if same else name))
        return self.slots[-1]

    def number(self, name: str, sign: int = 1) -> Any:
        """Take a number or a range. The sign belongs to a range's low end."""
        cursor = self.cursor
        token = cursor.take()
        if cursor.peek().key == "." and cursor.touches() and cursor.touches(1):
            raise cursor.error("Use a whole number, or a range such as `1..10`.", cursor.at - 1, cursor.at + 2)
        if token.kind == "number":
            return sign * int(token.key)
        low, high = range_ends(token.key)
        try:
            return self.slot(sign * low, high, name)
        except WodmagicError as error:
            raise error.at(cursor.place(cursor.at - 1)) from None

    def at_number(self) -> bool:
        cursor = self.cursor
        return cursor.peek(cursor.past(("+", "-"))).kind in NUMERIC

    def signed_number(self, name: str) -> Any:
        sign = self.cursor.take().key if self.cursor.peek().kind == "symbol" else "+"
        return self.number(name, -1 if sign == "-" else 1)

    def value(self, spec: Field, sheet: Sheet | None, first: int) -> Any:
        """Take what follows an option's keyword, which began at token `first`."""
        cursor = self.cursor
        if spec.kind == "flag":
            return True
        if spec.kind == "tag":  # its keyword is its value
            return Cursor(cursor.typed(first)).match({fold(choice): choice for choice in spec.choices})
        if cursor.tokens[first].key == "vs":
            cursor.skip("=", ":", ".")
        else:
            cursor.skip("=", ":")
        if spec.kind == "formula":
            return read_formula(cursor, self.slot)
        if spec.kind == "word":
            return self._word(spec, first)
        if spec.kind == "choice":
            return self._choice(spec, first)
        return self._checked_number(spec, sheet, first)

    def _word(self, spec: Field, first: int) -> str:
        """Any one word, perhaps with a number before it."""
        cursor, start = self.cursor, self.cursor.at
        if cursor.peek().kind == "number":
            cursor.advance()
        if cursor.take().kind != "word":
            raise cursor.error(f"`{spec.keyword}` needs a word, as in `{spec.keyword} hour`.", first)
        return cursor.typed(start)

    def _choice(self, spec: Field, first: int) -> Any:
        cursor = self.cursor
        names = {fold(choice): choice for choice in spec.choices}
        singulars = {key.removesuffix("s"): name for key, name in names.items()}
        if chosen := cursor.match(names) or cursor.match(singulars):
            return chosen
        word = cursor.peek()
        meant = _misspelt_choice(word.key, names) if word.kind == "word" else ""
        if spec.bare and not meant:
            return spec.bare
        cause = f"`{spec.keyword}` is followed by {either(spec.choices)}."
        raise cursor.error(cause, first, cursor.at + 1, meant=meant or closest(word.key, spec.choices))

    def _checked_number(self, spec: Field, sheet: Sheet | None, first: int) -> Any:
        cursor, start = self.cursor, self.cursor.at
        value = self._number(spec, sheet, first)
        if spec.among and isinstance(value, Slot):
            value = self._narrowed(value, spec, start)
        ends = (value.values[0], value.values[-1]) if isinstance(value, Slot) else (value,)
        try:
            for each in ends:
                spec.check(each)
        except WodmagicError as error:
            raise error.at(cursor.place(start)) from None
        if spec.units:
            cursor.words(*spec.units)
        return value

    def _narrowed(self, slot: Slot, spec: Field, start: int) -> Slot:
        """A range stands for those of the option's numbers that lie in it."""
        values = tuple(each for each in spec.among if each in slot.values)
        if not values:
            raise self.cursor.error(
                f"`{spec.keyword}` is {either(spec.among)}, and none of them is in `{slot}`.", start
            )
        self.slots[slot.place] = slot._replace(values=values)
        return self.slots[slot.place]

    def _number(self, spec: Field, sheet: Sheet | None, first: int) -> Any:
        """The number that is typed, or else the one that is named, or else the one on the sheet."""
        cursor = self.cursor
        rating = sheet.number(spec.bare) if spec.bare and sheet else None
        if self.at_number() and not (rating is not None and cursor.peek().kind == "symbol"):
            return self.signed_number(spec.name)
        named = cursor.match(spec.names) if spec.names else None
        if named is not None:
            return named
        if rating is not None:
            return rating
        if spec.names and cursor.peek().kind == "word":
            names = ", ".join(f"`{name}` {number}" for name, number in spec.names.items())
            raise cursor.error(f"That is not the name of a {spec.name}. Give a number, or one of: {names}.")
        on_sheet = f", or `{spec.bare}` on the character's sheet" if spec.bare else ""
        example = max(spec.low, min(spec.high, 15 if spec.high == 1000 and spec.low < 0 else 2))
        if spec.among:
            example = spec.among[0]
        raise cursor.error(f"`{spec.keyword}` needs a number, as in `{spec.keyword} {example}`{on_sheet}.", first)


def _misspelt_choice(key: str, choices: Collection[str]) -> str:
    """The choice that is one edit away, or else one with the same first four letters."""
    alike = [choice for choice in choices if len(key) >= 4 and choice[:4] == key[:4]]
    return near_miss(key, choices) or next(iter(alike), "")


def read_number(cursor: Cursor, name: str, low: int, high: int) -> int:
    """Take the one whole number that follows a word."""
    first, values = cursor.at, ValueReader(cursor, ranges=False)
    if not values.at_number():
        raise cursor.error(f"`{name}` needs a number, as in `{name} {max(low, 2)}`.", max(0, first - 1))
    number: int = values.signed_number(name)
    if not low <= number <= high:
        raise cursor.error(f"`{name}` goes from {low:,} to {high:,}, not {number}.", first)
    if cursor.touches() and cursor.peek().key not in (",", "/", "-", "("):
        raise cursor.error(f"`{name}` takes one whole number.", first, cursor.at + 1)
    return number


def put(cursor: Cursor, values: dict[str, Any], spec: Field, value: Any, first: int) -> None:
    if spec.name in values:
        raise cursor.error(f"`{spec.keyword}` is given twice. Keep one.", first)
    values[spec.name] = value


def with_defaults(rule: type[Rule], values: dict[str, Any], defaults: Mapping[str, str]) -> None:
    """Fill in the notebook's or the encounter's rule options where the phrase is silent."""
    fields = fields_of(rule)
    for name, value in defaults.items():
        if name in fields and value in fields[name].choices:
            values.setdefault(name, value)

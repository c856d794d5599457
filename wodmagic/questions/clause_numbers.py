"""Reading the numbers in a question: `at least 3`, `7 or 11`, `between 9 and 12`, `two 6s`."""

from __future__ import annotations

import re
from collections.abc import Callable
from math import inf
from typing import TypeVar

from wodmagic.core import limits
from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.fields import ClauseNumber
from wodmagic.core.rules.formula import Formula, evaluated
from wodmagic.syntax.dice.notation import formula, read_amount, role, starts_with_dice
from wodmagic.syntax.tokens import Cursor

from .conditions import KINDS, Numbers, between

T = TypeVar("T")

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_SPELT = {word: at for at, word in enumerate(_NUMBERS)} | {"twenty": 20}
_PLURALS = {word + ("es" if word == "six" else "s"): at for at, word in enumerate(_NUMBERS)} | {"twenties": 20}
_SUM = re.compile(r"-?\d+(?:(?:-| - | *[+*/] *)-?\d+)+(?![\w.])")  # but not the `2 -1` that counts faces
_SPAN = re.compile(r"\d+-\d")

Bounds = Callable[[int], tuple[float, float]]  # the lowest and highest value that a comparison with a number allows


def at_least(number: int) -> tuple[float, float]:
    return number, inf


def _exactly(number: int) -> tuple[float, float]:
    return number, number


_COMPARISONS: dict[Bounds, tuple[str, ...]] = {
    _exactly: ("exactly", "equal to", "equals", "=", "=="),
    at_least: ("at least", "no less than", "no fewer than", ">=", "≥", "=>"),
    lambda number: (-inf, number): ("at most", "no more than", "up to", "<=", "≤", "=<"),
    lambda number: (number + 1, inf): ("more than", "greater than", "higher than", "over", "above", ">"),
    lambda number: (-inf, number - 1): ("less than", "fewer than", "lower than", "under", "below", "<"),
}
COMPARISONS = {word: bounds for bounds, words in _COMPARISONS.items() for word in words}
_BETWEEN_TWO = {**COMPARISONS, "the same as": _exactly, "as high as": at_least, "at least as high as": at_least}
_SUFFIXES = {
    **{f"or {word}": at_least for word in ("more", "higher", "over", "above", "better", "greater")},
    **{f"or {word}": COMPARISONS["at most"] for word in ("less", "lower", "under", "below", "fewer")},
}


class NumberReader:
    """Each number that it takes is kept as a dial, under a `name` that a slider or a table's heading can show."""

    def __init__(self, cursor: Cursor) -> None:
        self.cursor = cursor
        self.dials: list[tuple[int, int, ClauseNumber]] = []  # each with its place in the text
        self.open_counts: list[tuple[int, int]] = []  # the place and the number of each that does not say "or more"

    def take(self, *words: str) -> str | None:
        """Take one of these words. Those of a question are not translated."""
        return self.cursor.match({word: word for word in words}, translate=False)

    def attempt(self, read: Callable[[], T | None]) -> T | None:
        """What `read` gives. If that is None, it has taken nothing and noted nothing."""
        dials, open_counts = len(self.dials), len(self.open_counts)
        value = self.cursor.attempt(read)
        if value is None:
            del self.dials[dials:], self.open_counts[open_counts:]
        return value

    def unknown(self, message: str) -> WodmagicError:
        """The error for a word that cannot stand at the cursor."""
        return self.cursor.error(message)

    def count(self, name: str) -> Numbers | None:
        """A number alone means so many or more."""
        cursor = self.cursor
        if self.take("between"):
            return self._between(name)
        bounds = cursor.match(COMPARISONS, translate=False)
        if not self.at_number():
            return None
        start = cursor.peek().start
        number = self._worked_out(name) if bounds and not _SPAN.match(cursor.plain, start) else self.number(name)
        return self.counted(number, bounds or cursor.match(_SUFFIXES, translate=False), start)

    def counted(self, number: int, bounds: Bounds | None, start: int) -> Numbers:
        """Without `bounds` it is so many or more, and its place is noted."""
        if bounds is None:
            self.open_counts.append((start, number))
        return between(*(bounds or at_least)(number))

    def comparison(self) -> Bounds:
        """Take what stands between two things that are compared. With nothing there, they are to be equal."""
        return self.cursor.match(_BETWEEN_TWO, translate=False) or _exactly

    def offset(self) -> int:
        """Take the `+ 1` of `first > second + 1`."""
        if self.cursor.peek().key not in ("+", "-") or self.cursor.peek(1).kind != "number":
            return 0
        return (-1 if self.cursor.take().key == "-" else 1) * self.number("lead")

    def dice(self) -> Formula | None:
        """Take dice notation, with a dial for each of its numbers."""
        cursor, start = self.cursor, self.cursor.peek().start
        if not starts_with_dice(cursor):
            return None
        dice = read_amount(cursor)
        for found in re.compile(r"\d+").finditer(cursor.plain, start, cursor.peek(-1).end):
            self._dial(*found.span(), int(found[0]), f"other {role(cursor.plain, *found.span())}")
        return dice

    def _dial(self, start: int, end: int, number: int, name: str) -> None:
        same = sum(dial.name.rstrip("0123456789 ") == name for _, _, dial in self.dials)
        self.dials.append((start, end, ClauseNumber(number, f"{name} {same + 1}" if same else name)))

    def at_face(self, ahead: int = 0) -> bool:
        key = self.cursor.peek(ahead).key
        return self.at_number(ahead) or key in _PLURALS or key in KINDS

    def faces(self) -> Numbers:
        faces = self.numbers("showing")
        self.take("dice", "die", "faces", "face", "numbers", "number")
        return faces

    def numbers(self, name: str) -> Numbers:
        """Such as `7 or 11`, `at most 5`, `between 9 and 12` or `even`."""
        cursor = self.cursor
        self.take("a", "an")
        if cursor.peek().key in ("=", "equals") and cursor.peek(1).key in KINDS:
            cursor.take()
        if kind := self.take(*KINDS, "evens", "odds"):
            return Numbers(kind=kind.removesuffix("s"))
        if self.take("multiple of", "divisible by"):
            if (step := self.number("divisor")) < 1:
                raise cursor.error("Use a number of 1 or more.", cursor.at - 1)
            return Numbers(kind="multiple", step=step)
        if self.take("between", "from"):
            return self._between(name)
        bounds = cursor.match(COMPARISONS, translate=False) or _exactly
        spans = [self._span(name, bounds)]
        while bounds is _exactly and (ahead := self._another_number()):
            cursor.advance(ahead)
            spans.append(self._span(name, bounds))
        return Numbers(tuple(spans))

    def _another_number(self) -> int:
        """The length of the `,` or `or` that goes on with a list, if a lone number follows it."""
        cursor = self.cursor
        after_comma = cursor.past([","])
        ahead = cursor.past(["or"], after_comma)
        if not ahead or not (self.at_number(ahead) or cursor.peek(ahead).key in _PLURALS):
            return 0
        counts = self.at_face(ahead + 1) and cursor.peek(ahead + 1).key != "-" and cursor.peek(ahead).key != "-"
        return 0 if counts or cursor.peek(ahead + 1).key in ("alike", "of", "pairs") else ahead

    def _span(self, name: str, bounds: Bounds) -> tuple[float, float]:
        cursor, first = self.cursor, self.cursor.at
        if bounds is not _exactly:
            return bounds(self._worked_out(name))
        number = self.number(name)
        dash = cursor.peek().key == "-" and cursor.touches()
        if (cursor.peek().key == "to" or (dash and cursor.touches(1))) and self.at_number(1):
            cursor.take()
            return self._ordered(number, self.number(name), first)
        if dash or (cursor.peek().key == "+" and cursor.touches() and not cursor.touches(1)):
            return (-inf, number) if cursor.take().key == "-" else (number, inf)
        return (cursor.match(_SUFFIXES, translate=False) or _exactly)(number)

    def _worked_out(self, name: str) -> int:
        """Take a number, or a sum such as the `65/2` of `d100 <= 65/2`."""
        cursor = self.cursor
        found = _SUM.match(cursor.plain, cursor.peek().start)
        if not found:
            return self.number(name)
        for number in re.compile(r"\d+").finditer(cursor.plain, *found.span()):
            self._dial(*number.span(), int(number[0]), name)
        cursor.seek(found.end())
        return evaluated(formula(found[0]), lambda _: 0)

    def _between(self, name: str) -> Numbers:
        first = self.cursor.at
        low = self.number(name)
        if not self.take("and", "to"):
            raise self.cursor.error(f"`between` takes two numbers, as in `between {low} and {low + 3}`.", first)
        return between(*self._ordered(low, self.number(name), first))

    def _ordered(self, low: int, high: int, first: int) -> tuple[float, float]:
        if low > high:
            raise self.cursor.error(f"Put the lower number first: {high}, then {low}.", first)
        return low, high

    def at_number(self, ahead: int = 0) -> bool:
        cursor = self.cursor
        token = cursor.peek(ahead)
        if token.key == "-":
            return cursor.touches(ahead + 1) and cursor.peek(ahead + 1).kind == "number"
        return token.kind == "number" or token.key in _SPELT

    def number(self, name: str) -> int:
        cursor, start = self.cursor, self.cursor.peek().start
        if cursor.peek().key in _PLURALS:
            return _PLURALS[cursor.take().key]
        if not self.at_number():
            raise self.unknown("A number should stand here, or a word such as `even` or `at least 3`.")
        sign = -1 if self.take("-") else 1
        token = cursor.take()
        number = sign * (_SPELT[token.key] if token.kind == "word" else int(token.key))
        if abs(number) > limits.TOTAL:
            raise cursor.error(f"Numbers go up to {limits.TOTAL:,}. Use a smaller one.", cursor.at - 1)
        if cursor.touches() and not self.take("s", "'s") and cursor.peek().key not in (*",):+-",):
            raise cursor.error("Use one whole number here.", cursor.at - 1, cursor.at + 2)
        self._dial(start, token.end, number, name)
        return number

"""Reading the words of a question: all that follows the roll in `2d6 is 12 given has a 6`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import combinations
from math import inf
from typing import NamedTuple

from wodmagic.core import limits
from wodmagic.core.errors import WodmagicError, either
from wodmagic.core.rules.fields import ClauseNumber
from wodmagic.syntax.tokens import Cursor
from wodmagic.syntax.words import near_miss

from .conditions import ALWAYS, KINDS, Condition, Joined, Measure, Not, Numbers, Outcome, Pattern, between, both
from .question import AT_LEAST_ONCE, NEITHER, NO, YES, Asked

_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve".split()
_SPELT = {word: at for at, word in enumerate(_NUMBERS)} | {"twenty": 20}
_PLURALS = {word + ("es" if word == "six" else "s"): at for at, word in enumerate(_NUMBERS)} | {"twenties": 20}
PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}
EXTREMES = {"highest": "highest", "largest": "highest", "lowest": "lowest", "smallest": "lowest"}
TOTALS = ("total", "sum", "result")

Bounds = Callable[[int], tuple[float, float]]
_AT_LEAST: Bounds = lambda number: (number, inf)  # noqa: E731
_EXACTLY: Bounds = lambda number: (number, number)  # noqa: E731
_COMPARISONS: dict[Bounds, tuple[str, ...]] = {
    _EXACTLY: ("exactly", "equal to", "equals", "=", "=="),
    _AT_LEAST: ("at least", "no less than", "no fewer than", ">=", "≥", "=>"),
    lambda number: (-inf, number): ("at most", "no more than", "up to", "<=", "≤", "=<"),
    lambda number: (number + 1, inf): ("more than", "greater than", "higher than", "over", "above", ">"),
    lambda number: (-inf, number - 1): ("less than", "fewer than", "lower than", "under", "below", "<"),
}
COMPARISONS = {word: bounds for bounds, words in _COMPARISONS.items() for word in words}
_SUFFIXES = {
    **{f"or {word}": _AT_LEAST for word in ("more", "higher", "over", "above", "better", "greater")},
    **{f"or {word}": COMPARISONS["at most"] for word in ("less", "lower", "under", "below", "fewer")},
}
_A_PAIR = Pattern("alike", between(2, inf))
_DIFFERENT = Pattern("alike", between(-inf, 1))
_ALIKE = Pattern("kinds", between(1, 1))
_TWO_PAIRS = Pattern("pairs", between(2, inf))
_THREE_ALIKE = Pattern("alike", between(3, inf))
SHAPES: dict[str, Condition] = {
    **dict.fromkeys(("pair", "doubles", "double"), _A_PAIR),
    **dict.fromkeys(("triple", "triples"), _THREE_ALIKE),
    **dict.fromkeys(("all different", "all distinct", "no pair", "no pairs", "no doubles"), _DIFFERENT),
    **dict.fromkeys(("all alike", "all the same", "all same", "all equal"), _ALIKE),
    "full house": both(_THREE_ALIKE, _TWO_PAIRS),
}
EVERY_TIME = between(inf, inf)  # until the number of tries is known
_TRIES = ("tries", "try", "throws", "throw", "rolls", "roll", "attempts", "attempt")
_KEYWORDS = (*KINDS, *PLACES, *EXTREMES, "between", "exactly", "least", "given", "alike", "different", "doubles")


class Unheard(WodmagicError):
    """These words start no question that is known, so they may be a label."""


class Askable(NamedTuple):
    """What can be asked of one rule."""

    outcomes: Mapping[str, Outcome]
    measures: tuple[str, ...]


class ClauseReader:
    """`cursor` stands at the clause, and is left after it."""

    def __init__(self, cursor: Cursor, vocabulary: Askable) -> None:
        self.cursor, self.vocabulary, self.first = cursor, vocabulary, cursor.at
        self.dials: list[tuple[int, int, ClauseNumber]] = []  # each with its place in the text
        self.subject: Callable[[Numbers], Condition] = self._total
        self.subject_name = "total"
        self.having = False  # the last test was of what the throw has
        self.heard = False

    def asked(self) -> Asked:
        cursor = self.cursor
        bands: tuple[tuple[str, Condition], ...] = ()
        kind, given, tries, times = "", self._given(), 1, AT_LEAST_ONCE
        if cursor.skip(":"):
            kind, bands = "bands", self._bands()
        elif given == ALWAYS or cursor.peek().key == "until":
            kind = "until" if self._take("until") else "event"
            bands = ((YES, self.condition()), (NO, ALWAYS))
        given = both(given, self._given())
        if kind == "event" and self._take("before"):
            self.having = False
            kind, bands = "before", ((NO, self.condition()), bands[0], (NEITHER, ALWAYS))
        elif kind == "event" and (repeated := self._tries()):
            kind, (tries, times) = "tries", repeated
        return Asked(bands, both(given, self._given()), kind, tries, self._words(), times)

    def _words(self) -> tuple[str | ClauseNumber, ...]:
        cursor, words = self.cursor, list[str | ClauseNumber]()
        done = cursor.tokens[self.first].start
        for start, end, dial in self.dials:
            words += [cursor.plain[done:start], dial]
            done = end
        return (*words, cursor.plain[done : cursor.tokens[cursor.at - 1].end])

    def _take(self, *words: str) -> str | None:
        return self.cursor.match({word: word for word in words}, translate=False)

    def _given(self) -> Condition:
        if self.cursor.peek().key == "," and self.cursor.peek(1).key == "given":
            self.cursor.take()
        if not self._take("given that", "given"):
            return ALWAYS
        self.subject, self.subject_name, self.having = self._total, "total", False
        return self.condition()

    def _times(self) -> Numbers | None:
        """Such as `never`, `twice` or `exactly 3 times`."""
        cursor = self.cursor
        if word := self._take("never", "every time"):
            return between(0, 0) if word == "never" else EVERY_TIME
        bounds = cursor.match(COMPARISONS, translate=False) or _AT_LEAST
        if word := self._take("once", "twice"):
            return between(*bounds(1 if word == "once" else 2))
        if self._at_number() and cursor.peek(1).key in ("times", "time"):
            number = self._number("how often")
            cursor.take()
            return between(*bounds(number))
        return None

    def _tries(self) -> tuple[int, Numbers] | None:
        cursor, first, dials = self.cursor, self.cursor.at, len(self.dials)
        times = self._times()
        if times is None:
            cursor.at = first
        if not self._take("in", "within") or not self._at_number():
            cursor.at, self.dials = first, self.dials[:dials]
            return None
        tries = self._number("tries")
        if not self._take(*_TRIES):
            raise cursor.error(f"Write `in {tries} tries`.", first)
        if not 1 <= tries <= limits.TIMES:
            raise cursor.error(f"The tries go from 1 to {limits.TIMES:,}, not {tries:,}.", first)
        return tries, between(tries, tries) if times is EVERY_TIME else times or AT_LEAST_ONCE

    # Conditions

    def condition(self, word: str = "or", depth: int = 0) -> Condition:
        """`and` binds tighter than `or`."""
        parts: list[Condition] = []
        while not parts or self._take(*(("and", "but") if word == "and" else ("or",))):
            parts.append(self.condition("and", depth) if word == "or" else self._negated(depth))
            self.heard = True
        return parts[0] if len(parts) == 1 else Joined(word, tuple(parts))

    def _negated(self, depth: int) -> Condition:
        cursor = self.cursor
        if depth > limits.BRACKETS:
            raise cursor.error(f"Brackets and `not` go at most {limits.BRACKETS} deep. Remove some.")
        if self._take("not", "does not", "doesn't"):
            return Not(self._negated(depth + 1))
        if not self._take("("):
            return self._test(depth)
        inner = self.condition("or", depth + 1)
        if not self._take(")"):
            raise cursor.error("The brackets do not match. Close each `(` with one `)`.")
        return inner

    def _test(self, depth: int) -> Condition:
        cursor = self.cursor
        self._take("the", "it")
        if self._take("has", "have", "shows", "contains"):
            if had := self._had(sure=True):
                return had
            raise self._unknown("After `has` comes something like `a 6`, `no 1`, `two 6s`, `a pair` or `a run of 3`.")
        named = not cursor.look(self.vocabulary.outcomes)[0] and self._subject()  # `total failure` is an outcome
        verb = self._take("is not", "isn't", "are not", "!=", "≠", "is", "are")
        if verb and not named:
            self.subject, self.subject_name = self._total, "total"
        if verb or named:
            self.having = False
        if verb and cursor.peek().key == "(":
            test = self._negated(depth + 1)
        else:
            test = (not named and (self._outcome() or self._had(sure=False))) or self.subject(self._numbers())
        return test if verb in (None, "is", "are") else Not(test)

    def _total(self, numbers: Numbers) -> Condition:
        return Measure("", numbers)

    def _subject(self) -> bool:
        """Take the name of the number to test. It holds until another is named."""
        cursor = self.cursor
        word = self._take(*EXTREMES, *PLACES, *TOTALS, *self.vocabulary.measures)
        if word in EXTREMES:
            self.subject = lambda numbers: Pattern(EXTREMES[word], numbers)
        elif word in PLACES:
            self.subject = lambda numbers: Pattern("die", numbers, place=PLACES[word])
        elif word:
            self.subject = lambda numbers: Measure(word if word in self.vocabulary.measures else "", numbers)
        else:
            return False
        self._take("die", "face")
        self.subject_name = word
        if self._at_number():  # `4d6 highest 3` means to keep three
            raise cursor.error(f"Write `{word} is` before the number.").as_a(Unheard)
        return True

    def _outcome(self) -> Condition | None:
        cursor, found = self.cursor, list[Outcome]()
        while True:
            first = cursor.at
            if found and not (cursor.skip(",") | bool(self._take("or"))):
                break
            self._take("a", "an")
            outcome = cursor.match(self.vocabulary.outcomes)
            if outcome is None:
                cursor.at = first
                break
            found.append(outcome)
        return Joined("or", tuple(found)) if len(found) > 1 else next(iter(found), None)

    # What a throw has

    def _had(self, sure: bool) -> Condition | None:
        """Unless `has` makes it `sure`, a lone number is no face, and nothing is taken."""
        cursor, first, dials = self.cursor, self.cursor.at, len(self.dials)
        had = self._shape() or self._counted(sure or self.having)
        if had is None:
            cursor.at, self.dials = first, self.dials[:dials]
        self.having = had is not None
        return had

    def _shape(self) -> Condition | None:
        cursor, first = self.cursor, self.cursor.at
        self._take("a", "an", "at least a")
        if self._take("run of", "straight of"):
            return Pattern("run", self._count("run") or self._numbers())
        if cursor.peek().key in ("double", "triple", "pair") and (self._at_face(1) or cursor.peek(1).key == "of"):
            least = 3 if cursor.take().key == "triple" else 2
            self._take("of")
            return Pattern("showing", between(least, inf), self._faces())
        if shape := cursor.match(SHAPES, translate=False):
            return shape
        if self._take("all", "both", "only"):
            self._take("are")
            return Pattern("others", between(0, 0), self._faces())
        cursor.at = first
        return None

    def _counted(self, sure: bool) -> Condition | None:
        cursor, first, dials = self.cursor, self.cursor.at, len(self.dials)
        if not cursor.look(COMPARISONS, translate=False)[0] and self._take("no"):
            shape = self._shape()
            return Not(shape) if shape else Pattern("showing", between(0, 0), self._faces())
        if counts := self._count("how many"):
            self._take("dice", "die")
            if self._take("alike", "of a kind", "the same"):
                return Pattern("alike", counts)
            if self._take("in a row"):
                return Pattern("run", counts)
            if self._take("pairs", "pair"):
                capped = counts.spans[0][0] == counts.spans[0][1] > 0  # as in poker, `exactly one pair` is no triple
                return both(Pattern("pairs", counts), Not(_THREE_ALIKE) if capped else ALWAYS)
            if self._take("different"):
                self._take("faces")
                return Pattern("kinds", counts)
            if self._take("of", "showing") or self._at_face():
                return Pattern("showing", counts, self._faces())
        cursor.at, self.dials = first, self.dials[:dials]
        if not sure:
            return None
        compared = cursor.look(COMPARISONS, translate=False)[0]
        if self._take("at least a", "a", "an", "any") or (self._at_face() and not compared):
            self._take("die", "face")
            return Pattern("showing", between(1, inf), self._faces())
        return None

    def _count(self, name: str) -> Numbers | None:
        """A number alone means so many or more."""
        cursor = self.cursor
        if self._take("between"):
            return self._between(name)
        bounds = cursor.match(COMPARISONS, translate=False)
        if not self._at_number():
            return None
        number = self._number(name)
        return between(*(bounds or cursor.match(_SUFFIXES, translate=False) or _AT_LEAST)(number))

    def _at_face(self, ahead: int = 0) -> bool:
        key = self.cursor.peek(ahead).key
        return self._at_number(ahead) or key in _PLURALS or key in KINDS

    def _faces(self) -> Numbers:
        faces = self._numbers("showing")
        self._take("dice", "die", "faces", "face", "numbers", "number")
        return faces

    # Numbers

    def _numbers(self, name: str = "") -> Numbers:
        """Such as `7 or 11`, `at most 5`, `between 9 and 12` or `even`."""
        cursor, name = self.cursor, name or self.subject_name
        self._take("a", "an")
        if cursor.peek().key in ("=", "equals") and cursor.peek(1).key in KINDS:
            cursor.take()
        if kind := self._take(*KINDS, "evens", "odds"):
            return Numbers(kind=kind.removesuffix("s"))
        if self._take("multiple of", "divisible by"):
            if (step := self._number("divisor")) < 1:
                raise cursor.error("Use a number of 1 or more.", cursor.at - 1)
            return Numbers(kind="multiple", step=step)
        if self._take("between", "from"):
            return self._between(name)
        bounds = cursor.match(COMPARISONS, translate=False) or _EXACTLY
        spans = [self._span(name, bounds)]
        while bounds is _EXACTLY and (ahead := self._another_number()):
            cursor.at += ahead
            spans.append(self._span(name, bounds))
        return Numbers(tuple(spans))

    def _another_number(self) -> int:
        """The length of the `,` or `or` that goes on with a list, if a lone number follows it."""
        cursor = self.cursor
        ahead = (cursor.peek().key == ",") + 0
        ahead += cursor.peek(ahead).key == "or"
        if not ahead or not self._at_number(ahead) and cursor.peek(ahead).key not in _PLURALS:
            return 0
        counts = self._at_face(ahead + 1) and cursor.peek(ahead + 1).key != "-" and cursor.peek(ahead).key != "-"
        return 0 if counts or cursor.peek(ahead + 1).key in ("alike", "of", "pairs") else ahead

    def _span(self, name: str, bounds: Bounds) -> tuple[float, float]:
        cursor, first = self.cursor, self.cursor.at
        number = self._number(name)
        if bounds is not _EXACTLY:
            return bounds(number)
        dash = cursor.peek().key == "-" and cursor.touches()
        if (cursor.peek().key == "to" or (dash and cursor.touches(1))) and self._at_number(1):
            cursor.take()
            return self._ordered(number, self._number(name), first)
        if dash or (cursor.peek().key == "+" and cursor.touches() and not cursor.touches(1)):
            return (-inf, number) if cursor.take().key == "-" else (number, inf)
        return (cursor.match(_SUFFIXES, translate=False) or _EXACTLY)(number)

    def _between(self, name: str) -> Numbers:
        first, low = self.cursor.at, self._number(name)
        if not self._take("and", "to"):
            raise self.cursor.error(f"`between` takes two numbers, as in `between {low} and {low + 3}`.", first)
        return between(*self._ordered(low, self._number(name), first))

    def _ordered(self, low: int, high: int, first: int) -> tuple[float, float]:
        if low > high:
            raise self.cursor.error(f"Put the lower number first: {high}, then {low}.", first)
        return low, high

    def _at_number(self, ahead: int = 0) -> bool:
        cursor = self.cursor
        negative = cursor.peek(ahead).key == "-" and cursor.touches(ahead + 1)
        return cursor.peek(ahead + negative).kind == "number" or cursor.peek(ahead).key in _SPELT

    def _number(self, name: str) -> int:
        cursor, start = self.cursor, self.cursor.peek().start
        if cursor.peek().key in _PLURALS:
            return _PLURALS[cursor.take().key]
        if not self._at_number():
            raise self._unknown("A number should stand here, or a word such as `even` or `at least 3`.")
        sign, token = -1 if self._take("-") else 1, cursor.take()
        number = sign * (_SPELT[token.key] if token.kind == "word" else int(token.key))
        if abs(number) > limits.TOTAL:
            raise cursor.error(f"Numbers go up to {limits.TOTAL:,}. Use a smaller one.", cursor.at - 1)
        if cursor.touches() and not self._take("s", "'s") and cursor.peek().key not in (*",):+-",):
            raise cursor.error("Use one whole number here.", cursor.at - 1, cursor.at + 2)
        same = sum(dial.name.rstrip("0123456789 ") == name for _, _, dial in self.dials)
        self.dials.append((start, token.end, ClauseNumber(number, f"{name} {same + 1}" if same else name)))
        return number

    def _unknown(self, message: str) -> WodmagicError:
        cursor, outcomes = self.cursor, self.vocabulary.outcomes
        if meant := near_miss(cursor.peek().key, [*_KEYWORDS, *outcomes]):
            return cursor.error(f"`{cursor.peek().key}` is not known here.", meant=meant)
        if cursor.peek().kind == "word" and len(outcomes) > 4:
            message += f" The outcomes are {either(dict.fromkeys(each.called for each in outcomes.values()), 'and')}."
        error = cursor.error(message)
        return error if self.heard or cursor.done else error.as_a(Unheard)

    # Named outcomes

    def _bands(self) -> tuple[tuple[str, Condition], ...]:
        cursor, bands, spans = self.cursor, list[tuple[str, Condition]](), list[tuple[str, Numbers]]()
        while not bands or (cursor.peek(1).key != "given" and cursor.skip(",")):
            if self._take("else", "otherwise"):
                bands.append((self._name(), ALWAYS))
                if cursor.peek().key == "," and cursor.peek(1).key != "given":
                    raise cursor.error("`else` takes all that is left, so it comes last. Move it to the end.")
                break
            self.subject, self.subject_name, self.having = self._total, "total", False
            name = "" if self._at_band() else self._name()
            if name and self._take("if", "when"):
                bands.append((name, self.condition()))
                continue
            self._take(":")
            if not (self._at_band() or self.heard):
                raise cursor.error("Name each band, as in `2d6: 6- miss, 7-9 partial, 10+ full`.").as_a(Unheard)
            self.heard, dials = True, self.dials[:]
            numbers = self._numbers()
            self.dials = dials  # moving one edge alone would leave a gap
            self._take(":", "=")
            spans.append((name or self._name(), numbers))
            bands.append((spans[-1][0], Measure("", numbers)))
        _refuse_overlap(spans)
        return tuple(bands)

    def _at_band(self) -> bool:
        cursor = self.cursor
        return cursor.peek().kind == "number" or cursor.peek().key in ("-", "between", *"<>=≤≥")

    def _name(self) -> str:
        cursor, first, words = self.cursor, self.cursor.at, list[str]()
        while cursor.peek().kind == "word" or (cursor.peek().key in ("-", "'") and words and cursor.touches(1)):
            option = cursor.peek().key in ("seed", "times", "dice") and cursor.peek(1).key not in (",", "", "if")
            if words and (option or cursor.peek().key in ("if", "when", "given", "show")):
                break
            if cursor.peek(1).kind == "number" and cursor.peek().key == "-":
                break
            words.append(cursor.take().key)
        if not words:
            raise cursor.error("A name should stand here, as in `2d6: 6- miss, 7-9 partial, 10+ full`.")
        return " ".join(cursor.typed(first).split())


def _refuse_overlap(bands: list[tuple[str, Numbers]]) -> None:
    for (first, mine), (second, theirs) in combinations(bands, 2):
        for low, high in mine.spans:
            for start, stop in theirs.spans:
                if max(low, start) <= min(high, stop):
                    shared = max(low, start) if max(low, start) > -inf else min(high, stop)
                    raise WodmagicError(
                        f"The bands overlap: {shared} is both “{first}” and “{second}”. Give it to one of them."
                    )

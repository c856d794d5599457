"""Reading the words of a question: all that follows the roll in `2d6 is 12 given has a 6`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from math import inf
from typing import NamedTuple

from wodmagic.core import limits
from wodmagic.core.errors import WodmagicError, either
from wodmagic.core.rules.fields import ClauseNumber
from wodmagic.core.rules.things import Supply
from wodmagic.syntax.tokens import Cursor
from wodmagic.syntax.words import near_miss

from .asked import AT_LEAST_ONCE, NEITHER, NO, YES, Asked
from .clause_numbers import COMPARISONS, NumberReader
from .conditions import (
    ALWAYS,
    ANY,
    KINDS,
    Compared,
    Condition,
    Joined,
    Measure,
    Not,
    Numbers,
    Outcome,
    Pattern,
    Rival,
    between,
    both,
)

PLACES = {"first": 0, "second": 1, "third": 2, "fourth": 3, "fifth": 4, "last": -1}
EXTREMES = {"highest": "highest", "largest": "highest", "lowest": "lowest", "smallest": "lowest"}
HAS = ("has", "have", "shows", "contains")
TOTALS = ("total", "sum", "result")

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
_TRIES = ("tries", "try", "throws", "throw", "rolls", "roll", "attempts", "attempt", "flips", "tosses", "draws")
_IN_A_ROW = ("in a row", "running", "in succession")
_MOST_TIMES = 100  # that a wait or a run may be for
_KEYWORDS = (*KINDS, *PLACES, *EXTREMES, "between", "exactly", "least", "given", "alike", "different", "doubles")


class Unheard(WodmagicError):
    """These words start no question that is known, so they may be a label."""


class Askable(NamedTuple):
    """What can be asked of one rule."""

    outcomes: Mapping[str, Outcome]
    measures: tuple[str, ...]
    supply: Supply | None = None  # if it draws named things


class ClauseReader(NumberReader):
    """`cursor` stands at the clause, and is left after it."""

    def __init__(self, cursor: Cursor, vocabulary: Askable) -> None:
        super().__init__(cursor)
        self.vocabulary = vocabulary
        self.first = cursor.at
        self.subject: Callable[[Numbers], Condition] = self.total
        self.subject_name = "total"
        self.having = False  # the last test was of what the throw has
        self.rivals = 0
        self.waiting = False
        self.of_one = False  # it names a face that is to come several times in a row, so each try is one die
        self.heard = False  # some of it has been understood, so it is no label

    def asked(self) -> Asked:
        cursor = self.cursor
        given = self._given()
        kind = ""
        bands: tuple[tuple[str, Condition], ...] = ()
        tries, times, running = 1, AT_LEAST_ONCE, False
        if cursor.skip(":"):
            kind, bands = "bands", self._bands()
        elif given == ALWAYS or cursor.peek().key == "until":
            self.waiting = bool(self.take("until"))
            kind = "until" if self.waiting else "event"
            event, run = self._event(kind)
            bands = ((YES, event), (NO, ALWAYS))
            if run:
                times, running = between(run, inf), True
            elif kind == "until":
                times = self._times_to_wait()
        given = both(given, self._given())
        if kind == "event" and running:
            kind, tries = "tries", self.attempt(self._number_of_tries) or int(times.enough)
        elif kind == "event" and self.take("before"):
            self.having = False
            kind, bands = "before", ((NO, self.condition()), bands[0], (NEITHER, ALWAYS))
        elif kind == "event" and (repeated := self.attempt(self._tries)):
            kind = "tries"
            tries, times = repeated
        given = both(given, self._given())
        self._refuse_open_nought()
        return Asked(bands, given, kind, tries, self._words(), times, running)

    def _event(self, kind: str) -> tuple[Condition, int]:
        """What one try is to be, and how many times in a row if that is said."""
        if streak := self.attempt(lambda: self._so_many_in_a_row(kind)):
            return streak
        return self.condition(), self.attempt(self._times_in_a_row) or 0

    def _so_many_in_a_row(self, kind: str) -> tuple[Condition, int] | None:
        """Such as `two 6s in a row` or `three wins in a row`."""
        self.take(*HAS, "is")
        self.take("at least")
        if not self.at_number() or self.cursor.peek(1).key in (*"-+,", "or", "to"):
            return None
        number = self.number("in a row")
        event = self.one_try()
        if event is None or not self.take(*_IN_A_ROW):
            return None
        self.of_one = self.vocabulary.supply is not None or (kind != "until" and isinstance(event, Measure))
        return event, self._checked_times(number)

    def one_try(self) -> Condition | None:
        """Take a plural, such as `6s`, `wins` or `doubles`, as what one try is to be."""
        cursor = self.cursor
        outcomes = {word + end: each for word, each in self.vocabulary.outcomes.items() for end in ("", "s", "es")}
        if found := cursor.match(outcomes) or cursor.match(SHAPES, translate=False):
            return found
        return Measure("", self.numbers("total")) if self.at_face() or cursor.peek().key in ("evens", "odds") else None

    def _times_in_a_row(self) -> int | None:
        open_counts = len(self.open_counts)
        times = self._times()
        if times is None or not self.take(*_IN_A_ROW):
            return None
        if times.spans[0][1] != inf or times is EVERY_TIME:
            raise self.cursor.error("A run is so many in a row or more. Give just its length, as in `twice in a row`.")
        del self.open_counts[open_counts:]
        return self._checked_times(times.spans[0][0])

    def _times_to_wait(self) -> Numbers:
        """The `3 times` of `until 6 3 times`."""
        open_counts = self.open_counts[:]
        times = self.attempt(self._times) or AT_LEAST_ONCE
        self.open_counts = open_counts
        return between(self._checked_times(times.spans[0][0]), inf)

    def _checked_times(self, number: float) -> int:
        if not 1 <= number <= _MOST_TIMES:
            raise self.cursor.error(f"Wait for something 1 to {_MOST_TIMES} times.", self.cursor.at - 1)
        return int(number)

    def _refuse_open_nought(self) -> None:
        """Nobody who writes `has zero 6s` means every throw."""
        text = self.cursor.text
        for start, number in self.open_counts:
            if number == 0:
                error = WodmagicError('A count alone means "or more", and 0 or more is always so. Say `exactly`.')
                raise error.offering(f"{text[:start]}exactly {text[start:]}")

    def _words(self) -> tuple[str | ClauseNumber, ...]:
        """The clause as typed, with each number that a slider can move set apart."""
        cursor = self.cursor
        words: list[str | ClauseNumber] = []
        done = cursor.tokens[self.first].start
        for start, end, dial in self.dials:
            words += [cursor.plain[done:start], dial]
            done = end
        return (*words, cursor.plain[done : cursor.tokens[cursor.at - 1].end])

    def _given(self) -> Condition:
        if self.cursor.peek().key == "," and self.cursor.peek(1).key == "given":
            self.cursor.take()
        if not self.take("given that", "given"):
            return ALWAYS
        self.start_afresh()
        return self.condition()

    def start_afresh(self) -> None:
        """Until a subject is named, a number tests the total."""
        self.subject, self.subject_name = self.total, "total"
        self.having = False

    def _times(self) -> Numbers | None:
        """Such as `never`, `twice` or `exactly 3 times`."""
        cursor = self.cursor
        if word := self.take("never", "every time"):
            return between(0, 0) if word == "never" else EVERY_TIME
        bounds = cursor.match(COMPARISONS, translate=False)
        start = cursor.peek().start
        if word := self.take("once", "twice"):
            return self.counted(1 if word == "once" else 2, bounds, start)
        if self.at_number() and cursor.peek(1).key in ("times", "time"):
            number = self.number("how often")
            cursor.take()
            return self.counted(number, bounds, start)
        return None

    def _tries(self) -> tuple[int, Numbers] | None:
        """Such as `twice in 4 tries`: how many tries, and how often in them."""
        times = self.attempt(self._times)
        tries = self._number_of_tries()
        if tries is None:
            return None
        if times is EVERY_TIME:
            return tries, between(tries, tries)
        return tries, times or AT_LEAST_ONCE

    def _number_of_tries(self) -> int | None:
        cursor, first = self.cursor, self.cursor.at
        if not self.take("in", "within") or not self.at_number():
            return None
        tries = self.number("tries")
        if not self.take(*_TRIES):
            raise cursor.error(f"Write `in {tries} tries`.", first)
        if not 1 <= tries <= limits.TIMES:
            raise cursor.error(f"The tries go from 1 to {limits.TIMES:,}, not {tries:,}.", first)
        return tries

    # Conditions

    def condition(self, depth: int = 0) -> Condition:
        """`and` binds tighter than `or`."""
        parts = [self._all_of(depth)]
        while self.take("or"):
            parts.append(self._all_of(depth))
        return _joined("or", parts)

    def _all_of(self, depth: int) -> Condition:
        parts = [self.negated(depth)]
        self.heard = True
        while self.take("and", "but"):
            parts.append(self.negated(depth))
        return _joined("and", parts)

    def negated(self, depth: int) -> Condition:
        cursor = self.cursor
        if depth > limits.BRACKETS:
            raise cursor.error(f"Brackets and `not` go at most {limits.BRACKETS} deep. Remove some.")
        if self.take("not", "does not", "doesn't"):
            return Not(self.negated(depth + 1))
        if not self.take("("):
            return self.test(depth)
        inner = self.condition(depth + 1)
        if not self.take(")"):
            raise cursor.error("The brackets do not match. Close each `(` with one `)`.")
        return inner

    def test(self, depth: int) -> Condition:
        cursor = self.cursor
        self.take("the", "it")
        if self.take(*HAS):
            if had := self._had(sure=True):
                return had
            raise self.unknown("After `has` comes something like `a 6`, `no 1`, `two 6s`, `a pair` or `a run of 3`.")
        named = not cursor.look(self.vocabulary.outcomes)[0] and self._subject()  # `total failure` is an outcome
        verb = self.take("is not", "isn't", "are not", "!=", "≠", "is", "are")
        if named:
            self.having = False
        elif verb:
            self.start_afresh()
        if verb and cursor.peek().key == "(":
            test = self.negated(depth + 1)
        elif compared := self.attempt(lambda: self._compared(bool(verb))):
            test = compared
        elif named:
            test = self.subject(self.numbers(self.subject_name))
        else:
            test = self._outcome() or self._had(sure=False) or self.subject(self.numbers(self.subject_name))
        return test if verb in (None, "is", "are") else Not(test)

    def total(self, numbers: Numbers) -> Condition:
        return Measure("", numbers)

    def _subject(self) -> bool:
        """Take the name of the number to test. It holds until another is named."""
        cursor = self.cursor
        word = self.take(*EXTREMES, *PLACES, *TOTALS, *self.vocabulary.measures)
        if word in EXTREMES:
            self.subject = lambda numbers: Pattern(EXTREMES[word], numbers)
        elif word in PLACES:
            self.subject = lambda numbers: Pattern("die", numbers, place=PLACES[word])
        elif word:
            self.subject = lambda numbers: Measure(word if word in self.vocabulary.measures else "", numbers)
        else:
            return False
        self.take("die", "face")
        self.subject_name = word
        if self.at_number():  # `4d6 highest 3` means to keep three
            raise cursor.error(f"Write `{word} is` before the number.").as_a(Unheard)
        return True

    def _compared(self, after_a_verb: bool) -> Condition | None:
        """Such as the `> second` of `first > second`, or `> 2d8`. The subject stays what it was."""
        cursor, first = self.cursor, self.cursor.at
        bounds = self.comparison()
        if cursor.at == first and not after_a_verb:
            return None
        subject, name = self.subject, self.subject_name
        self.take("the")
        right: Condition | Rival
        if dice := self.dice():
            self.rivals += 1
            right = Rival(dice, self.rivals)
        elif not cursor.look(self.vocabulary.outcomes)[0] and self._subject():
            right = self.subject(ANY)
        else:
            return None
        self.subject, self.subject_name, left = subject, name, subject(ANY)
        assert isinstance(left, Measure | Pattern) and isinstance(right, Measure | Pattern | Rival)
        return Compared(left, right, between(*bounds(self.offset())))

    def _outcome(self) -> Condition | None:
        """Take an outcome of the rule, or a list of them."""
        found = []
        outcome = self.attempt(self._one_outcome)
        while outcome is not None:
            found.append(outcome)
            outcome = self.attempt(self._further_outcome)
        return _joined("or", found) if found else None

    def _one_outcome(self) -> Outcome | None:
        self.take("a", "an")
        return self.cursor.match(self.vocabulary.outcomes)

    def _further_outcome(self) -> Outcome | None:
        comma = self.cursor.skip(",")
        word = self.take("or")
        return self._one_outcome() if comma or word else None

    # What a throw has

    def _had(self, sure: bool) -> Condition | None:
        """Unless `has` makes it `sure`, a lone number is no face, and nothing is taken."""
        had = self.attempt(self._shape) or self.attempt(self._lacking) or self.attempt(lambda: self._counted(sure))
        if had is None and (sure or self.having):
            had = self._one_face()
        self.having = had is not None
        return had

    def _shape(self) -> Condition | None:
        """Such as `a pair`, `a run of 3` or `all even`."""
        cursor = self.cursor
        self.take("a", "an", "at least a")
        if self.take("run of", "straight of"):
            return Pattern("run", self.count("run") or self.numbers(self.subject_name))
        if cursor.peek().key in ("double", "triple", "pair") and (self.at_face(1) or cursor.peek(1).key == "of"):
            least = 3 if cursor.take().key == "triple" else 2
            self.take("of")
            return Pattern("showing", between(least, inf), self.faces())
        if shape := cursor.match(SHAPES, translate=False):
            return shape
        if self.take("all", "both", "only"):
            self.take("are")
            return Pattern("others", between(0, 0), self.faces())
        return None

    def _lacking(self) -> Condition | None:
        """Such as `no 1s` or `no triple`. The `no` of `no more than` is a comparison's."""
        if self.cursor.look(COMPARISONS, translate=False)[0] or not self.take("no"):
            return None
        shape = self.attempt(self._shape)
        return Not(shape) if shape else Pattern("showing", between(0, 0), self.faces())

    def _counted(self, sure: bool) -> Condition | None:
        """Such as `two 6s`, `exactly 3 alike` or `2 pairs`."""
        counts = self.count("how many")
        if counts is None or self._at_more_of_a_number(sure or self.having) or self.cursor.peek(1).key == "times":
            return None
        self.take("dice", "die")
        if self.take("alike", "of a kind", "the same"):
            return Pattern("alike", counts)
        if self.take("in a row"):
            return Pattern("run", counts)
        if self.take("pairs", "pair"):
            capped = counts.spans[0][0] == counts.spans[0][1] > 0  # as in poker, `exactly one pair` is no triple
            return both(Pattern("pairs", counts), Not(_THREE_ALIKE) if capped else ALWAYS)
        if self.take("different"):
            self.take("faces")
            return Pattern("kinds", counts)
        if self.take("of", "showing") or self.at_face():
            return Pattern("showing", counts, self.faces())
        return None

    def _at_more_of_a_number(self, having: bool) -> bool:
        """`7-9` is no count of dice that show -9, and without `has`, `7 8` is none of dice that show 8."""
        cursor = self.cursor
        if cursor.peek().key == "-":
            return cursor.touches() or not having
        return cursor.peek().kind == "number" and not having and not cursor.touches(1)

    def _one_face(self) -> Condition | None:
        """Such as `a 6`."""
        compared = self.cursor.look(COMPARISONS, translate=False)[0]
        if self.take("at least a", "a", "an", "any") or (self.at_face() and not compared):
            self.take("die", "face")
            return Pattern("showing", between(1, inf), self.faces())
        return None

    def unknown(self, message: str) -> WodmagicError:
        """It is Unheard while the words may still be a label."""
        cursor, outcomes = self.cursor, self.vocabulary.outcomes
        if meant := near_miss(cursor.peek().key, [*_KEYWORDS, *outcomes]):
            return cursor.error(f"`{cursor.peek().key}` is not known here.", meant=meant)
        if cursor.peek().kind == "word" and len(outcomes) > 4:
            message += f" The outcomes are {either(dict.fromkeys(each.called for each in outcomes.values()), 'and')}."
        error = cursor.error(message)
        return error if self.heard or cursor.done else error.as_a(Unheard)

    # Named outcomes

    def _bands(self) -> tuple[tuple[str, Condition], ...]:
        """Such as `6- miss, 7-9 partial, 10+ full`, or `pair if has a pair, else nothing`."""
        cursor = self.cursor
        bands: list[tuple[str, Condition]] = []
        spans: list[tuple[str, Numbers]] = []
        while not bands or (cursor.peek(1).key != "given" and cursor.skip(",")):
            if self.take("else", "otherwise"):
                bands.append((self._name(), ALWAYS))
                if cursor.peek().key == "," and cursor.peek(1).key != "given":
                    raise cursor.error("`else` takes all that is left, so it comes last. Move it to the end.")
                break
            self.start_afresh()
            name = "" if self._at_band() else self._name()
            if name and self.take("if", "when"):
                bands.append((name, self.condition()))
                continue
            name, numbers = self._numbered_band(name)
            spans.append((name, numbers))
            bands.append((name, self.total(numbers)))
        _refuse_overlap(spans)
        return tuple(bands)

    def _numbered_band(self, name: str) -> tuple[str, Numbers]:
        """Take a band's totals, and its name if that did not come first."""
        self.take(":")
        if not (self._at_band() or self.heard):
            raise self.cursor.error("Name each band, as in `2d6: 6- miss, 7-9 partial, 10+ full`.").as_a(Unheard)
        self.heard = True
        dials = len(self.dials)
        numbers = self.numbers(self.subject_name)
        del self.dials[dials:]  # moving one edge alone would leave a gap
        self.take(":", "=")
        return name or self._name(), numbers

    def _at_band(self) -> bool:
        cursor = self.cursor
        return cursor.peek().kind == "number" or cursor.peek().key in ("-", "between", *"<>=≤≥")

    def _name(self) -> str:
        """Take a band's name, which ends where an option or a condition starts."""
        cursor, first = self.cursor, self.cursor.at
        words: list[str] = []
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


def _joined(word: str, parts: Sequence[Condition]) -> Condition:
    return parts[0] if len(parts) == 1 else Joined(word, tuple(parts))


def _refuse_overlap(bands: list[tuple[str, Numbers]]) -> None:
    for (first, mine), (second, theirs) in combinations(bands, 2):
        for low, high in mine.spans:
            for start, stop in theirs.spans:
                if max(low, start) <= min(high, stop):
                    shared = max(low, start) if max(low, start) > -inf else min(high, stop)
                    raise WodmagicError(
                        f"The bands overlap: {shared} is both “{first}” and “{second}”. Give it to one of them."
                    )

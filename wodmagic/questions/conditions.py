"""What a question asks of a roll, as data: tests of a number or an outcome, joined by and, or and not."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from operator import sub

from wodmagic.core.rules.formula import Formula
from wodmagic.core.rules.things import Sort

KINDS = ("even", "odd", "prime")
_WITNESSES = (2, 3, 5, 7, 11, 13, 17, 19, 23)  # enough for Miller and Rabin's test to be sure of any total


def is_prime(number: int) -> bool:
    if number < 2 or any(number % witness == 0 for witness in _WITNESSES):
        return number in _WITNESSES
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    odd = (number - 1) >> twos
    return all(
        pow(witness, odd, number) == 1 or any(pow(witness, odd << at, number) == number - 1 for at in range(twos))
        for witness in _WITNESSES
    )


@dataclass(frozen=True)
class Numbers:
    """Those in any of some spans, or those of a kind."""

    spans: tuple[tuple[float, float], ...] = ()
    kind: str = ""
    step: int = 1  # of the kind `multiple`

    def __contains__(self, number: int) -> bool:
        if self.kind == "multiple":
            return number % self.step == 0
        if self.kind == "prime":
            return is_prime(number)
        if self.kind == "odd":
            return number % 2 == 1
        if self.kind == "even":
            return number % 2 == 0
        return any(low <= number <= high for low, high in self.spans)

    @property
    def enough(self) -> float:
        """Counting past this changes nothing."""
        return max((low if high == inf else high + 1 for low, high in self.spans), default=inf)


ANY = Numbers()


def between(low: float, high: float) -> Numbers:
    return Numbers(((low, high),))


@dataclass(frozen=True)
class Measure:
    """A test of the total, or of another number that the rule gives. Without a name it is the rule's first."""

    name: str
    numbers: Numbers


@dataclass(frozen=True)
class Outcome:
    names: frozenset[str]
    called: str


@dataclass(frozen=True)
class Pattern:
    """A test of the faces. `feature` says which number is tested:

    `showing` and `others` count the dice that do and do not show one of `faces`. `highest`, `lowest` and `die` are the
    face of one die. `alike` is the most dice with one face, `pairs` counts the faces that show twice or more, `kinds`
    those that show at all, and `run` is the most faces in a row.
    """

    feature: str
    numbers: Numbers
    faces: Numbers = Numbers()
    place: int = 0  # of a `die`, in the order thrown; -1 is the last


@dataclass(frozen=True)
class Holding:
    """A test of named things. `feature` says which number is tested:

    `count` counts a sort, less any second one, and `all` counts what is not of it. `place` counts it in one place,
    and `same` is 1 if two places hold like things. `alike`, `pairs`, `kinds` and `run` are as for a Pattern, and go by
    rank for cards. `suited` is the most cards of one suit, among any sort, and `suited run` the longest run in one.
    """

    feature: str
    numbers: Numbers
    sorts: tuple[Sort, ...] = ()
    places: tuple[int, ...] = ()

    def worths(self) -> tuple[int, ...]:
        """What each face adds to a count."""
        worths = self.sorts[0].worths
        if self.feature == "all":
            return tuple(0 if worth else 1 for worth in worths)
        return tuple(map(sub, worths, self.sorts[1].worths)) if self.sorts[1:] else worths


@dataclass(frozen=True)
class Rival:
    """Other dice, which are thrown after the roll to be compared with it."""

    dice: Formula
    place: int  # among the question's rivals


@dataclass(frozen=True)
class Compared:
    """A test of one number less another. Each is named by a test whose own numbers are ANY."""

    left: Measure | Pattern
    right: Measure | Pattern | Rival
    numbers: Numbers


@dataclass(frozen=True)
class Not:
    part: Condition


@dataclass(frozen=True)
class Joined:
    word: str  # and, or
    parts: tuple[Condition, ...]


Test = Measure | Outcome | Pattern | Holding | Compared
Condition = Test | Not | Joined
ALWAYS = Joined("and", ())


def both(*parts: Condition) -> Condition:
    """Parts that always hold are left out."""
    real = tuple(dict.fromkeys(part for part in parts if part != ALWAYS))
    return real[0] if len(real) == 1 else Joined("and", real)


def holds(condition: Condition, passes: Callable[[Test], bool]) -> bool:
    if isinstance(condition, Not):
        return not holds(condition.part, passes)
    if isinstance(condition, Joined):
        results = (holds(part, passes) for part in condition.parts)
        return all(results) if condition.word == "and" else any(results)
    return passes(condition)


def tests_in(*conditions: Condition) -> Iterator[Test]:
    """With those that name what is compared."""
    for condition in conditions:
        if isinstance(condition, Not):
            yield from tests_in(condition.part)
        elif isinstance(condition, Joined):
            yield from tests_in(*condition.parts)
        else:
            yield condition
            if isinstance(condition, Compared):
                yield from (each for each in (condition.left, condition.right) if not isinstance(each, Rival))

"""Patterns among the faces. Each keeps the least that it must, as a survey goes from the highest face down."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from math import inf
from typing import Any

from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.formula import Formula, Handful, Keep, evaluated, handfuls, kept_places
from wodmagic.core.rules.survey import Showing, Survey

from .conditions import ANY, Pattern

ONE_DIE = ("highest", "lowest", "die")
COUNTS = ("showing", "others")


class Watch:
    """Follows these patterns in a throw of the formula's dice, and each handful's worth too if `adding`."""

    def __init__(self, formula: Formula, patterns: Sequence[Pattern], adding: bool) -> None:
        self.formula, self.patterns, self.adding = formula, tuple(dict.fromkeys(patterns)), adding
        self.dice = tuple(handfuls(formula))
        self.number = sum(dice.number for dice in self.dice)
        places = {each.place for each in self.patterns if each.feature == "die"}
        if not self.number or max(places, default=0) >= self.number:
            raise WodmagicError("There are too few dice for that question. Throw more, or ask about an earlier die.")
        self._kept = [kept_places(_keeps(dice), dice.number) for dice in self.dice]
        start = tuple((0, 0, 0) if each.feature == "run" else None for each in self.patterns)
        worths = tuple((dice.number, 0) for dice in self.dice if adding)
        apart = tuple(sorted({place % self.number for place in places}))
        enough = inf if adding else max(map(_enough_of_one_face, self.patterns), default=inf)
        tops = tuple(each.numbers.enough for each in self.patterns if each.feature not in (*ONE_DIE, "run"))
        final = (tops, ()) if len(tops) == len(self.patterns) and enough < inf and inf not in tops else None
        self.survey = Survey(self.dice, self._fold, (start, worths), self.reading, apart, enough, final=final)

    def reading(self, face: int) -> Hashable:
        """All that matters about a face."""
        if any(each.feature not in ONE_DIE + COUNTS or each.numbers == ANY for each in self.patterns):
            return face
        passes = [face in (each.faces if each.feature in COUNTS else each.numbers) for each in self.patterns]
        return *passes, *(dice.worth(face) for dice in self.dice if self.adding)

    def _fold(self, summary: Any, showing: Showing) -> Hashable:
        states, worths = summary
        states = tuple([self._after(each, state, showing) for each, state in zip(self.patterns, states, strict=True)])
        return states, tuple(map(_added, worths, self.dice, self._kept, showing.counts, [showing.face] * len(worths)))

    def _after(self, pattern: Pattern, state: Any, showing: Showing) -> Hashable:
        feature, face, count = pattern.feature, showing.face, sum(showing.counts)
        if feature in ONE_DIE:
            here = pattern.place % self.number in showing.places if feature == "die" else count
            # The first face met is the highest, and the last is the lowest.
            if not here or (feature != "lowest" and state is not None):
                return state  # type: ignore[no-any-return]
            return face if pattern.numbers == ANY else face in pattern.numbers
        enough = pattern.numbers.enough
        if feature == "run":
            return _run_after(state, face, count, enough)
        if feature == "alike":
            return min(enough, max(state or 0, count))
        if feature == "showing":
            more = count if face in pattern.faces else 0
        elif feature == "others":
            more = 0 if face in pattern.faces else count
        else:
            needed = 2 if feature == "pairs" else 1
            more = 1 if count >= needed else 0
        return min(enough, (state or 0) + more)

    def passed(self, summary: Any) -> frozenset[Pattern]:
        passed = set()
        for pattern, state in zip(self.patterns, summary[0], strict=True):
            number = state[0] if pattern.feature == "run" else state
            holds = state if pattern.feature in ONE_DIE else number in pattern.numbers
            if holds and pattern.numbers != ANY:
                passed.add(pattern)
        return frozenset(passed)

    def compared(self, summary: Any) -> tuple[tuple[Pattern, int], ...]:
        """The face of each die that is compared with something."""
        pairs = zip(self.patterns, summary[0], strict=True)
        return tuple((pattern, face) for pattern, face in pairs if pattern.numbers == ANY)

    def total(self, summary: Any) -> int:
        worths = iter(summary[1])
        return evaluated(self.formula, lambda _: next(worths)[1])


def _enough_of_one_face(pattern: Pattern) -> float:
    """More dice that show one face would change nothing."""
    if pattern.feature in ("alike", *COUNTS):
        return max(0, pattern.numbers.enough)
    return 2 if pattern.feature == "pairs" else 1


def _run_after(state: tuple[float, int, int], face: int, count: int, enough: float) -> tuple[float, int, int]:
    """The longest run, the length of the present one and its last face, once `count` dice show this face."""
    longest, length, last = state
    if not count:
        return longest, 0, 0
    length = length + 1 if last == face + 1 else 1
    longest = min(enough, max(longest, length))
    return (longest, length, face) if longest < enough else (longest, 0, 0)


def _keeps(dice: Handful) -> list[Keep]:
    return [each for each in dice.modifiers if isinstance(each, Keep)]


def _added(state: tuple[int, int], dice: Handful, kept: range, count: int, face: int) -> tuple[int, int]:
    """The dice that are left and the worth so far, once the highest of those left show this face."""
    left, worth = state
    counting = range(max(kept.start, left - count), min(kept.stop, left))
    return left - count, worth + len(counting) * dice.worth(face)

"""A condition on plain dice, with what every way of working out its chance needs."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Generic, TypeVar

from wodmagic.core.rules.formula import handfuls
from wodmagic.core.telling.blocks import Block
from wodmagic.core.telling.maths import LARGEST, Maths, NoShortWay, added
from wodmagic.core.telling.working import Work
from wodmagic.engines.working.counting import (
    Heap,
    all_throws,
)

from ..asked import Seen
from ..conditions import ALWAYS, Compared, Condition, Pattern, Test, holds, tests_in
from ..patterns import Watch
from ..question import Question
from ..wording import in_words

T = TypeVar("T")
MOST_LISTED = 130  # combinations, in one working


def _feature(test: Test) -> str:
    if isinstance(test, Compared):
        return "compared"
    return test.feature if isinstance(test, Pattern) else "total"


class Concluding:
    """A condition whose chance is being worked out."""

    name: str  # what the formulas call it
    words: str

    def concluded(
        self,
        work: Work,
        chance: Maths,
        says: str,
        opposite: bool,
        formula: Maths | None = None,
        picture: Sequence[Block] = (),
    ) -> Maths:
        """`chance` may be that of the `opposite`."""
        if not opposite:
            return work.step(
                f"{says} That is the chance that {self.words}.", f"P({self.name})", chance, formula, picture
            )
        other = work.step(says, f"P(not {self.name})", chance, formula, picture)
        return work.step(f"In every other case {self.words}, so take that from 1.", f"P({self.name})", 1 - other)


class DiceEvent(Concluding):
    def __init__(self, question: Question, condition: Condition, name: str, given: Condition = ALWAYS) -> None:
        if question.formula is None or question.rivals:
            raise NoShortWay
        self.question, self.condition, self.given, self.formula = question, condition, given, question.formula
        self.name, self.words = name, in_words(question, condition)
        self.tests = list(tests_in(condition, given))
        self.features = set(map(_feature, self.tests))
        patterns = [test for test in self.tests if isinstance(test, Pattern)]
        self.dice = handfuls(self.formula)
        self.number = sum(dice.number for dice in self.dice)
        if not self.number or max(len(dice.faces) for dice in self.dice) > LARGEST:
            raise NoShortWay
        self.watch = Watch(self.formula, patterns, "total" in self.features)
        self.sides = [dice.faces for dice in self.dice for _ in range(dice.number)]

    def seen(self, faces: Sequence[int]) -> Seen:
        return self.question.seen_in(self.watch, self.watch.survey.summary(faces))

    def fits(self, faces: Sequence[int], condition: Condition | None = None) -> bool:
        seen = self.seen(faces)
        return holds(condition or self.condition, lambda test: self.question.passes(seen, test))

    def total_fits(self, total: int) -> bool:
        throw = self.question.rule.start()
        seen = Seen(throw.then(*throw.args, total))
        return holds(self.condition, lambda test: self.question.passes(seen, test))

    def like_dice(self, *features: str) -> Sequence[int]:
        """The faces of its dice, if they are all of one sort and nothing is asked but these features."""
        if len(set(self.sides)) > 1 or not self.features <= set(features):
            raise NoShortWay
        return self.sides[0]

    def ordinary(self, *features: str) -> int:
        faces = self.like_dice(*features)
        if not isinstance(faces, range):
            raise NoShortWay
        return len(faces)

    def counted(self, work: Work, counts: list[Maths], opposite: bool) -> Maths:
        out_of = all_throws(Heap.of(dice.number, dice.faces) for dice in self.dice)
        says = (
            f"{'Add these up, and divide' if counts[1:] else 'Divide'} by the number of all throws, which are equally "
            "likely. For that, multiply together the sides of all the dice."
        )
        if not counts:
            says = f"No throw {'fails' if opposite else 'fits'}."
        return self.concluded(work, added(counts) / out_of, says, opposite)

    def opening(self, opposite: bool) -> str:
        return f"It is shorter to count the throws in which it is not so that {self.words}. " if opposite else ""


class Cases(Generic[T]):
    """Kinds of throw, sorted by whether they fit a condition."""

    def __init__(self) -> None:
        self.fitting: list[T] = []
        self.failing: list[T] = []

    def add(self, case: T, fits: bool) -> None:
        if fits:
            self.fitting.append(case)
        else:
            self.failing.append(case)

    @property
    def by_opposite(self) -> bool:
        """Whether it is shorter to count those that fail. Taking their chance from 1 is a step too."""
        return len(self.failing) + 1 < len(self.fitting)

    @property
    def to_count(self) -> list[T]:
        return self.failing if self.by_opposite else self.fitting

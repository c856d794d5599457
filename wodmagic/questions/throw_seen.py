"""One throw of a question: which of its tests decided it, what the dice showed, and which dice to mark."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

from wodmagic.core.rules.dice import Die
from wodmagic.core.rules.formula import spelled
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.plain_dice import PlainDice
from wodmagic.core.telling.blocks import Block, DiceRow, Face, Mark, with_faces
from wodmagic.core.telling.telling import Telling

from .asked import NEITHER, NO, SET_ASIDE, Seen
from .conditions import ALWAYS, Compared, Condition, Holding, Joined, Measure, Not, Outcome, Pattern, Test, both, holds
from .faces_seen import sight_of
from .question import Question
from .sights import Sight, Wish
from .things.wording import sights_of
from .wording import called_is, in_words, measure_is

_STRENGTHS: tuple[Mark, ...] = ("", "success", "one")  # of two marks on one die, the later is shown


class Reason(NamedTuple):
    test: Test
    negated: bool  # the question hopes that it fails


@dataclass(frozen=True)
class ThrowSeen:
    """`path` is the way through the rule that is asked about, and `inner` tells that rule."""

    question: Question
    inner: Telling[Any]
    path: Path
    rivals: Sequence[Path]  # the throws of the other dice that it is compared with
    seen: Seen

    @property
    def rival_dice(self) -> list[Die]:
        return [die for path in self.rivals for die in path.dice]

    @property
    def verdict(self) -> Any:
        return self.question.verdict(self.seen)

    def fits(self, condition: Condition) -> bool:
        return holds(condition, lambda test: self.question.passes(self.seen, test))

    def _reasons(self, condition: Condition, negated: bool = False) -> Iterator[Reason]:
        """The tests that decide it. Of a whole that fails they are the parts that fail, and likewise if it holds."""
        if isinstance(condition, Not):
            yield from self._reasons(condition.part, not negated)
        elif isinstance(condition, Joined):
            for part in condition.parts:
                if self.fits(part) == self.fits(condition):
                    yield from self._reasons(part, negated)
        else:
            yield Reason(condition, negated)

    def tried(self) -> list[Condition]:
        """The conditions that gave it its verdict, in the order tried."""
        asked = self.question.asked
        if self.verdict == SET_ASIDE or not asked.bands:
            return [asked.given]
        conditions = [condition for _, condition in asked.bands]
        last = next(at for at, condition in enumerate(conditions) if self.fits(condition))
        return [condition for condition in conditions[: last + 1] if condition != ALWAYS]

    def _hoped(self) -> Condition:
        """What a die helps toward, if it has a tick."""
        asked = self.question.asked
        if self.verdict == SET_ASIDE or not asked.bands:
            return asked.given
        if asked.kind == "bands":
            return next(condition for _, condition in asked.bands if self.fits(condition))
        if asked.kind == "before":
            rival = Not(dict(asked.bands)[NO])
            return rival if self.verdict == NO else both(asked.event, rival)
        return asked.event

    # In words

    def summed_up(self, briefly: bool = False) -> str:
        """The roll, in its own game's words."""
        verdict, why = self.inner.verdict(self.path), self.inner.why(self.path)
        if isinstance(self.question.rule, PlainDice) and not self.question.rule.judged:
            return why
        return verdict if briefly or not why else f"{verdict} ({why})"

    def showed(self, *conditions: Condition, briefly: bool = False) -> str:
        """What the dice showed that decides these conditions."""
        reasons = [reason for condition in conditions for reason in self._reasons(condition)]
        said = [words for reason in reasons for words in self._facts(reason, briefly)]
        return "; ".join(dict.fromkeys(said))

    def _facts(self, reason: Reason, briefly: bool) -> list[str]:
        test, rule = reason.test, self.question.rule
        if isinstance(test, Pattern | Holding):
            return [self._sights(test, reason.negated)[0].says]
        if isinstance(test, Compared):
            question, sides = self.question, (test.left, test.right)
            return [", and ".join(f"{called_is(question, each)} {question.value(self.seen, each):,}" for each in sides)]
        said = [self.summed_up(briefly)]
        if isinstance(test, Measure):
            is_its_result = not rule.judged and self.question.measure_name(test) in ("", *rule.measures[:1])
            if not is_its_result:
                said.append(f"{measure_is(self.question, test)} {self._number(test)}")
        return said

    def _number(self, test: Measure) -> int:
        name = self.question.measure_name(test)
        if name in self.question.rule.counted:  # the question stops counting where more would change nothing
            return self.path.counts.get(name, 0)
        return int(self.question.number(name, self.seen))

    def _sights(self, test: Pattern | Holding, negated: bool) -> list[Sight]:
        faces = [die.face for die in self.path.dice]
        if isinstance(test, Pattern):
            return [sight_of(test, faces, negated)]
        assert self.question.supply
        return sights_of(self.question.supply, test, faces, negated)

    def note(self) -> str:
        """Beside its row, where there are several throws."""
        verdict = self.verdict
        if verdict == SET_ASIDE:
            return f"{self.showed(*self.tried(), briefly=True)}: set aside, as it does not meet the condition"
        if not self.question.asked.bands:
            return self.summed_up(briefly=True)
        called = "neither" if verdict == NEITHER else verdict
        if self.question.asked.kind != "bands" and verdict != NEITHER:
            called = "no" if verdict == NO else "yes"
        return ": ".join(filter(None, (self.showed(*self.tried(), briefly=True), called)))

    def judged(self, condition: Condition) -> str:
        """One step of a lesson."""
        asked = in_words(self.question, condition)
        return f"Is it so that {asked}? {'Yes' if self.fits(condition) else 'No'}: {self.showed(condition)}."

    # As a picture

    def picture(self, unwanted: bool = False) -> list[Block]:
        """The roll's own dice, and then any that it is compared with."""
        picture, first = self._marked_picture(unwanted), len(self.path.dice)
        for rival, path in zip(self.question.rivals, self.rivals, strict=True):
            faces = [Face(die, "", place) for place, die in enumerate(path.dice, first)]
            picture.append(DiceRow(faces, "", f"to compare: {spelled(rival.dice)}"))
            first += len(faces)
        return picture

    def _marked_picture(self, unwanted: bool) -> list[Block]:
        """A tick helps, a cross spoils it, and a die that has no part in it is faint. A yes may be `unwanted`."""
        picture = self.inner.picture(self.path)
        if self.verdict != SET_ASIDE and not self.question.asked.bands:
            return picture
        reasons = list(self._reasons(self._hoped(), unwanted and self.verdict != SET_ASIDE))
        marks: dict[int, Mark] = {}
        for test, negated in reasons:
            for _, places, mark in self._sights(test, negated) if isinstance(test, Pattern | Holding) else ():
                marks |= {place: max(mark, marks.get(place, ""), key=_STRENGTHS.index) for place in places}
        of_the_roll = [reason for reason in reasons if not isinstance(reason.test, Pattern | Holding)]
        agrees = bool(of_the_roll) and all(map(self._hopes_with_the_game, of_the_roll))

        def marked(face: Face) -> Face:
            if face.place in marks:
                return face._replace(mark=marks[face.place])
            if not of_the_roll:
                return face._replace(mark="miss" if marks else "")
            own = face.die.who == self.path.dice[0].who
            return face if face.mark == "miss" or (agrees and own) else face._replace(mark="")

        return with_faces(picture, marked)

    def _hopes_with_the_game(self, reason: Reason) -> bool:
        """Whether the dice that the game ticks are a help to this test too."""
        test, rule = reason.test, self.question.rule
        if isinstance(test, Outcome):
            hoped = {name for name in rule.outcomes if (name in test.names) != reason.negated}
            if self.seen.outcome in rule.favourable:
                return self.seen.outcome in hoped and not hoped >= set(rule.outcomes) - set(rule.favourable)
            return hoped <= set(rule.favourable)
        if not isinstance(test, Measure) or test.numbers.kind or self.question.measure_name(test) in rule.counted:
            return False
        wish, number = Wish(test.numbers, reason.negated), self._number(test)
        edges = [
            int(edge) + step for span in test.numbers.spans for edge in span if abs(edge) < inf for step in (-1, 0, 1)
        ]
        lower = [edge in wish for edge in edges if edge < number]
        return not all(lower) if number in wish else not any(lower)

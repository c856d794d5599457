"""The working of dice notation."""

from __future__ import annotations

from dataclasses import replace
from math import inf

from wodmagic.core.rules.formula import Chain, Formula, Handful, spelled
from wodmagic.core.telling.maths import Maths, NoShortWay, added, signed_sum, whole
from wodmagic.core.telling.working import Cell, Chips, Event, Slip, Work
from wodmagic.engines.working.derivation import Derivation, derives
from wodmagic.engines.working.two_sides import both_sides
from wodmagic.questions.asked import NO, YES
from wodmagic.questions.conditions import ALWAYS, Measure, Not, between
from wodmagic.questions.question import Question
from wodmagic.questions.working.derivation import QuestionDerivation, asking, shortest_way
from wodmagic.questions.working.dice import DiceEvent
from wodmagic.questions.working.totals import side_of

from .rules import Notation, Opposed


@derives(Notation)
class NotationDerivation(Derivation[Notation]):
    def _as_question(self, event: Event) -> Question:
        if event.outcomes is None:
            raise NoShortWay
        ceiling = self.rule.ceiling
        passes = Measure("total", between(self.rule.dc or 0, inf) if ceiling is None else between(-inf, ceiling))
        if event.outcomes == {YES}:
            return asking(self.rule, passes)
        if event.outcomes == {NO}:
            return asking(self.rule, Not(passes))
        return asking(self.rule, ALWAYS)

    def own_way(self, work: Work, event: Event) -> Maths:
        if not event.is_chance:
            return self._mean(work)
        question = self._as_question(event)
        return shortest_way(DiceEvent(question, question.asked.event, event.name), work)

    def _mean(self, work: Work) -> Maths:
        formula = self.rule.thrown()
        parts: list[tuple[str, Formula]] = [("+", formula)]
        if isinstance(formula, Chain) and formula.signs[0] in "+-":
            parts = [("+", formula.first), *formula.rest]
        mean = signed_sum((1 if sign == "+" else -1, _mean_of(work, part)) for sign, part in parts)
        return work.step("The mean of a sum is the sum of the means.", "mean", mean, is_chance=False)

    def slips(self, event: Event) -> list[Slip]:
        return QuestionDerivation(self._as_question(event)).slips(event) if event.outcomes else []


def _mean_of(work: Work, part: Formula) -> Maths:
    if isinstance(part, int):
        return whole(part)
    if not isinstance(part, Handful) or part.modifiers or len(part.faces) > 1000:
        raise NoShortWay
    worths = list(map(part.worth, part.faces))
    name = spelled(replace(part, number=1))
    says = f"Each face of {name} is as likely as any other, so its mean is the average of what they are worth."
    if worths == list(range(1, len(worths) + 1)):
        says += " That is halfway between the lowest and the highest."
        mean = added([1, len(worths)]) / 2
    else:
        ordered = sorted(worths, reverse=True)
        mean = signed_sum((1 if worth >= 0 else -1, whole(abs(worth))) for worth in ordered) / len(worths)
    picture = [Chips([Cell(str(worth)) for worth in worths])] if len(worths) <= 20 else []
    return part.number * work.step(says, f"mean of {name}", mean, None, picture, is_chance=False)


@derives(Opposed)
class OpposedDerivation(Derivation[Opposed]):
    def own_way(self, work: Work, event: Event) -> Maths:
        mine, theirs = side_of(work, self.rule.formula), side_of(work, self.rule.vs)
        judge = self.rule.start().then
        if mine.name == theirs.name:
            mine, theirs = mine._replace(name="the actor"), theirs._replace(name="the opponent")
        return both_sides(work, mine, theirs, lambda a, b: bool(event.worth(judge(a - b))), event.symbol, event.words)

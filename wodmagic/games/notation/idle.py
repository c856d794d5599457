"""The options of dice notation that may change nothing."""

from __future__ import annotations

from ...core.formula import handfuls
from ...core.idle import Reasons, idles
from ..d20.rules import D20
from .conditions import Outcome
from .question import Question
from .rules import Notation


@idles(Notation)
def _of_notation(rule: Notation) -> Reasons:
    if D20 not in handfuls(rule.formula) and not (rule.advantage or rule.disadvantage):
        yield from ((name, "That is for a lone d20.") for name in ("advantage", "disadvantage"))
    if rule.dc is None and not rule.or_less:
        yield "or_less", "It needs a DC."


@idles(Question)
def _of_question(question: Question) -> Reasons:
    asks_outcome = any(isinstance(test, Outcome) or getattr(test, "name", "") == "margin" for test in question.tests)
    if isinstance(question.rule, Notation) and question.asked.bands and not asks_outcome:
        yield from ((name, "The question decides instead.") for name in ("dc", "at_most"))

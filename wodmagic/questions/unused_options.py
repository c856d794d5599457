"""The options of a roll that a question about it leaves unused."""

from __future__ import annotations

from wodmagic.core.rules.plain_dice import PlainDice
from wodmagic.core.rules.unused_options import Reasons, idles

from .conditions import Outcome
from .question import Question


@idles(Question)
def _of_question(question: Question) -> Reasons:
    asks_outcome = any(isinstance(test, Outcome) or getattr(test, "name", "") == "margin" for test in question.tests)
    if isinstance(question.rule, PlainDice) and question.asked.bands and not asks_outcome:
        yield from ((name, "The question decides instead.") for name in question.rule.targets)

"""What an end is worth to a house rule that chooses, and the refusals where its options cannot be weighed."""

from __future__ import annotations

from contextlib import suppress
from decimal import Decimal
from numbers import Integral, Real
from reprlib import repr as briefly
from typing import Any

from wodmagic.core.errors import TooLarge, WodmagicError, either, in_words
from wodmagic.core.rules.steps import Choice, Goal, outcome_of
from wodmagic.core.telling.choices import option_names

from .graph import Worth

_MOST_NAMED = 4


def worth_of(end: Any, goal: Goal) -> Worth:
    outcome = outcome_of(end)
    if outcome is None:
        raise WodmagicError("After a choice, this rule can end in None. Make each of its methods `return` something.")
    number = _number(outcome)
    if not goal.favourable:
        if number is None:
            raise _no_mean(outcome, goal)
        return number
    if number is not None and outcome not in goal.outcomes:
        raise WodmagicError(
            f"`choose` plays for {either(sorted(goal.favourable))} here, but the rule can also end in the number "
            f"{outcome}.",
            advice="End only in its `outcomes`. To play for the best mean, end only in numbers, and leave out "
            "`outcomes` and `favourable`.",
        )
    return int(outcome in goal.favourable), 1


def _number(outcome: Any) -> Worth | None:
    if isinstance(outcome, int | Integral):
        return int(outcome), 1
    if isinstance(outcome, Real | Decimal):
        with suppress(ValueError, OverflowError):  # it is not finite
            worth: Worth = outcome.as_integer_ratio()  # type: ignore[union-attr]
            return worth
    return None


def _no_mean(outcome: Any, goal: Goal) -> WodmagicError:
    if goal.outcomes:
        return WodmagicError(
            "`choose` cannot tell which outcomes to play for: this rule has no `favourable`.",
            advice=f"Add it, as in `favourable = ({goal.outcomes[0]!r},)`.",
        )
    return WodmagicError(
        f"`choose` plays for the best mean here, but the rule can end in {briefly(outcome)}, which has no value.",
        advice="End in a number, such as 0 for a bust. To play for a named end, give the rule `outcomes` and "
        "`favourable`.",
    )


def leads_back(choice: Choice) -> WodmagicError:
    names = [f"“{name}”" for name in dict.fromkeys(option_names(choice))]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = ["others"]
    return WodmagicError(
        f"The choice of {in_words(names, 'or')} can lead back to itself, so its options cannot be weighed.",
        advice="Keep something in the throw's `state` that never comes round again, such as the throws that are left.",
    )


def endless() -> WodmagicError:
    return WodmagicError("This rule can loop for ever. Give every state a way to an outcome.")


def too_many_states() -> TooLarge:
    return TooLarge(
        "This rule's choices are too large to weigh in a few seconds.",
        advice="Give it a point at which it must stop, such as a goal or a number of throws. Use fewer dice, and keep "
        "in `state` only what bears on the future.",
    )

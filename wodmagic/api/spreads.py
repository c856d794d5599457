"""The numbers behind a yes and a no, for a chart that has room for more than two bars."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from wodmagic.core.errors import TooLarge
from wodmagic.core.results.odds import Odds, Weights
from wodmagic.core.rules.rule import Rule
from wodmagic.core.rules.steps import outcome_of
from wodmagic.core.telling.blocks import Bar, Bars, Block, Histogram, Tone
from wodmagic.engines.budget import BRIEF, Meter
from wodmagic.engines.odds import shared
from wodmagic.questions.conditions import ALWAYS, Holding, Measure, Outcome, holds
from wodmagic.questions.question import Question
from wodmagic.render.distributions import histogram, odds_blocks

_FEW_OUTCOMES = 3  # a contest has a tie as well
_FEWEST_NUMBERS = 3


class _Spread(NamedTuple):
    whole: Odds
    hoped: Odds  # the part of it that is favourable


def whole_blocks(odds: Odds) -> list[Block]:
    """As `%odds` shows them, but with the whole distribution in place of a success and a failure."""
    blocks = odds_blocks(odds)
    for at, block in enumerate(blocks):
        if isinstance(block, Bars) and odds.rule and (spread := _spread(odds.rule)):
            blocks[at : at + 1] = [spread] if len(odds.rule.outcomes) < _FEW_OUTCOMES else [block, spread]
            break
    return blocks


def _spread(rule: Rule) -> Histogram | None:
    if not rule.favourable or len(rule.outcomes) > _FEW_OUTCOMES:
        return None
    try:
        found = _counted(rule) if isinstance(rule, Question) and rule.supply else _measured(rule)
    except TooLarge:
        return None
    if found is None or None in found.whole or len(found.whole) < _FEWEST_NUMBERS:
        return None
    whole, hoped = found
    chart = histogram([whole, hoped if hoped else whole])
    bars = [bar._replace(amounts=bar.amounts[:1], tone=_tone(bar) if hoped else "plain") for bar in chart.bars]
    return histogram([whole])._replace(bars=bars)


def _measured(rule: Rule) -> _Spread | None:
    """Its total or its successes, unless it asks about something else: the total says nothing of `4d6 has a pair`."""
    if not rule.measures:
        return None
    if isinstance(rule, Question) and not all(isinstance(test, Measure | Outcome) for test in rule.tests):
        return None
    ends, measure = shared(rule.reordered(), Meter(BRIEF)), rule.measures[0]
    hoped = Weights({end: each for end, each in ends.of.items() if outcome_of(end) in rule.favourable}, ends.total)
    return _Spread(
        *(Odds(part.mapped(lambda end: getattr(end, measure, None)), unit=measure) for part in (ends, hoped))
    )


def _counted(question: Question) -> _Spread | None:
    """How many there are of a name, where that is all that is asked, as in `10 coins has exactly 5 heads`."""
    asked, (test, *others) = question.asked, question.tests
    if others or asked.kind != "event" or asked.given != ALWAYS or not isinstance(test, Holding):
        return None
    if test.feature not in ("count", "all") or len(test.sorts) != 1:
        return None
    things: Any = question.rule
    things = replace(things, counting=test.sorts[0].many)
    if things.sort != test.sorts[0] or (test.feature == "all" and max(things.sort.worths) > 1):
        return None

    def is_a_yes(count: int) -> bool:
        tested = things.supply.number - count if test.feature == "all" else count
        return holds(asked.event, lambda _: tested in test.numbers)

    counts = shared(things.start(), Meter(BRIEF))
    hoped = Weights({count: each for count, each in counts.of.items() if is_a_yes(count)}, counts.total)
    return _Spread(Odds(counts, unit=things.counting), Odds(hoped, unit=things.counting))


def _tone(bar: Bar) -> Tone:
    """Its amounts are the whole column, and the favourable part. A column is lit if most of it is favourable."""
    whole, hoped = (each.value if each else 0 for each in bar.amounts)
    return "good" if 2 * hoped > whole else "plain"

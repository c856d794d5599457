"""The numbers behind a yes and a no, for a chart that has room for more than two bars."""

from __future__ import annotations

from typing import Any

from wodmagic.core.errors import TooLarge
from wodmagic.core.results.odds import Odds, Weights
from wodmagic.core.rules.rule import Rule
from wodmagic.core.rules.steps import outcome_of
from wodmagic.core.telling.blocks import Bar, Bars, Block, Histogram, Tone
from wodmagic.engines.budget import BRIEF, Meter
from wodmagic.engines.odds import shared
from wodmagic.questions.conditions import Measure, Outcome
from wodmagic.questions.question import Question
from wodmagic.render.distributions import histogram, odds_blocks

_FEW_OUTCOMES = 3  # a contest has a tie as well


def whole_blocks(odds: Odds) -> list[Block]:
    """As `%odds` shows them, but with the whole distribution in place of a success and a failure."""
    blocks = odds_blocks(odds)
    for at, block in enumerate(blocks):
        if isinstance(block, Bars) and odds.rule and (spread := _spread(odds.rule)):
            blocks[at : at + 1] = [spread] if len(odds.rule.outcomes) < _FEW_OUTCOMES else [block, spread]
            break
    return blocks


def _is_decided_by_a_number(rule: Rule) -> bool:
    """The total says nothing about `4d6 has a pair`."""
    if isinstance(rule, Question) and not all(isinstance(test, Measure | Outcome) for test in rule.tests):
        return False
    return bool(rule.measures and rule.favourable) and len(rule.outcomes) <= _FEW_OUTCOMES


def _spread(rule: Rule) -> Histogram | None:
    if not _is_decided_by_a_number(rule):
        return None
    try:
        ends = shared(rule.reordered(), Meter(BRIEF))
    except TooLarge:
        return None
    measure = rule.measures[0]

    def numbers(some: dict[Any, int]) -> Odds:
        return Odds(Weights(some, ends.total).mapped(lambda end: getattr(end, measure, None)), unit=measure)

    whole = numbers(dict(ends.of))
    if None in whole or len(whole) < 3:
        return None
    hoped = numbers({end: weight for end, weight in ends.of.items() if outcome_of(end) in rule.favourable})
    chart = histogram([whole, hoped if hoped else whole])
    bars = [bar._replace(amounts=bar.amounts[:1], tone=_tone(bar) if hoped else "plain") for bar in chart.bars]
    return histogram([whole])._replace(bars=bars)


def _tone(bar: Bar) -> Tone:
    """Its amounts are the whole column, and the favourable part. A column is lit if most of it is favourable."""
    whole, hoped = (each.value if each else 0 for each in bar.amounts)
    return "good" if 2 * hoped > whole else "plain"

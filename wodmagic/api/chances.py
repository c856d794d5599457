"""`odds` and `table`."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import product
from math import prod
from typing import Any, TypeVar

from wodmagic.core import limits
from wodmagic.core.errors import TooLarge, WodmagicError
from wodmagic.core.results.answers import Several, Table
from wodmagic.core.results.odds import Caption, Odds
from wodmagic.core.results.together import Together
from wodmagic.core.rules.rule import Rule
from wodmagic.core.telling.telling import telling_of
from wodmagic.engines.answers import exact_odds, exact_table
from wodmagic.engines.budget import Meter, uncollected, within_budget
from wodmagic.render.tables import is_chance, quantities_of
from wodmagic.syntax.phrases.aims import read_aimed
from wodmagic.syntax.phrases.draft import Phrase
from wodmagic.syntax.phrases.party import RollCall, nobody_can, why_unable
from wodmagic.syntax.phrases.scope import Scope

from .house import own_errors, phrases_of
from .other_dice import has_weights, weighted_odds
from .showing import refuse_what_it_lacks

A = TypeVar("A")
B = TypeVar("B")
_Point = tuple[int, ...]  # a value for each range


def odds(phrase: str | Rule | Mapping[Any, Any]) -> Any:
    """The exact odds of a phrase, as a mapping of each outcome to a Fraction.

    A phrase with ranges gives a table, and phrases split by `;` give a sequence.

    Args:
        phrase: What `%odds` takes, such as "7 diff 3", or an instance of a house rule. It may also be an icepool
            `Die`, a dyce `H`, or any mapping of outcomes to weights.

    Example:
        >>> from wodmagic import odds
        >>> odds("2d6")[7]
        Fraction(1, 6)
        >>> odds("1d20+5 dc 16").chance
        Fraction(1, 2)
        >>> odds({"hit": 2, "miss": 1})["hit"]
        Fraction(2, 3)
    """
    if isinstance(phrase, Mapping) or has_weights(phrase):
        return weighted_odds(phrase)
    return odds_of(phrases_to_chart(phrase))


def table(phrase: str) -> Any:
    """The odds for each combination of a phrase's ranges, keyed by a tuple of their values in the order typed.

    Args:
        phrase: A phrase with ranges such as `1..6` in place of some of its numbers. With `aim 75%`, its chart says
            which value reaches that chance.

    Example:
        >>> from wodmagic import table
        >>> chances = table("1d20+0..5 dc 10..15")
        >>> chances[5, 15].chance
        Fraction(11, 20)
    """
    return odds_of(phrases_to_chart(phrase), always_table=True)


def phrases_to_chart(phrase: str | Rule, scope: Scope | None = None) -> list[Phrase]:
    """Unlike those of a roll, they may have an aim."""
    return read_aimed(phrase, scope) if isinstance(phrase, str) else phrases_of(phrase, scope)


@own_errors()
def odds_of(phrases: list[Phrase], always_table: bool = False) -> Any:
    if isinstance(phrases, RollCall):
        return _odds_together(phrases, always_table)
    results = _each_solved(phrases, always_table)
    return results[0] if len(results) == 1 else Several(results)


@own_errors()
def odds_within(phrase: Phrase, meter: Meter) -> Odds:
    """Those of a phrase without ranges, as one of many that share a meter."""
    refuse_if_unable(phrase)
    return _odds(phrase, meter)


def _odds_together(call: RollCall, always_table: bool) -> Together[Odds | Table]:
    absent = {name: error.cause for name, error in call.unread.items()}
    absent |= {phrase.caption.names[0]: cause for phrase in call if (cause := why_unable(phrase))}
    able = [phrase for phrase in call if phrase.caption.names[0] not in absent]
    if not able:
        raise nobody_can(absent)
    return Together.of(_each_solved(able, always_table), call.caption, absent)


def _each_solved(phrases: list[Phrase], always_table: bool) -> list[Odds | Table]:
    cells = sum(prod(len(slot.values) for slot in phrase.slots) for phrase in phrases)
    if cells > limits.CELLS:
        raise WodmagicError(f"A table has at most {limits.CELLS:,} cells, and this has {cells:,}. Narrow a range.")

    for phrase in phrases:
        _refuse_aim_along_nothing(phrase)
        if not phrase.slots:
            refuse_if_unable(phrase)

    def solve(meter: Meter) -> list[Odds | Table]:
        return [_table(phrase, meter) if phrase.slots or always_table else _odds(phrase, meter) for phrase in phrases]

    with uncollected():
        return within_budget(solve)


def _refuse_aim_along_nothing(phrase: Phrase) -> None:
    if phrase.caption.aim is None:
        return
    if not phrase.slots:
        raise WodmagicError(
            f"`aim` looks along a range, and `{phrase.caption.phrase}` has none.",
            advice="Put one in place of a number, as in `1..15 diff 4 aim 75%`.",
        )
    if len(phrase.slots) > 2:
        raise WodmagicError("`aim` looks along one range, for each value of a second. Give the others one number.")


def aim_needs_a_chance() -> WodmagicError:
    return WodmagicError(
        "`aim` looks for a chance, and this chart shows a number.",
        advice="Give the roll something to reach, as in `1..10d6 >= 20 aim 75%`.",
    )


def refuse_if_unable(phrase: Phrase) -> None:
    """Its characters may be in no state to make the roll."""
    if not any(phrase.actors):
        return
    states = [actor and actor.state for actor in phrase.actors]
    if obstacle := phrase.rule().obstacle(states):
        raise obstacle.error()


def _odds(phrase: Phrase, meter: Meter) -> Odds:
    rule = phrase.rule()
    refuse_what_it_lacks(phrase.caption, rule)
    return exact_odds(rule, noted(phrase, [rule]), meter)


def noted(phrase: Phrase, rules: Sequence[Rule]) -> Caption:
    """Its caption, with the hints of the first of these rules that has any, which must ask about one roll."""
    caption = phrase.caption
    of_each_rule = (telling_of(rule).hints() for rule in rules)
    counted = telling_of(rules[0], caption.names).counted(varies=len(rules) > 1)
    hints = (*counted, *caption.hints, *next(filter(None, of_each_rule), ()))
    if phrase.dice:
        hints += ("These are the odds of one roll, before any dice are thrown.",)
    if phrase.times:
        cause = f"`times {phrase.times}` repeats a roll, and odds are those of one."
        error = WodmagicError(cause, advice=telling_of(rules[0]).repeated(phrase.times))
        raise error.offering(re.sub(r"(?i),? ?\btimes[ :=]*\d+", "", caption.phrase).strip(), "for one roll")
    return caption._replace(hints=hints)


def _table(phrase: Phrase, meter: Meter) -> Table:
    """A cell that cannot be rolled or asked is left blank. Only if all are is that a mistake."""
    points = list(product(*(slot.values for slot in phrase.slots)))
    blanks: dict[_Point, WodmagicError] = {}
    rules = _each_possible(partial(_able_rules, phrase), dict(zip(points, points, strict=True)), blanks)
    in_order = list(rules.values())
    refuse_what_it_lacks(phrase.caption, in_order[0])
    caption = noted(phrase, [in_order[-1], in_order[0]])
    cells = _each_possible(lambda some: exact_table(some, caption, meter), rules, blanks)
    axes = [(slot.name, slot.values) for slot in phrase.slots]
    first = next(iter(cells.values()))
    if caption.aim and not is_chance(first, quantities_of(first)[0]):
        raise aim_needs_a_chance()
    return Table(cells, axes, caption, {point: blanks[point].cause for point in sorted(blanks)})


def _able_rules(phrase: Phrase, points: list[_Point]) -> list[Rule]:
    rules = phrase.rules(points)
    if any(phrase.actors):
        states = [actor and actor.state for actor in phrase.actors]
        for obstacle in filter(None, (rule.obstacle(states) for rule in rules)):
            raise obstacle.error()
    return rules


def _each_possible(
    make: Callable[[list[A]], list[B]], given: dict[_Point, A], blanks: dict[_Point, WodmagicError]
) -> dict[_Point, B]:
    """What `make` gives at each point. All at once is quickest. If that is refused, the points at fault are sought."""
    try:
        return dict(zip(given, make(list(given.values())), strict=True))
    except TooLarge:
        raise
    except WodmagicError as error:
        if len(given) == 1:
            raise
        refusal = error
    made = {}
    for point, each in given.items():
        try:
            made[point] = make([each])[0]
        except TooLarge:
            raise
        except WodmagicError as error:
            blanks[point] = error
    if not made:
        raise refusal
    return made

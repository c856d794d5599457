"""Several odds or tables side by side."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from typing import Any

from wodmagic.core.errors import WodmagicError
from wodmagic.core.results.answers import Table
from wodmagic.core.results.odds import STATISTICS, Distribution, amount
from wodmagic.core.rules.rule import Rule
from wodmagic.core.telling.blocks import (
    Amount,
    Bar,
    Bars,
    Block,
    Curve,
    Line,
    Listing,
    Section,
    hint_lines,
    not_counted,
    percent,
    rounded,
    worded,
)
from wodmagic.core.telling.telling import telling_of

from .distributions import (
    Spread,
    at_least_curve,
    by_turn,
    games_named,
    histogram,
    mean_of,
    numbers_of,
    numeric,
    odds_blocks,
    tail_note,
)
from .tables import aimed_at, blank_note, cell, described, is_chance, named_axes, quantities, table_blocks, thinned

_MOST_SERIES = 6


def comparison_blocks(results: Sequence[Any], names: Sequence[str] = ()) -> list[Block]:
    names = names or [result.caption.label or result.caption.phrase for result in results]
    together = None
    if len(results) <= _MOST_SERIES:
        if all(isinstance(result, Distribution) for result in results):
            together = _odds(results, names)
        elif all(isinstance(result, Table) and len(result.axes) == 1 for result in results):
            together = _curves(results, names)
    if together is None:
        return [Section(table_blocks(each) if isinstance(each, Table) else odds_blocks(each)) for each in results]
    hints = dict.fromkeys(hint for result in results for hint in result.caption.hints)
    return [
        *games_named("Side by side", [(name, each.game) for name, each in zip(names, results, strict=True)]),
        *not_counted([each for result in results for each in result.caption.unused]),
        *together,
        *hint_lines(hints),
    ]


def _odds(results: Sequence[Spread], names: Sequence[str]) -> list[Block] | None:
    shown = [word for result in results for word in result.caption.show]
    wanted = [word for word in shown if any(word in result.measures() for result in results)]
    if not (wanted or {"curve", *STATISTICS} & set(shown) or any(map(numeric, results))):
        return [_outcomes(results, names), *_by_turn(results, names)]
    try:
        found = [numbers_of(result, wanted or [each.unit for each in results]) for result in results]
    except WodmagicError:
        return None
    numbers = [each for each in found if each is not None]
    if len(numbers) < len(results) or len({each.unit for each in numbers}) > 1:
        return None
    certain = [bool(result.rule and result.rule.certain) for result in results]
    rows = [
        [name, f"always {next(iter(each))}" if fixed else mean_of(each), str(each.median), rounded(each.std)]
        for name, each, fixed in zip(names, numbers, certain, strict=True)
    ]
    thrown = [(name, each) for name, each, fixed in zip(names, numbers, certain, strict=True) if not fixed]
    blocks: list[Block] = [Listing(["", f"mean {numbers[0].unit}", "median", "standard deviation"], rows)]
    # A result without dice is no distribution, so it is set against the dice in words and never drawn as a chance.
    for number in dict.fromkeys(next(iter(each)) for each, fixed in zip(numbers, certain, strict=True) if fixed):
        blocks += [
            Line(f"{name} reaches {number} or more {percent(each.at_least(number))} of the time.")
            for name, each in thrown
        ]
    if thrown and "curve" in shown:
        blocks.append(at_least_curve(thrown))
    elif thrown:
        blocks.append(histogram([each for _, each in thrown], [name for name, _ in thrown]))
    return blocks + tail_note(max(numbers, key=lambda each: each.tail))


def _outcomes(results: Sequence[Spread], names: Sequence[str]) -> Bars:
    """A row has one name, and each roll fills it with what that name means in its own game, or with a dash."""
    rows = _outcome_rows(results)
    labels = sorted(rows, key=lambda label: not rows[label])
    shown = [word for result in results for word in result.caption.show]
    labels += [named.called for word in shown for result in results if (named := result.named(word))]
    bars = [Bar(label, _chances(results, label)) for label in dict.fromkeys(labels)]
    if sum(rows.values()) > 1:
        sums = {telling_of(result.rule).sums[0] for result in results if result.rule and result.chance is not None}
        chances = [None if result.chance is None else amount(result.chance) for result in results]
        total = Bar(sums.pop() if len(sums) == 1 else "favourable", chances, total=True)
        bars = [total, *(bar for bar in bars if bar.label != total.label)]
    return Bars(bars, names)


def _outcome_rows(results: Sequence[Spread]) -> dict[str, bool]:
    """The name of each outcome that can come up, and whether it is hoped for. Among unlike rolls, yes is a success."""
    alike = len({telling_of(result.rule).sums if result.rule else None for result in results}) == 1
    rows: dict[str, bool] = {}
    for result in results:
        rule = result.rule or Rule()
        telling = telling_of(rule)
        for outcome in dict.fromkeys([*rule.outcomes, *result]):
            if any(outcome in each for each in results):
                label = telling.called(outcome) if alike or outcome in telling.plain else worded(outcome)
                rows.setdefault(label, outcome in rule.favourable)
    return rows


def _chances(results: Sequence[Spread], label: str) -> list[Amount | None]:
    amounts = []
    for result in results:
        chance = result.chance_of(label)
        if chance is None:
            chance = next((chance for outcome, chance in result.items() if worded(outcome) == label), None)
        amounts.append(None if chance is None else amount(chance))
    return amounts


def _by_turn(results: Sequence[Spread], names: Sequence[str]) -> list[Block]:
    """The chance of the outcome to watch, turn by turn, where all of them watch the same one."""
    watched = {telling_of(result.rule).watch if result.rule else None for result in results}
    watch = watched.pop() if len(watched) == 1 else None
    if watch is None:
        return []
    timelines = [by_turn(each) for each in results]
    if not all(timelines):
        return []
    lines = [layers.get(watch[0], [0]) for layers in timelines]
    turns = range(1, max(map(len, lines)) + 1)
    series = [
        (name, [amount(line[min(turn, len(line)) - 1]) for turn in turns])
        for name, line in zip(names, lines, strict=True)
    ]
    unit = " or ".join(dict.fromkeys(getattr(result.rule, "every", "turn") for result in results))
    return [Curve(turns, series, unit, f"Chance of being {worded(watch[0])} by each {unit}")]


def _curves(tables: Sequence[Table], names: Sequence[str]) -> list[Block] | None:
    firsts = [next(iter(table.values())) for table in tables]
    asked = next((quantity for table in tables if (quantity := quantities(table)[0])), "")
    shown = [
        quantities(table)[0] or (asked if first.named(asked) or asked in first.measures() else "")
        for table, first in zip(tables, firsts, strict=True)
    ]
    kinds = set(map(is_chance, firsts, shown))
    axis = {named_axes(table)[0][0] for table in tables}
    if len(kinds) > 1 or len(axis) > 1:
        return None
    headlines, marked = aimed_at(list(zip(names, tables, shown, strict=True)))
    xs = thinned(_spanning([table.axes[0][1] for table in tables]), through=marked)
    lines = [
        (name, [cell(table, (x,), each) for x in xs]) for name, table, each in zip(names, tables, shown, strict=True)
    ]
    whats, chances = dict.fromkeys(map(described, firsts, shown)), kinds.pop()
    what = "a favourable outcome" if len(whats) > 1 and chances and not any(shown) else " or ".join(whats)
    curve = Curve(xs, lines, axis.pop(), f"Chance of {what}" if chances else what.capitalize(), chances)
    curve = curve._replace(mark=None if marked is None else xs.index(marked), aim=tables[0].caption.aim)
    notes = [note for table in tables for note in blank_note(table)][:1]
    return [*headlines, curve, *(_crossings(curve) if len(lines) == 2 else ()), *notes]


def _spanning(spans: Sequence[Sequence[int]]) -> Sequence[int]:
    """All their values, and those between them, unless an option takes only some numbers."""
    values = sorted({value for span in spans for value in span})
    return range(values[0], values[-1] + 1) if all(isinstance(span, range) for span in spans) else values


def _crossings(curve: Curve) -> list[Block]:
    """Which of two is the higher, and where that changes."""
    (first, mine), (second, theirs) = curve.series

    def lead(a: Amount, b: Amount) -> int:
        if a.value == b.value:
            return 0
        return 1 if a.value > b.value else -1

    leads = [(x, lead(a, b)) for x, a, b in zip(curve.xs, mine, theirs, strict=True) if a and b]
    runs = [(sign, [x for x, _ in run]) for sign, run in groupby(leads, lambda each: each[1])]
    if not {1, -1} <= {sign for sign, _ in runs} or len(runs) > _MOST_SERIES:
        return []
    names = {1: f"`{first}` is higher", -1: f"`{second}` is higher", 0: "they are equal"}
    said = []
    for sign, xs in runs:
        where = f"{xs[0]} to {xs[-1]}" if len(xs) > 1 else str(xs[0])
        said.append(f"{names[sign]} at {curve.x_name} {where}")
    return [Line(f"They cross: {', and '.join(said)}.")]

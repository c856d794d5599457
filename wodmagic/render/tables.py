"""A table of odds as a curve or as heat maps."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import islice, product
from typing import TypeVar

from wodmagic.core.errors import WodmagicError
from wodmagic.core.results.answers import Table
from wodmagic.core.results.odds import STATISTICS, Odds, amount
from wodmagic.core.telling.blocks import (
    Amount,
    Beside,
    Block,
    Curve,
    Grid,
    Headline,
    Line,
    Listing,
    Section,
    hint_lines,
    not_counted,
    percent,
    worded,
)
from wodmagic.core.telling.telling import telling_of

from .aims import Chance, aim_headline, aim_said, reached
from .distributions import numeric, odds_blocks, title

T = TypeVar("T")
_MOST_POINTS = 60
_MOST_ROWS, _MOST_COLUMNS, _MOST_GRIDS, _MOST_LINES = 40, 20, 12, 8


def quantities(table: Table) -> list[str]:
    return quantities_of(next(iter(table.values())))


def quantities_of(first: Odds) -> list[str]:
    """What a curve shows of such odds: outcomes or a measure if the phrase names any, else the chance or the mean."""
    asked = [name for name in first.caption.show if first.named(name) or name in first.measures()]
    if not asked and first.rule and first.rule.judged and not first.rule.favourable:
        asked = list(first.rule.outcomes[:_MOST_LINES])
    statistics = [name for name in first.caption.show if name in STATISTICS]
    if statistics:
        measures = [name for name in (first.unit, *first.measures()) if name]
        measure = next((name for name in (*asked, *measures) if name in measures), "")
        return [f"{name} {measure}".strip() for name in statistics]
    return [name for name in asked if is_chance(first, name) == is_chance(first, asked[0])] or [""]


def _statistic(quantity: str) -> str:
    word = quantity.partition(" ")[0]
    return word if word in STATISTICS else ""


def is_chance(odds: Odds, quantity: str) -> bool:
    if _statistic(quantity):
        return False
    return quantity not in odds.measures() if quantity else not numeric(odds)


def cell(table: Table, key: tuple[int, ...], quantity: str) -> Amount | None:
    odds = table.get(key)
    return None if odds is None else amount_of(odds, quantity)


def amount_of(odds: Odds, quantity: str) -> Amount | None:
    if is_chance(odds, quantity):
        chance = odds.chance_of(quantity) if quantity else odds.chance
        return None if chance is None else amount(chance)
    statistic = _statistic(quantity)
    measure = quantity.removeprefix(statistic).strip()
    try:
        numbers = odds.of(measure) if measure else odds
        return Amount(getattr(numbers, statistic) if statistic else numbers.exact_mean())
    except WodmagicError:
        return None


def described(odds: Odds, quantity: str) -> str:
    rule = odds.rule
    if _statistic(quantity):
        return quantity.replace("std", "standard deviation of").removesuffix(" of")
    if not is_chance(odds, quantity):
        return f"{'' if rule and rule.certain else 'mean '}{quantity or odds.unit}".strip()
    if named := odds.named(quantity):
        return named.called
    if quantity or not rule:
        return worded(quantity)
    name, hoped = telling_of(rule).success_name(), telling_of(rule).hoped
    return hoped if hoped and not name.startswith("any ") else name


def named_axes(table: Table) -> list[tuple[str, Sequence[int]]]:
    rule = next(iter(table.values())).rule
    return [(telling_of(rule).axis(name) if rule else name, values) for name, values in table.axes]


def thinned(values: Sequence[T], most: int = _MOST_POINTS, through: T | None = None) -> Sequence[T]:
    """Evenly spaced, and with the value to go `through` among them."""
    step = (len(values) - 1) // most + 1
    return values[0 if through is None else values.index(through) % step :: step]


def _chances(table: Table, quantity: str, *other: int) -> list[Chance]:
    """Along its first range, at this value of any other."""
    amounts = {x: cell(table, (x, *other), quantity) for x in table.axes[0][1]}
    return [Chance(x, each.value, table[(x, *other)].tail) for x, each in amounts.items() if each]


def aimed_at(lines: Sequence[tuple[str, Table, str]]) -> tuple[list[Block], int | None]:
    """A headline for each line of a curve, which is a name, a table and a quantity, and the first value to mark."""
    headlines: list[Block] = []
    marks = []
    for name, table, quantity in lines:
        if (aim := table.caption.aim) and (line := _chances(table, quantity)):
            headlines.append(aim_headline(line, aim, named_axes(table)[0][0], name if len(lines) > 1 else ""))
            if found := reached(line, aim):
                marks.append(found.at)
    return headlines, next(iter(marks), None)


def _aimed_for_each(table: Table, quantity: str, aim: Fraction) -> list[Block]:
    """Where the first of two ranges reaches the aim, for each value of the second."""
    (along, _), (other, values) = named_axes(table)
    rows = []
    for value in thinned(values, _MOST_COLUMNS):
        found = reached(_chances(table, quantity, value), aim)
        rows.append([str(value), str(found.at), percent(found.chance)] if found else [str(value), "none", "–"])
    headline = Headline(aim_said(aim), "good", f"where {along} reaches it, for each {other}")
    return [headline, Listing([other, along, "gives"], rows)]


def _heat_maps(table: Table, quantity: str, heading: str, chances: bool, lit: Sequence[int]) -> list[Section]:
    """The first range down and the last across, for each value of those between."""
    (row_name, all_rows), *between, (column_name, all_columns) = named_axes(table)
    rows, columns = thinned(all_rows, _MOST_ROWS), thinned(all_columns, _MOST_COLUMNS)
    mark = None
    if lit and lit[0] in rows and lit[-1] in columns:
        mark = rows.index(lit[0]), columns.index(lit[-1])
    sections = []
    for middle in islice(product(*(values for _, values in between)), _MOST_GRIDS):
        cells = [[cell(table, (row, *middle, column), quantity) for column in columns] for row in rows]
        name = ", ".join(f"{axis} {at}" for (axis, _), at in zip(between, middle, strict=True))
        sections.append(Section([Grid(rows, columns, cells, row_name, column_name, heading, chances, mark)], name))
    return sections


def table_blocks(table: Table, lit: Sequence[int] = ()) -> list[Block]:
    """`lit` is a key whose row and column are marked."""
    first, axes, shown = next(iter(table.values())), named_axes(table), quantities(table)
    if not axes:
        return odds_blocks(first)
    chances, what = is_chance(first, shown[0]), described(first, shown[0])
    heading = f"Chance of {what}" if chances else what.capitalize()
    blocks: list[Block] = [title(table.caption, table.game), *not_counted(table.caption.unused)]
    aim = table.caption.aim
    if aim and len(axes) == 2:
        blocks[1:1] = _aimed_for_each(table, shown[0], aim)
    if len(axes) == 1:
        blocks[1:1], marked = aimed_at([(described(first, each), table, each) for each in shown])
        xs = thinned(axes[0][1], through=marked)
        mark = None if marked is None else xs.index(marked)
        lines = [(described(first, each), [cell(table, (x,), each) for x in xs]) for each in shown]
        blocks.append(Curve(xs, lines, axes[0][0], heading if len(lines) == 1 else "", chances, mark, aim))
        drawn = len(xs)
    elif len(axes) == 2 and "curve" in table.caption.show:
        xs, others = thinned(axes[0][1]), thinned(axes[1][1], _MOST_LINES)
        lines = [(f"{axes[1][0]} {other}", [cell(table, (x, other), shown[0]) for x in xs]) for other in others]
        blocks.append(Curve(xs, lines, axes[0][0], heading, chances, aim=aim))
        drawn = len(xs) * len(others)
    else:
        sections = _heat_maps(table, shown[0], heading, chances, lit)
        blocks += sections[0].blocks if len(axes) == 2 else [Beside(sections)]
        grid = sections[0].blocks[0]
        drawn = len(sections) * len(grid.rows) * len(grid.columns)
    cells = len(table) + len(table.blanks)
    if drawn < cells:
        blocks.append(Line(f"The chart shows {drawn:,} of the {cells:,} cells. The result holds them all.", "quiet"))
    return blocks + blank_note(table) + hint_lines(table.caption.hints)


def blank_note(table: Table) -> list[Block]:
    """Why the first of its blank cells is blank."""
    for key, cause in table.blanks.items():
        place = ", ".join(f"{name} = {at}" for (name, _), at in zip(named_axes(table), key, strict=True))
        return [Line(f"A blank has no answer, as at {place}: {cause}", "quiet")]
    return []

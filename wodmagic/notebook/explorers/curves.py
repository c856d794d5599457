"""The curve of an explorer: each phrase's figure along one slider, while the others stand still."""

from __future__ import annotations

import time
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import takewhile
from typing import Any, NamedTuple

from wodmagic.core.errors import TooLarge, WodmagicError
from wodmagic.core.results.odds import Odds
from wodmagic.core.telling.blocks import Amount, Block, Curve, Line
from wodmagic.core.telling.clicks import Click
from wodmagic.engines.budget import FULL, Meter, uncollected
from wodmagic.render.aims import Chance, aim_headline
from wodmagic.render.tables import amount_of, described, is_chance, quantities_of, thinned

_MOST_POINTS = 41
_MOST_LINES = 8
_UNTELLING = ("", "“yes”")  # of what a chance is
_WORK = FULL // 3  # for one curve, unless it has an aim to find


class Strand(NamedTuple):
    """Which line of the curve a figure belongs to."""

    place: int  # of its phrase among the others
    owner: str  # that phrase's name
    quantity: str
    chances: bool


class Figure(NamedTuple):
    amount: Amount
    what: str  # as a heading says it
    tail: Fraction = Fraction(0)


Figures = dict[Strand, Figure]  # at one setting


def figures_of(odds: Odds, owner: str = "", place: int = 0) -> Figures:
    """What `%odds` would draw of these odds over a range."""
    figures = {}
    for quantity in quantities_of(odds):
        if amount := amount_of(odds, quantity):
            strand = Strand(place, owner, quantity, is_chance(odds, quantity))
            figures[strand] = Figure(amount, described(odds, quantity), odds.tail)
    return figures


class Lines(NamedTuple):
    """Those that share a scale, each with its name. Chances and means never do."""

    names: dict[Strand, str]
    title: str
    chances: bool


def lines_in(points: Iterable[Figures], unnamed: str = "") -> list[Lines]:
    """The lines of chances, and then those of means. Among others, a phrase without a name is called `unnamed`."""
    whats: dict[Strand, str] = {}
    for figures in points:
        for strand, figure in figures.items():
            whats.setdefault(strand, figure.what)
    owners = {strand.owner for strand in whats}
    found = []
    for chances in True, False:
        strands = sorted((each for each in whats if each.chances == chances), key=lambda each: each.place)[:_MOST_LINES]
        counts = Counter(strand.owner for strand in strands)
        names = {strand: whats[strand] for strand in strands}
        for strand in strands if len(owners) > 1 else ():
            owner = strand.owner or unnamed
            names[strand] = f"{owner.partition(':')[0]}: {whats[strand]}" if counts[strand.owner] > 1 else owner
        title = heading_for(list(dict.fromkeys(whats[strand] for strand in strands)), chances)
        if len(strands) == 1 and len(owners) > 1:  # a line that is alone has no legend
            title = f"{names[strands[0]]}: {title[0].lower()}{title[1:]}"
        if strands:
            found.append(Lines(names, title, chances))
    return found


def heading_for(whats: Sequence[str], chances: bool) -> str:
    """Over figures of these different things."""
    if not chances:
        return " or ".join(whats).capitalize()
    return f"Chance of {whats[0]}" if len(whats) == 1 and whats[0] not in _UNTELLING else "Chance"


@dataclass
class Trace:
    """The figures along one slider. They hold for as long as the `others` are the same."""

    axis: str
    values: Sequence[Any]
    others: list[Any]
    aim: Fraction | None
    points: dict[int, Figures] = field(default_factory=dict)  # by the place among the values
    cut: bool = False  # some were too much work

    def holds_for(self, other: Trace, place: int | None, figures: Figures) -> bool:
        """The figures at a place differ if a character's state has changed, or a variable that a function reads."""
        same = (self.axis, self.values, self.others) == (other.axis, other.values, other.others)
        return same and (place is None or self.points.get(place, figures) == figures)

    def _wanted(self) -> Sequence[int]:
        """An aim has to look at every value."""
        places = range(len(self.values))
        return places if self.aim else thinned(places, _MOST_POINTS)

    def work_out(self, figures_at: Callable[[Any, Meter], Figures], seconds: float, stop: Callable[[], bool]) -> None:
        """From the lowest value up, which is usually the cheapest.

        The meter bounds the engines. The clock bounds what they cannot count, such as the user's own code.
        """
        meter, deadline = Meter(FULL if self.aim else _WORK), time.monotonic() + seconds
        with uncollected():
            for place in self._wanted():
                if stop() or time.monotonic() > deadline:
                    break
                if place not in self.points:
                    self._add(place, figures_at, meter)
        self.cut = any(place not in self.points for place in self._wanted())

    def _add(self, place: int, figures_at: Callable[[Any, Meter], Figures], meter: Meter) -> None:
        try:
            self.points[place] = figures_at(self.values[place], meter)
        except TooLarge:
            pass
        except WodmagicError:
            self.points[place] = {}

    def lines(self, unnamed: str = "") -> list[Lines]:
        return lines_in((self.points[place] for place in sorted(self.points)), unnamed)

    def _drawn(self, mark: int | None) -> list[int]:
        """Where there are too many, the marked one takes the place of its neighbour."""
        places = list(thinned(range(len(self.values)), _MOST_POINTS))
        if mark is not None:
            places[min(bisect_left(places, mark), len(places) - 1)] = mark
        return places

    def curves(self, lines: Sequence[Lines], mark: int | None, axis_name: str) -> list[Block]:
        places = self._drawn(mark)
        if sum(1 for place in places if self.points.get(place)) < 2:
            return [Line(f"The curve along {axis_name} is too much to work out.", "quiet")] if self.cut else []
        xs = [self.values[place] for place in places]
        actions = [Click("slide", place, self.axis) for place in places]
        marked = None if mark is None else places.index(mark)
        blocks: list[Block] = []
        for names, title, chances in lines:
            series = [(name, [self._amount(place, strand) for place in places]) for strand, name in names.items()]
            blocks.append(Curve(xs, series, axis_name, title, chances, marked, self.aim if chances else None, actions))
        if self.cut:
            blocks.append(Line("The curve leaves out what is too much to work out in passing.", "quiet"))
        return blocks

    def _amount(self, place: int, strand: Strand) -> Amount | None:
        figure = self.points.get(place, {}).get(strand)
        return figure and figure.amount

    def headlines(self, lines: Sequence[Lines], axis_name: str) -> list[Block]:
        """What its aim comes to. That is told only of the values before any that was left out."""
        if self.aim is None:
            return []
        known = list(takewhile(self.points.__contains__, range(len(self.values))))
        names = {strand: name for each in lines for strand, name in each.names.items()}
        blocks: list[Block] = []
        for strand, name in names.items():
            figures = [(self.values[place], self.points[place].get(strand)) for place in known]
            line = [Chance(value, each.amount.value, each.tail) for value, each in figures if each]
            if line and strand.chances:
                whose = name if len(names) > 1 else ""
                blocks.append(aim_headline(line, self.aim, axis_name, whose, whole=not self.cut))
        if self.cut and blocks:
            blocks.append(Line(f"The aim has looked only as far as {axis_name} {self.values[known[-1]]}.", "quiet"))
        return blocks or [Line("There is no chance on this curve to aim at.", "quiet")]

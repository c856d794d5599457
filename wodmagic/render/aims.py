"""Where a line of chances reaches the chance that is aimed at."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from wodmagic.core.telling.blocks import Headline, in_percent, percent


class Chance(NamedTuple):
    """The chance at one value of a range. The true one may be higher by a `tail` that was cut off."""

    at: Any
    chance: Fraction | float
    tail: Fraction = Fraction(0)

    def reaches(self, level: Fraction | float) -> bool:
        return self.chance + self.tail >= level


def aim_said(aim: Fraction) -> str:
    """With no more places than it needs."""
    return next((in_percent(aim, places) for places in range(7) if 100 * aim * 10**places % 1 == 0), percent(aim))


def _falls(line: Sequence[Chance]) -> bool:
    """Whether it goes down and never up, as it does along a difficulty."""
    never_up = all(earlier.reaches(later.chance) for earlier, later in pairwise(line))
    return never_up and not line[-1].reaches(line[0].chance)


def reached(line: Sequence[Chance], aim: Fraction) -> Chance | None:
    """The first that reaches the aim. On a falling line that would be its start, so there it is the last."""
    reaching = [each for each in line if each.reaches(aim)]
    if not reaching:
        return None
    return reaching[-1] if _falls(line) else reaching[0]


def _short_of(best: Chance, aim: Fraction) -> str:
    """With enough places not to read as the aim itself."""
    places = next((places for places in range(1, 9) if in_percent(best.chance, places) != in_percent(aim, places)), 1)
    return percent(best.chance) if places == 1 else in_percent(best.chance, places)


def aim_headline(line: Sequence[Chance], aim: Fraction, axis: str, whose: str = "", *, whole: bool = True) -> Headline:
    """`whose` names the line, where a chart has several. One that is not `whole` goes on past what is known."""
    opening, goal = f"{whose}: " if whose else "", aim_said(aim)
    found = reached(line, aim)
    if not whole and (found is None or (_falls(line) and found == line[-1])):
        said = f"{axis} {line[-1].at} gives {percent(line[-1].chance)}, and the rest is too much to work out"
        return Headline(f"{opening}The aim of {goal} is not settled", "plain", said)
    if found is None:
        best = max(line, key=lambda each: each.chance)
        said = f"the best from {axis} {line[0].at} to {line[-1].at} is {_short_of(best, aim)}, at {best.at}"
        return Headline(f"{opening}{goal} is not reached", "poor", said)
    order = "last" if _falls(line) else "first"
    said = f"the {order} to reach {goal}: it gives {percent(found.chance)}"
    missing = [each for each in line if not each.reaches(aim)]
    if not missing:
        said = f"it gives {percent(found.chance)}, and all from {line[0].at} to {line[-1].at} reach {goal}"
    elif order == "first" and (later := [each for each in line[line.index(found) :] if not each.reaches(aim)]):
        said += f", and {later[0].at} falls short again"
    return Headline(f"{opening}{axis} {found.at}", "good", said)

"""The working of patterns: all different, pairs and the like, and runs."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations as subsets
from itertools import groupby

from wodmagic.core.errors import in_words
from wodmagic.core.results.odds import amount
from wodmagic.core.telling.blocks import Curve, plural
from wodmagic.core.telling.maths import Maths, NoShortWay, comb, multiplied, ratio, signed_sum, symbol, whole
from wodmagic.core.telling.working import Cell, Chips, Work
from wodmagic.engines.working.counting import (
    choosing,
    orders,
)

from .dice import MOST_LISTED, Cases, DiceEvent

_MOST_SHAPES = 30  # dice, for their patterns to be gone through


def all_different(asked: DiceEvent, work: Work) -> Maths:
    sides, number = asked.ordinary("alike"), asked.number
    if not 1 < number <= min(sides, 100):
        raise NoShortWay
    faces = list(asked.sides[0][:number])
    different, *others = (asked.fits([faces[0]] * alike + faces[alike:]) for alike in range(1, number + 1))
    if different in others:
        raise NoShortWay
    says = "For all to differ, the second die must differ from the first, the third from both of those, and so on."
    says += f" So each has one face fewer of the {sides} left to it."
    shares = [Fraction(math.perm(sides, dice), sides**dice) for dice in range(1, number + 1)]
    curve = Curve(range(1, number + 1), [("", list(map(amount, shares)))], "dice", "Chance that all differ")
    chance = multiplied(ratio(sides - taken, sides) for taken in range(1, number))
    opposite = not different
    if opposite:
        says = f"It is shorter to work out the opposite. {says}"
    return asked.concluded(work, chance, says, opposite, None, [curve])


def by_shapes(asked: DiceEvent, work: Work) -> Maths:
    """As in poker: choose the faces, and then the dice that show each."""
    sides, faces = asked.ordinary("alike", "pairs", "kinds"), asked.sides[0]
    if asked.number > _MOST_SHAPES:
        raise NoShortWay
    cases: Cases[tuple[int, ...]] = Cases()
    for shape in _partitions(asked.number, asked.number, sides):
        throw = [face for face, count in zip(faces, shape, strict=False) for _ in range(count)]
        cases.add(shape, asked.fits(throw))
    opposite = cases.by_opposite
    counts: list[Maths] = []
    for shape in cases.to_count:
        sizes = list(Counter(shape).values())
        choices = multiplied(comb(sides - sum(sizes[:at]), size) for at, size in enumerate(sizes))
        letters = [chr(ord("a") + at % 26) for at, count in enumerate(shape) for _ in range(count)]
        picture = [Chips([Cell(letter, "lit" if letters.count(letter) > 1 else "") for letter in letters])]
        says = asked.opening(opposite and not counts) + f"Count the throws of this shape. {_choices(shape, sides)}"
        formula = symbol("choices of faces") * symbol("orders")
        counts.append(work.step(says, "".join(letters), choices * orders(shape), formula, picture, is_chance=False))
    return asked.counted(work, counts, opposite)


def _choices(shape: tuple[int, ...], sides: int) -> str:
    """What each factor of a shape's count chooses."""
    letters = [chr(ord("a") + at % 26) for at in range(len(shape))]
    faces, left = [], sides
    for size in dict.fromkeys(shape):
        alike = [letter for letter, count in zip(letters, shape, strict=True) if count == size]
        among = f"the {sides} faces" if left == sides else f"the other {left}"
        faces.append(f"{len(alike)} of {among} for {in_words(alike)}")
        left -= len(alike)
    dice = choosing(list(zip(shape, letters, strict=True)))
    return " ".join(f"Choose {', then '.join(each)}." for each in (faces, dice) if each)


def by_runs(asked: DiceEvent, work: Work) -> Maths:
    """Only which faces show matters, and not how often."""
    sides, faces, number = asked.ordinary("run", "kinds", "highest", "lowest"), asked.sides[0], asked.number
    if sides > 12:
        raise NoShortWay
    cases: Cases[tuple[int, ...]] = Cases()
    for size in range(1, number + 1):
        for shown in subsets(faces, size):
            throw = list(shown) + [shown[0]] * (number - size)
            cases.add(shown, asked.fits(throw))
    opposite = cases.by_opposite
    if len(cases.to_count) > MOST_LISTED:
        raise NoShortWay
    counts: list[Maths] = []
    for size, group in groupby(cases.to_count, len):
        sets = [Cell("·".join(map(str, shown)), "" if opposite else "lit") for shown in group]
        each = signed_sum(((-1) ** gone, comb(size, gone) * whole(size - gone) ** number) for gone in range(size))
        says = asked.opening(opposite and not counts) + (
            f"These are the {plural(len(sets), 'set')} of exactly {plural(size, 'face')} that may show. For each, "
            f"{size}^{number} throws keep to those faces. Take away those that miss a chosen one, put back those that "
            "miss a chosen two, and so on."
        )
        counts.append(work.step(says, f"with {plural(size, 'face')}", len(sets) * each, None, [Chips(sets)], False))
    return asked.counted(work, counts, opposite)


def _partitions(number: int, largest: int, parts: int) -> Iterator[tuple[int, ...]]:
    """Each way to split a number into at most so many `parts`, from the greatest down and none above `largest`."""
    if not number:
        yield ()
    if not parts:
        return
    for first in range(min(number, largest), 0, -1):
        yield from ((first, *rest) for rest in _partitions(number - first, first, parts - 1))

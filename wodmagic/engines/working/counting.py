"""Ways of counting that many derivations share."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import groupby, product
from typing import NamedTuple

from wodmagic.core.telling.blocks import Amount, Bar, Block, Histogram
from wodmagic.core.telling.maths import LARGEST, Maths, NoShortWay, added, comb, multiplied, symbol, whole
from wodmagic.core.telling.working import Board, Cell, Work

MOST_TERMS = 60  # in one sum
_MOST_SPLITS = 5000
_MOST_SIDE = 24  # values on one side of a grid
N, K, P = map(symbol, "nkp")
BINOMIAL = comb(N, K) * P**K * (1 - P) ** (N - K)


def runs(numbers: Iterable[int]) -> list[range]:
    """Rising numbers, as unbroken runs."""
    parts = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0])]
    return [range(part[0], part[-1] + 1) for part in parts]


def spanned(numbers: Iterable[int]) -> str:
    """`1 to 5 or 7`."""
    words: list[str] = []
    for run in runs(sorted(set(numbers))):
        words += map(str, run) if len(run) < 3 else [f"{run[0]} to {run[-1]}"]
    return f"{', '.join(words[:-1])} or {words[-1]}" if len(words) > 1 else "".join(words)


def splits(number: int, kinds: int) -> Iterator[tuple[int, ...]]:
    """Each way to say how many of some dice are of each kind."""
    if math.comb(number + kinds - 1, number) > _MOST_SPLITS or kinds > 100:
        raise NoShortWay
    if kinds == 1 or not number:
        yield (number,) * kinds
        return
    for first in range(number + 1):
        yield from ((first, *rest) for rest in splits(number - first, kinds - 1))


def orders(counts: Sequence[int]) -> Maths:
    """The ways to choose which dice are of each kind."""
    return multiplied(comb(sum(counts[at:]), count) for at, count in enumerate(counts))


def split_chance(counts: Sequence[int], chances: Sequence[Maths]) -> Maths:
    """The multinomial: the chance of so many dice of each kind."""
    return multiplied([orders(counts), *(chance**count for chance, count in zip(chances, counts, strict=True))])


def summed(terms: Sequence[Maths]) -> Maths:
    if len(terms) > MOST_TERMS:
        raise NoShortWay
    return added(terms)


def binomial(number: int, counts: Iterable[int], hit: Maths, miss: Maths) -> Maths:
    """The chance that the number of hits is one of `counts`, by the complement if that is shorter."""
    wanted = [count for count in counts if 0 <= count <= number]
    others = [count for count in range(number + 1) if count not in wanted]
    chance = summed([split_chance((count, number - count), (hit, miss)) for count in min(wanted, others, key=len)])
    return chance if len(wanted) <= len(others) else 1 - chance


def lit_bars(chances: Iterable[tuple[int, Maths]], lit: Callable[[int], bool], title: str) -> list[Block]:
    bars = [Bar(str(at), [Amount(chance.value)], "good" if lit(at) else "plain") for at, chance in chances]
    return [Histogram(bars, (), title)] if len(bars) <= 41 else []


def binomial_bars(number: int, hit: Maths, lit: Callable[[int], bool], title: str) -> list[Block]:
    chances = ((count, split_chance((count, number - count), (hit, 1 - hit))) for count in range(number + 1))
    return lit_bars(chances, lit, title) if number <= 40 else []


class Heap(NamedTuple):
    """Dice that are not told apart. Each kind of face is listed with all the sides that are of that kind."""

    number: int
    kinds: Sequence[Sequence[int]]

    @classmethod
    def of(cls, number: int, faces: Sequence[int], read: Callable[[int], Hashable] = int) -> Heap:
        if len(faces) > LARGEST:
            raise NoShortWay
        kinds: dict[Hashable, list[int]] = {}
        for face in faces:
            kinds.setdefault(read(face), []).append(face)
        return cls(number, list(kinds.values()))

    @property
    def sides(self) -> int:
        return sum(map(len, self.kinds))


class Combination(NamedTuple):
    """What some heaps show, whatever the order within each."""

    heaps: Sequence[Heap]
    counts: Sequence[Sequence[int]]

    def kinds(self) -> list[Sequence[int]]:
        """For each die."""
        pairs = zip(self.heaps, self.counts, strict=True)
        return [kind for heap, counts in pairs for kind, n in zip(heap.kinds, counts, strict=True) for _ in range(n)]

    def faces(self) -> list[int]:
        """Of one throw that shows it."""
        return [kind[0] for kind in self.kinds()]

    def ways(self) -> Maths:
        """The throws that show it."""
        factors = [orders(sorted(counts, reverse=True)) for counts in self.counts]
        factors += [whole(sides) ** times for sides, times in sorted(Counter(map(len, self.kinds())).items())]
        ways = multiplied(factors)
        return whole(int(ways.value)) if ways.value <= LARGEST else ways

    def __str__(self) -> str:
        names = [spanned(kind) for kind in self.kinds()]
        return "·".join(f"({name})" if " " in name and len(names) > 1 else name for name in names)


def combinations(heaps: Sequence[Heap]) -> list[Combination]:
    each = [list(splits(heap.number, len(heap.kinds)))[::-1] for heap in heaps]
    if math.prod(map(len, each)) > _MOST_SPLITS:
        raise NoShortWay
    return [Combination(heaps, counts) for counts in product(*each)]


def by_ways(listed: Iterable[Combination]) -> dict[Maths, list[Combination]]:
    """Those that can be thrown in equally many ways together, from the most ways down."""
    groups: dict[Maths, list[Combination]] = {}
    for each in listed:
        groups.setdefault(each.ways(), []).append(each)
    return dict(sorted(groups.items(), key=lambda group: -group[0].value))


def all_throws(heaps: Iterable[Heap]) -> Maths:
    dice: Counter[int] = Counter()
    for heap in heaps:
        dice[heap.sides] += heap.number
    return multiplied(whole(sides) ** number for sides, number in dice.items())


class Operand(NamedTuple):
    """One of two independent numbers. `chance` is that of any of some values."""

    name: str
    values: Sequence[int]
    chance: Callable[[Sequence[int]], Maths]
    unit: str = ""


def both_sides(
    work: Work, mine: Operand, theirs: Operand, lit: Callable[[int, int], bool], name: str, words: str
) -> Maths:
    """The grid of two sides: go through the values of the one that has fewer."""
    if max(len(mine.values), len(theirs.values)) > _MOST_SIDE:
        raise NoShortWay
    grid = _grid(mine, theirs, lit)
    outer, inner, test = mine, theirs, lit
    if len(theirs.values) < len(mine.values):
        outer, inner, test = theirs, mine, lambda at, other: lit(other, at)
    line = "row" if outer is mine else "column"
    unit = f" {mine.unit}" if mine.unit else ""
    says = "The two sides are independent, so the chance of one cell is that of its row times that of its column."
    first = mine.chance(mine.values[:1]) * theirs.chance(theirs.values[:1])
    work.step(
        f"{says} This is the top left one.", "P(first cell)", first, symbol("P(row)") * symbol("P(column)"), [grid]
    )

    # The low values of the other side are the ones to add up, as each row then needs one more than the last.
    wanted = test(outer.values[-1], inner.values[0])
    terms = []
    before: list[int] = []  # the values whose chance was last written down
    so_far = whole(0)  # and that chance
    for value in outer.values:
        others = [other for other in inner.values if test(value, other) == wanted]
        if not others:
            continue
        own = work.noted(
            f"The next {line}: {outer.name} has exactly {value}{unit}.", _named(outer, [value]), outer.chance([value])
        )
        chance = whole(1) if len(others) == len(inner.values) else inner.chance(others)
        if not chance.simple:
            reused = bool(before) and set(before) <= set(others)
            if reused:
                chance = so_far + inner.chance([other for other in others if other not in before])
            says = (
                f"In that {line}, the {'lit' if wanted else 'unlit'} cells are those where {inner.name} has "
                f"{spanned(others)}{unit}."
            )
            if reused:
                says += " That is the last such chance, and the new cells."
            chance = work.noted(says, _named(inner, others), chance)
            before, so_far = others, chance
        terms.append(own * chance)
    says = f"Take each value of {outer.name} in turn, and multiply its chance by that of the"
    if wanted:
        return work.step(f"{says} lit cells beside it. The sum is the chance {words}.", name, added(terms))
    rest = work.step(f"{says} unlit cells beside it. Then add up.", "P(unlit)", added(terms))
    return work.step(f"The lit cells hold all the rest. That is the chance {words}.", name, 1 - rest)


def _named(side: Operand, values: Sequence[int]) -> str:
    return f"P({side.name.removeprefix('the ')}: {spanned(values)})"


def _grid(mine: Operand, theirs: Operand, lit: Callable[[int, int], bool]) -> Board:
    def chances(side: Operand) -> dict[int, float]:
        return {value: float(side.chance([value]).value) for value in side.values}

    def brief(chance: float) -> str:
        if chance < 0.0005:
            return "·"
        if chance < 0.0095:
            return f"{100 * chance:.1f}".removeprefix("0")
        return f"{100 * chance:.0f}"

    rows, columns = chances(mine), chances(theirs)
    cells = [[Cell("", "head"), *(Cell(str(value), "head") for value in columns)]]
    for row, chance in rows.items():
        line = [Cell(brief(chance * other), "lit" if lit(row, column) else "") for column, other in columns.items()]
        cells.append([Cell(str(row), "head"), *line])
    return Board(
        cells,
        f"{mine.name[0].upper()}{mine.name[1:]} down, {theirs.name} across. Each cell shows its chance in %. "
        "A number that cannot come up is left out.",
    )

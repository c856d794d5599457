"""Arithmetic that remembers how it was written, so that it can be shown as a formula, as numbers and as a value."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce

LARGEST = 1000  # of the numbers that may be written down with no step behind them
_MOST_FACTORS = 6  # that are written out


class NoShortWay(Exception):
    """This way of working it out does not apply, or would be too long to follow."""


@dataclass(frozen=True)
class Maths:
    """`sign` is an operator, `comb`, or empty for a leaf. A leaf has a number, a name, or both if it is a step."""

    sign: str = ""
    parts: tuple[Maths, ...] = ()
    number: Fraction = Fraction(0)
    name: str = ""
    step: int = 0  # that gave it, counted from 1

    @cached_property
    def value(self) -> Fraction:
        values = [part.value for part in self.parts]
        if self.sign == "comb":
            return Fraction(math.comb(*map(int, values)))
        if self.sign == "**":
            return values[0] ** int(values[1])
        return reduce(_OPERATIONS[self.sign], values) if self.sign else self.number

    @property
    def simple(self) -> bool:
        """Whether it is one number or one fraction."""
        return not self.sign or (self.sign == "/" and not any(part.sign for part in self.parts))

    def is_just(self, number: int) -> bool:
        return not (self.sign or self.name) and self.number == number

    def leaves(self) -> list[Maths]:
        return [leaf for part in self.parts for leaf in part.leaves()] if self.sign else [self]

    def combs(self) -> list[Maths]:
        """Each C(n, k) in it."""
        return [self] if self.sign == "comb" else [each for part in self.parts for each in part.combs()]

    def __add__(self, other: Maths | int) -> Maths:
        return added([self, other])

    def __sub__(self, other: Maths | int) -> Maths:
        return self if whole(other).is_just(0) else Maths("-", (self, whole(other)))

    def __rsub__(self, other: int) -> Maths:
        return whole(other) - self

    def __mul__(self, other: Maths | int) -> Maths:
        return multiplied([self, other])

    def __rmul__(self, other: int) -> Maths:
        return multiplied([other, self])

    def __truediv__(self, other: Maths | int) -> Maths:
        return self if whole(other).is_just(1) else Maths("/", (self, whole(other)))

    def __pow__(self, other: Maths | int) -> Maths:
        if whole(other).is_just(0) or self.is_just(1):
            return whole(1)
        return self if whole(other).is_just(1) else Maths("**", (self, whole(other)))


_OPERATIONS = {"+": Fraction.__add__, "-": Fraction.__sub__, "*": Fraction.__mul__, "/": Fraction.__truediv__}


def whole(number: Maths | int) -> Maths:
    if isinstance(number, Maths):
        return number
    if not 0 <= number <= LARGEST:
        raise NoShortWay
    return Maths(number=Fraction(number))


def stated(number: int) -> Maths:
    """A number that the question itself gives, however large."""
    return Maths(number=Fraction(number))


def symbol(name: str) -> Maths:
    return Maths(name=name)


def ratio(part: int, out_of: int) -> Maths:
    return whole(part) / out_of


def comb(number: Maths | int, chosen: Maths | int) -> Maths:
    """The ways to choose so many of a number."""
    number, chosen = whole(number), whole(chosen)
    return whole(1) if chosen.is_just(0) or chosen == number else Maths("comb", (number, chosen))


def comb_in_full(choices: Maths) -> str:
    """Such as `C(5, 2) = (5 × 4)/(2 × 1) = 10`."""

    def falling(first: int, factors: int) -> str:
        numbers = [str(first - at) for at in range(factors)]
        if factors > _MOST_FACTORS:
            numbers[2:-1] = ["…"]
        return f"({' × '.join(numbers)})" if factors > 1 else numbers[0]

    number, chosen = (int(part.value) for part in choices.parts)
    value = f" = {choices.value}" if choices.value < 10**16 else ""
    return f"C({number}, {chosen}) = {falling(number, chosen)}/{falling(chosen, chosen)}{value}"


def _joined(sign: str, parts: Iterable[Maths | int], nothing: int) -> Maths:
    """A sum or a product with none of its own kind nested in it, and without the parts that change `nothing`."""
    flat: list[Maths] = []
    for part in map(whole, parts):
        flat += part.parts if part.sign == sign else [part]
    flat = [each for each in flat if not each.is_just(nothing)]
    if not flat:
        return whole(nothing)
    return flat[0] if len(flat) == 1 else Maths(sign, tuple(flat))


def added(parts: Iterable[Maths | int]) -> Maths:
    return _joined("+", parts, 0)


def multiplied(parts: Iterable[Maths | int]) -> Maths:
    factors = list(map(whole, parts))
    return whole(0) if any(factor.is_just(0) for factor in factors) else _joined("*", factors, 1)


def signed_sum(terms: Iterable[tuple[int, Maths]]) -> Maths:
    """Terms that each have a sign, 1 or -1."""
    total = whole(0)
    for sign, term in terms:
        total = total + term if sign > 0 else total - term
    return total


_BINDINGS = {"+": 1, "-": 1, "*": 2, "**": 3}  # how tightly each holds its parts; what has no operator is a 4


class Spelling:
    """Writes arithmetic as Python reads it. Subclasses write it for people."""

    signs = {"+": " + ", "-": " - ", "*": " * "}
    stacks = False  # a fraction needs no brackets, but for a power

    def __init__(self, by_name: bool = False) -> None:
        self.by_name = by_name

    def __call__(self, maths: Maths) -> str:
        sign, parts = maths.sign, maths.parts
        if not sign:
            return self.leaf(maths) if self._is_number(maths) else self.named(maths.name)
        if sign == "comb":
            return self.comb(*map(self, parts))
        if sign == "**":
            return self.power(self.within(parts[0], 4), parts[1])
        if sign == "/":
            return self.fraction(*parts)
        if sign == "-":
            first, *taken = parts
            return self.joined(sign, [self.within(first, 1), *(self.within(part, 2) for part in taken)])
        least = 3 if sign == "*" else 1
        return self.joined(sign, [self.within(part, least) for part in parts])

    def _is_number(self, maths: Maths) -> bool:
        """Whether it is a leaf that is written as its number, and not as its name."""
        named = maths.name and (self.by_name or not maths.step)
        return not (maths.sign or named)

    def _binding(self, maths: Maths) -> int:
        if maths.sign == "/" or (self._is_number(maths) and maths.number.denominator > 1):
            return 3 if self.stacks else 2
        return _BINDINGS.get(maths.sign, 4)

    def within(self, maths: Maths, least: int) -> str:
        """In brackets, unless it binds at least so tightly."""
        negative = self._is_number(maths) and maths.number < 0
        if negative or self._binding(maths) < least:
            return self.bracketed(self(maths))
        return self(maths)

    def named(self, name: str) -> str:
        return name

    def leaf(self, maths: Maths) -> str:
        return str(maths.number)

    def bracketed(self, text: str) -> str:
        return f"({text})"

    def joined(self, sign: str, parts: list[str]) -> str:
        return self.signs[sign].join(parts)

    def comb(self, number: str, chosen: str) -> str:
        return f"comb({number}, {chosen})"

    def power(self, base: str, exponent: Maths) -> str:
        return f"{base}**{self.within(exponent, 4)}"

    def fraction(self, top: Maths, bottom: Maths) -> str:
        return f"{self.within(top, 3)}/{self.within(bottom, 3)}"

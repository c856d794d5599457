"""Arithmetic on the odds of whole numbers, held as a run of weights."""

from __future__ import annotations

from collections.abc import Mapping
from math import lcm
from typing import NamedTuple

from wodmagic.core.results.odds import Weights

from .budget import Meter, multiplying

FINE = 10**17  # each endless series loses less than 1 / FINE, so that a whole phrase stays within the stated tail


class Dense(NamedTuple):
    """`weights[i]` out of `total` is the chance of `low + i`."""

    low: int
    weights: list[int]
    total: int

    @classmethod
    def of(cls, weights: Mapping[int, int], total: int) -> Dense:
        present = [number for number, weight in weights.items() if weight] or [0]
        return cls(min(present), [weights.get(n, 0) for n in range(min(present), max(present) + 1)], total)

    def sparse(self) -> Weights:
        return Weights({number: weight for number, weight in enumerate(self.weights, self.low) if weight}, self.total)


def pack(weights: list[int], width: int) -> int:
    """Weights side by side in one integer, `width` bytes each, so that one multiplication convolves them all."""
    return int.from_bytes(b"".join([weight.to_bytes(width, "little") for weight in weights]), "little")


def unpack(packed: int, width: int) -> list[int]:
    data = packed.to_bytes(packed.bit_length() // 8 + 1, "little")
    from_bytes = int.from_bytes
    return [from_bytes(data[at : at + width], "little") for at in range(0, len(data), width)]


def width_for(total: int) -> int:
    return total.bit_length() // 8 + 1


def added(a: Dense, b: Dense, meter: Meter) -> Dense:
    """The sum of two independent numbers."""
    total = a.total * b.total
    width = width_for(total)
    lengths = len(a.weights), len(b.weights)
    meter.spend(sum(lengths) * (0.6 + width / 100) + multiplying(lengths[0] * width * 8, lengths[1] * width * 8))
    packed = pack(a.weights, width)
    return Dense(a.low + b.low, unpack(packed * (packed if b is a else pack(b.weights, width)), width), total)


def merged(parts: list[Dense], meter: Meter) -> Dense:
    """Parts that exclude each other, as one series."""
    total = lcm(*(part.total for part in parts))
    weights: dict[int, int] = {}
    for part in parts:
        scale = total // part.total
        meter.spend(len(part.weights) * (0.2 + multiplying(scale.bit_length(), part.total.bit_length())))
        for number, weight in enumerate(part.weights, part.low):
            weights[number] = weights.get(number, 0) + weight * scale
    return Dense.of(weights, total)


def repeated(die: Dense, number: int, meter: Meter) -> Dense:
    """The sum of so many independent copies, by J. C. P. Miller's recurrence for the powers of a polynomial."""
    if number < 2:
        return die if number else Dense(0, [1], 1)
    bits = die.total.bit_length()
    span = len(die.weights) - 1
    endless = sum(die.weights) < die.total
    length = number * span + 1
    if endless:
        mean = sum(at * weight for at, weight in enumerate(die.weights)) / die.total
        length = min(length, int(number * mean + span * (1 + number**0.5 / 3)))
    even = len(set(die.weights)) == 1
    meter.spend(length * ((4 if even else span) * (0.1 + multiplying(bits * number, bits + 20)) + bits * number / 400))
    total = die.total**number
    if even:
        return Dense(die.low * number, _even_sums(span + 1, number, die.weights[0] ** number), total)
    first = die.weights[0]
    others = [(at, weight) for at, weight in enumerate(die.weights) if at and weight]
    sums = [first**number]
    left = sum(die.weights) ** number - sums[0]
    for k in range(1, number * span + 1):
        if endless and left * FINE < total:
            break
        terms = [((number + 1) * at - k) * weight * sums[k - at] for at, weight in others if at <= k]
        sums.append(sum(terms) // (k * first))
        left -= sums[-1]
    return Dense(die.low * number, sums, total)


def _even_sums(sides: int, number: int, first: int) -> list[int]:
    """The same for equally likely faces, where differentiating ((1 - x^s) / (1 - x))^n leaves three terms."""
    length = number * (sides - 1) + 1
    sums = [0] * (sides + 1) + [first]
    for k in range(1, length // 2 + 1):
        near = (k - 1 + number) * sums[-1] + (k - sides - number * sides) * sums[-sides]
        sums.append((near + (number * (sides - 1) + sides + 1 - k) * sums[-sides - 1]) // k)
    half = sums[sides + 1 :]
    return half + half[: length - len(half)][::-1]

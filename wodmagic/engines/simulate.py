"""The simulate engine: samples any rule in bulk, with NumPy."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wodmagic.core.errors import TooLarge
from wodmagic.core.results.odds import Weights
from wodmagic.core.rules.formula import expected_throws
from wodmagic.core.rules.steps import STEPS, Choice, Play, Step, Throw, Tick, itself

from .budget import FULL, Meter
from .faces import Stream
from .odds import chosen, results, shared
from .roll import walk

Ints = NDArray[np.signedinteger[Any]]
_BITS = 32  # of chance in a draw


def _shares(weights: Weights) -> NDArray[np.float64]:
    shares: NDArray[np.float64] = np.array([weight / weights.total for weight in weights.of.values()])
    shares /= shares.sum()
    return shares


def too_large_to_simulate() -> TooLarge:
    return TooLarge("This is too large to simulate. Fewer dice, fighters or rounds (`within`) would fit.")


class Sampler:
    """A seeded source of bulk randomness."""

    def __init__(self, seed: int, limit: float = 5 * FULL) -> None:
        self.random = np.random.default_rng(seed)
        self.meter = Meter(limit)

    def run(self, step: Step, trials: int, measure: str = "") -> Counter[tuple[int, Any]]:
        """How many trials come to each (count of the measure, end). Trials in the same state move as one."""
        ended: Counter[tuple[int, Any]] = Counter()
        going = Counter({(0, step): trials})
        while going:
            after: Counter[tuple[int, Any]] = Counter()
            for (count, step), number in going.items():
                self.spend(20)
                if type(step) not in STEPS:
                    ended[count, step] += number
                elif isinstance(step, Tick):
                    counted = count + step.amount if step.measure == measure else count
                    after[counted, step.then(*step.args)] += number
                elif isinstance(step, Choice):
                    after[count, chosen(step, Meter())] += number
                else:
                    for result, share in self._split(step, number).items():
                        self.spend(4)
                        after[count, step.then(*step.args, result)] += share
            going = after
        return ended

    def spend(self, work: float) -> None:
        self.meter.spent += work
        if self.meter.spent > self.meter.limit:
            raise too_large_to_simulate()

    def _split(self, step: Throw | Play, trials: int) -> Counter[Any]:
        split: Counter[Any] = Counter()
        if isinstance(step, Play):
            for (_, end), number in self.run(step.step, trials).items():
                split[end] += number
            return split
        try:
            weights = results(step, Meter())
        except TooLarge:
            dice = step.dice
            thrown = sum(group.number for group in dice.groups) if isinstance(dice, tuple) else expected_throws(dice)
            self.spend(trials * (20 + 2 * thrown))
            stream = Stream(int(self.random.integers(10**9)))
            return Counter(walk(Throw(dice, itself), stream).end for _ in range(trials))
        return self.shared_out(weights, trials)

    def shared_out(self, weights: Weights, trials: int) -> Counter[Any]:
        """How many of the trials come to each result."""
        self.spend(len(weights.of) / 3)
        numbers = self.random.multinomial(trials, _shares(weights)).tolist()
        return Counter({result: number for result, number in zip(weights.of, numbers, strict=True) if number})

    def scatter(self, counts: list[int]) -> Ints:
        """Each index of `counts` that many times, in random order."""
        return self.random.permutation(np.repeat(np.arange(len(counts)), counts))

    def below(self, high: int, shape: int | tuple[int, ...]) -> Ints:
        return self.random.integers(high, size=shape, dtype=np.intp)


class Draws:
    """Samples many small rules at once, from alias tables made of their exact odds."""

    def __init__(self, sampler: Sampler) -> None:
        self._sampler = sampler
        self._rows: dict[Step, tuple[int, list[Any]]] = {}
        self._keep: list[int] = []
        self._pairs: list[int] = []
        self._arrays: tuple[NDArray[Any], ...] = ()

    def row(self, step: Step) -> tuple[int, list[Any]]:
        """Where a step's table starts, and its ends."""
        row = self._rows.get(step)
        if row is None:
            meter = Meter()
            weights = shared(step, meter)
            row = self._rows[step] = len(self._keep), list(weights.of)
            self._add((_shares(weights) * len(weights.of)).tolist())
            self._sampler.spend(300 + 3 * len(weights.of))
        return row

    def _add(self, keep: list[float]) -> None:
        """Walker's alias method: each slot keeps its own end with some chance, and otherwise gives another."""
        other = list(range(len(keep)))
        small = [at for at, share in enumerate(keep) if share < 1]
        large = [at for at, share in enumerate(keep) if share >= 1]
        while small and large:
            short, full = small.pop(), large[-1]
            other[short] = full
            keep[full] -= 1 - keep[short]
            if keep[full] < 1:
                small.append(large.pop())
        self._keep += [(at << _BITS) + round(share * 2**_BITS) for at, share in enumerate(keep)]
        self._pairs += [end for pair in enumerate(other) for end in pair]
        self._arrays = ()

    def __call__(self, starts: Ints, lengths: NDArray[Any]) -> Ints:
        """The place among its ends of one draw from each of these tables.

        It works in place, since fights spend much of their time here. One random number gives both the slot, in its
        high bits, and whether the slot keeps its own end, in its low ones. `pairs` has two ends for each slot.
        """
        if not self._arrays:
            self._arrays = np.array(self._keep, np.int64), np.array(self._pairs)
        keep, pairs = self._arrays
        bits = self._sampler.random.bit_generator.random_raw(len(starts) // 2 + 1).view(np.uint32)
        spot = bits[: len(starts)].astype(np.int64)
        spot *= lengths
        slot = (spot >> _BITS).astype(np.intp, copy=False)
        slot += starts
        other = spot >= keep.take(slot, mode="clip")
        slot += slot
        slot += other
        drawn: Ints = pairs.take(slot, mode="clip")
        return drawn

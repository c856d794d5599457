"""The simulate engine: samples any rule in bulk, with NumPy."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..core.errors import TooLarge
from ..core.formula import expected_throws
from ..core.odds import Weights
from ..core.steps import STEPS, Choice, Play, Step, Throw, Tick, itself
from .budget import FULL, Meter
from .faces import Stream
from .odds import chosen, results, shared
from .roll import walk

Ints = NDArray[np.intp]
T = TypeVar("T", bound=Hashable)
_MOST_CELLS = 40_000_000


def _shares(weights: Weights) -> NDArray[np.float64]:
    shares: NDArray[np.float64] = np.array([weight / weights.total for weight in weights.of.values()])
    shares /= shares.sum()
    return shares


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
                    after[count + step.amount * (step.measure == measure), step.then(*step.args)] += number
                elif isinstance(step, Choice):
                    after[count, chosen(step, Meter())] += number
                else:
                    for result, share in self._split(step, number).items():
                        self.spend(4)
                        after[count, step.then(*step.args, result)] += share
            going = after
        return ended

    def spend(self, work: float) -> None:
        if self.meter.spent + work > self.meter.limit:
            raise TooLarge("This is too large to simulate. Fewer dice, fighters or rounds (`within`) would fit.")
        self.meter.spend(work)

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
        self.spend(len(weights.of) / 3)
        numbers = self.random.multinomial(trials, _shares(weights)).tolist()
        return Counter({result: number for result, number in zip(weights.of, numbers, strict=True) if number})

    def scatter(self, counts: list[int]) -> Ints:
        """Each index of `counts` that many times, in random order."""
        return self.random.permutation(np.repeat(np.arange(len(counts)), counts))

    def below(self, high: int, shape: int | tuple[int, ...]) -> Ints:
        return self.random.integers(high, size=shape, dtype=np.intp)


class Ledger(Generic[T]):
    """Numbers values as they are met, so that arrays can hold them."""

    def __init__(self) -> None:
        self.values: list[T] = []
        self._numbers: dict[T, int] = {}
        self._columns: dict[Callable[[T], Any], NDArray[Any]] = {}

    def number(self, value: T) -> int:
        number = self._numbers.setdefault(value, len(self.values))
        if number == len(self.values):
            self.values.append(value)
        return number

    def column(self, read: Callable[[T], Any]) -> NDArray[Any]:
        """Something about each value, by its number."""
        column = self._columns.get(read)
        if column is None or len(column) < len(self.values):
            new = np.array([read(value) for value in self.values[0 if column is None else len(column) :]])
            column = self._columns[read] = new if column is None else np.concatenate([column, new])
        return column


class Lookup:
    """A function of two small numbers, applied to arrays. Each entry comes from the function itself, when first met."""

    def __init__(self, function: Callable[[int, int], int]) -> None:
        self._function = function
        self._table = np.full((1, 1), -1, np.int32)

    def __call__(self, a: Ints, b: Ints) -> Ints:
        if not len(a):
            return a
        rows, columns = self._table.shape
        need = int(a.max()) + 1, int(b.max()) + 1
        if need[0] > rows or need[1] > columns:
            shape = [
                have if want <= have else want + want // 4 for have, want in zip((rows, columns), need, strict=True)
            ]
            if shape[0] * shape[1] > _MOST_CELLS:
                raise TooLarge(
                    "This fight has too many states to simulate. Fewer hit points or smaller dice would fit."
                )
            self._table = np.pad(self._table, ((0, shape[0] - rows), (0, shape[1] - columns)), constant_values=-1)
            columns = shape[1]
        flat, keys = self._table.reshape(-1), a * columns + b
        found: NDArray[np.int32] = flat[keys]
        if found.min() < 0:
            for key in np.unique(keys[found < 0]).tolist():
                flat[key] = self._function(*divmod(key, columns))
            found = flat[keys]
        return found.astype(np.intp)


class Draws:
    """Samples small rules for many trials at once, from alias tables made of their exact odds."""

    def __init__(self, sampler: Sampler, encode: Callable[[Any], int]) -> None:
        self._sampler = sampler
        self._encode = encode
        self._steps: Ledger[Step] = Ledger()
        self._spans: list[tuple[int, int]] = []
        self._keep: list[float] = []
        self._pairs: list[int] = []
        self._arrays: tuple[NDArray[Any], ...] = ()

    def row(self, step: Step) -> int:
        """The number by which to draw this step's end."""
        row = self._steps.number(step)
        if row == len(self._spans):
            weights = shared(step, self._sampler.meter)
            self._add([self._encode(end) for end in weights.of], (_shares(weights) * len(weights.of)).tolist())
        return row

    def _add(self, values: list[int], keep: list[float]) -> None:
        """Walker's alias method: each slot keeps its own value with some chance, and otherwise gives another."""
        other = list(values)
        small = [at for at, share in enumerate(keep) if share < 1]
        large = [at for at, share in enumerate(keep) if share >= 1]
        while small and large:
            short, full = small.pop(), large[-1]
            other[short] = values[full]
            keep[full] -= 1 - keep[short]
            if keep[full] < 1:
                small.append(large.pop())
        self._spans.append((len(self._keep), len(values)))
        self._keep += keep
        self._pairs += [value for pair in zip(values, other, strict=True) for value in pair]
        self._arrays = ()

    def __call__(self, rows: Ints) -> Ints:
        if not len(rows):
            return rows
        if not self._arrays:
            self._arrays = (*np.array(self._spans).T.copy(), np.array(self._keep), np.array(self._pairs))
        starts, lengths, keep, pairs = self._arrays
        spot = self._sampler.random.random(len(rows)) * lengths[rows]
        whole = spot.astype(np.intp)
        slot = starts[rows] + whole
        drawn: Ints = pairs[2 * slot + (spot - whole >= keep[slot])]
        return drawn

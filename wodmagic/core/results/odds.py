"""Distributions of outcomes: exact odds, and estimates, which are never mistaken for them."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from numbers import Integral
from typing import Any, Generic, NamedTuple, TypeVar

from .. import limits
from ..errors import TooLarge, UnknownName, Unused, WodmagicError, either
from ..rules.rule import Rule
from ..telling.blocks import Amount, Plottable

P = TypeVar("P", Fraction, "Share")
STATISTICS = ("mean", "median", "std")
_MOST_PAIRS = 4_000_000
_Z95 = 1.959964


class Weights(NamedTuple):
    """Chances as whole numbers out of `total`. Where they add up to less, the rest is a tail that was cut off."""

    of: Mapping[Any, int]
    total: int

    def mapped(self, view: Callable[[Any], Any]) -> Weights:
        merged: dict[Any, int] = {}
        for end, weight in self.of.items():
            key = view(end)
            merged[key] = merged.get(key, 0) + weight
        return Weights(merged, self.total)


class Share(float):
    """A chance measured by simulation, with the bounds of its 95% (Wilson) interval."""

    interval: tuple[float, float]

    @classmethod
    def counted(cls, hits: int, trials: int) -> Share:
        share = cls(hits / trials)
        middle = (hits + _Z95**2 / 2) / (trials + _Z95**2)
        half = _Z95 * math.sqrt(hits * (trials - hits) / trials + _Z95**2 / 4) / (trials + _Z95**2)
        share.interval = (middle - half if hits else 0.0, middle + half if hits < trials else 1.0)
        return share


class Mean(Fraction):
    """A Fraction that charts do not take for a chance."""

    def __repr__(self) -> str:
        return repr(Fraction(self))


def amount(chance: Fraction | float) -> Amount:
    return Amount(chance, getattr(chance, "interval", None))


class Source:
    """Works out what a distribution is asked for beyond its outcomes."""

    def measure(self, name: str) -> Distribution[Any]:
        raise NotImplementedError

    def briefly(self, name: str) -> Distribution[Any]:
        """The same for a chart in passing: it gives up sooner."""
        return self.measure(name)

    def by_round(self, rounds: int) -> Weights | None:
        """The weights of (round, outcome) for what ends within so many rounds, if they come cheaply."""
        return None

    def counterpart(self) -> Distribution[Any] | None:
        """The odds of the dice that a certain result stands in for."""
        return None

    def sample(self, trials: int, seed: int | None) -> Estimate:
        raise WodmagicError("Only a phrase's own odds can be sampled. For a scene, use forecast(trials=...).")


class Caption(NamedTuple):
    """What was asked, and how it should be shown."""

    phrase: str = ""
    label: str = ""
    show: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    unused: tuple[Unused, ...] = ()
    names: tuple[str, ...] = ()  # of the actor and any defender; empty for one who is no character
    guess: str = ""  # how it was read, where something else may well have been meant

    @property
    def ignored(self) -> tuple[str, ...]:
        return tuple(each.text for each in self.unused)


class Distribution(Plottable, Mapping[Any, P], Generic[P]):
    """A mapping of each possible outcome to its chance. The rule's impossible outcomes read 0."""

    exact: bool

    def __init__(
        self,
        weights: Weights,
        rule: Rule | None = None,
        source: Source | None = None,
        caption: Caption = Caption(),  # noqa: B008 (immutable)
        unit: str = "",
    ) -> None:
        self.weights, self.total = weights
        self.rule = rule
        self.source = source
        self.caption = caption
        self.unit = unit  # the name of the numbers, if the outcomes are numbers

    def share(self, weight: int) -> P:
        raise NotImplementedError

    def _names(self) -> tuple[str, ...]:
        return (*(self.rule.outcomes if self.rule else ()), "skipped")

    def __getitem__(self, outcome: Any) -> P:
        weight = self.weights.get(outcome) if isinstance(outcome, Hashable) else None
        if weight is not None:
            return self.share(weight)
        if not isinstance(outcome, int) and outcome not in self._names():
            known = either(self._names()[:-1]) if self.rule and self.rule.judged else "numbers"
            raise UnknownName(f"{outcome!r} is not an outcome here. The outcomes are {known}.")
        return self.share(0)

    def __iter__(self) -> Iterator[Any]:
        named = [name for name in self._names() if name in self.weights]
        if len(named) == len(self.weights):
            return iter(named)
        numbers = sorted(outcome for outcome in self.weights if isinstance(outcome, int))
        others = [outcome for outcome in self.weights if not isinstance(outcome, int) and outcome not in named]
        return iter(numbers + others + named)

    def __len__(self) -> int:
        return len(self.weights)

    def __contains__(self, outcome: object) -> bool:
        return isinstance(outcome, Hashable) and outcome in self.weights

    @property
    def ignored(self) -> tuple[str, ...]:
        return self.caption.ignored

    @property
    def chance(self) -> P | None:
        """The chance of a favourable outcome, or None where nothing judges the roll."""
        if self.rule is None or not (self.rule.judged and self.rule.favourable):
            return None
        return self.share(sum(self.weights.get(outcome, 0) for outcome in self.rule.favourable))

    @property
    def tail(self) -> P:
        """The part that was cut off where the outcomes never end."""
        return self.share(self.total - sum(self.weights.values()))

    def measures(self) -> tuple[str, ...]:
        rule = self.rule
        return () if rule is None or self.source is None else rule.counted + rule.measures

    def numbers(self) -> Mapping[int, int]:
        if set(map(type, self.weights)) == {int}:
            return self.weights
        numbers = {outcome: weight for outcome, weight in self.weights.items() if isinstance(outcome, int)}
        if not numbers or len(numbers) + ("skipped" in self.weights) < len(self.weights):
            measures = self.measures()
            mend = f' Ask for a measure first: .of("{measures[0]}").' if measures else ""
            raise WodmagicError("These outcomes are names, not numbers." + mend)
        return numbers

    def exact_mean(self) -> Fraction:
        rolled, numbers = self.total - self.weights.get("skipped", 0), self.numbers()
        return Fraction(sum(map(operator.mul, numbers, numbers.values())), rolled)

    def at_least(self, number: float) -> P:
        limits.real(number, "at_least")
        return self.share(sum(weight for outcome, weight in self.numbers().items() if outcome >= number))

    def at_most(self, number: float) -> P:
        limits.real(number, "at_most")
        return self.share(sum(weight for outcome, weight in self.numbers().items() if outcome <= number))

    def quantile(self, share: float) -> int:
        """The least outcome that so great a share of the rolls does not pass."""
        limits.real(share, "quantile")
        if not 0 <= share <= 1:
            raise WodmagicError("`quantile` takes a share from 0 to 1, such as 0.9.")
        numbers = self.numbers()
        wanted = Fraction(str(share)) * (self.total - self.weights.get("skipped", 0))
        for outcome, reached in zip(
            sorted(numbers), accumulate(numbers[each] for each in sorted(numbers)), strict=True
        ):
            if reached >= wanted:
                return outcome
        raise WodmagicError(
            "That lies in the tail that was cut off: these outcomes never end. Ask for a smaller share."
        )

    @property
    def median(self) -> int:
        return self.quantile(0.5)

    @property
    def std(self) -> float:
        """The standard deviation."""
        rolled = self.total - self.weights.get("skipped", 0)
        squares = Fraction(sum(number * number * weight for number, weight in self.numbers().items()), rolled)
        return math.sqrt(abs(squares - self.exact_mean() ** 2))

    def of(self, measure: str) -> Distribution[Any]:
        """The odds of a measure, such as "successes", "margin" or "rounds"."""
        if measure == self.unit:
            return self
        known = self.measures()
        if measure not in known or self.source is None:
            mend = f"Ask for {either(known)}." if known else "Read the outcomes themselves."
            raise UnknownName(f"There is no measure {measure!r} here. {mend}")
        return self.source.measure(measure)

    def records(self) -> list[dict[str, Any]]:
        """One plain dict for each possible outcome."""
        return [{"outcome": outcome, **chance_record(chance)} for outcome, chance in self.items()]


def chance_record(chance: Fraction | float) -> dict[str, float]:
    bounds = dict(zip(("low", "high"), chance.interval, strict=True)) if isinstance(chance, Share) else {}
    return {"probability": float(chance), **bounds}


class Odds(Distribution[Fraction]):
    """Exact odds: a mapping of outcome to Fraction."""

    exact = True

    def share(self, weight: int) -> Fraction:
        return Fraction(weight, self.total)

    @property
    def mean(self) -> Fraction:
        return Mean(self.exact_mean())

    def sample(self, trials: int, *, seed: int | None = None) -> Estimate:
        """Roll it so many times and count."""
        return (self.source or Source()).sample(trials, seed)

    # As values. Odds are independent of each other, and a tail that was cut off stays one.

    def _derived(self, weights: Weights, phrase: str, others: Sequence[Odds] = (), unit: str = "") -> Odds:
        unused = tuple(each for odds in (self, *others) for each in odds.caption.unused)
        return Odds(
            weights, None, None, Caption(phrase if len(phrase) <= 200 else "Combined odds", unused=unused), unit
        )

    @property
    def _name(self) -> str:
        name = self.caption.label or self.caption.phrase
        return name if name.isalnum() else f"({name})"

    def map(self, change: Callable[[Any], Hashable]) -> Odds:
        """The odds of `change(outcome)`."""
        return self._derived(Weights(self.weights, self.total).mapped(_checked(change, "map")), f"{self._name}, mapped")

    def given(self, test: Callable[[Any], object]) -> Odds:
        """The odds among the outcomes that pass the test."""
        passes = _checked(test, "given")
        weights = {outcome: weight for outcome, weight in self.weights.items() if passes(outcome)}
        if not weights:
            raise WodmagicError("No outcome passes that test, so there are no odds given it.")
        total = sum(weights.values()) + self.total - sum(self.weights.values())
        given = self._derived(Weights(weights, total), f"{self._name}, given a condition", unit=self.unit)
        given.rule = self.rule if self.rule and self.rule.judged else None
        return given

    def combine(self, other: Odds, join: Callable[[Any, Any], Hashable]) -> Odds:
        """The odds of `join(mine, theirs)`."""
        if not isinstance(other, Odds):
            raise WodmagicError(f"`combine` takes other exact odds and a function, not {type(other).__name__}.")
        return self._derived(
            _paired(self, other, _checked(join, "combine")), f"{self._name} with {other._name}", [other]
        )

    def repeat(self, times: int) -> Odds:
        """The sum of so many independent rolls."""
        left, result, power = limits.whole(times, "times", 0, limits.TIMES), _constant(0), self
        self.numbers()
        while left:
            result = result + power if left % 2 else result
            left //= 2
            power = power + power if left else power
        return self._derived(
            Weights(result.weights, result.total), f"{self._name} added up {times} times", unit=self.unit
        )

    def _operated(self, sign: str, other: object, reflected: bool = False) -> Odds:
        if isinstance(other, Integral):
            other = _constant(int(other))
        if not isinstance(other, Odds):
            raise WodmagicError(f"`{sign}` takes exact odds or a whole number, not {type(other).__name__}. Try `map`.")
        left, right = (other, self) if reflected else (self, other)
        if "skipped" in left or "skipped" in right:
            raise WodmagicError("A step that may be skipped has no number then. Give it one with `map` first.")
        left.numbers()
        if 0 in right.numbers() and sign == "//":
            raise WodmagicError("This could divide by zero. Use a divisor that is never 0.")
        unit = self.unit if other.unit in (self.unit, "") else ""
        return self._derived(_paired(left, right, _SIGNS[sign]), f"{left._name} {sign} {right._name}", [other], unit)

    def __add__(self, other: object) -> Odds:
        return self._operated("+", other)

    def __radd__(self, other: object) -> Odds:
        return self if type(other) is int and other == 0 and self.numbers() else self._operated("+", other, True)

    def __sub__(self, other: object) -> Odds:
        return self._operated("-", other)

    def __rsub__(self, other: object) -> Odds:
        return self._operated("-", other, True)

    def __mul__(self, other: object) -> Odds:
        return self._operated("*", other)

    def __rmul__(self, other: object) -> Odds:
        return self._operated("*", other, True)

    def __floordiv__(self, other: object) -> Odds:
        return self._operated("//", other)

    def __rfloordiv__(self, other: object) -> Odds:
        return self._operated("//", other, True)

    def __truediv__(self, other: object) -> Odds:
        raise WodmagicError("Outcomes stay whole numbers. Write `//`, which rounds down, or use `map`.")

    def __neg__(self) -> Odds:
        return self._operated("-", 0, True)


_SIGNS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "//": operator.floordiv}


def _constant(number: int) -> Odds:
    return Odds(Weights({number: 1}, 1), caption=Caption(str(number)))


def _checked(function: Callable[..., Any], name: str) -> Callable[..., Any]:
    if not callable(function):
        raise WodmagicError(f"`{name}` takes a function, such as `lambda total: total > 3`.")

    def call(*outcomes: Any) -> Any:
        result = function(*outcomes)
        if isinstance(result, Distribution | list | dict | set):
            raise WodmagicError(f"The function given to `{name}` must return a number or a name.")
        return result

    return call


def _paired(left: Odds, right: Odds, join: Callable[[Any, Any], Any]) -> Weights:
    length = 1 + left.total.bit_length() * right.total.bit_length() // 200_000
    if len(left) * len(right) * length > _MOST_PAIRS:
        raise TooLarge("These odds have too many outcomes to combine. Use fewer, or write the sum as one phrase.")
    weights: dict[Any, int] = {}
    for mine, first in left.weights.items():
        for theirs, second in right.weights.items():
            key = join(mine, theirs)
            weights[key] = weights.get(key, 0) + first * second
    return Weights(weights, left.total * right.total)


class Estimate(Distribution[Share]):
    """Sampled odds: a mapping of outcome to a float that has a 95% `interval`."""

    exact = False

    def share(self, weight: int) -> Share:
        return Share.counted(weight, self.total)

    @property
    def mean(self) -> float:
        return float(self.exact_mean())

    @property
    def trials(self) -> int:
        return self.total


class Brief(NamedTuple):
    """A block that stands for a small chart of a distribution."""

    odds: Distribution[Any]

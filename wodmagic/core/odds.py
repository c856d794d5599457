"""Distributions of outcomes: exact odds, and estimates, which are never mistaken for them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any, Generic, NamedTuple, TypeVar

from .blocks import Amount, Showable
from .errors import UnknownName, WodmagicError, either
from .rule import Rule

P = TypeVar("P", Fraction, "Share")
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


class Distribution(Showable, Mapping[Any, P], Generic[P]):
    """A mapping of each possible outcome to its chance. The rule's impossible outcomes read 0."""

    exact: bool

    def __init__(
        self,
        weights: Weights,
        rule: Rule | None = None,
        source: Source | None = None,
        caption: Caption = Caption(),  # noqa: B008 (immutable)
        measure: str = "",
    ) -> None:
        self._weights, self._total = weights
        self._rule = rule
        self._source = source
        self._caption = caption
        self._measure = measure  # the name of the numbers, if the outcomes are numbers

    def _share(self, weight: int) -> P:
        raise NotImplementedError

    def _names(self) -> tuple[str, ...]:
        return (*(self._rule.outcomes if self._rule else ()), "skipped")

    def __getitem__(self, outcome: Any) -> P:
        weight = self._weights.get(outcome)
        if weight is not None:
            return self._share(weight)
        if not isinstance(outcome, int) and outcome not in self._names():
            known = either(self._names()[:-1]) if self._rule and self._rule.judged else "numbers"
            raise UnknownName(f"{outcome!r} is not an outcome here. The outcomes are {known}.")
        return self._share(0)

    def __iter__(self) -> Iterator[Any]:
        named = [name for name in self._names() if name in self._weights]
        if len(named) == len(self._weights):
            return iter(named)
        numbers = sorted(outcome for outcome in self._weights if isinstance(outcome, int))
        others = [outcome for outcome in self._weights if not isinstance(outcome, int) and outcome not in named]
        return iter(numbers + others + named)

    def __len__(self) -> int:
        return len(self._weights)

    def __contains__(self, outcome: object) -> bool:
        return outcome in self._weights

    @property
    def chance(self) -> P | None:
        """The chance of a favourable outcome, or None where nothing judges the roll."""
        if self._rule is None or not self._rule.judged:
            return None
        return self._share(sum(self._weights.get(outcome, 0) for outcome in self._rule.favourable))

    @property
    def tail(self) -> P:
        """The part that was cut off where the outcomes never end."""
        return self._share(self._total - sum(self._weights.values()))

    def _measures(self) -> tuple[str, ...]:
        rule = self._rule
        return () if rule is None or self._source is None else rule.counted + rule.measures

    def _numbers(self) -> Mapping[int, int]:
        numbers = {outcome: weight for outcome, weight in self._weights.items() if isinstance(outcome, int)}
        if not numbers or len(numbers) + ("skipped" in self._weights) < len(self._weights):
            measures = self._measures()
            mend = f' Ask for a measure first: .of("{measures[0]}").' if measures else ""
            raise WodmagicError("These outcomes are names, not numbers." + mend)
        return numbers

    def _mean(self) -> Fraction:
        rolled = self._total - self._weights.get("skipped", 0)
        return Fraction(sum(number * weight for number, weight in self._numbers().items()), rolled)

    def at_least(self, number: int) -> P:
        return self._share(sum(weight for outcome, weight in self._numbers().items() if outcome >= number))

    def of(self, measure: str) -> Distribution[Any]:
        """The odds of a measure, such as "successes", "margin" or "rounds"."""
        if measure == self._measure:
            return self
        known = self._measures()
        if measure not in known or self._source is None:
            mend = f"Ask for {either(known)}." if known else "Read the outcomes themselves."
            raise UnknownName(f"There is no measure {measure!r} here. {mend}")
        return self._source.measure(measure)

    def records(self) -> list[dict[str, Any]]:
        """One plain dict for each possible outcome."""
        return [{"outcome": outcome, **chance_record(chance)} for outcome, chance in self.items()]


def chance_record(chance: Fraction | float) -> dict[str, float]:
    bounds = dict(zip(("low", "high"), chance.interval, strict=True)) if isinstance(chance, Share) else {}
    return {"probability": float(chance), **bounds}


class Odds(Distribution[Fraction]):
    """Exact odds: a mapping of outcome to Fraction."""

    exact = True

    def _share(self, weight: int) -> Fraction:
        return Fraction(weight, self._total)

    @property
    def mean(self) -> Fraction:
        return self._mean()

    def sample(self, trials: int, *, seed: int | None = None) -> Estimate:
        """Roll it so many times and count."""
        return (self._source or Source()).sample(trials, seed)


class Estimate(Distribution[Share]):
    """Sampled odds: a mapping of outcome to a float that has a 95% `interval`."""

    exact = False

    def _share(self, weight: int) -> Share:
        return Share.counted(weight, self._total)

    @property
    def mean(self) -> float:
        return float(self._mean())

    @property
    def trials(self) -> int:
        return self._total


class Brief(NamedTuple):
    """A block that stands for a small chart of a distribution."""

    odds: Distribution[Any]

"""Distributions of outcomes: exact odds, and estimates, which are never mistaken for them."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from typing import Any, Generic, NamedTuple, TypeVar

from . import limits
from .blocks import Amount, Showable
from .errors import UnknownName, Unused, WodmagicError, either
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
    unused: tuple[Unused, ...] = ()
    names: tuple[str, ...] = ()  # of the actor and any defender; empty for one who is no character

    @property
    def ignored(self) -> tuple[str, ...]:
        return tuple(each.text for each in self.unused)


class Distribution(Showable, Mapping[Any, P], Generic[P]):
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
        if self.rule is None or not self.rule.judged:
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
        numbers = {outcome: weight for outcome, weight in self.weights.items() if isinstance(outcome, int)}
        if not numbers or len(numbers) + ("skipped" in self.weights) < len(self.weights):
            measures = self.measures()
            mend = f' Ask for a measure first: .of("{measures[0]}").' if measures else ""
            raise WodmagicError("These outcomes are names, not numbers." + mend)
        return numbers

    def exact_mean(self) -> Fraction:
        rolled = self.total - self.weights.get("skipped", 0)
        return Fraction(sum(number * weight for number, weight in self.numbers().items()), rolled)

    def at_least(self, number: float) -> P:
        limits.real(number, "at_least")
        return self.share(sum(weight for outcome, weight in self.numbers().items() if outcome >= number))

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
        return self.exact_mean()

    def sample(self, trials: int, *, seed: int | None = None) -> Estimate:
        """Roll it so many times and count."""
        return (self.source or Source()).sample(trials, seed)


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

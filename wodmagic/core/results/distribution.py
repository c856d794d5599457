"""A mapping of outcomes to chances and the questions that it answers, and the estimate that a simulation gives."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Hashable, Iterator, Mapping
from fractions import Fraction
from functools import cached_property
from numbers import Real
from typing import Any, Generic, NamedTuple, TypeVar

from .. import limits
from ..errors import UnknownName, Unused, WodmagicError, either
from ..rules.rule import Rule
from ..telling.blocks import Amount, Plottable, worded
from ..telling.telling import OutcomeGroup, telling_of
from ..telling.titles import game_of

P = TypeVar("P", Fraction, "Share")
STATISTICS = ("mean", "median", "std")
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
    """A chance measured by simulation. It is a float.

    Attributes:
        interval: The low and the high end of its 95% (Wilson) interval.

    Example:
        >>> from wodmagic import odds
        >>> chance = odds("2d6").sample(1000, seed=1)[7]
        >>> low, high = chance.interval
        >>> low < chance < high
        True
    """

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

    def companions(self) -> list[Distribution[Any]]:
        """The odds of each way to count the same dice, where there are several."""
        return []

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
    aim: Fraction | None = None  # the chance that a range is to reach

    @property
    def ignored(self) -> tuple[str, ...]:
        return tuple(each.text for each in self.unused)


class Distribution(Plottable, Mapping[Any, P], Generic[P]):
    """A mapping of each possible outcome to its chance. One that the roll has, and cannot reach, reads 0."""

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

    @cached_property
    def game(self) -> str:
        """Odds that are made from others have no rule, and are handed this."""
        return game_of(self.rule)

    def share(self, weight: int) -> P:
        raise NotImplementedError

    def _names(self) -> tuple[str, ...]:
        outcomes: tuple[str, ...] = self.rule.outcomes if self.rule and self.rule.judged else ()
        return (*outcomes, "skipped")

    def named(self, word: str) -> OutcomeGroup | None:
        """The outcomes that a word of `show` takes in, if this roll has them."""
        return telling_of(self.rule).named().get(worded(word)) if self.rule and self.rule.judged else None

    def chance_of(self, word: str) -> P | None:
        named = self.named(word)
        if named is None:
            return None
        return self.share(sum(self.weights.get(outcome, 0) for outcome in named.outcomes))

    def __getitem__(self, outcome: Any) -> P:
        weight = self.weights.get(outcome) if isinstance(outcome, Hashable) else None
        if weight is not None:
            return self.share(weight)
        names = self._names()[:-1] or [name for name in self.weights if isinstance(name, str) and name != "skipped"]
        of_numbers = not names or any(isinstance(each, int) for each in self.weights)
        if outcome in self._names() or (isinstance(outcome, int) and of_numbers):
            return self.share(0)
        cause = f"{outcome!r} is not an outcome here. The outcomes are {either(names) or 'numbers'}."
        if isinstance(outcome, int) and self.measures():
            cause += f' For a number, ask for a measure first: .of("{self.measures()[0]}").'
        raise UnknownName(cause)

    def __iter__(self) -> Iterator[Any]:
        named = [name for name in self._names() if name in self.weights]
        if len(named) == len(self.weights):
            return iter(named)
        numbers = sorted(outcome for outcome in self.weights if isinstance(outcome, int | Real))
        others = [outcome for outcome in self.weights if not isinstance(outcome, int | Real) and outcome not in named]
        return iter(numbers + others + named)

    def __len__(self) -> int:
        return len(self.weights)

    def __contains__(self, outcome: object) -> bool:
        return isinstance(outcome, Hashable) and outcome in self.weights

    @property
    def ignored(self) -> tuple[str, ...]:
        """What was typed or loaded but not counted, as a tuple of texts.

        Example:
            >>> from wodmagic import odds
            >>> odds("7 diff 3").ignored
            ()
        """
        return self.caption.ignored

    @property
    def chance(self) -> P | None:
        """The chance of a favourable outcome, or None where nothing judges the roll.

        Example:
            >>> from wodmagic import odds
            >>> odds("2d6 is 7").chance
            Fraction(1, 6)
            >>> print(odds("2d6").chance)
            None
        """
        if self.rule is None or not (self.rule.judged and self.rule.favourable):
            return None
        return self.share(sum(self.weights.get(outcome, 0) for outcome in self.rule.favourable))

    @property
    def tail(self) -> P:
        """The chance that was cut off where the outcomes never end, as with exploding dice. Otherwise it is 0.

        Example:
            >>> from wodmagic import odds
            >>> odds("1d6").tail
            Fraction(0, 1)
            >>> 0 < odds("1d6!").tail < 1e-13
            True
        """
        return self.share(self.total - sum(self.weights.values()))

    def measures(self) -> tuple[str, ...]:
        rule = self.rule
        return () if rule is None or self.source is None else rule.counted + rule.measures

    def numbers(self) -> Mapping[int, int]:
        if set(map(type, self.weights)) == {int}:
            return self.weights
        numbers: dict[Any, int] = {
            outcome: weight for outcome, weight in self.weights.items() if isinstance(outcome, Real)
        }
        played = self.weights.keys() - {"skipped"}
        if not numbers or len(numbers) < len(played):
            measures = self.measures()
            mend = f' Ask for a measure first: .of("{measures[0]}").' if measures else ""
            raise WodmagicError("These outcomes are names, not numbers." + mend)
        return numbers

    def _rolled(self) -> int:
        """The weight of the times that it is not skipped."""
        return self.total - self.weights.get("skipped", 0)

    def exact_mean(self) -> Fraction:
        numbers = self.numbers()
        return Fraction(sum(map(operator.mul, map(_exactly, numbers), numbers.values())), self._rolled())

    def at_least(self, number: float) -> P:
        """The chance of this number or more.

        Args:
            number: The least outcome that counts.

        Example:
            >>> from wodmagic import odds
            >>> odds("2d6").at_least(11)
            Fraction(1, 12)
        """
        limits.real(number, "at_least")
        return self.share(sum(weight for outcome, weight in self.numbers().items() if outcome >= number))

    def at_most(self, number: float) -> P:
        """The chance of this number or less.

        Args:
            number: The greatest outcome that counts.

        Example:
            >>> from wodmagic import odds
            >>> odds("1d20").at_most(5)
            Fraction(1, 4)
        """
        limits.real(number, "at_most")
        return self.share(sum(weight for outcome, weight in self.numbers().items() if outcome <= number))

    def quantile(self, share: float) -> int:
        """The least outcome that so great a share of the rolls does not pass.

        Args:
            share: From 0 to 1. With 0.9, nine rolls in ten come to the answer or less.

        Example:
            >>> from wodmagic import odds
            >>> odds("2d6").quantile(0.9)
            10
        """
        limits.real(share, "quantile")
        if not 0 <= share <= 1:
            raise WodmagicError("`quantile` takes a share from 0 to 1, such as 0.9.")
        numbers = self.numbers()
        wanted = Fraction(str(share)) * self._rolled()
        reached = 0
        for outcome in sorted(numbers):
            reached += numbers[outcome]
            if reached >= wanted:
                return outcome
        raise WodmagicError(
            "That lies in the tail that was cut off: these outcomes never end. Ask for a smaller share."
        )

    @property
    def median(self) -> int:
        """The middle outcome: at least half of the rolls come to this or less.

        Example:
            >>> from wodmagic import odds
            >>> odds("2d6").median
            7
        """
        return self.quantile(0.5)

    @property
    def std(self) -> float:
        """The standard deviation, which says how far the rolls tend to lie from the mean.

        Example:
            >>> from wodmagic import odds
            >>> round(odds("2d6").std, 2)
            2.42
        """
        squares = sum(_exactly(number) ** 2 * weight for number, weight in self.numbers().items())
        return math.sqrt(abs(Fraction(squares, self._rolled()) - self.exact_mean() ** 2))

    def of(self, measure: str) -> Distribution[Any]:
        """The odds of a number that goes with the outcome.

        Args:
            measure: "successes", "margin", "total" or "rounds", where the roll has it.

        Example:
            >>> from wodmagic import odds
            >>> odds("3 diff 2").of("successes")[0]
            Fraction(1, 8)
        """
        if measure == self.unit:
            return self
        known = self.measures()
        if measure not in known or self.source is None:
            mend = f"Ask for {either(known)}." if known else "Read the outcomes themselves."
            raise UnknownName(f"There is no measure {measure!r} here. {mend}")
        numbers = self.source.measure(measure)
        numbers.game = self.game
        return numbers

    def records(self) -> list[dict[str, Any]]:
        """One plain dict for each possible outcome. An estimate's also have `low` and `high`, its interval.

        Example:
            >>> from wodmagic import odds
            >>> odds("1d2").records()
            [{'outcome': 1, 'probability': 0.5}, {'outcome': 2, 'probability': 0.5}]
        """
        return [{"outcome": outcome, **chance_record(chance)} for outcome, chance in self.items()]


def _exactly(number: Any) -> Any:
    """A float is taken as the decimal that it prints as."""
    return Fraction(str(number)) if isinstance(number, float) else number


def chance_record(chance: Fraction | float) -> dict[str, float]:
    record = {"probability": float(chance)}
    if isinstance(chance, Share):
        record["low"], record["high"] = chance.interval
    return record


class Estimate(Distribution[Share]):
    """Simulated odds: a mapping of each outcome that came up to a float that has a 95% `interval`.

    Attributes:
        exact: False. It is True for exact odds.

    Example:
        >>> from wodmagic import odds
        >>> estimate = odds("1d6").sample(1000, seed=1)
        >>> estimate.exact, list(estimate)
        (False, [1, 2, 3, 4, 5, 6])
    """

    exact = False

    def share(self, weight: int) -> Share:
        return Share.counted(weight, self.total)

    @property
    def mean(self) -> float:
        """The average outcome of the trials, where the outcomes are numbers.

        Example:
            >>> from wodmagic import odds
            >>> 3 < odds("1d6").sample(1000, seed=1).mean < 4
            True
        """
        return float(self.exact_mean())

    @property
    def trials(self) -> int:
        """How many times it was rolled.

        Example:
            >>> from wodmagic import odds
            >>> odds("1d6").sample(500, seed=1).trials
            500
        """
        return self.total


class Brief(NamedTuple):
    """A block that stands for a small chart of a distribution."""

    odds: Distribution[Any]

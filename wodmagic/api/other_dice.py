"""Odds from another library's die, or from any mapping of outcomes to weights. Neither library is imported."""

from __future__ import annotations

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from math import isfinite, lcm
from numbers import Rational, Real
from reprlib import repr as briefly
from typing import Any

from wodmagic.core import limits
from wodmagic.core.errors import TooLarge, WodmagicError
from wodmagic.core.results.odds import Caption, Distribution, Estimate, Odds, Source, Weights
from wodmagic.core.rules.rule import Rule
from wodmagic.engines.faces import checked_seed

_LIBRARIES = ("icepool", "dyce")
_SIMPLE = 10**6  # the largest denominator that a float is taken to stand for
_MOST_BITS = 400_000_000  # of all the weights together


def _library(value: object) -> str:
    homes = (str(kind.__module__).partition(".")[0] for kind in type(value).__mro__)
    return next((home for home in homes if home in _LIBRARIES), "")


def has_weights(value: object) -> bool:
    """Whether `odds` reads it as outcomes with their weights, and not as a phrase or a rule."""
    return not isinstance(value, Rule) and (bool(_library(value)) or callable(getattr(value, "items", None)))


def with_dice_as_odds(result: Any) -> Any:
    """The same, with odds in place of another library's die, alone or in a list or a dict."""
    if _library(result):
        return weighted_odds(result)
    if isinstance(result, Distribution):
        return result
    if isinstance(result, Mapping) and any(map(_library, result.values())):
        return {name: _as_odds(each, str(name)) for name, each in result.items()}
    if isinstance(result, list | tuple) and any(map(_library, result)):
        return [_as_odds(each, f"die {number}") for number, each in enumerate(result, 1)]
    return result


def _as_odds(value: Any, name: str) -> Any:
    return weighted_odds(value, name) if _library(value) else value


def weighted_odds(die: Any, name: str = "") -> Distribution[Any]:
    """Each outcome's chance is its share of all the weights."""
    if isinstance(die, Distribution):
        return die
    library = _library(die)
    if library == "dyce" and callable(getattr(die, "h", None)):
        die = die.h()  # a pool stands for its sum there
    if isinstance(die, type) or not callable(getattr(die, "items", None)):
        raise WodmagicError(
            f"This {type(die).__name__} is not a die: it has no outcomes with weights.",
            advice="Make a die of it first. For a pool, that is `.sum()` or the like.",
        )
    shares: dict[Hashable, Fraction] = {}
    for given, weight in die.items():
        if share := _share(given, weight):
            outcome = _outcome(given)
            shares[outcome] = shares.get(outcome, 0) + share
    if not shares:
        raise WodmagicError("No outcome here has a weight above 0. Give at least one, as in `odds({1: 2, 6: 1})`.")
    weights = _whole(shares)
    rule = _Comparison() if all(type(outcome) is bool for outcome in shares) else None
    caption = Caption(name or (f"{library} die" if library else "weighted die"))
    unit = "total" if all(type(outcome) is int for outcome in shares) else ""  # so it shares a chart with plain dice
    return Odds(weights, rule, _Weighted(weights, rule, caption, unit), caption, unit)


class _Comparison(Rule):
    """What judges a die such as `d6 >= 5`, so that it has a `chance`."""

    outcomes = (True, False)  # type: ignore[assignment]
    favourable = (True,)  # type: ignore[assignment]


@dataclass
class _Weighted(Source):
    weights: Weights
    rule: Rule | None
    caption: Caption
    unit: str

    def sample(self, trials: int, seed: int | None) -> Estimate:
        from wodmagic.engines.simulate import Sampler

        trials = limits.whole(trials, "trials", 1, limits.TRIALS)
        counts = Sampler(checked_seed(seed)).shared_out(self.weights, trials)
        return Estimate(Weights(dict(counts), trials), self.rule, None, self.caption, self.unit)


def _outcome(given: Any) -> Any:
    """In Python's own types: NumPy's 3 and the float 3.0 are both the 3 of a phrase's odds."""
    if type(given).__module__ == "numpy":
        given = given.item()
    if isinstance(given, Real | Decimal) and not isinstance(given, int):
        if not isinstance(given, Rational) and not isfinite(given):
            raise WodmagicError(f"{given} cannot be an outcome. Use a finite number or a name.")
        whole = int(given)  # type: ignore[arg-type]
        if whole == given:
            return whole
    if isinstance(given, Sequence) and not isinstance(given, str | bytes | tuple):
        return tuple(given)  # such as icepool's Vector
    return given


def _share(outcome: Any, weight: Any) -> Fraction:
    if isinstance(weight, bool) or not isinstance(weight, Real | Decimal):
        raise WodmagicError(
            f"The weight of {briefly(outcome)} must be a number, not {type(weight).__name__}.",
            advice="Give each outcome its weight, as in `odds({'hit': 2, 'miss': 1})`.",
        )
    share = _exactly(weight)
    if share is None or share < 0:
        raise WodmagicError(f"The weight of {briefly(outcome)} is {weight}. Give a finite number that is 0 or more.")
    return share


def _exactly(number: Any) -> Fraction | None:
    """A float is the simple fraction that gives it, as 1/6 does, or else the decimal that it prints as."""
    if isinstance(number, Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if not (number.is_finite() if isinstance(number, Decimal) else isfinite(number)):
        return None
    printed = Fraction(str(number))
    simple = printed.limit_denominator(_SIMPLE)
    return simple if isinstance(number, float) and float(simple) == number else printed


def _whole(shares: Mapping[Hashable, Fraction]) -> Weights:
    scale = 1
    for denominator in {share.denominator for share in shares.values()}:
        scale = lcm(scale, denominator)
        if scale.bit_length() * len(shares) > _MOST_BITS:
            raise TooLarge("These weights are too many and too fine to keep exactly. Round them to whole numbers.")
    weights = {outcome: share.numerator * (scale // share.denominator) for outcome, share in shares.items()}
    return Weights(weights, sum(weights.values()))

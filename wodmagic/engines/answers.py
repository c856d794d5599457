"""Odds as results: the solver's weights, with the means to answer further questions about them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from operator import attrgetter, itemgetter
from typing import Any

from ..core import limits
from ..core.errors import WodmagicError
from ..core.odds import Caption, Distribution, Estimate, Odds, Weights
from ..core.rule import Rule
from ..core.steps import ROUNDS, Stuck, outcome_of
from .budget import FULL, Meter
from .faces import checked_seed
from .odds import Solver, solve
from .sweep import sweep


def exact_odds(rule: Rule, caption: Caption = Caption(), limit: float = FULL) -> Odds:  # noqa: B008 (immutable)
    source = _Exact(rule, caption, limit)
    return source.odds(source.ends.mapped(outcome_of))


def exact_table(rules: Sequence[Rule], caption: Caption) -> list[Odds]:
    cells = sweep(rules, Meter())
    return [_Exact(rule, caption, FULL).odds(cell) for rule, cell in zip(rules, cells, strict=True)]


def unjudged_measure(rule: Rule) -> str:
    """What the outcomes count, if they are numbers."""
    return rule.measures[0] if rule.measures and not rule.judged else ""


class _Exact:
    def __init__(self, rule: Rule, caption: Caption, limit: float) -> None:
        self.rule, self.caption, self.limit = rule, caption, limit

    def odds(self, outcomes: Weights) -> Odds:
        if not self.rule.game and any(isinstance(outcome, Stuck) for outcome in outcomes.of):
            raise WodmagicError("This rule can loop for ever. Give every state a way to an outcome.")
        return Odds(outcomes, self.rule, self, self.caption, unjudged_measure(self.rule))

    def _meter(self) -> Meter:
        meter = Meter(self.limit)
        meter.expect(self.rule.work())
        return meter

    @cached_property
    def ends(self) -> Weights:
        return solve(self.rule.start(), self._meter())

    def measure(self, name: str) -> Distribution[Any]:
        if name in self.rule.counted:
            weights = Solver(self._meter()).counts({self.rule.start(): 1}, name).mapped(itemgetter(0))
        else:
            weights = self.ends.mapped(lambda end: getattr(end, name, None))
            if None in weights.of:
                raise WodmagicError(f"There is no {name} without a difficulty, a DC or an opponent. Add one.")
        return Odds(weights, None, None, self.caption._replace(show=()), name)

    def by_round(self, rounds: int) -> Weights:
        ended = Solver(self._meter()).counts({self.rule.start(): 1}, ROUNDS, rounds)
        return ended.mapped(lambda key: (key[0], outcome_of(key[1])))

    def sample(self, trials: int, seed: int | None) -> Estimate:
        source = _Sampled(self.rule, self.caption, limits.whole(trials, "trials", 1, limits.TRIALS), checked_seed(seed))
        outcomes = source.counted("").mapped(lambda key: outcome_of(key[1]))
        return Estimate(outcomes, self.rule, source, self.caption, unjudged_measure(self.rule))


class _Sampled:
    def __init__(self, rule: Rule, caption: Caption, trials: int, seed: int) -> None:
        self.rule, self.caption, self.trials, self.seed = rule, caption, trials, seed

    def counted(self, measure: str) -> Weights:
        from .simulate import Sampler

        # The rule's own count is always kept, so that every question is answered from the same trials.
        counted = next(iter(self.rule.counted), measure)
        return Weights(Sampler(self.seed).run(self.rule.start(), self.trials, counted), self.trials)

    def measure(self, name: str) -> Distribution[Any]:
        weights = self.counted(name).mapped(itemgetter(0 if name in self.rule.counted else 1))
        if name not in self.rule.counted:
            weights = weights.mapped(attrgetter(name))
        return Estimate(weights, None, None, self.caption._replace(show=()), name)

    def by_round(self, rounds: int) -> Weights:
        ended = self.counted(ROUNDS).mapped(lambda key: (key[0], outcome_of(key[1])))
        return Weights({key: number for key, number in ended.of.items() if key[0] <= rounds}, self.trials)

    def sample(self, trials: int, seed: int | None) -> Estimate:
        return _Exact(self.rule, self.caption, FULL).sample(trials, seed)

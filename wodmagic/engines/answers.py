"""Odds as results: the solver's weights, with the means to answer further questions about them."""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter
from typing import Any

from wodmagic.core import limits
from wodmagic.core.errors import TooLarge, WodmagicError
from wodmagic.core.results.odds import Caption, Distribution, Estimate, Odds, Source, Weights
from wodmagic.core.rules.rule import Rule
from wodmagic.core.rules.steps import ROUNDS, Stuck, outcome_of

from .budget import BRIEF, Meter, within_budget
from .faces import checked_seed
from .goals import endless
from .odds import Solver, shared
from .sweep import sweep


def exact_odds(rule: Rule, caption: Caption = Caption(), meter: Meter | None = None) -> Odds:  # noqa: B008 (immutable)
    return exact_table([rule], caption, meter or Meter())[0]


def exact_table(rules: Sequence[Rule], caption: Caption, meter: Meter) -> list[Odds]:
    cells = sweep(rules, meter)
    return [_Exact(rule, caption).odds(cell) for rule, cell in zip(rules, cells, strict=True)]


def unjudged_measure(rule: Rule) -> str:
    """What the outcomes count, if they are numbers."""
    return rule.measures[0] if rule.measures and not rule.judged else ""


class _Exact(Source):
    def __init__(self, rule: Rule, caption: Caption) -> None:
        self.rule, self.caption = rule, caption

    def odds(self, outcomes: Weights) -> Odds:
        if not self.rule.game and any(isinstance(outcome, Stuck) for outcome in outcomes.of):
            raise endless()
        return Odds(outcomes, self.rule, self, self.caption, unjudged_measure(self.rule))

    def measure(self, name: str) -> Distribution[Any]:
        if name in self.rule.counted:
            counts = within_budget(lambda meter: Solver(meter).counts({self.rule.start(): 1}, name))
            weights = counts.mapped(itemgetter(0))
        else:
            weights = _measured(within_budget(lambda meter: shared(self.rule.reordered(), meter)), name)
        return Odds(weights, None, None, self.caption._replace(show=()), name)

    def by_round(self, rounds: int) -> Weights | None:
        try:
            return Solver(Meter(BRIEF)).counts({self.rule.start(): 1}, ROUNDS, rounds)
        except TooLarge:
            return None

    def counterpart(self) -> Distribution[Any] | None:
        dice = self.rule.counterpart()
        return None if dice is None else exact_odds(dice).of(unjudged_measure(self.rule))

    def companions(self) -> list[Distribution[Any]]:
        rules = self.rule.companions()
        try:
            return [*within_budget(lambda meter: exact_table(rules, self.caption, meter))] if rules else []
        except TooLarge:
            return []

    def sample(self, trials: int, seed: int | None) -> Estimate:
        from .simulate import Sampler

        rule = self.rule
        trials = limits.whole(trials, "trials", 1, limits.TRIALS)
        sampler = Sampler(checked_seed(seed))
        counted = rule.counted[0] if rule.counted else ""
        ends = Weights(sampler.run(rule.reordered(), trials, counted), trials)
        outcomes = ends.mapped(lambda key: outcome_of(key[1]))
        return Estimate(outcomes, rule, _Sampled(rule, self.caption, ends), self.caption, unjudged_measure(rule))


class _Sampled(Source):
    """Answers every question from the same trials. `ends` counts them by (the rule's own count, end)."""

    def __init__(self, rule: Rule, caption: Caption, ends: Weights) -> None:
        self.rule, self.caption, self.ends = rule, caption, ends

    def measure(self, name: str) -> Distribution[Any]:
        counted = name in self.rule.counted
        weights = self.ends.mapped(itemgetter(0)) if counted else _measured(self.ends.mapped(itemgetter(1)), name)
        return Estimate(weights, None, None, self.caption._replace(show=()), name)


def _measured(ends: Weights, name: str) -> Weights:
    weights = ends.mapped(lambda end: getattr(end, name, None))
    if None in weights.of:
        raise WodmagicError(f"There is no {name} without a difficulty, a DC or an opponent. Add one.")
    return weights

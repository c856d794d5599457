"""The exact forecast of a scene: every state of the cast, carried from step to step."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from math import lcm
from typing import Any

from ..core.errors import TooLarge, WodmagicError
from ..core.odds import Caption, Distribution, Odds, Source, Weights
from ..engines.answers import unjudged_measure
from ..engines.budget import BRIEF, FULL, Meter, multiplying
from ..engines.odds import Solver, shared
from .cast import replaced
from .fights import State
from .forecast import Forecast
from .scene import SKIPPED, Action, Scene, Situation

Conditions = tuple[Any, ...]
Verdicts = tuple[tuple[int, bool | None], ...]  # of the steps that a later `if` asks about


def exact_forecast(scene: Scene, start: Situation, meter: Meter, sampled: Callable[[], Forecast]) -> Forecast:
    """`sampled` stands in where the exact length of a step is too much work."""
    last_asked = {action.gate.step: place for place, action in enumerate(scene.actions) if action.gate}
    known = tuple((at, scene.actions[at].verdict(outcome)) for at, outcome in enumerate(start.outcomes))
    states, total = {(start.conditions, known): 1}, 1
    steps: dict[str, Distribution[Any]] = {}
    for place in range(len(start.outcomes), len(scene.actions)):
        action = scene.actions[place]
        who, gate = action.who, action.gate
        state = start.state if place == len(start.outcomes) else None
        source = _StepOdds(action, state, sampled)
        involved: list[Conditions | None] = []
        for (conditions, verdicts), weight in states.items():
            mine = tuple([conditions[at] for at in who])
            runs = state or ((gate is None or gate in verdicts) and action.runs(mine))
            involved.append(mine if runs else None)
            source.starts[involved[-1]] += weight
        results = source.solve(meter)
        scale = lcm(*(result.total for result in results.values()))
        each = 3 + len(scene.sheets) / 2 + multiplying(total.bit_length(), scale.bit_length())
        meter.spend(each * sum(len(results[mine].of) for mine in involved))
        after: dict[tuple[Conditions, Verdicts], int] = Counter()
        outcomes: dict[Any, int] = Counter()
        for ((conditions, verdicts), weight), some in zip(states.items(), involved, strict=True):
            kept = tuple(verdict for verdict in verdicts if last_asked.get(verdict[0], 0) > place)
            weight *= scale // results[some].total
            for (outcome, changed), share in results[some].of.items():
                memory = (*kept, (place, action.verdict(outcome))) if place in last_asked else kept
                after[replaced(conditions, zip(who, changed, strict=False)), memory] += weight * share
                outcomes[outcome] += weight * share
        source.total = total
        states, total = after, total * scale
        caption = Caption(action.text, action.key)
        steps[action.key] = Odds(
            Weights(dict(outcomes), total), action.rule, source, caption, unjudged_measure(action.rule)
        )
    endings: list[dict[Any, int]] = [Counter() for _ in scene.sheets]
    pc_dead = 0
    for (conditions, _), weight in states.items():
        pc_dead += weight * any(sheet.pc and each.dead for sheet, each in zip(scene.sheets, conditions, strict=True))
        for ending, condition in zip(endings, conditions, strict=True):
            ending[condition] += weight
    return Forecast(scene, steps, endings, pc_dead, total)


class _StepOdds(Source):
    """One step's odds from each state that it may start in. None stands for being skipped."""

    def __init__(self, action: Action, state: State | None, sampled: Callable[[], Forecast]) -> None:
        self.action, self.state, self.sampled = action, state, sampled
        self.starts: dict[Conditions | None, int] = Counter()
        self.total = 1
        self._solver: Solver | None = None

    def _ends(self, mine: Conditions, meter: Meter) -> Weights:
        step = self.action.start(mine, self.state)
        if self.action.fight is None:
            return shared(step, meter)
        self._solver = self._solver or Solver(meter)
        return self._solver.ends({step: 1})

    def solve(self, meter: Meter) -> dict[Conditions | None, Weights]:
        """The odds of (outcome, conditions after) from each start."""
        action = self.action
        meter.spend(60 * len(self.starts))
        meter.expect(max((action.work(mine) for mine in self.starts if mine is not None), default=0))
        results: dict[Conditions | None, Weights] = {None: Weights({(SKIPPED, ()): 1}, 1)}
        for mine in self.starts:
            if mine is not None:
                ends, rule = self._ends(mine, meter), None if action.fight else action.bound(mine)
                meter.spend(5 * len(ends.of))
                results[mine] = ends.mapped(lambda end: action.finish(end, mine, rule))  # noqa: B023 (used at once)
        self._solver = None
        return results

    def briefly(self, name: str) -> Distribution[Any]:
        return self.measure(name, BRIEF)

    def measure(self, name: str, limit: float = FULL) -> Distribution[Any]:
        meter = Meter(limit)
        starts = {mine: weight for mine, weight in self.starts.items() if mine is not None}
        parts = [(self.starts.get(None, 0), Weights({SKIPPED: 1}, 1))]
        if name in self.action.rule.counted and starts:
            steps: dict[Any, int] = Counter()
            for mine, weight in starts.items():
                steps[self.action.start(mine, self.state)] += weight
            try:
                parts.append((sum(starts.values()), Solver(meter).counts(steps, name).mapped(lambda key: key[0])))
            except TooLarge:
                return self.sampled().steps[self.action.key].of(name)
        else:
            for mine, weight in starts.items():
                parts.append((weight, self._ends(mine, meter).mapped(lambda end: getattr(end, name, None))))
        scale = lcm(*(part.total for _, part in parts))
        weights: dict[Any, int] = Counter()
        for weight, part in parts:
            for value, share in part.of.items() if weight else ():
                weights[value] += weight * share * (scale // part.total)
        if None in weights:
            raise WodmagicError(f"This step has no {name}: nothing judges it.")
        return Odds(Weights(dict(weights), self.total * scale), caption=Caption(self.action.text), measure=name)

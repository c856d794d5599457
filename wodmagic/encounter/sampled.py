"""The simulated forecast of a scene, in batches, so that memory stays flat and an interrupt keeps what is done."""

from __future__ import annotations

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..core import progress
from ..core.errors import TooLarge, WodmagicError
from ..core.odds import Caption, Distribution, Estimate, Source, Weights
from ..core.steps import ROUNDS
from ..engines.answers import unjudged_measure
from ..engines.simulate import Ints, Ledger, Sampler
from .effects import NewNight
from .fights import State
from .fights.arrays import DEAD, STANDING, arrays_for
from .fights.fight import OUTCOMES
from .forecast import Forecast
from .scene import SKIPPED, Action, Scene, Situation

_LONG = 15  # batches, from which progress is reported
_LONGEST = 600_000_000  # about ten minutes
_LOST, _WON, _NEITHER = range(3)


def usual_trials(scene: Scene) -> int:
    """Fewer for a large cast, whose trials cost more."""
    return 20_000 if len(scene.sheets) <= 20 else 5_000 if len(scene.sheets) <= 60 else 1_000


def sampled_forecast(scene: Scene, start: Situation, trials: int, seed: int) -> Forecast:
    # Two rounds of each fight are the least that a trial costs. The first batch tells the rest.
    _check_size(trials, sum(0.1 + 0.4 * len(action.who) * bool(action.fight) for action in scene.actions))
    simulation = _Simulation(scene, start, seed)
    counts: Counter[Any] = Counter()
    batch = min(usual_trials(scene), 10_000)
    try:
        while (done := counts["trials"]) < trials:
            counts = counts + simulation.batch(min(batch, trials - done))
            if not done:
                _check_size(trials, simulation.sampler.meter.spent / batch)
            if trials >= _LONG * batch:
                progress.report(counts["trials"], trials)
    except KeyboardInterrupt:
        if not counts["trials"]:
            raise
    finally:
        progress.report(trials, trials)
    return simulation.forecast(counts, interrupted=counts["trials"] < trials)


def _check_size(trials: int, each: float) -> None:
    if trials * each > _LONGEST:
        fit = int(_LONGEST / each)
        raise TooLarge(f"{trials:,} trials of this encounter would take too long. At most {fit:,} would fit.")


class _Simulation:
    def __init__(self, scene: Scene, start: Situation, seed: int) -> None:
        self.scene, self.start = scene, start
        self.sampler = Sampler(seed)
        self.ledger: Ledger[Any] = Ledger()
        self.places = range(len(start.outcomes), len(scene.actions))
        self.asked = {action.gate.step for action in scene.actions if action.gate}
        fights = {at: scene.actions[at].fight for at in self.places}
        self.fights = {at: arrays_for(fight, self.sampler, self.ledger) for at, fight in fights.items() if fight}

    def batch(self, trials: int) -> Counter[Any]:
        """Counts keyed by (step, measure, value), (character, condition's number), "pc dead" and "trials"."""
        scene, start = self.scene, self.start
        self.sampler.meter.spent = 0
        counts: Counter[Any] = Counter(trials=trials)
        numbers = np.array([self.ledger.number(condition) for condition in start.conditions], np.intp)
        conditions = np.repeat(numbers[:, None], trials, 1)
        verdicts = {
            at: np.full(trials, _code(scene.actions[at].verdict(outcome)), np.int8)
            for at, outcome in enumerate(start.outcomes)
            if at in self.asked
        }
        for place in self.places:
            action = scene.actions[place]
            self.sampler.spend(100 + trials * 0.08)
            state = start.state if place == self.places[0] else None
            gate = None if state else action.gate
            rows = np.flatnonzero(verdicts[gate.step] == gate.wins) if gate else np.arange(trials)
            verdict = np.full(trials, _NEITHER, np.int8)
            if action.fight:
                self._fight(place, state, rows, conditions, verdict, counts)
            elif isinstance(action.rule, NewNight):
                for at in action.who:
                    conditions[at, rows] = self._each(action, conditions[at, rows])
                counts[place, "", "done"], verdict[rows] = len(rows), _WON
            else:
                self._roll(place, rows, conditions, verdict, counts)
            counts[place, "", SKIPPED] = int(np.count_nonzero(verdict == _NEITHER))
            if place in self.asked:
                verdicts[place] = verdict
        for at, row in enumerate(conditions):
            counts.update({(at, number): times for number, times in _tally(row)})
        pcs = [at for at, sheet in enumerate(scene.sheets) if sheet.pc]
        counts["pc dead"] = int(self.ledger.column(DEAD)[conditions[pcs]].any(0).sum()) if pcs else 0
        return counts

    def _each(self, action: Action, numbers: Ints) -> Ints:
        """A step that changes each character on their own, without dice."""
        present, inverse = np.unique(numbers, return_inverse=True)
        after = action.rule.aftermath("done", *(self.ledger.values[number] for number in present))
        return np.array([self.ledger.number(condition) for condition in after], np.intp)[inverse]

    def _fight(
        self,
        place: int,
        state: State | None,
        rows: Ints,
        conditions: Ints,
        verdict: NDArray[np.int8],
        counts: Counter[Any],
    ) -> None:
        who, arrays = np.array(self.scene.actions[place].who), self.fights[place]
        if state is None:
            rows = rows[self.ledger.column(STANDING)[conditions[np.ix_(who[: arrays.split], rows)]].any(0)]
        fought = arrays.run(conditions[np.ix_(who, rows)], state)
        conditions[np.ix_(who, rows)] = fought.conditions
        verdict[rows] = fought.outcomes == OUTCOMES.index("victory")
        counts.update({(place, "", OUTCOMES[outcome]): times for outcome, times in _tally(fought.outcomes)})
        counts.update({(place, ROUNDS, rounds): times for rounds, times in _tally(fought.rounds)})

    def _roll(self, place: int, rows: Ints, conditions: Ints, verdict: NDArray[np.int8], counts: Counter[Any]) -> None:
        action, ledger = self.scene.actions[place], self.ledger
        keys = np.zeros(len(rows), np.intp)
        for at in action.who:
            keys = keys * len(ledger.values) + conditions[at, rows]
        order = np.argsort(keys, kind="stable")
        counted = next(iter(action.rule.counted), "")
        for group in np.split(rows[order], np.flatnonzero(np.diff(keys[order])) + 1) if len(rows) else ():
            mine = tuple(ledger.values[conditions[at, group[0]]] for at in action.who)
            if not action.runs(mine):
                continue
            rule = action.bound(mine)
            ends = self.sampler.run(rule.reordered(), len(group), counted)
            self.sampler.spend(100 + 10 * len(ends))
            table = []
            for (count, end), times in ends.items():
                outcome, after = action.finish(end, mine, rule)
                table.append([_code(action.verdict(outcome)), *map(ledger.number, after)])
                counts[place, "", outcome] += times
                for name in (*rule.measures, *rule.counted):
                    counts[place, name, count if name == counted else getattr(end, name, None)] += times
            drawn = np.array(table)[self.sampler.scatter(list(ends.values()))]
            verdict[group] = drawn[:, 0]
            for column, at in enumerate(action.who, 1):
                conditions[at, group] = drawn[:, column]

    def forecast(self, counts: Counter[Any], interrupted: bool) -> Forecast:
        trials = counts["trials"]
        measured: dict[int, dict[str, dict[Any, int]]] = {place: {} for place in self.places}
        endings: list[dict[Any, int]] = [{} for _ in self.scene.sheets]
        for key, times in counts.items():
            if isinstance(key, tuple) and len(key) == 3:
                measured[key[0]].setdefault(key[1], {})[key[2]] = times
            elif isinstance(key, tuple):
                endings[key[0]][self.ledger.values[key[1]]] = times
        steps: dict[str, Distribution[Any]] = {}
        for place, measures in measured.items():
            action = self.scene.actions[place]
            caption, source = Caption(action.text, action.key), _StepCounts(measures, trials)
            weights = Weights(measures[""], trials)
            steps[action.key] = Estimate(weights, action.rule, source, caption, unjudged_measure(action.rule))
        return Forecast(self.scene, steps, endings, counts["pc dead"], trials, exact=False, interrupted=interrupted)


def _code(verdict: bool | None) -> int:
    return _NEITHER if verdict is None else _WON if verdict else _LOST


def _tally(numbers: Ints) -> list[tuple[int, int]]:
    return [(number, times) for number, times in enumerate(np.bincount(numbers).tolist()) if times]


class _StepCounts(Source):
    def __init__(self, measures: dict[str, dict[Any, int]], trials: int) -> None:
        self.measures, self.trials = measures, trials

    def measure(self, name: str) -> Distribution[Any]:
        counts = dict(self.measures.get(name, {}))
        if None in counts:
            raise WodmagicError(f"This step has no {name}: nothing judges it.")
        if SKIPPED in self.measures[""]:
            counts[SKIPPED] = self.measures[""][SKIPPED]
        return Estimate(Weights(counts, self.trials), measure=name)

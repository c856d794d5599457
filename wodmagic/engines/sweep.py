"""The odds of many neighbouring rules at once, as a table needs them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from math import lcm
from operator import mul
from typing import Any

from ..core.errors import TooLarge
from ..core.odds import Weights
from ..core.rule import Rule
from ..core.steps import STEPS, Play, Throw, outcome_of
from .budget import Meter
from .odds import results, shared, solve

_WORTH_SHARING = 3


def sweep(rules: Sequence[Rule], meter: Meter) -> list[Weights]:
    """The odds of each rule's outcomes."""
    starts = [rule.outline() for rule in rules]
    groups: dict[Any, list[int]] = {}
    for place, (rule, start) in enumerate(zip(rules, starts, strict=True)):
        alike = rule.judged and not rule.counted and isinstance(start, Throw | Play)
        groups.setdefault((start.then, start.args) if alike else place, []).append(place)
    batches: list[list[int]] = []
    for group in groups.values():
        batches += [group] if len(group) >= _WORTH_SHARING else [[place] for place in group]

    # Work through them in a scattered order, so that the first few show early what the whole will cost.
    scattered = sorted(range(len(batches)), key=lambda at: (len(batches) - 1 - at) * 0.6180339887 % 1)
    solved: dict[int, Weights] = {}
    lanes = _Lanes()
    half_way: tuple[int, float] | None = None
    try:
        for batch in (batches[at] for at in scattered):
            if len(batch) > 1:
                solved.update(zip(batch, lanes.together([starts[place] for place in batch], meter), strict=True))
            else:
                meter.expect(rules[batch[0]].work())
                solved[batch[0]] = solve(starts[batch[0]], meter).mapped(outcome_of)
            # The first cells fill caches that the rest share, so the pace is taken from later ones.
            if half_way is None and meter.spent > meter.limit / 10:
                half_way = len(solved), meter.spent
            elif half_way and meter.spent > half_way[1] + meter.limit / 10:
                meter.expect((meter.spent - half_way[1]) / (len(solved) - half_way[0]) * (len(rules) - len(solved)) / 2)
    except TooLarge:
        if not solved:
            raise
        fit = min(len(rules) // 2, int(len(solved) * meter.limit / max(meter.spent, 1)))
        raise TooLarge(
            f"This table is too large to work out in a few seconds: about {max(1, fit):,} of its {len(rules):,} "
            "cells would fit. Narrow a range."
        ) from None
    return [solved[place] for place in range(len(rules))]


class _Lanes:
    """Solves steps that throw different dice and go on alike.

    What follows each result is solved once, and its outcomes' weights are packed side by side in one integer. A cell
    is then a single dot product. Results are numbered, and each throw's are remembered, for the next batch.
    """

    def __init__(self) -> None:
        self._numbers: dict[Any, int] = {}
        self._throws: dict[Any, tuple[list[int], Weights]] = {}

    def _numbered(self, step: Throw | Play, meter: Meter) -> tuple[list[int], Weights]:
        known = self._throws.get(step[0])
        if known is None:
            weights, numbers = results(step, meter), self._numbers
            known = [numbers.setdefault(result, len(numbers)) for result in weights.of], weights
            self._throws[step[0]] = known
        return known

    def together(self, steps: Sequence[Throw | Play], meter: Meter) -> list[Weights]:
        throws = [self._numbered(step, meter) for step in steps]
        needed: set[int] = set().union(*(numbers for numbers, _ in throws))
        meter.spend(5 * len(needed) + sum(15 + 0.15 * len(numbers) for numbers, _ in throws))
        then, args, every = steps[0].then, steps[0].args, list(self._numbers)
        onward = {number: then(*args, every[number]) for number in needed}
        futures = {number: shared(step, meter) for number, step in onward.items() if type(step) in STEPS}
        scale = lcm(*{future.total for future in futures.values()})
        width = (scale * max(weights.total for _, weights in throws)).bit_length()
        shifts: dict[Any, int] = defaultdict(lambda: len(shifts) * width)
        packed = [0] * len(every)
        for number, step in onward.items():
            if number in futures:
                ends, total = futures[number]
                lanes = [weight << shifts[outcome_of(end)] for end, weight in ends.items()]
                packed[number] = sum(lanes) * (scale // total)
            else:
                packed[number] = scale << shifts[outcome_of(step)]
        mask = (1 << width) - 1
        cells = []
        for numbers, (weights, total) in throws:
            whole = sum(map(mul, weights.values(), map(packed.__getitem__, numbers)))
            outcomes = {outcome: weight for outcome, shift in shifts.items() if (weight := whole >> shift & mask)}
            cells.append(Weights(outcomes, total * scale))
        return cells

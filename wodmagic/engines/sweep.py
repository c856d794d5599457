"""The odds of the outcomes of neighbouring rules, as a table or a dragged slider needs them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import lcm
from operator import itemgetter, mul
from typing import Any

from ..core.errors import TooLarge
from ..core.odds import Weights
from ..core.rule import Rule
from ..core.steps import STEPS, Step, Throw, outcome_of
from .budget import Cache, Meter
from .odds import results, shared, solve

Future = tuple[Sequence[tuple[Any, int]], int]  # outcomes with their weights, and the total
_FUTURES: Cache[dict[Any, Future]] = Cache(300_000)  # for a `then` with its `args`, by the result handed to it


def sweep(rules: Sequence[Rule], meter: Meter) -> list[Weights]:
    """The odds of each rule's outcomes."""
    starts = [rule.outline() for rule in rules]
    _check_size(rules, starts, meter)
    groups: dict[Any, list[int]] = {}
    for place, (rule, start) in enumerate(zip(rules, starts, strict=True)):
        groups.setdefault(start[1:3] if _shares_futures(rule, start) else place, []).append(place)
    batches = list(groups.values())

    # Work through them in a scattered order, so that the first few show early what the whole will cost.
    scattered = sorted(range(len(batches)), key=lambda at: (len(batches) - 1 - at) * 0.6180339887 % 1)
    solved: dict[int, Weights] = {}
    lanes = _Lanes()
    warm: tuple[int, float] | None = None
    try:
        for batch in (batches[at] for at in scattered):
            if _shares_futures(rules[batch[0]], starts[batch[0]]):
                solved.update(zip(batch, lanes.together([starts[place] for place in batch], meter), strict=True))
            else:
                solved[batch[0]] = solve(starts[batch[0]], meter).mapped(outcome_of)
            # The first cells fill caches that the rest share, so the pace is taken from later ones.
            if warm is None and meter.spent > meter.limit / 10:
                warm = len(solved), meter.spent
            elif warm and meter.spent > warm[1] + meter.limit / 10:
                meter.expect((meter.spent - warm[1]) / (len(solved) - warm[0]) * (len(rules) - len(solved)) / 2)
    except TooLarge:
        if len(rules) == 1:
            raise
        raise _too_many(len(rules), len(solved) * meter.limit / max(meter.spent, 1)) from None
    return [solved[place] for place in range(len(rules))]


def _check_size(rules: Sequence[Rule], starts: Sequence[Step], meter: Meter) -> None:
    """Refuse from the rules' own estimates. Cells that share folds and futures cost a small part of one alone."""
    if len(rules) == 1:
        meter.expect(rules[0].work())
        return
    places = [int(at * 0.6180339887 % 1 * len(rules)) for at in range(min(24, len(rules)))] + [len(rules) - 1]
    works = [rules[at].work() for at in places]
    each = sum(works) / len(works) / (200 if _shares_futures(rules[-1], starts[-1]) else 5)
    if max(works) > meter.limit or each * len(rules) > meter.limit:
        raise _too_many(len(rules), 0 if max(works) > meter.limit else meter.limit / each)


def _too_many(cells: int, fit: float) -> TooLarge:
    fit = min(cells // 2, int(fit))
    mend = f"at most {fit:,} of its {cells:,} cells would fit" if fit else "its largest cells do not fit"
    return TooLarge(f"This table is too large to work out in a few seconds: {mend}. Narrow a range.")


def _shares_futures(rule: Rule, start: Step) -> bool:
    """Whether it throws once and goes on to a few named outcomes. A house rule may read globals, so it is not kept."""
    return type(start) is Throw and bool(rule.game) and rule.judged


def _future(step: Step, meter: Meter) -> Future:
    if type(step) not in STEPS:
        return ((outcome_of(step), 1),), 1
    ends, total = shared(step, meter)
    return [(outcome_of(end), weight) for end, weight in ends.items()], total


class _Lanes:
    """Solves steps that throw different dice and go on alike.

    What follows each result is solved once, and its outcomes' weights are packed side by side in one integer. A cell
    is then a single dot product. The next batch usually throws the same dice, so their layout is kept.
    """

    def __init__(self) -> None:
        self._dice: list[Any] = []
        self._results: list[Any] = []  # of all these dice
        self._throws: Sequence[tuple[Callable[[list[int]], Any], Weights]] = []  # each picks its results' entries

    def _lay_out(self, steps: Sequence[Throw], meter: Meter) -> None:
        dice = [step.dice for step in steps]
        if dice != self._dice:
            numbers: dict[Any, int] = {}
            throws = []
            for step in steps:
                weights = results(step, meter)
                meter.spend(0.2 * len(weights.of))
                # The last place is a spare one, so that even a single result is picked as a tuple.
                picker = itemgetter(*[numbers.setdefault(result, len(numbers)) for result in weights.of], 0)
                throws.append((picker, weights))
            self._dice, self._results, self._throws = dice, list(numbers), throws

    def together(self, steps: Sequence[Throw], meter: Meter) -> list[Weights]:
        self._lay_out(steps, meter)
        meter.spend(5 * len(self._results) + sum([15 + 0.15 * len(weights.of) for _, weights in self._throws]))
        then, args = key = steps[0].then, steps[0].args
        known = _FUTURES.get(key, {})
        if new := {result: _future(then(*args, result), meter) for result in self._results if result not in known}:
            known = _FUTURES.put(key, known | new, 4 * (len(known) + len(new)))
        futures = [known[result] for result in self._results]
        scale = lcm(*{total for _, total in futures})
        width = (scale * max([weights.total for _, weights in self._throws])).bit_length()
        shifts: dict[Any, int] = defaultdict(lambda: len(shifts) * width)
        packed = []
        for ends, total in futures:
            lanes = 0
            for outcome, weight in ends:
                lanes += weight << shifts[outcome]
            packed.append(lanes * (scale // total))
        mask, places = (1 << width) - 1, list(shifts.items())
        cells = []
        for picker, (weights, total) in self._throws:
            whole = sum(map(mul, weights.values(), picker(packed)))
            outcomes = {outcome: weight for outcome, shift in places if (weight := whole >> shift & mask)}
            cells.append(Weights(outcomes, total * scale))
        return cells

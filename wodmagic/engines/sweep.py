"""The odds of the outcomes of neighbouring rules, as a table or a dragged slider needs them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import lcm
from typing import Any

from wodmagic.core.errors import TooLarge
from wodmagic.core.results.odds import Weights
from wodmagic.core.rules.rule import Rule
from wodmagic.core.rules.steps import STEPS, Step, Throw, outcome_of

from .budget import Cache, Meter
from .odds import Future, by_outcome, chosen, outcomes, results, solve

_GOLDEN = 0.6180339887  # its multiples spread evenly between 0 and 1, however few are taken
_BUNDLE_BITS = 3000  # wider integers cost more to build and to take apart than they save
_FUTURES: Cache[dict[Any, Future]] = Cache(300_000)  # for a `then` with its `args`, by the result handed to it


def sweep(rules: Sequence[Rule], meter: Meter) -> list[Weights]:
    """The odds of each rule's outcomes."""
    starts = [rule.outline(len(rules) == 1) for rule in rules]
    _check_size(rules, starts, meter)
    groups: dict[Any, list[int]] = {}
    for place, (rule, start) in enumerate(zip(rules, starts, strict=True)):
        key = (start.then, start.args) if _shares_futures(rule, start) else place
        groups.setdefault(key, []).append(place)
    batches = list(groups.values())

    # Work through them in a scattered order, so that the first few show early what the whole will cost.
    scattered = sorted(range(len(batches)), key=lambda at: (len(batches) - 1 - at) * _GOLDEN % 1)
    solved: dict[int, Weights] = {}
    solver = _Batches()
    warm: tuple[int, float] | None = None  # the cells solved and the work spent, once the caches are warm
    try:
        for batch in (batches[at] for at in scattered):
            if _shares_futures(rules[batch[0]], starts[batch[0]]):
                solved.update(zip(batch, solver.together([starts[place] for place in batch], meter), strict=True))
            else:
                solved[batch[0]] = by_outcome(solve(starts[batch[0]], meter))
            # The first cells fill caches that the rest share, so the pace is taken from later ones.
            if warm is None and meter.spent > meter.limit / 10:
                warm = len(solved), meter.spent
            elif warm and meter.spent > warm[1] + meter.limit / 10:
                each = (meter.spent - warm[1]) / (len(solved) - warm[0])
                meter.expect(each * (len(rules) - len(solved)) / 2)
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
    places = [int(at * _GOLDEN % 1 * len(rules)) for at in range(min(24, len(rules)))] + [len(rules) - 1]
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


class _Bundle:
    """Some throws, with each result's weights in all of them packed side by side in one integer.

    One addition then serves every throw. Each lane has `headroom` bits to spare for the weights of what follows.
    """

    def __init__(self, headroom: int) -> None:
        self.headroom, self.width = headroom, 0
        self._columns: dict[Any, int] = {}
        self._lanes: list[tuple[int, int, int]] = []  # shift, mask and total

    def add(self, throw: Weights, meter: Meter) -> None:
        meter.spend(0.4 * len(throw.of))
        columns, shift = self._columns, self.width
        get = columns.get
        for result, weight in throw.of.items():
            columns[result] = get(result, 0) | weight << shift
        self.width += throw.total.bit_length() + self.headroom
        self._lanes.append((shift, (1 << self.width - shift) - 1, throw.total))

    def solved(self, futures: Mapping[Any, Future], scale: int, meter: Meter) -> list[Weights]:
        meter.spend(len(self._columns) + 15 * len(self._lanes))
        alike: dict[Future, int] = defaultdict(int)
        for result, column in self._columns.items():
            alike[futures[result]] += column
        packed: dict[Any, int] = defaultdict(int)
        for (ends, total), column in alike.items():
            for outcome, weight in ends:
                packed[outcome] += column * (weight * (scale // total))
        columns = list(packed.items())
        return [
            Weights({outcome: part for outcome, column in columns if (part := column >> shift & mask)}, total * scale)
            for shift, mask, total in self._lanes
        ]


class _Batches:
    """Solves steps that throw different dice and go on alike.

    What follows each result is solved once. The next batch usually throws the same dice, so their bundles are kept.
    """

    def __init__(self, nested: bool = False) -> None:
        self._second = None if nested else _Batches(nested=True)
        self._seconds: dict[Step, Future] = {}
        self._dice: list[Any] = []
        self._throws: list[Weights] = []
        self._results: dict[Any, int] = {}  # its keys are those of all the throws
        self._bundles: list[_Bundle] = []

    def _future(self, step: Step, meter: Meter) -> Future:
        step = chosen(step, meter)
        if type(step) not in STEPS:
            return ((outcome_of(step), 1),), 1
        if self._second is None or type(step) is not Throw or step.again:
            return outcomes(step, meter)
        # A second whole throw, such as the other side of a contest, shares its own futures in the same way.
        if step not in self._seconds:
            weights, total = self._second.together([step], meter)[0]
            self._seconds[step] = tuple(weights.items()), total
        return self._seconds[step]

    def together(self, steps: Sequence[Throw], meter: Meter) -> list[Weights]:
        dice = [step.dice for step in steps]
        if dice != self._dice:
            self._throws = [results(step, meter) for step in steps]
            self._dice = dice
            self._results = {}
            self._bundles = []
            for throw in self._throws:
                self._results.update(throw.of)
        meter.spend(5 * len(self._results))
        then, args = key = steps[0].then, steps[0].args
        futures = _FUTURES.get(key, {})
        missing = [result for result in self._results if result not in futures]
        if missing:
            new = {result: self._future(then(*args, result), meter) for result in missing}
            futures = _FUTURES.put(key, futures | new, 4 * (len(futures) + len(new)))
        scale = lcm(*{futures[result][1] for result in self._results})
        if not self._bundles or self._bundles[0].headroom < scale.bit_length():
            self._bundles = []
            for throw in self._throws:
                if not self._bundles or self._bundles[-1].width > _BUNDLE_BITS:
                    self._bundles.append(_Bundle(scale.bit_length()))
                self._bundles[-1].add(throw, meter)
        return [cell for bundle in self._bundles for cell in bundle.solved(futures, scale, meter)]

"""The exact odds of a hand's summary, one die at a time. Each pool size starts from the one before."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any

from wodmagic.core.results.odds import Weights
from wodmagic.core.rules.dice import Dice, Hand

from .budget import Cache, Meter, footprint

Fold = Callable[[Any, Any], Hashable]
Successors = list[tuple[int, int]]  # the numbers of summaries, each with the faces that lead to it


class _Moves:
    """What one more die makes of each summary. Summaries are numbered, because numbers are quicker to look up."""

    def __init__(self, fold: Fold, dice: Dice) -> None:
        self.readings = tuple(Counter(map(dice.read, range(1, dice.sides + 1))).items())
        self.summaries: list[Hashable] = []
        self.known: dict[Hashable, Successors] = {}
        self._fold = fold
        self._numbers: dict[Hashable, int] = {}

    def learn(self, summary: Hashable) -> Successors:
        row = []
        for reading, faces in self.readings:
            after = self._fold(summary, reading)
            number = self._numbers.get(after)
            if number is None:
                self.summaries.append(after)
                number = self._numbers[after] = len(self.summaries) - 1
            row.append((number, faces))
        self.known[summary] = row
        return row


_SPREADS: Cache[Weights] = Cache(600_000)
_MOVES: Cache[_Moves] = Cache(200_000)


def spread(hand: Hand, meter: Meter) -> Weights:
    weights = _SPREADS.get(hand)
    if weights is None:
        weights = Weights({hand.start: 1}, 1)
        done: tuple[Dice, ...] = ()
        for dice in hand.groups:
            if dice.number:
                weights = _with_group(hand, done, dice, weights, meter)
                done = (*done, dice)
        if done != hand.groups:
            _SPREADS.put(hand, weights, footprint(len(weights.of), weights.total))
    return weights


def _with_group(hand: Hand, done: tuple[Dice, ...], dice: Dice, weights: Weights, meter: Meter) -> Weights:
    def key(number: int) -> Hand:
        return Hand((*done, Dice(number, *dice[1:])), hand.fold, hand.start)

    have = dice.number
    while have and (known := _SPREADS.get(key(have))) is None:
        have -= 1
    if have and known is not None:
        weights = known
    for number in range(have + 1, dice.number + 1):
        weights = _with_die(weights, hand.fold, dice, meter, dice.number - number)
        _SPREADS.put(key(number), weights, footprint(len(weights.of), weights.total))
    return weights


def _with_die(weights: Weights, fold: Fold, dice: Dice, meter: Meter, left: int) -> Weights:
    key = (fold, dice.sides, dice.read)
    moves = _MOVES.get(key)
    if moves is None or len(moves.readings) * len(moves.known) > _MOVES.capacity:
        meter.spend(dice.sides)
        moves = _Moves(fold, dice)
    rows = list(map(moves.known.get, weights.of))
    new = rows.count(None) * len(moves.readings)
    work = len(rows) * len(moves.readings) * (0.3 + weights.total.bit_length() / 8000)
    meter.expect(work * (left + 1))
    meter.spend(work + 1.5 * new)
    if new:
        _MOVES.put(key, moves, new)
    after: dict[int, int] = {}
    get = after.get
    for row, (summary, weight) in zip(rows, weights.of.items(), strict=True):
        for number, faces in row or moves.learn(summary):
            after[number] = get(number, 0) + weight * faces
    summaries = map(moves.summaries.__getitem__, after)
    return Weights(dict(zip(summaries, after.values(), strict=True)), weights.total * dice.sides)

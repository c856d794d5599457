"""The exact odds of a hand's summary, one die at a time. Each pool size starts from the one before."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from typing import Any

from ..core.dice import Dice, Hand
from ..core.odds import Weights
from .budget import Cache, Meter, footprint

Moves = dict[Any, tuple[tuple[Any, int], ...]]  # from a summary to those that one more die makes of it

_SPREADS: Cache[Weights] = Cache(600_000)
_MOVES: Cache[tuple[tuple[tuple[Hashable, int], ...], Moves]] = Cache(200_000)


def spread(hand: Hand, meter: Meter) -> Weights:
    weights = _SPREADS.get(hand)
    if weights is None:
        weights = Weights({hand.start: 1}, 1)
        done: tuple[Dice, ...] = ()
        # Special dice come last in a hand and vary least, so they are folded first.
        for dice in reversed(hand.groups):
            if dice.number:
                weights = _with_group(hand, done, dice, weights, meter)
                done = (dice, *done)
        if done != hand.groups:
            _SPREADS.put(hand, weights, footprint(len(weights.of), weights.total))
    return weights


def _with_group(hand: Hand, done: tuple[Dice, ...], dice: Dice, weights: Weights, meter: Meter) -> Weights:
    def key(number: int) -> Hand:
        return Hand((Dice(number, *dice[1:]), *done), hand.fold, hand.start)

    have = dice.number
    while have and (known := _SPREADS.get(key(have))) is None:
        have -= 1
    if have and known is not None:
        weights = known
    for number in range(have + 1, dice.number + 1):
        weights = _with_die(weights, hand.fold, dice, meter, dice.number - number)
        _SPREADS.put(key(number), weights, footprint(len(weights.of), weights.total))
    return weights


def _with_die(weights: Weights, fold: Callable[[Any, Any], Hashable], dice: Dice, meter: Meter, left: int) -> Weights:
    key = (fold, dice.sides, dice.read)
    known = _MOVES.get(key)
    if known is None or len(known[0]) * len(known[1]) > _MOVES.capacity:
        meter.spend(dice.sides)
        known = tuple(Counter(map(dice.read, range(1, dice.sides + 1))).items()), {}
    readings, moves = known
    work = len(weights.of) * len(readings) * (0.35 + weights.total.bit_length() / 8000)
    new = [summary for summary in weights.of if summary not in moves]
    meter.expect(work * (left + 1))
    meter.spend(work + 1.5 * len(new) * len(readings))
    if new:
        _MOVES.put(key, known, len(new) * len(readings))
        for summary in new:
            moves[summary] = tuple([(fold(summary, reading), faces) for reading, faces in readings])
    after: dict[Any, int] = {}
    get = after.get
    for summary, weight in weights.of.items():
        for then, faces in moves[summary]:
            after[then] = get(then, 0) + weight * faces
    return Weights(after, weights.total * dice.sides)

"""The exact odds of dice notation."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import comb, inf, lcm
from operator import neg
from typing import Any

from wodmagic.core.results.odds import Weights
from wodmagic.core.rules.formula import (
    FUNCTIONS,
    OPERATIONS,
    Explode,
    Formula,
    Function,
    Handful,
    Keep,
    Modifier,
    Reroll,
    Subtotals,
    Varying,
    kept_places,
    walked,
)

from .budget import Cache, Meter, footprint, multiplying
from .series import FINE, Dense, added, merged, repeated, unpack, width_for

Faces = Mapping[int, int]
_TOTALS: Cache[Weights] = Cache(300_000)


def totals(formula: Formula, meter: Meter) -> Weights:
    def visit(node: Formula, below: list[Weights]) -> Weights:
        if isinstance(node, int):
            return Weights({node: 1}, 1)
        weights = _TOTALS.get(node)
        if weights is None:
            if isinstance(node, Handful):
                weights = _handful(node, meter)
            elif isinstance(node, Function):
                weights = below[0].mapped(FUNCTIONS[node.name])
            elif isinstance(node, Subtotals):
                weights = _group(node, below, meter)
            elif isinstance(node, Varying):
                weights = _varying(node, below[0], meter)
            else:
                weights = node.applied(lambda sign, left, right: operated(sign, left, right, meter), below)
            _TOTALS.put(node, weights, footprint(len(weights.of), weights.total))
        return weights

    return _TOTALS.get(formula) or walked(formula, visit)


def operated(sign: str, left: Weights, right: Weights, meter: Meter) -> Weights:
    pairs = len(left.of) * len(right.of)
    whole = {int}.issuperset(map(type, (*left.of, *right.of)))
    meter.spend(0 if whole and sign != "÷" else 3 * pairs)
    if sign in "+-" and whole and pairs > 4 * sum(max(side.of) - min(side.of) + 1 for side in (left, right)):
        signed = right.mapped(neg) if sign == "-" else right
        series = Dense.of(*left)
        return added(series, series if signed is left else Dense.of(*signed), meter).sparse()
    meter.spend(pairs * (0.4 + multiplying(left.total.bit_length(), right.total.bit_length())))
    operation = OPERATIONS[sign]
    weights: dict[int, int] = {}
    for a, first in left.of.items():
        for b, second in right.of.items():
            number = operation(a, b)
            weights[number] = weights.get(number, 0) + first * second
    return Weights(weights, left.total * right.total)


def _group(group: Subtotals, below: list[Weights], meter: Meter) -> Weights:
    """Follows the sorted subtotals that may still be kept, from whichever end needs fewer."""
    window, number = group.window(), len(below)
    sign = 1
    if number - window.start < window.stop:
        sign = -1
        window = range(number - window.stop, number - window.start)
    *parts, last = (part.mapped(lambda value: sign * value) for part in below)
    hands: dict[tuple[int, ...], int] = {(): 1}
    total = 1
    for part in parts:
        total *= part.total
        meter.spend(len(hands) * len(part.of) * (0.8 + multiplying(total.bit_length(), 60)))
        after: dict[tuple[int, ...], int] = {}
        for hand, first in hands.items():
            for value, second in part.of.items():
                both = tuple(sorted((*hand, value))[: window.stop])
                after[both] = after.get(both, 0) + first * second
        hands = after
    return _with_last(Weights(hands, total), last, window, meter).mapped(lambda value: sign * value)


def _with_last(hands: Weights, last: Weights, window: range, meter: Meter) -> Weights:
    """All but one of the kept places are settled. The last subtotal takes that one, or pushes a neighbour into it."""
    if not window:
        return Weights({0: sum(hands.of.values()) * sum(last.of.values())}, hands.total * last.total)
    settled: dict[tuple[Any, Any], Counter[int]] = defaultdict(Counter)
    for hand, weight in hands.of.items():
        least = hand[window.start - 1] if window.start else -inf
        most = hand[window.stop - 1] if window.stop <= len(hand) else inf
        settled[least, most][sum(hand[window.start : window.stop - 1])] += weight
    meter.spend((len(hands.of) + len(settled)) * len(last.of) * (0.3 + multiplying(hands.total.bit_length(), 60)))
    weights: dict[int, int] = {}
    for (least, most), sums in settled.items():
        for value, second in last.mapped(lambda value: min(most, max(least, value))).of.items():  # noqa: B023
            for rest, first in sums.items():
                weights[rest + value] = weights.get(rest + value, 0) + first * second
    return Weights(weights, hands.total * last.total)


def _varying(dice: Varying, counts: Weights, meter: Meter) -> Weights:
    parts = []
    for number, weight in counts.of.items():
        part = Dense.of(*_handful(dice.so_many(number), meter))
        meter.spend(20 + len(part.weights))
        parts.append(Dense(part.low, [each * weight for each in part.weights], part.total * counts.total))
    return merged(parts, meter).sparse()


def _compounded(dice: Handful, first: Weights, explode: Explode, keeps: Sequence[Keep], meter: Meter) -> Dense:
    """A die that adds into itself is a die with more faces, whose tail is cut off."""
    one = _exploding_die(Handful(dice.number, dice.faces), first, explode, (), meter).sparse()
    if not keeps:
        return repeated(_worth(dice, one), dice.number, meter)
    kept = _kept(dice, Weights(one.of, sum(one.of.values())), dice.number, kept_places(keeps, dice.number), meter)
    return Dense(kept.low, kept.weights, one.total**dice.number) if kept_places(keeps, dice.number) else kept


def _plain(faces: Sequence[int]) -> Weights:
    return Weights(dict.fromkeys(faces, 1) if isinstance(faces, range) else Counter(faces), len(faces))


def _handful(dice: Handful, meter: Meter) -> Weights:
    meter.spend(len(dice.faces) * (1 + len(dice.modifiers)))
    plain = _plain(dice.faces)
    first, rest = plain, list(dice.modifiers)
    while rest and isinstance(rest[0], Reroll):
        first = _rerolled(first, [rest.pop(0)], dice.faces)
    keeps = [modifier for modifier in rest if isinstance(modifier, Keep)]
    if not rest:
        return repeated(_worth(dice, first), dice.number, meter).sparse()
    if keeps == rest:
        return _kept(dice, first, dice.number, kept_places(keeps, dice.number), meter).sparse()
    if isinstance(rest[0], Explode) and rest[0].kind == "!":
        return _compounded(dice, first, rest[0], keeps, meter).sparse()
    if isinstance(rest[0], Explode) and not keeps:
        return repeated(_exploding_die(dice, first, rest[0], rest[1:], meter), dice.number, meter).sparse()
    if isinstance(rest[0], Explode) and keeps == rest[1:] and first is plain:
        return _exploded_then_kept(dice, rest[0], keeps, meter).sparse()
    return _by_multisets(dice, meter)


def _worth(dice: Handful, faces: Weights) -> Dense:
    if dice.counted is not None or dice.clamp != (None, None):
        faces = faces.mapped(dice.worth)
    return Dense.of(*faces)


def _rerolled(faces: Weights, rerolls: Sequence[Modifier], sides: Sequence[int]) -> Weights:
    for reroll in rerolls:
        assert isinstance(reroll, Reroll)
        landing = [face for face in sides if not (reroll.again and face in reroll.faces)]
        weights = {face: weight * len(landing) for face, weight in faces.of.items() if face not in reroll.faces}
        if thrown := sum(weight for face, weight in faces.of.items() if face in reroll.faces):
            for face in landing:
                weights[face] = weights.get(face, 0) + thrown
        faces = Weights(weights, faces.total * len(landing))
    return faces


def _exploding_die(dice: Handful, first: Weights, explode: Explode, later: Sequence[Modifier], meter: Meter) -> Dense:
    """One die with all that it adds: some that explode, then one that does not."""

    def part(faces: Weights, exploding: bool, less: int = 0) -> Dense:
        chosen = {face - less: weight for face, weight in faces.of.items() if (face in explode.faces) == exploding}
        return _worth(dice, _rerolled(Weights(chosen, faces.total), later, dice.faces))

    plain = _plain(dice.faces)
    going, stopping = part(plain, True, explode.penalty), part(plain, False, explode.penalty)
    chain = part(first, True)  # the dice so far, all of which exploded
    ends = [part(first, False)]
    while sum(chain.weights) * FINE * dice.number >= chain.total:
        ends.append(added(chain, stopping, meter))
        chain = added(chain, going, meter)
    return merged(ends, meter)


def _kept(dice: Handful, faces: Weights, number: int, window: range, meter: Meter) -> Dense:
    """The worth of some places of the sorted dice. Deals the faces out in order until the window is passed."""
    if not window:
        return Dense(0, [1], 1)
    order = sorted(faces.of)
    if number - window.start < window.stop:
        order, window = order[::-1], range(number - window.stop, number - window.start)
    lowest = min(map(dice.worth, order))
    bits = number * faces.total.bit_length()
    length = len(window) * (max(map(dice.worth, order)) - lowest) + 1
    meter.spend(
        len(order) * window.stop * (window.stop + 3) / 2 * (1 + multiplying(length * bits // 2, bits // 3 + 60))
    )
    total = faces.total**number
    width = width_for(total)
    # The odds of each sum are packed into one integer, `width` bytes each, so adding to a sum is a shift.
    dealt = [1] + [0] * (window.stop - 1)  # by how many dice have a face so far, while the window is not passed
    finished = 0  # once it is passed
    later = faces.total  # the weight of the faces still to deal
    for face in order:
        weight, lane = faces.of[face], (dice.worth(face) - lowest) * width * 8
        later -= weight
        after = [0] * window.stop
        for placed, sums in enumerate(dealt):
            if not sums:
                continue
            rest, inside = number - placed, max(placed, window.start)
            passing = (weight + later) ** rest
            for showing in range(window.stop - placed):
                ways = comb(rest, showing) * weight**showing
                after[placed + showing] += sums * ways << lane * max(0, placed + showing - inside)
                passing -= ways * later ** (rest - showing)
            finished += sums * passing << lane * (window.stop - inside)
        dealt = after
    return Dense(lowest * len(window), unpack(finished, width), total)


def _exploded_then_kept(dice: Handful, explode: Explode, keeps: Sequence[Keep], meter: Meter) -> Dense:
    """Each die ends in one that does not explode, and all that did explode sort above those."""
    number, sides = dice.number, len(dice.faces)
    calm = sides - dice.showing(explode.faces)
    high, low = _plain(dice.faces[calm:]), _plain(dice.faces[:calm])
    parts: list[Dense] = []
    left = total = sides**number
    while left * FINE >= total and number:
        extra = len(parts)
        ways = comb(number + extra - 1, extra) * high.total**extra * low.total**number
        window = kept_places(keeps, number + extra)
        below = _kept(dice, low, number, range(window.start, min(window.stop, number)), meter)
        above = _kept(dice, high, extra, range(max(0, window.start - number), window.stop - number), meter)
        both = added(below, above, meter)
        parts.append(Dense(both.low, [weight * ways for weight in both.weights], both.total * total))
        left, total = (left - ways) * sides, total * sides
    return merged(parts or [Dense(0, [1], 1)], meter)


def _by_multisets(dice: Handful, meter: Meter) -> Weights:
    """Any order of modifiers, by following each sorted handful. A state is (faces settled, dice still to throw)."""
    meter.expect(comb(dice.number + len(dice.faces) - 1, min(dice.number, len(dice.faces) - 1, 20)))
    hands = _thrown(Weights({((), dice.number): 1}, 1), dice.faces, range(0), meter)
    for modifier in dice.modifiers:
        hands = _modified(hands, modifier, dice.faces, meter)
    return hands.mapped(lambda hand: sum(map(dice.worth, hand)))


def _modified(hands: Weights, modifier: Modifier, sides: Sequence[int], meter: Meter) -> Weights:
    meter.spend(3 * len(hands.of))
    if isinstance(modifier, Keep):
        return hands.mapped(lambda hand: tuple(hand[place] for place in modifier.window(range(len(hand)))))
    hit = modifier.faces
    if isinstance(modifier, Explode):
        return _thrown(hands.mapped(lambda hand: (hand, sum(face in hit for face in hand))), sides, hit, meter)
    rest = hands.mapped(lambda hand: (tuple(f for f in hand if f not in hit), sum(f in hit for f in hand)))
    return _thrown(rest, [face for face in sides if not (modifier.again and face in hit)], range(0), meter)


def _thrown(states: Weights, faces: Sequence[int], exploding: range, meter: Meter) -> Weights:
    going, total = dict(states.of), states.total
    waves: list[Weights] = []
    while going and sum(going.values()) * FINE >= total:
        meter.spend(sum(len(faces) * (1.5 + len(hand) / 20) for hand, _ in going))
        waves.append(Weights({hand: weight for (hand, left), weight in going.items() if not left}, total))
        after: dict[tuple[tuple[int, ...], int], int] = {}
        for (hand, left), weight in going.items():
            if not left:
                continue
            for face in faces:
                state = tuple(sorted((*hand, face))), left if face in exploding else left - 1
                after[state] = after.get(state, 0) + weight
        going, total = after, total * len(faces)
    total = lcm(*(wave.total for wave in waves))
    hands: dict[tuple[int, ...], int] = {}
    for wave in waves:
        scale = total // wave.total
        for hand, weight in wave.of.items():
            hands[hand] = hands.get(hand, 0) + weight * scale
    return Weights(hands, total)

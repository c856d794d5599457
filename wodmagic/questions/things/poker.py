"""The shapes that a draw can have, and the hands of poker among them."""

from __future__ import annotations

from math import inf

from wodmagic.core.rules.things import Sort, Supply

from ..conditions import Condition, Holding, Not, between, both

HAND = 5


def _at_least(feature: str, number: int) -> Holding:
    return Holding(feature, between(number, inf))


PAIR, TRIPLE, FOUR = (_at_least("alike", number) for number in (2, 3, 4))
TWO_PAIRS = _at_least("pairs", 2)
FULL_HOUSE = both(TRIPLE, TWO_PAIRS)
DIFFERENT, ALIKE = Holding("alike", between(-inf, 1)), Holding("kinds", between(1, 1))
STRAIGHT, FLUSH, STRAIGHT_FLUSH = (_at_least(feature, HAND) for feature in ("run", "suited", "suited run"))

OF_ANY_THINGS: dict[str, Condition] = {
    **dict.fromkeys(("pair", "doubles", "match"), PAIR),
    **dict.fromkeys(("triple", "triples"), TRIPLE),
    **dict.fromkeys(("all different", "all distinct", "both different", "different"), DIFFERENT),
    **dict.fromkeys(("all alike", "both alike"), ALIKE),
    "full house": FULL_HOUSE,
}
OF_CARDS: dict[str, Condition] = {"straight": STRAIGHT, "flush": FLUSH, "straight flush": STRAIGHT_FLUSH}

# By each hand, its name and the better ones that can be held with it. One that holds such a hand is left out.
_HANDS: dict[Condition, tuple[str, tuple[Condition, ...]]] = {
    PAIR: ("a pair", (TWO_PAIRS, TRIPLE, STRAIGHT, FLUSH)),
    TWO_PAIRS: ("two pairs", (TRIPLE, STRAIGHT, FLUSH)),
    TRIPLE: ("three of a kind", (TWO_PAIRS, FOUR, STRAIGHT, FLUSH)),
    STRAIGHT: ("a straight", (FLUSH, FULL_HOUSE, FOUR)),
    FLUSH: ("a flush", (STRAIGHT_FLUSH, FULL_HOUSE, FOUR)),
    FULL_HOUSE: ("a full house", (FOUR, STRAIGHT_FLUSH)),
    FOUR: ("four of a kind", (STRAIGHT_FLUSH,)),
}
_NEED_THEIR_OWN_CARDS = (STRAIGHT, FLUSH, STRAIGHT_FLUSH)  # in a hand of five, no two of which are then alike


def at_best(hand: Condition, number: int) -> Condition:
    """That so many cards hold this hand and no better one."""
    if hand not in _HANDS:
        return hand
    better = _HANDS[hand][1]
    if number <= HAND:
        better = tuple(each for each in better if (each in _NEED_THEIR_OWN_CARDS) == (hand in _NEED_THEIR_OWN_CARDS))
    return both(hand, *map(Not, better))


def name_of(condition: Condition, number: int) -> str:
    """Of the hand that it is, if it is one."""
    for hand, (name, _) in _HANDS.items():
        if condition != hand and condition == at_best(hand, number):
            return f"{name} and nothing better"
    if condition == FULL_HOUSE:
        return "a full house"
    if condition in (STRAIGHT, FLUSH):
        return f"{_HANDS[condition][0]}, even as a part of a better hand"
    return "a straight flush" if condition == STRAIGHT_FLUSH else ""


def royal_flush(supply: Supply) -> Holding:
    """The five highest cards of any one suit."""
    lowest = max(card.rank for card in supply.cards) - HAND + 1
    high = Sort(
        tuple(int(card.rank >= lowest) for card in supply.cards), "card from ten to ace", "cards from ten to ace"
    )
    return Holding("suited", between(HAND, inf), (high,))

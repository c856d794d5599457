"""Rerolls picked by hand: checking them against what the rule offers, advising on them, and throwing them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction

from wodmagic.core import limits
from wodmagic.core.errors import WodmagicError
from wodmagic.core.rules.path import Path
from wodmagic.core.rules.rule import Offer

from .budget import Meter
from .faces import Faces
from .odds import best, reaching
from .roll import walk


def accepted(offers: Sequence[Offer], path: Path, positions: Iterable[int]) -> tuple[Offer, list[int]]:
    """The offer that allows rerolling these dice, and their places from left to right."""
    if isinstance(positions, str | bytes) or not isinstance(positions, Iterable):
        raise WodmagicError("Give the positions of the dice as a list, counted from 0: reroll([0, 2]).")
    if not path.dice:
        raise WodmagicError("This roll threw no dice, so there is nothing to reroll.")
    places: list[int] = []
    for position in positions:
        place = limits.whole(position, "a position", 0, len(path.dice) - 1)
        if place in places:
            raise WodmagicError(f"Position {place} is given twice. A die is rerolled once.")
        places.append(place)
    if not places:
        raise WodmagicError("Pick at least one die to reroll.")
    for place in places:
        die = path.dice[place]
        if any(place in offer.places for offer in offers):
            continue
        if any(other.was for other in path.dice if other.who == die.who):
            raise WodmagicError("This roll was already rerolled, and that can be done only once.")
        what = f"a {die.kind.title()} die" if die.kind else "the die of a check"
        raise WodmagicError(f"Position {place} is {what}, which cannot be rerolled. Pick regular dice.")
    offer = next((offer for offer in offers if offer.places.issuperset(places)), None)
    if offer is None:
        raise WodmagicError("These dice belong to both sides. Pick the dice of one side.")
    if len(places) > offer.limit:
        raise WodmagicError(f"{offer.price.name} rerolls at most {offer.limit} dice, and {len(places)} are picked.")
    return offer, sorted(places)


def rerolled(offer: Offer, path: Path, places: Sequence[int], faces: Faces) -> Path:
    """Throw these dice again and judge the roll afresh. Every other die stays as it lies."""
    dice = list(path.dice)
    for place in places:
        dice[place] = dice[place].rerolled(faces.draw(range(1, dice[place].sides + 1)))
    return walk(offer.rule.start(), faces, lying=dice)


def chance_after(offer: Offer, places: Sequence[int], goal: str) -> Fraction:
    return Fraction(*reaching(offer.after(places), offer.goals[goal], Meter()))


def advice(offer: Offer, goal: str) -> Sequence[int]:
    """The best dice to reroll: none, if nothing helps."""
    choice, places = offer.choice(offer.goals[goal])
    return places[best(choice, Meter())]

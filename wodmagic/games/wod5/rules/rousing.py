"""The one-die check behind Rouse checks, Rage checks and Blood Surge."""

from __future__ import annotations

from ....core.dice import Dice, Hand
from ....core.steps import Then, Throw
from .tally import SUCCESS


def passes(face: int) -> bool:
    return face >= SUCCESS


def check(dice: int, then: Then, args: tuple[object, ...] = (), who: str = "") -> Throw:
    """Throw one die, or two of which either may pass, and go on with whether it did."""
    return Throw(Hand((Dice(dice, 10, "", passes),), max, False), then, args, who)

"""The one-die check behind Rouse checks, Rage checks and Blood Surge."""

from __future__ import annotations

from typing import NamedTuple

from wodmagic.core.rules.dice import Dice, Hand
from wodmagic.core.rules.steps import Step, Then, Throw

from .tally import SUCCESS


class Roused(NamedTuple):
    outcome: str
    failures: int


def passes(face: int) -> bool:
    return face >= SUCCESS


def check(dice: int, then: Then, args: tuple[object, ...] = (), who: str = "") -> Throw:
    """Throw one die, or two of which either may pass, and go on with whether it did."""
    return Throw(Hand((Dice(dice, 10, "", passes),), max, False), then, args, who)


def checks(number: int, dice: int = 1, who: str = "", failures: int = 0, passed: bool = True) -> Step:
    """So many checks, which are all thrown."""
    failures += not passed
    if number:
        return check(dice, checks, (number - 1, dice, who, failures), who)
    return Roused("failure" if failures else "win", failures)

"""What happens in a d20 fight, for its story. Creatures are given by their places in the fight."""

from __future__ import annotations

from typing import NamedTuple

from ..rules.actions import Action, Boon, Harm
from ..rules.blows import Blow


class Attacked(NamedTuple):
    actor: int
    action: Action
    target: int
    blow: Blow


class Used(NamedTuple):
    """An action other than an attack, with any damage that it rolled for all its targets."""

    actor: int
    action: Action
    amounts: tuple[int, ...] = ()


class Harmed(NamedTuple):
    """`degree` is that of the save, or None without one."""

    target: int
    harm: Harm
    degree: str | None
    damage: int
    conditions: tuple[str, ...]


class Resisted(NamedTuple):
    """A failed save that was turned into a passed one."""

    who: int


class Healed(NamedTuple):
    actor: int
    action: Action
    target: int
    points: int


class Blessed(NamedTuple):
    actor: int
    target: int
    boon: Boon


class DyingRoll(NamedTuple):
    who: int


class Stabilised(NamedTuple):
    """By its side, which has won."""

    who: int


class Regenerated(NamedTuple):
    """0 points if damage has stopped it."""

    who: int
    points: int


class Recharged(NamedTuple):
    who: int
    action: Action
    back: bool


class Concentrated(NamedTuple):
    who: int
    held: bool


class Lingered(NamedTuple):
    """Damage from a condition."""

    who: int
    condition: str
    damage: int


class ShookOff(NamedTuple):
    """A roll to end a condition. `ability` is that of the save, or empty for a flat check."""

    who: int
    condition: str
    ability: str
    ended: bool


class Ended(NamedTuple):
    who: int
    names: tuple[str, ...]


class Idled(NamedTuple):
    who: int
    able: bool  # it could act, but had nothing to use


class Given(NamedTuple):
    """Damage from the game master."""

    who: int
    damage: int


class Restored(NamedTuple):
    """Healing from the game master."""

    who: int


class SpentHitDie(NamedTuple):
    who: int
    points: int


class Rested(NamedTuple):
    text: str

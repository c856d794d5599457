"""What a blow does to the one that it hits."""

from __future__ import annotations

from typing import NamedTuple


class Blow(NamedTuple):
    """What a character's blows are like."""

    bonus: int = 0  # added to the margin
    lethal: bool = False
    aggravated: bool = False
    fire: bool = False
    silver: bool = False
    unhalved: bool = False
    pierces: int = 0


class Wound(NamedTuple):
    """The boxes to mark, the aggravated ones first."""

    aggravated: int = 0
    superficial: int = 0
    burns: bool = False  # it can bring a vampire Final Death


class Harm(NamedTuple):
    """A blow, as it is for one target."""

    bonus: int = 0
    softened: int | None = None  # so many points are superficial and the rest aggravated. None: all are superficial
    resisted: int = 0
    unhalved: bool = False
    burns: bool = False

    def superficial(self, damage: int) -> int:
        """Before it is resisted and halved."""
        return damage if self.softened is None else min(damage, self.softened)

    def wound(self, margin: int) -> Wound:
        damage = margin + self.bonus
        light = self.superficial(damage)
        felt = max(1, light - self.resisted) if light else 0
        return Wound(damage - light, felt if self.unhalved else halved(felt), self.burns and damage > 0)


def halved(damage: int) -> int:
    return (damage + 1) // 2


def bleeds(kind: str) -> bool:
    """Whether blades and bullets deal aggravated damage to one of this kind."""
    return kind in ("mortal", "hunter")


def harm(blow: Blow, kind: str, armor: int = 0, resists: int = 0) -> Harm:
    if blow.aggravated or blow.fire or (blow.silver and kind == "werewolf"):
        return Harm(blow.bonus, softened=0, burns=blow.fire and kind == "vampire")
    softened = max(0, armor - blow.pierces) if blow.lethal and bleeds(kind) else None
    return Harm(blow.bonus, softened, resists, blow.unhalved)

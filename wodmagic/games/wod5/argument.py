"""`argue`: a fight whose margins are superficial Willpower damage, and in which the Impaired concede."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

from .fight import DarkFight, Weapon
from .rules import State


class Arguer(NamedTuple):
    """A character as a fight sees one, with Willpower in the place of Health."""

    state: State

    @property
    def standing(self) -> bool:
        return self.state.standing and self.left > 0

    @property
    def left(self) -> int:
        return self.state.rating("willpower") or 0

    @property
    def special(self) -> str:
        return self.state.special

    @property
    def special_dice(self) -> int:
        return self.state.special_dice

    def penalty(self, _kind: str) -> int:
        return self.state.penalty("social")

    def hurt(self, boxes: int, aggravated: bool = False, unhalved: bool = False) -> Arguer:
        return Arguer(self.state.hurt(boxes, aggravated, "willpower", unhalved))


class Argument(DarkFight):
    deadly = False
    track = "willpower"
    roles = ("argue", "argue")

    def parts(self, state: State) -> tuple[Any, ...]:
        return (Arguer(state), *self.scratch)

    def whole(self, parts: Sequence[Any]) -> Any:
        return parts[0].state

    def _weapon(self, fighter: int, target: int) -> Weapon:
        return Weapon(0, False)

    def _shoots(self, fighter: int) -> bool:
        return False

"""What holds for every roll."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar

from wodmagic.core.rules.rule import Obstacle, SheetRule

from ..sheet.sheet import DarkSheet
from .state import State

R = TypeVar("R", bound="DarkRule")
NO_SHEET = DarkSheet()


def helpless(states: Sequence[State | None]) -> Obstacle | None:
    """Why one of these characters can do nothing at all, if that is so."""
    for whose, state in zip(("This character", "The opponent"), states, strict=False):
        if state and state.torpor:
            return Obstacle(
                f"{whose} is in torpor, and can neither roll nor feed", "To end that, use `heals 1 aggravated`."
            )
        if state and state.destroyed:
            return Obstacle(f"{whose} has met Final Death", "If that is a mistake, undo the damage.")
        if state and state.dead:
            return Obstacle(f"{whose} is dead, and cannot roll", "If that is a mistake, undo the damage.")
    return None


@dataclass(frozen=True)
class DarkRule(SheetRule):
    """The dead and those in torpor do not roll."""

    game = "wod5"

    sheet: DarkSheet = field(default=NO_SHEET, kw_only=True)  # its character's

    def with_sheets(self: R, *sheets: DarkSheet | None) -> R:
        return replace(self, sheet=sheets[0] or NO_SHEET)

    def obstacle(self, states: Sequence[State]) -> Obstacle | None:
        return helpless(states)

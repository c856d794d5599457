"""What holds for every roll."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from wodmagic.core.rules.rule import Rule

from .state import State


def helpless(states: Sequence[State | None]) -> str:
    """Why one of these characters can do nothing at all, if that is so."""
    for whose, state in zip(("This character", "The opponent"), states, strict=False):
        if state and state.torpor:
            return f"{whose} is in torpor, and can neither roll nor feed. To end that, use `heals 1 aggravated`."
        if state and state.destroyed:
            return f"{whose} has met Final Death. If that is a mistake, undo the damage."
        if state and state.dead:
            return f"{whose} is dead, and cannot roll. If that is a mistake, undo the damage."
    return ""


@dataclass(frozen=True)
class DarkRule(Rule):
    """The dead and those in torpor do not roll."""

    game = "wod5"

    def obstacle(self, states: Sequence[State]) -> str:
        return helpless(states)
